//! Creating a track.

use indico_model::ids::{EventId, TrackId};
use indico_model::text::{Format, fold};
use indico_model::{Changes, Error, Result, Title};
use serde_json::json;

use super::{LIST, SentTrack, Track, list};
use crate::form::Form;
use crate::http::{Client, Route, Writer, confirm, only_new};
use crate::markdown;

pub const CREATE: Route =
    Route::form("event/{event}/manage/tracks/create", &["title", "code", "description"]).also(&[LIST]);

pub struct TrackValues {
    pub title: Title,
    pub code: Option<String>,
    /// Markdown.
    pub description: Option<String>,
}

/// A filled creation form.
pub struct NewTrack {
    event: EventId,
    form: Form,
}

impl TrackValues {
    pub async fn prepare(&self, client: &Client, event: EventId) -> Result<NewTrack> {
        let (mut form, before) = tokio::try_join!(Form::load(client, CREATE.at(&[&event])), list(client, event))?;
        require_free_title(before, &self.title)?;
        form.set("title", &self.title)?;
        form.set_given("code", self.code.as_deref())?;
        form.set("description", &markdown::to_store("description", self.description.as_deref().unwrap_or_default())?)?;
        Ok(NewTrack { event, form })
    }
}

impl NewTrack {
    pub fn changes(&self) -> Changes {
        Changes::creating(json!({
            "title": self.form.text("title"),
            "code": self.form.text("code"),
            "description": Format::Markdown.read(self.form.text("description")),
        }))
    }

    pub fn as_sent(&self) -> SentTrack {
        SentTrack::of(&self.form)
    }

    pub async fn create(mut self, writer: &Writer) -> Result<TrackId> {
        let title = self.form.text("title").to_owned();
        let sent = self.form.submit_for_redirect(writer, format!("creating the track {title:?}")).await;
        let look = async { only_new(titled(list(writer, self.event).await?, &title).map(|track| track.id).collect()) };
        confirm(sent, look).await
    }
}

/// Indico would take a title twice, but then nothing would tell the two apart.
pub(super) fn require_free_title(tracks: Vec<Track>, title: &str) -> Result<()> {
    titled(tracks, title).next().map_or(Ok(()), |Track { title, id, .. }| {
        Err(Error::conflict(format!("The track {title:?} exists already, as track_id {id}.")))
    })
}

fn titled(tracks: Vec<Track>, title: &str) -> impl Iterator<Item = Track> {
    tracks.into_iter().filter(move |track| fold(&track.title) == fold(title))
}
