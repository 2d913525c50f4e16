//! The records of changes to a contribution or subcontribution that exists.

use indico_model::Result;
use indico_model::ids::{ContributionId, EventId, SubcontributionId};
use indico_model::people::PeopleEdit;
use serde::{Deserialize, Serialize};

use super::{EDIT_SUBCONTRIBUTION, SubcontributionForms, edit, subcontribution_forms};
use crate::form::FieldEdits;
use crate::http::{Client, Route};
use crate::people::{self, Directory, ListEdits, Restored};
use crate::undo::{Record, Reversal, Undoing};

/// It is reversed by the area `reversals`, which knows who may see the contribution.
#[derive(Serialize, Deserialize)]
pub struct ContributionEdited {
    pub(crate) event: EventId,
    pub(crate) contribution: ContributionId,
    pub(super) people: ListEdits,
    pub(super) fields: FieldEdits,
}

impl ContributionEdited {
    pub(crate) async fn restored(&self, client: &Client) -> Result<Restored> {
        let (event, contribution) = (self.event, self.contribution);
        let (form, ..) =
            edit::load_to_save(client, event, contribution, &Directory::new(event), &PeopleEdit::default()).await?;
        let thing = format!("talk {contribution} {:?}", form.text("title"));
        let restore = |form: &mut _| self.fields.restore(form, &thing, edit::view);
        self.people.reversal(client, event, form, edit::PEOPLE, (thing.clone(), edit::view), restore).await
    }
}

#[derive(Serialize, Deserialize)]
pub struct SubcontributionEdited {
    pub(super) event: EventId,
    pub(super) contribution: ContributionId,
    pub(super) subcontribution: SubcontributionId,
    pub(super) people: ListEdits,
    pub(super) fields: FieldEdits,
}

impl Record for SubcontributionEdited {
    const KIND: &'static str = "subcontribution_edited";
    const ROUTES: Route = Route::group(&[EDIT_SUBCONTRIBUTION, people::RESTORE]);

    async fn reverse(self, undoing: &Undoing) -> Result<Reversal> {
        use subcontribution_forms::{PEOPLE, view};

        let Self { event, contribution, subcontribution, people, fields } = self;
        let forms = SubcontributionForms { event, contribution, directory: &Directory::new(event) };
        let (form, ..) = forms.load_to_save(&undoing.client, subcontribution, &PeopleEdit::default()).await?;
        let thing = format!("subcontribution {subcontribution} {:?}", form.text("title"));
        let restore = |form: &mut _| fields.restore(form, &thing, view);
        Ok(people.reversal(&undoing.client, event, form, PEOPLE, (thing.clone(), view), restore).await?.reversal)
    }
}
