use indico::people::Person;
use indico::timetable::{EDIT_ENTRY, EntryKind};
use indico::{Minutes, Place};
use indico_agenda::Details;

use crate::operations::timetable::{self, Current, Slot};
use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Change a block, by its entry_id from get_timetable. For its start, use move_timetable_entry.";
    Tool::new("update_session_block", Effect::Update, description, run).routes(&[timetable::MOVE, EDIT_ENTRY])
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
    let current = Current::read(&call, given.event_id).await?;
    let (block, mut draft) = (current.entry_of_kind(given.entry_id, EntryKind::SessionBlock)?, current.draft());
    draft
        .edit(block, Details { title: given.title, place: given.place, people: given.persons, ..Details::default() })?;
    if let Some(minutes) = given.duration_minutes {
        draft.resize(block, minutes.duration(), false)?;
    }
    current.change(draft, block).await
}
