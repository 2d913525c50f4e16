use indico::timetable::EDIT_ENTRY;
use indico_agenda::Details;
use indico_model::people::Person;
use indico_model::{EntryKind, Minutes, Place};

use crate::tools::prelude::*;
use crate::workflows::timetable::{self, LiveProgramme, Slot};

pub fn tool() -> Tool {
    let description = "Change a block, by its entry_id from get_timetable. For its start, use move_timetable_entry.";
    Tool::old_write("update_session_block", Effects::EDITS, description, run).routes(&[timetable::MOVE, EDIT_ENTRY])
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
}

async fn run(call: Call, given: Parameters) -> Result<Slot> {
    let live = LiveProgramme::read(&call, given.event_id).await?;
    let (block, mut draft) = (live.entry_of_kind(given.entry_id, EntryKind::SessionBlock)?, live.draft());
    draft
        .edit(block, Details { title: given.title, place: given.place, people: given.persons, ..Details::default() })?;
    if let Some(minutes) = given.duration_minutes {
        draft.resize(block, minutes.duration(), false)?;
    }
    live.change(draft, block).await
}
