use indico::events::{self, Dates, EventBasics, NewEvent};
use indico_model::people::Person;
use indico_model::time::{LocalTime, Zone};
use indico_model::{EventType, Place, ProtectionMode, Title};

use crate::tools::common::rows::EventRow;
use crate::tools::prelude::*;
use crate::workflows::event_creation;

pub const MAILS_MANAGERS: &str =
    "Indico mails the category's managers about a new event, if the category is set up to.";

pub const MAIL_STAYS: &str = "Any mail that the category is set up to send about a new event stays.";
pub const EFFECTS: Effects = Effects { mails: Mails::Sometimes, undo: Undo::BUT_MAIL, ..Effects::ADDS };

pub fn tool() -> Tool {
    let description = "Create a meeting, conference or lecture. A conference's programme stays a draft until \
        update_event publishes it. Indico may mail the category's managers.";
    Tool::write("create_event", EFFECTS, description, prepare).routes(&[events::CREATE, event_creation::ROUTES])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    category_id: CategoryId,
    title: Title,
    start: LocalTime,
    end: LocalTime,
    /// Such as Europe/Zurich.
    timezone: Zone,
    #[serde(default)]
    event_type: EventType,
    #[serde(flatten)]
    place: Place,
    /// false: in no category, and private.
    #[serde(default = "yes")]
    listed: bool,
    #[serde(default)]
    protection_mode: ProtectionMode,
    /// Further starts of a lecture.
    #[schemars(length(max = 100))]
    occurrences: Option<Vec<LocalTime>>,
    description: Option<String>,
    /// Chairs or lecturers.
    persons: Option<Vec<Person>>,
}

#[derive(Serialize)]
struct Created {
    #[serde(flatten)]
    first: EventRow,
    /// Of a series.
    event_ids: Vec<EventId>,
    events: Vec<EventRow>,
}

async fn prepare(call: Call, given: Parameters) -> Result<NewEvent> {
    let basics = EventBasics {
        kind: given.event_type,
        category: given.listed.then_some(given.category_id),
        title: given.title,
        dates: Dates { start: given.start, end: given.end, timezone: given.timezone },
        occurrences: given.occurrences.unwrap_or_default(),
        place: given.place,
        protection: given.protection_mode,
        description: given.description,
        chairs: given.persons,
    };
    if given.listed {
        call.client().cannot_undo_part(MAIL_STAYS);
    }
    basics.prepare(call.client()).await
}

impl Change for NewEvent {
    async fn preview(&self, client: &Client) -> Result<Preview> {
        let EventBasics { title, category, .. } = self.basics();
        // A real call tells more, as Indico looks people up only for an event that exists.
        client.warn_of(self.directory.notes());
        client.warn_of(category.map(|_| MAILS_MANAGERS));
        Ok(Preview::new(json!({"title": title, "category_id": category}), self.changes()?))
    }

    async fn apply(self, writer: &Writer) -> Result<Receipt> {
        let events = event_creation::create(self, writer).await?;
        let first = events.first().ok_or_else(|| Error::unknown_outcome("Indico shows no new event."))?;
        let series = if events.len() > 1 { events.as_slice() } else { &[] };
        Ok(Receipt::new(Created {
            first: EventRow::new(first),
            event_ids: series.iter().map(|event| event.id).collect(),
            events: series.iter().map(EventRow::new).collect(),
        }))
    }
}
