//! Fills the forms of a plan's edits, for its rehearsal and for the steps themselves.

use indico::contributions::SubcontributionForms;
use indico::timetable_dialogs::{Dialogs, EntryEdit};
use indico::{Client, Edit};
use indico_agenda::{Details, Key, Plan, Programme, speakers};
use indico_model::ids::SessionId;
use indico_model::people::StoredPerson;
use indico_model::text::TextChange;
use indico_model::time::SignedDuration;
use indico_model::{Error, Result};

use crate::workflows::timetable::{LiveProgramme, session_id};

pub(super) struct PlanForms<'a> {
    pub client: &'a Client,
    pub live: &'a LiveProgramme,
    pub plan: &'a Plan,
    /// As it is before the step at hand.
    pub programme: &'a Programme,
}

/// An id that an earlier step must have brought back.
pub(super) fn known<T>(id: Option<T>) -> Result<T> {
    id.ok_or_else(|| Error::unsupported("Indico did not tell an id that this step needs."))
}

impl PlanForms<'_> {
    /// `action` names the write.
    pub async fn edit(&self, key: Key, action: String) -> Result<Edit> {
        let (edit, old) = (self.entry_edit(key)?, &self.plan.before[key]);
        let (client, event, directory) = (self.client, self.live.event.id, &self.live.directory);
        if let Some(contribution) = old.contribution_id {
            return edit.of_contribution()?.prepare(client, event, contribution, directory).await;
        }
        let dialogs = Dialogs { event, session: self.session_of(key) };
        edit.prepare(client, dialogs, (known(old.entry_id)?, old.kind), &old.description, directory, action).await
    }

    /// `None` for a subcontribution that does not exist yet.
    pub async fn edit_subcontribution(
        &self,
        contribution: Key,
        position: usize,
        length: Option<SignedDuration>,
        details: &Details,
    ) -> Result<Option<Edit>> {
        let old = self.plan.before.known(contribution).and_then(|old| old.subcontributions.get(position));
        let Some((subcontribution, id)) = old.and_then(|old| Some((old, old.id?))) else { return Ok(None) };
        let edit =
            form_values(details.clone(), &subcontribution.people, self.live.drop_formatting)?.of_contribution()?;
        self.subcontributions_of(contribution)?.prepare(self.client, id, &edit, length).await.map(Some)
    }

    pub fn subcontributions_of(&self, contribution: Key) -> Result<SubcontributionForms<'_>> {
        let contribution = known(self.programme[contribution].contribution_id)?;
        Ok(SubcontributionForms { event: self.live.event.id, contribution, directory: &self.live.directory })
    }

    pub fn session_of(&self, key: Key) -> Option<SessionId> {
        session_id(self.programme, key)
    }

    pub fn entry_edit(&self, key: Key) -> Result<EntryEdit> {
        let (details, old) = (self.plan.details(key), self.plan.before.known(key));
        // The form may show this very room, inherited from a block that is about to change.
        let owns_place =
            details.place.room_name.as_ref().is_some_and(|room| room != self.plan.after.inherited_room(key));
        let people = old.map_or(&[][..], |old| &old.people);
        Ok(EntryEdit { owns_place, ..form_values(details, people, self.live.drop_formatting)? })
    }
}

pub(super) fn form_values(details: Details, people: &[StoredPerson], drop_formatting: bool) -> Result<EntryEdit> {
    let people =
        details.people.map(|wanted| speakers::replace(people, &wanted)).transpose()?.flatten().unwrap_or_default();
    let whole = details.description.map(|text| TextChange::whole(text, drop_formatting));
    Ok(EntryEdit {
        title: details.title,
        description: whole.or(details.description_edit.map(|edit| TextChange::part(edit, drop_formatting))),
        drop_formatting,
        people,
        place: details.place,
        owns_place: false,
        kind: details.kind,
        board_number: details.board_number,
    })
}
