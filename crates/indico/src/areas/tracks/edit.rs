//! A track's form.

use indico_model::ids::{EventId, TrackId};
use indico_model::text::{Format, TextChange};
use indico_model::{Result, Title};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::create::require_free_title;
use super::{LIST, Track, list, missing};
use crate::form::{Edit, FieldEdits, Fields, Form};
use crate::http::{Client, Route};
use crate::undo::{Record, Reversal, Undoing};

pub const EDIT: Route =
    Route::form("event/{event}/manage/tracks/{track}", &["title", "code", "description"]).also(&[LIST]);

/// `None` leaves a field as it is.
pub struct TrackEdit {
    pub title: Option<Title>,
    pub code: Option<String>,
    pub description: Option<TextChange>,
}

impl TrackEdit {
    pub fn is_given(&self) -> bool {
        self.title.is_some() || self.code.is_some() || self.description.is_some()
    }

    pub async fn prepare(&self, client: &Client, event: EventId, track: TrackId) -> Result<Edit> {
        let (form, others) = load_to_save(client, event, track).await?;
        let edit = form.edit(format!("editing track {track}"), view, |form| {
            form.set_given("title", self.title.as_deref())?;
            if form.is_changed("title") {
                require_free_title(others, form.text("title"))?;
            }
            form.set_given("code", self.code.as_deref())?;
            form.describe_in_markdown(self.description.as_ref())
        })?;
        Ok(edit.recorded_as(move |fields| TrackEdited { event, track, fields }))
    }
}

/// Also gives the event's other tracks.
async fn load_to_save(client: &Client, event: EventId, track: TrackId) -> Result<(Form, Vec<Track>)> {
    let (form, tracks) = tokio::join!(Form::load(client, EDIT.at(&[&event, &track])), list(client, event));
    let (own, others): (Vec<_>, _) = tracks?.into_iter().partition(|it| it.id == track);
    let own = own.first().ok_or_else(|| missing(event, track))?;
    let mut form = form?;
    form.keep_indent(&own.description);
    Ok((form, others))
}

fn view(form: &Fields) -> Result<Value> {
    let description = Format::Markdown.read(form.text("description"));
    Ok(json!({"title": form.text("title"), "code": form.text("code"), "description": description}))
}

#[derive(Serialize, Deserialize)]
pub struct TrackEdited {
    event: EventId,
    track: TrackId,
    fields: FieldEdits,
}

impl Record for TrackEdited {
    const KIND: &'static str = "track_edited";
    const ROUTES: Route = EDIT;

    async fn reverse(self, undoing: &Undoing) -> Result<Reversal> {
        let (form, _) = load_to_save(&undoing.client, self.event, self.track).await?;
        let thing = format!("track {} {:?}", self.track, form.text("title"));
        form.reversal(thing.clone(), view, |form| self.fields.restore(form, &thing, view))
    }
}
