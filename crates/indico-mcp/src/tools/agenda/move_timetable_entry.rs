use indico_model::time::LocalTime;

use crate::tools::prelude::*;
use crate::workflows::timetable::{self, LiveProgramme, Slot};

pub fn tool() -> Tool {
    let description = "Move a talk, break or block, by its entry_id from get_timetable, to any day of the event. A block \
        takes its contents along; nothing else moves.";
    Tool::old_write("move_timetable_entry", Effects::EDITS, description, run).routes(&[timetable::MOVE])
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
    let live = LiveProgramme::read(&call, given.event_id).await?;
    let (key, mut draft) = (live.programme.entry(given.entry_id)?, live.draft());
    draft.move_entry(key, live.destination(given.start, given.session_block_id, given.shift_later)?)?;
    let plan = draft.plan()?;
    if given.dry_run { live.preview(&plan, key).await } else { live.carry_out(&plan, key).await }
}
