use indico::Title;
use indico::time::LocalTime;
use indico::timetable::EntryKind;
use indico_agenda::{Length, Thing};

use crate::operations::timetable::{self, Current, Slot};
use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Add a break, at the top level or inside a block.";
    Tool::new("create_break", Effect::Create, description, run).routes(&[timetable::MOVE])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    title: Title,
    start: LocalTime,
    duration_minutes: Length,
    session_block_id: Option<SessionBlockId>,
    /// Push back what follows in the same block, or day and room.
    #[serde(default)]
    shift_later: bool,
}

async fn run(call: Call, given: Parameters) -> Result<Slot> {
    let current = Current::read(&call, given.event_id).await?;
    let mut draft = current.draft();
    let key = draft.add(Thing::new(EntryKind::Break, &given.title, given.duration_minutes.duration()));
    draft.place(key, current.destination(given.start, given.session_block_id, given.shift_later)?)?;
    current.change(draft, key).await
}
