use indico_agenda::Details;
use indico_model::people::Person;
use indico_model::{EntryKind, Minutes, Place};

use super::entry_change::{EntryChange, entry_of_kind};
use super::shifting::Shifting;
use crate::tools::prelude::*;
use crate::workflows::timetable::{self, LiveProgramme};

pub fn tool() -> Tool {
    let description = "Change a block, by its entry_id from get_timetable. For its start, use move_timetable_entry.";
    let effects = Effects { undo: Undo::Except("A free-text affiliation"), ..Effects::EDITS };
    Tool::write("update_session_block", effects, description, prepare).routes(&[timetable::EDIT_ENTRY])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    entry_id: EntryId,
    duration_minutes: Option<Minutes>,
    title: Option<String>,
    #[serde(flatten)]
    place: Place,
    /// All the conveners.
    persons: Option<Vec<Person>>,
    #[serde(flatten)]
    shifting: Shifting,
}

async fn prepare(call: Call, given: Parameters) -> Result<EntryChange> {
    let shift = given.shifting.wish_for_length(call.client(), given.duration_minutes.is_some())?;
    let live = LiveProgramme::read(call.client(), given.event_id).await?;
    let (block, mut draft) = (entry_of_kind(&live, given.entry_id, EntryKind::SessionBlock)?, live.draft());
    // What follows is what shares the block's room now, not the room that it goes to.
    let rule = given.duration_minutes.map_or(Ok(None), |minutes| draft.resize(block, minutes.duration(), shift))?;
    draft
        .edit(block, Details { title: given.title, place: given.place, people: given.persons, ..Details::default() })?;
    EntryChange::prepare(live, draft, block, rule).await
}
