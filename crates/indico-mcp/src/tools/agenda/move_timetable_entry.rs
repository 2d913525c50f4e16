use indico_model::time::LocalTime;

use super::entry_change::{EntryChange, destination};
use super::shifting::Shifting;
use crate::tools::prelude::*;
use crate::workflows::timetable::{self, LiveProgramme};

pub fn tool() -> Tool {
    let description = "Move a talk, break or block, by its entry_id from get_timetable, to any day of the event. A block \
        takes its contents along.";
    let effects = Effects { undo: Undo::Except("A coordinator's move of a poster in a draft"), ..Effects::EDITS };
    Tool::write("move_timetable_entry", effects, description, prepare).routes(&[timetable::MOVE])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    entry_id: EntryId,
    start: LocalTime,
    /// A block to move into; a talk takes its session.
    session_block_id: Option<SessionBlockId>,
    #[serde(flatten)]
    shifting: Shifting,
}

async fn prepare(call: Call, given: Parameters) -> Result<EntryChange> {
    let shift = given.shifting.wish(call.client())?;
    let live = LiveProgramme::read(call.client(), given.event_id).await?;
    let (key, mut draft) = (live.programme.entry(given.entry_id)?, live.draft());
    let rule = draft.move_entry(key, destination(&live, given.start, given.session_block_id, shift)?)?;
    EntryChange::prepare(live, draft, key, rule).await
}
