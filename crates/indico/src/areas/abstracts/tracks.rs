//! Tracks: the topics that abstracts are submitted to, each with its own reviewers.

use indico_model::ids::{EventId, TrackId};
use indico_model::text::{Format, fold};
use indico_model::{Code, Error, Result, Title, if_allowed};
use serde::{Deserialize, Serialize};

use super::submit::{AS_AUTHOR, AS_MANAGER};
use crate::contributions;
use crate::events::{self, Event};
use crate::form::Form;
use crate::http::{Client, Route, confirm, only_new};
use crate::markdown;

pub const LIST: Route =
    Route::get("event/{event}/program.json").also(&[contributions::TRACKS, AS_AUTHOR, AS_MANAGER, events::READ]);
pub const CREATE: Route =
    Route::form("event/{event}/manage/tracks/create", &["title", "code", "description"]).also(&[LIST]);

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Track {
    #[serde(rename(serialize = "track_id"))]
    pub id: TrackId,
    pub title: String,
    pub code: String,
    /// Markdown.
    #[serde(default)]
    pub description: String,
}

pub async fn list(client: &Client, event: EventId) -> Result<Vec<Track>> {
    #[derive(Deserialize)]
    struct Programme {
        tracks: Vec<Track>,
    }

    match client.read(LIST.at(&[&event])).json::<Programme>().await {
        Err(error) if error.code == Code::NotFound => in_forms(client, event).await,
        programme => {
            let read = |track: Track| Track { description: Format::Markdown.read(&track.description), ..track };
            Ok(programme?.tracks.into_iter().map(read).collect())
        }
    }
}

/// Releases before 3.3.9 show tracks with their ids only in forms.
async fn in_forms(client: &Client, event: EventId) -> Result<Vec<Track>> {
    let track = |id, title| Track { id, title, code: String::new(), description: String::new() };
    if let Some(tracks) = if_allowed(contributions::tracks(client, event).await)? {
        return Ok(tracks.into_iter().map(|known| track(known.id, known.title)).collect());
    }
    for route in [AS_AUTHOR, AS_MANAGER] {
        let form = match Form::load(client, route.at(&[&event])).await {
            Err(error) if error.code == Code::Disabled => break,
            loaded => if_allowed(loaded)?,
        };
        if let Some(form) = form {
            let choices = form.field("submitted_for_tracks").into_iter().flat_map(|field| &field.choices);
            return Ok(choices
                .filter_map(|choice| Some(track(choice.value.parse().ok()?, choice.label.clone())))
                .collect());
        }
    }
    // Someone who may not see the event at all is told that.
    Event::read(client, event).await?;
    Err(Error::unsupported("Before release 3.3.9, Indico lists tracks only for managers and while the call is open."))
}

pub fn missing(event: EventId, track: TrackId) -> Error {
    Error::not_found(format!("Event {event} has no track {track}. Take track_id from list_tracks."))
}

pub async fn create(
    client: &Client,
    event: EventId,
    title: &Title,
    code: Option<&str>,
    description: Option<&str>,
) -> Result<TrackId> {
    let (mut form, before) = tokio::try_join!(Form::load(client, CREATE.at(&[&event])), list(client, event))?;
    let is_ours = |track: &Track| fold(&track.title) == fold(title);
    if let Some(twin) = before.iter().find(|track| is_ours(track)) {
        return Err(Error::conflict(format!("The track {:?} exists already, as track_id {}.", twin.title, twin.id)));
    }
    form.set("title", title)?;
    form.set_given("code", code)?;
    form.set("description", &markdown::to_store("description", description.unwrap_or_default())?)?;
    let sent = form.old_submit_for_redirect(format!("creating the track {:?}", &**title)).await;
    confirm(sent, async { only_new(list(client, event).await?.into_iter().filter(is_ours).map(|it| it.id).collect()) })
        .await
}
