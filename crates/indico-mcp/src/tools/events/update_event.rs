use indico::events::{self, EventEdit};
use indico_model::people::PeopleEdit;
use indico_model::text::TextEdit;
use indico_model::time::{LocalTime, Zone};
use indico_model::{Changes, Email, Place, Title};

use crate::tools::common::description::description_change;
use crate::tools::prelude::*;
use crate::workflows::event_dates::{self, Move};

pub fn tool() -> Tool {
    let description = "Change an event; what is not given stays. A new start alone keeps the length. persons are its \
        chairs or lecturers.";
    Tool::old_write("update_event", Effects::EDITS, description, run).routes(&[
        events::EDIT,
        events::PUBLISH,
        event_dates::ROUTES,
    ])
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
    changed: Changes,
}

async fn run(call: Call, given: Parameters) -> Result<Updated> {
    let Parameters { event_id, title, place, people, contact_title, contact_emails, contact_phones, keywords, .. } =
        given;
    let description = description_change(given.description, given.description_edit, given.drop_formatting)?;
    let client = call.client();
    let edit = EventEdit { title, description, place, people, contact_title, contact_emails, contact_phones, keywords };
    let was_published = async {
        match given.published {
            Some(_) => events::is_published(client, event_id).await.map(Some),
            None => Ok(None),
        }
    };
    let (new_dates, edits, was_published) = tokio::try_join!(
        Move::prepare(&call, event_id, (given.start, given.end, given.timezone), given.move_timetable),
        edit.prepare(client, event_id),
        was_published,
    )?;
    if new_dates.is_none() && edits.is_empty() && was_published.is_none() {
        return Err(Error::invalid_input("Give at least one field to change."));
    }

    // The dates go first: only Indico can tell whether the timetable still fits.
    let moves = new_dates.is_some();
    let mut changed = match new_dates {
        Some(new_dates) => new_dates.save(&call).await?,
        None => Changes::default(),
    };
    let (details, notes) = edits.save(client, moves).await?;
    changed.merge(details);
    call.client().warn_of(notes);
    if let Some(published) = given.published.filter(|_| given.published != was_published) {
        events::set_published(client, event_id, published).await?;
        changed.note("published", !published, published);
    }
    Ok(Updated { event_id, url: events::url(client, event_id), changed })
}
