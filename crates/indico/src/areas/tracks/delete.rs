//! Deleting a track that was just made. Indico deletes its team with it, and cuts loose whatever is in it.

use indico_model::ids::{EventId, TrackId};
use indico_model::text::{fold, is_same_text};
use indico_model::{Error, Result};
use serde::{Deserialize, Serialize};

use super::{LIST, list};
use crate::form::{Fields, Form};
use crate::http::{Client, Route, Verb, Writer, confirm};
use crate::undo::changed_since;

const FORM: Route = Route::get("event/{event}/manage/tracks/{track}");
pub const DELETE: Route = Route::new(Verb::Delete, FORM.path).also(&[FORM, LIST]);

/// A track as its creation form was sent. It is a part of stored records.
#[derive(Clone, Serialize, Deserialize)]
pub struct SentTrack {
    pub title: String,
    code: String,
    description: String,
}

impl SentTrack {
    pub(super) fn of(form: &Fields) -> Self {
        let [title, code, description] = ["title", "code", "description"].map(|field| form.text(field).to_owned());
        Self { title, code, description }
    }

    /// Its id, unless it is gone. Its title tells it, as no other track had that.
    pub async fn find(&self, client: &Client, event: EventId, id: Option<TrackId>) -> Result<Option<TrackId>> {
        let mut tracks = list(client, event).await?;
        tracks.retain(|track| id.map_or(fold(&track.title) == fold(&self.title), |id| track.id == id));
        match tracks.as_slice() {
            [_, _, ..] => Err(Error::conflict(format!("Several tracks are now titled {:?}.", self.title))),
            one => Ok(one.first().map(|track| track.id)),
        }
    }

    pub async fn require_unedited(&self, client: &Client, event: EventId, id: TrackId, thing: &str) -> Result<()> {
        let form = Form::load(client, FORM.at(&[&event, &id])).await?;
        for (field, sent) in [("title", &self.title), ("code", &self.code), ("description", &self.description)] {
            if !is_same_text(form.text(field), sent) {
                return Err(changed_since(thing, field, form.text(field)));
            }
        }
        match ["track_group", "default_session"].into_iter().find(|field| !form.selected_label(field).is_empty()) {
            Some(field) => Err(changed_since(thing, field, form.selected_label(field))),
            None => Ok(()),
        }
    }
}

pub async fn delete(writer: &Writer, event: EventId, id: TrackId) -> Result<()> {
    let sent = writer.write(DELETE.at(&[&event, &id]), format!("deleting track {id}")).done().await;
    confirm(sent, async { Ok(list(writer, event).await?.iter().all(|track| track.id != id).then_some(())) }).await
}
