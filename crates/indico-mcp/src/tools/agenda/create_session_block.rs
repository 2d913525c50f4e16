use indico_agenda::{Activity, Details, Shift};
use indico_model::people::Person;
use indico_model::time::LocalTime;
use indico_model::{EntryKind, Minutes, Place};

use super::entry_change::{EntryChange, destination};
use crate::tools::prelude::*;
use crate::workflows::timetable::{self, LiveProgramme};

pub fn tool() -> Tool {
    let description = "Put a block of a session into the timetable. A session's talks are scheduled inside its blocks.";
    let effects = Effects { undo: Undo::Except("The first block of a meeting's session"), ..Effects::ADDS };
    Tool::write("create_session_block", effects, description, prepare).routes(&[timetable::MOVE])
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

async fn prepare(call: Call, given: Parameters) -> Result<EntryChange> {
    let mut live = LiveProgramme::read(call.client(), given.event_id).await?;
    let session = Some(live.session(given.session_id).await?);
    let mut draft = live.draft();
    let block = draft
        .add(Activity { session, ..Activity::new(EntryKind::SessionBlock, "", given.duration_minutes.duration()) });
    draft
        .edit(block, Details { title: given.title, place: given.place, people: given.persons, ..Details::default() })?;
    draft.place(block, destination(&live, given.start, None, Shift::Nothing)?)?;
    EntryChange::prepare(live, draft, block, None).await
}
