use indico::text::TextEdit;
use indico::timetable::{EDIT_ENTRY, EntryKind};
use indico::{Place, Title};
use indico_agenda::{Details, Length};

use crate::operations::timetable::{self, Current, Slot};
use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Change a break, by its entry_id from get_timetable. For its start, use move_timetable_entry.";
    Tool::new("update_break", Effect::Update, description, run).routes(&[timetable::MOVE, EDIT_ENTRY])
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
    /// Move what follows by the change in length.
    #[serde(default)]
    shift_later: bool,
}

async fn run(call: Call, given: Parameters) -> Result<Slot> {
    let mut current = Current::read(&call, given.event_id).await?;
    current.drop_formatting = given.drop_formatting;
    let (key, mut draft) = (current.entry_of_kind(given.entry_id, EntryKind::Break)?, current.draft());
    // What follows is what shares the break's room now, not the room that it goes to.
    if let Some(minutes) = given.duration_minutes {
        draft.resize(key, minutes.duration(), given.shift_later)?;
    }
    let Parameters { description, description_edit, place, .. } = given;
    let title = given.title.map(|title| title.to_string());
    draft.edit(key, Details { title, description, description_edit, place, people: None })?;
    current.change(draft, key).await
}
