//! An event's tracks.

use indico_model::ids::EventId;
use indico_model::text::Format;
use indico_model::{Code, Error, Result, if_allowed};
use serde::Deserialize;

use super::Track;
use crate::events::{self, Event};
use crate::form::Form;
use crate::http::{Client, Route};

pub const LIST_TITLES: Route = Route::get("event/{event}/manage/contributions/customize");
const AUTHORS_FORM: Route = Route::get("event/{event}/abstracts/submit");
const MANAGERS_FORM: Route = Route::get("event/{event}/manage/abstracts/create");
pub const LIST: Route =
    Route::get("event/{event}/program.json").also(&[LIST_TITLES, AUTHORS_FORM, MANAGERS_FORM, events::READ]);

/// For whoever may see the event.
pub async fn list(client: &Client, event: EventId) -> Result<Vec<Track>> {
    #[derive(Deserialize)]
    struct Programme {
        tracks: Vec<Track>,
    }

    match client.read(LIST.at(&[&event])).json::<Programme>().await {
        Err(error) if error.code == Code::NotFound => in_any_form(client, event).await,
        programme => {
            let read = |track: Track| Track { description: Format::Markdown.read(&track.description), ..track };
            Ok(programme?.tracks.into_iter().map(read).collect())
        }
    }
}

/// Without codes and descriptions, for those who manage contributions: in one request on every release.
pub async fn list_titles(client: &Client, event: EventId) -> Result<Vec<Track>> {
    offered_by(client, LIST_TITLES, event, "field_track").await
}

/// Releases before 3.3.9 show tracks with their ids only in forms, such as those for a new abstract.
async fn in_any_form(client: &Client, event: EventId) -> Result<Vec<Track>> {
    match if_allowed(list_titles(client, event).await) {
        Ok(Some(tracks)) => return Ok(tracks),
        Ok(None) => {}
        // The event's own error says best that there is none.
        Err(error) if error.code == Code::NotFound => return Event::read(client, event).await.and(Err(error)),
        Err(error) => return Err(error),
    }
    for form in [AUTHORS_FORM, MANAGERS_FORM] {
        match offered_by(client, form, event, "submitted_for_tracks").await {
            Err(error) if error.code == Code::Disabled => break,
            Err(error) if error.is_denial() => {}
            tracks => return tracks,
        }
    }
    // Someone who may not see the event at all is told that.
    Event::read(client, event).await?;
    Err(Error::unsupported("Before release 3.3.9, Indico lists tracks only for managers and while the call is open."))
}

async fn offered_by(client: &Client, form: Route, event: EventId, field: &str) -> Result<Vec<Track>> {
    let form = Form::load(client, form.at(&[&event])).await?;
    let tracks = form.field(field).into_iter().flat_map(|field| &field.choices).filter_map(|choice| {
        let (id, title) = (choice.value.parse().ok()?, choice.label.clone());
        Some(Track { id, title, code: String::new(), description: String::new() })
    });
    Ok(tracks.collect())
}
