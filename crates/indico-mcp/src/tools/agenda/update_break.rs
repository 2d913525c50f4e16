use indico_agenda::{Details, Length};
use indico_model::text::TextEdit;
use indico_model::{EntryKind, Place, Title};

use super::entry_change::{EntryChange, entry_of_kind};
use super::shifting::Shifting;
use crate::tools::common::description::refuse_both;
use crate::tools::prelude::*;
use crate::workflows::timetable::{self, LiveProgramme};

pub fn tool() -> Tool {
    let description = "Change a break, by its entry_id from get_timetable. For its start, use move_timetable_entry.";
    Tool::write("update_break", Effects::EDITS, description, prepare).routes(&[timetable::EDIT_ENTRY])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    entry_id: EntryId,
    title: Option<Title>,
    description: Option<String>,
    description_edit: Option<TextEdit>,
    #[serde(default)]
    drop_formatting: bool,
    duration_minutes: Option<Length>,
    #[serde(flatten)]
    place: Place,
    #[serde(flatten)]
    shifting: Shifting,
}

async fn prepare(call: Call, given: Parameters) -> Result<EntryChange> {
    let shift = given.shifting.wish_for_length(call.client(), given.duration_minutes.is_some())?;
    refuse_both(given.description.as_ref(), given.description_edit.as_ref())?;
    let mut live = LiveProgramme::read(call.client(), given.event_id).await?;
    live.drop_formatting = given.drop_formatting;
    let (key, mut draft) = (entry_of_kind(&live, given.entry_id, EntryKind::Break)?, live.draft());
    // What follows is what shares the break's room now, not the room that it goes to.
    let rule = given.duration_minutes.map_or(Ok(None), |minutes| draft.resize(key, minutes.duration(), shift))?;
    let Parameters { description, description_edit, place, .. } = given;
    let title = given.title.map(|title| title.to_string());
    draft.edit(key, Details { title, description, description_edit, place, ..Details::default() })?;
    EntryChange::prepare(live, draft, key, rule).await
}
