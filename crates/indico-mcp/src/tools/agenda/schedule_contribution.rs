use indico::sessions;
use indico_model::time::LocalTime;

use super::entry_change::{EntryChange, destination};
use super::shifting::Shifting;
use crate::tools::prelude::*;
use crate::workflows::timetable::{self, LiveProgramme};

pub fn tool() -> Tool {
    let description =
        "Give a talk a slot, or another one. A talk in a session goes into its session's block at that time.";
    let effects = Effects {
        undo: Undo::Except("A coordinator's slot for a meeting's talk, or for a poster in a draft"),
        ..Effects::EDITS
    };
    Tool::write("schedule_contribution", effects, description, prepare)
        .routes(&[timetable::MOVE, sessions::UNSCHEDULED])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    contribution_id: ContributionId,
    start: LocalTime,
    session_block_id: Option<SessionBlockId>,
    #[serde(flatten)]
    shifting: Shifting,
}

async fn prepare(call: Call, given: Parameters) -> Result<EntryChange> {
    let shift = given.shifting.wish(call.client())?;
    let mut live = LiveProgramme::read(call.client(), given.event_id).await?;
    let (contribution, mut draft) = (live.contribution(given.contribution_id).await?, live.draft());
    if given.shifting.shift_later && live.programme[contribution].length.is_zero() {
        return Err(Error::unpublished(
            "In a draft, Indico does not tell coordinators how long an unscheduled talk is. Schedule it at the end of \
             its block, then use move_timetable_entry with shift_later.",
        ));
    }
    let rule = draft.move_entry(contribution, destination(&live, given.start, given.session_block_id, shift)?)?;
    EntryChange::prepare(live, draft, contribution, rule).await
}
