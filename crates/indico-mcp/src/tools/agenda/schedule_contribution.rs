use indico::time::LocalTime;
use indico::timetable::WAITING;

use crate::operations::timetable::{self, Current, Slot};
use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description =
        "Give a talk a slot, or another one. A talk in a session goes into its session's block at that time.";
    Tool::new("schedule_contribution", Effect::Update, description, run).routes(&[timetable::MOVE, WAITING])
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
    let mut current = Current::read(&call, given.event_id).await?;
    let (talk, mut draft) = (current.talk(given.contribution_id).await?, current.draft());
    if given.shift_later && current.programme[talk].length.is_zero() {
        return Err(Error::unpublished(
            "In a draft, Indico does not tell coordinators how long an unscheduled talk is. Schedule it at the end of \
             its block, then use move_timetable_entry with shift_later.",
        ));
    }
    draft.move_entry(talk, current.destination(given.start, given.session_block_id, given.shift_later)?)?;
    current.change(draft, talk).await
}
