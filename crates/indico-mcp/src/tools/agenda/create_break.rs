use indico_agenda::{Activity, Details, Length};
use indico_model::time::LocalTime;
use indico_model::{EntryKind, Place, Title};

use super::entry_change::{EntryChange, destination};
use super::shifting::Shifting;
use crate::tools::prelude::*;
use crate::workflows::timetable::{self, LiveProgramme};

pub fn tool() -> Tool {
    let description = "Add a break, at the top level or inside a block.";
    // With shift_later, other entries lose their times.
    let effects = Effects { overwrites: true, ..Effects::ADDS };
    Tool::write("create_break", effects, description, prepare).routes(&[timetable::MOVE])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    title: Title,
    start: LocalTime,
    duration_minutes: Length,
    session_block_id: Option<SessionBlockId>,
    #[serde(flatten)]
    place: Place,
    #[serde(flatten)]
    shifting: Shifting,
}

async fn prepare(call: Call, given: Parameters) -> Result<EntryChange> {
    let shift = given.shifting.wish(call.client())?;
    let live = LiveProgramme::read(call.client(), given.event_id).await?;
    let mut draft = live.draft();
    let key = draft.add(Activity::new(EntryKind::Break, &given.title, given.duration_minutes.duration()));
    draft.edit(key, Details { place: given.place, ..Details::default() })?;
    let rule = draft.place(key, destination(&live, given.start, given.session_block_id, shift)?)?;
    EntryChange::prepare(live, draft, key, rule).await
}
