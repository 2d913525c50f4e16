use indico::events::{self, Event, EventEdit};
use indico_model::people::PeopleEdit;
use indico_model::text::{TextEdit, shorten};
use indico_model::time::{Date, LocalTime, Zone};
use indico_model::{Email, Place, Title};

use crate::tools::common::description::description_change;
use crate::tools::prelude::*;
use crate::workflows::contribution_types::WantedTypes;
use crate::workflows::event_dates::NewDates;
use crate::workflows::event_update::WantedEvent;
use crate::workflows::refiling::NewCategory;
use crate::workflows::series_update::{self, Others, SeriesUpdate};

pub fn tool() -> Tool {
    let description = "Change an event; what is not given stays. A new start alone keeps the length. persons are its \
        chairs or lecturers.";
    let undo = Undo::Except(
        "The time or length of an entry at a clock change; a free-text affiliation; a move out of a category that the user may not add to",
    );
    Tool::write("update_event", Effects { undo, ..Effects::EDITS }, description, prepare)
        .takes_own_locks()
        .routes(&[series_update::ROUTES, events::FOLLOW_LINK])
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
    /// One of the site's, such as Cancelled; "" removes it. Mails nobody.
    label: Option<String>,
    label_message: Option<String>,
    /// Such as Oral and Poster.
    add_contribution_types: Option<Vec<Title>>,
    rename_contribution_types: Option<Vec<Renaming>>,
    /// Moves it there, no more open than it was.
    category_id: Option<CategoryId>,
    /// The same for the later events of its series; their start and end shift by as much.
    #[serde(default)]
    and_later: bool,
    /// Ids or links of further events, in a series or not, that get the same.
    and_events: Option<Vec<String>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Renaming {
    from: Title,
    to: Title,
}

#[derive(Serialize)]
struct Updated {
    event_id: EventId,
    url: String,
    others: Vec<OtherRow>,
}

#[derive(Serialize)]
struct OtherRow {
    event_id: EventId,
    /// This and the day as before the change.
    title: String,
    day: Date,
    changed: Changes,
}

struct Update {
    event_id: EventId,
    update: SeriesUpdate,
}

async fn prepare(call: Call, given: Parameters) -> Result<Update> {
    let Parameters { event_id, title, place, people, contact_title, contact_emails, contact_phones, keywords, .. } =
        given;
    let Parameters { start, end, timezone, move_timetable, published, label, label_message, .. } = given;
    let description = description_change(given.description, given.description_edit, given.drop_formatting)?;
    let wanted = WantedEvent {
        dates: NewDates { start, end, timezone, move_timetable },
        settings: EventEdit {
            title,
            description,
            place,
            people,
            contact_title,
            contact_emails,
            contact_phones,
            keywords,
            label,
            label_message,
        },
        types: WantedTypes {
            add: given.add_contribution_types.unwrap_or_default(),
            rename: given.rename_contribution_types.into_iter().flatten().map(|it| (it.from, it.to)).collect(),
        },
        published,
        category: given.category_id.map(|id| NewCategory::new(id).into()),
    };
    if !wanted.is_given() {
        return Err(Error::invalid_input("Give at least one field to change."));
    }
    let mut others = Others { later_in_series: given.and_later, named: Vec::new() };
    for text in given.and_events.unwrap_or_default() {
        others.named.extend(events_in(&call, text.trim()).await.map_err(|error| error.about("and_events"))?);
    }
    Ok(Update { event_id, update: SeriesUpdate::prepare(call.client(), event_id, others, wanted).await? })
}

/// A link, an id, or several ids as they are typed in one word: `12,13`.
async fn events_in(call: &Call, text: &str) -> Result<Vec<EventId>> {
    let shown = shorten(text, 200);
    let names_none = || Error::invalid_input(format!("{shown:?} is neither the id nor the link of an event."));
    if !text.contains('/') {
        let ids = text.split([',', ' ']).filter(|id| !id.is_empty());
        return ids.map(|id| serde_json::from_value(id.into()).map_err(|_| names_none())).collect();
    }
    let (client, link) = call.client_for(text)?;
    if client.site().base() != call.client().site().base() {
        return Err(Error::invalid_input(format!("{shown:?} is on another instance than event_id.")));
    }
    Ok(vec![events::in_link(call.client(), &link.ok_or_else(names_none)?).await?.ok_or_else(names_none)?])
}

impl Updated {
    fn new(client: &Client, event_id: EventId, others: Vec<(Event, Changes)>) -> Self {
        let row = |(event, changed): (Event, _)| OtherRow {
            event_id: event.id,
            day: event.dates().start.date(),
            title: event.title,
            changed,
        };
        Self { event_id, url: events::url(client, event_id), others: others.into_iter().map(row).collect() }
    }
}

impl Change for Update {
    async fn preview(&self, client: &Client) -> Result<Preview> {
        let (changes, others) = self.update.preview(client).await?;
        Ok(Preview::new(Updated::new(client, self.event_id, others), changes))
    }

    async fn apply(self, writer: &Writer) -> Result<Receipt> {
        let (changes, others) = self.update.save(writer).await?;
        Ok(Receipt::changed(Updated::new(writer, self.event_id, others), changes))
    }
}
