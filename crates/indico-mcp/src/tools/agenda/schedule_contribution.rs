use indico::timetable::WAITING;
use indico_model::time::LocalTime;

use crate::tools::prelude::*;
use crate::workflows::timetable::{self, LiveProgramme, Slot};

pub fn tool() -> Tool {
    let description =
        "Give a talk a slot, or another one. A talk in a session goes into its session's block at that time.";
    Tool::old_write("schedule_contribution", Effects::EDITS, description, run).routes(&[timetable::MOVE, WAITING])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    contribution_id: ContributionId,
    start: LocalTime,
    session_block_id: Option<SessionBlockId>,
    /// Push back what follows in the same block, or day and room.
    #[serde(default)]
    shift_later: bool,
}

async fn run(call: Call, given: Parameters) -> Result<Slot> {
    let mut live = LiveProgramme::read(&call, given.event_id).await?;
    let (contribution, mut draft) = (live.contribution(given.contribution_id).await?, live.draft());
    if given.shift_later && live.programme[contribution].length.is_zero() {
        return Err(Error::unpublished(
            "In a draft, Indico does not tell coordinators how long an unscheduled talk is. Schedule it at the end of \
             its block, then use move_timetable_entry with shift_later.",
        ));
    }
    draft.move_entry(contribution, live.destination(given.start, given.session_block_id, given.shift_later)?)?;
    live.change(draft, contribution).await
}
