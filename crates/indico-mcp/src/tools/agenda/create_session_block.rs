use indico::people::Person;
use indico::time::LocalTime;
use indico::timetable::EntryKind;
use indico::{Minutes, Place};
use indico_agenda::{Details, Thing};

use crate::operations::timetable::{self, Current, Slot};
use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Put a block of a session into the timetable. A session's talks are scheduled inside its blocks.";
    Tool::new("create_session_block", Effect::Create, description, run).routes(&[timetable::MOVE])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    session_id: SessionId,
    start: LocalTime,
    duration_minutes: Minutes,
    title: Option<String>,
    #[serde(flatten)]
    place: Place,
    /// Conveners.
    persons: Option<Vec<Person>>,
}

async fn run(call: Call, given: Parameters) -> Result<Slot> {
    let mut current = Current::read(&call, given.event_id).await?;
    let session = Some(current.session(given.session_id).await?);
    let mut draft = current.draft();
    let block =
        draft.add(Thing { session, ..Thing::new(EntryKind::SessionBlock, "", given.duration_minutes.duration()) });
    draft
        .edit(block, Details { title: given.title, place: given.place, people: given.persons, ..Details::default() })?;
    draft.place(block, current.destination(given.start, None, false)?)?;
    current.change(draft, block).await
}
