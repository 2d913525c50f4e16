use indico::time::LocalTime;

use crate::operations::timetable::{self, Current, Slot};
use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Move a talk, break or block, by its entry_id from get_timetable, to any day of the event. A block \
        takes its contents along; nothing else moves.";
    Tool::new("move_timetable_entry", Effect::Update, description, run).routes(&[timetable::MOVE])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    entry_id: EntryId,
    start: LocalTime,
    /// A block to move into; a talk takes its session.
    session_block_id: Option<SessionBlockId>,
    /// Also move what follows in the same block, or day and room.
    #[serde(default)]
    shift_later: bool,
    #[serde(default)]
    dry_run: bool,
}

async fn run(call: Call, given: Parameters) -> Result<Slot> {
    let current = Current::read(&call, given.event_id).await?;
    let (key, mut draft) = (current.programme.entry(given.entry_id)?, current.draft());
    draft.move_entry(key, current.destination(given.start, given.session_block_id, given.shift_later)?)?;
    let plan = draft.plan()?;
    if given.dry_run { current.preview(&plan, key).await } else { current.carry_out(&plan, key).await }
}
