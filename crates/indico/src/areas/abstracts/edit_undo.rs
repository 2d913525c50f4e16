//! Taking back a correction of an abstract.

use indico_model::ids::{AbstractId, EventId};
use indico_model::people::PeopleEdit;
use indico_model::{Error, Result};
use serde::{Deserialize, Serialize};

use super::edit::{self, PEOPLE, SUBMITTED_FOR, tracks_view, view};
use super::{EDIT, Verdict};
use crate::form::{FieldEdits, Fields};
use crate::http::Route;
use crate::people::{self, Directory, ListEdits};
use crate::undo::{Record, Reversal, Undoing};

#[derive(Serialize, Deserialize)]
pub struct AbstractEdited {
    pub(super) event: EventId,
    pub(super) id: AbstractId,
    pub(super) people: ListEdits,
    pub(super) fields: FieldEdits,
}

impl Record for AbstractEdited {
    const KIND: &'static str = "abstract_edited";
    const ROUTES: Route = Route::group(&[EDIT, people::RESTORE]);

    async fn reverse(self, undoing: &Undoing) -> Result<Reversal> {
        let (client, Self { event, id, people, fields }) = (&undoing.client, self);
        let now = Verdict::read(client, event, id).await?;
        edit::require_unjudged(&now)?;
        let (form, _) = edit::load_to_save(client, event, &now, &Directory::new(event), &PeopleEdit::default()).await?;
        let thing = now.name();
        let restore = |form: &mut Fields| {
            fields.restore(form, &thing, view)?;
            match form.is_changed(SUBMITTED_FOR) && edit::has_fixed_tracks(&now) {
                true => Err(Error::conflict(format!("The {thing} has been reviewed or moved to other tracks since."))),
                false => Ok(()),
            }
        };
        let reversal = people.reversal(client, event, form, PEOPLE, (thing.clone(), view), restore).await?.reversal;
        let changes = |field| reversal.changes.iter().any(|(_, changes)| changes.has(field));
        let returning = people.leavers().filter(|_| changes("persons"));
        let mut openings = Vec::from_iter(returning.map(|it| format!("{} could read {thing} again.", it.name())));
        openings.extend(changes("submitted_for").then(|| earlier_reviewers(&thing)));
        Ok(reversal.opening(openings))
    }
}

#[derive(Serialize, Deserialize)]
pub struct ReviewingTracksChanged {
    pub(super) event: EventId,
    pub(super) id: AbstractId,
    pub(super) fields: FieldEdits,
}

impl Record for ReviewingTracksChanged {
    const KIND: &'static str = "abstract_reviewing_tracks_changed";
    const ROUTES: Route = EDIT;

    async fn reverse(self, undoing: &Undoing) -> Result<Reversal> {
        let (client, Self { event, id, fields }) = (&undoing.client, self);
        let now = Verdict::read(client, event, id).await?;
        edit::require_unjudged(&now)?;
        let (form, thing) = (edit::load_reviewing_tracks(client, event, id).await?, now.name());
        let reversal = form.reversal(thing.clone(), tracks_view, |form| fields.restore(form, &thing, tracks_view))?;
        let opening = (!reversal.is_empty()).then(|| earlier_reviewers(&thing));
        Ok(reversal.opening(opening))
    }
}

fn earlier_reviewers(thing: &str) -> String {
    format!("The reviewers and conveners of its earlier tracks could read {thing} again.")
}
