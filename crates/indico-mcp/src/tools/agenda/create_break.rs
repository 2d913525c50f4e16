use indico_agenda::{Activity, Length};
use indico_model::time::LocalTime;
use indico_model::{EntryKind, Title};

use crate::tools::prelude::*;
use crate::workflows::timetable::{self, LiveProgramme, Slot};

pub fn tool() -> Tool {
    let description = "Add a break, at the top level or inside a block.";
    Tool::old_write("create_break", Effects::ADDS, description, run).routes(&[timetable::MOVE])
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
    let live = LiveProgramme::read(&call, given.event_id).await?;
    let mut draft = live.draft();
    let key = draft.add(Activity::new(EntryKind::Break, &given.title, given.duration_minutes.duration()));
    draft.place(key, live.destination(given.start, given.session_block_id, given.shift_later)?)?;
    live.change(draft, key).await
}
