use indico::events::{self, EventEdit};
use indico_model::people::PeopleEdit;
use indico_model::text::TextEdit;
use indico_model::time::{LocalTime, Zone};
use indico_model::{Email, Place, Title};

use crate::tools::common::description::description_change;
use crate::tools::prelude::*;
use crate::workflows::event_dates::NewDates;
use crate::workflows::event_update::{self, EventUpdate};

pub fn tool() -> Tool {
    let description = "Change an event; what is not given stays. A new start alone keeps the length. persons are its \
        chairs or lecturers.";
    let undo = Undo::Except("The time or length of an entry at a clock change; a free-text affiliation");
    Tool::write("update_event", Effects { undo, ..Effects::EDITS }, description, prepare)
        .routes(&[event_update::ROUTES])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    title: Option<Title>,
    description: Option<String>,
    description_edit: Option<TextEdit>,
    #[serde(default)]
    drop_formatting: bool,
    start: Option<LocalTime>,
    end: Option<LocalTime>,
    /// Wall-clock times stay, so the event really moves.
    timezone: Option<Zone>,
    #[serde(flatten)]
    place: Place,
    #[serde(flatten)]
    people: PeopleEdit,
    contact_title: Option<Title>,
    contact_emails: Option<Vec<Email>>,
    contact_phones: Option<Vec<String>>,
    keywords: Option<Vec<String>>,
    /// Whether readers see a conference's programme.
    published: Option<bool>,
    /// Whether the timetable follows a new start.
    #[serde(default = "yes")]
    move_timetable: bool,
}

#[derive(Serialize)]
struct Updated {
    event_id: EventId,
    url: String,
}

struct Update {
    result: Updated,
    update: EventUpdate,
}

async fn prepare(call: Call, given: Parameters) -> Result<Update> {
    let Parameters { event_id, title, place, people, contact_title, contact_emails, contact_phones, keywords, .. } =
        given;
    let Parameters { start, end, timezone, move_timetable, published, .. } = given;
    let description = description_change(given.description, given.description_edit, given.drop_formatting)?;
    let dates = NewDates { start, end, timezone, move_timetable };
    let settings =
        EventEdit { title, description, place, people, contact_title, contact_emails, contact_phones, keywords };
    if !dates.is_given() && !settings.is_given() && published.is_none() {
        return Err(Error::invalid_input("Give at least one field to change."));
    }
    let update = EventUpdate::prepare(call.client(), event_id, dates, settings, published).await?;
    Ok(Update { result: Updated { event_id, url: events::url(call.client(), event_id) }, update })
}

impl Change for Update {
    async fn preview(&self, client: &Client) -> Result<Preview> {
        Ok(Preview::new(&self.result, self.update.preview(client).await?))
    }

    async fn apply(self, writer: &Writer) -> Result<Receipt> {
        Ok(Receipt::changed(self.result, self.update.save(writer).await?))
    }
}
