use indico::events::{self, Dates, EventEdit, NewEvent};
use indico_model::people::{PeopleEdit, Person};
use indico_model::text::TextChange;
use indico_model::time::{LocalTime, Zone};
use indico_model::{EventType, Place, ProtectionMode, Title};

use crate::tools::common::rows::EventRow;
use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Create a meeting, conference or lecture. A conference's programme stays a draft until \
        update_event publishes it. Indico may mail the category's managers.";
    Tool::old_write("create_event", Effects::ADDS, description, run).routes(&[events::CREATE, events::EDIT])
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

async fn run(call: Call, given: Parameters) -> Result<Created> {
    let new = NewEvent {
        kind: given.event_type,
        category: given.listed.then_some(given.category_id),
        title: given.title,
        dates: Dates { start: given.start, end: given.end, timezone: given.timezone },
        occurrences: given.occurrences.unwrap_or_default(),
        place: given.place,
        protection: given.protection_mode,
    };
    // The creation form of most events has neither.
    let details = EventEdit {
        description: given.description.map(|text| TextChange::whole(text, false)),
        people: PeopleEdit::whole_list(given.persons),
        ..EventEdit::default()
    };
    details.check_for_new_event(call.client()).await?;

    let events = new.create(call.client()).await?;
    for event in &events {
        let add_details = async {
            let (_, notes) = details.prepare(call.client(), event.id).await?.save(call.client(), false).await?;
            call.client().warn_of(notes);
            Ok::<_, Error>(())
        };
        let ids = indico_model::text::comma_list(events.iter().map(|event| event.id), 101);
        add_details.await.map_err(|error| {
            error.and(format_args!("The event exists (event_id {ids}); finish it with update_event."))
        })?;
    }
    let first =
        events.first().map(EventRow::new).ok_or_else(|| Error::unknown_outcome("Indico shows no new event."))?;
    let series = if events.len() > 1 { events.as_slice() } else { &[] };
    Ok(Created {
        first,
        event_ids: series.iter().map(|event| event.id).collect(),
        events: series.iter().map(EventRow::new).collect(),
    })
}
