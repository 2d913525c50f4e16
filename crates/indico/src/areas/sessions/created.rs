//! The record of a new session, and whether its own fields are still as we made them.

use futures::future::try_join_all;
use indico_model::Result;
use indico_model::ids::{EventId, SessionId, TrackId};
use scraper::Html;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::edit::load_form;
use super::{EDIT, PosterType};
use crate::form::{Fields, Form};
use crate::html::{is_same_title, select, text_of};
use crate::http::{Client, Route};
use crate::undo::changed_since;

const BLOCKS: Route = Route::get("event/{event}/manage/sessions/{session}/blocks");
const TRACKS: Route = Route::get("event/{event}/manage/tracks/");
const TRACK: Route = Route::get("event/{event}/manage/tracks/{track}");
pub(crate) const READ_STORED: Route = Route::group(&[EDIT, BLOCKS, TRACKS, TRACK]);

/// It is reversed by the area `reversals`, which knows all that may hang on a session.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SessionCreated {
    pub(crate) event: EventId,
    /// `None` until Indico has told it.
    pub(crate) id: Option<SessionId>,
    /// Those that had its title already.
    pub(crate) namesakes: Vec<SessionId>,
    pub(super) values: Map<String, Value>,
    /// The type that was made for it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) new_type: Option<PosterType>,
}

impl SessionCreated {
    pub fn title(&self) -> &str {
        self.values.get("title").and_then(Value::as_str).unwrap_or_default()
    }

    pub(crate) async fn require_unchanged(&self, client: &Client, thing: &str, session: SessionId) -> Result<()> {
        let now = values_in(&*load_form(client, self.event, session).await?)?;
        let changed = now.into_iter().find(|(field, now)| self.values.get(field).is_some_and(|made| made != now));
        changed.map_or(Ok(()), |(field, now)| Err(changed_since(thing, &field, now)))
    }
}

pub(super) fn values_in(form: &Fields) -> Result<Map<String, Value>> {
    let place =
        form.place_of_its_own()?.map(|it| [it.venue_name, it.room_name, it.address].map(Option::unwrap_or_default));
    let values = [
        ("title", json!(form.text("title"))),
        ("description", json!(form.text("description").trim().replace("\r\n", "\n"))),
        ("code", json!(form.text("code"))),
        ("default_contribution_minutes", json!(form.minutes("default_contribution_duration"))),
        ("type", json!(form.selected_label("type"))),
        ("colors", form.json("colors")?),
        ("place", json!(place)),
    ];
    Ok(values.into_iter().map(|(field, value)| (field.to_owned(), value)).collect())
}

pub(crate) async fn count_blocks(client: &Client, event: EventId, session: SessionId) -> Result<usize> {
    let page = client.read(BLOCKS.at(&[&event, &session])).page().await?;
    Ok(select(Html::parse_fragment(&page).root_element(), "tbody > tr").len())
}

/// The default session and the title of each track whose default session has one of these `titles`.
pub(crate) async fn defaults_of_tracks(
    client: &Client,
    event: EventId,
    titles: &[&str],
) -> Result<Vec<(Option<SessionId>, String)>> {
    let is_ours = |label: &str| titles.iter().any(|title| is_same_title(title, label));
    let tracks_in = |page: &str| -> Vec<TrackId> {
        let page = Html::parse_document(page);
        let rows = select(page.root_element(), "li.track-row").into_iter();
        let rows = rows.filter(|row| select(*row, ".default-session").into_iter().any(|it| is_ours(&text_of(it))));
        rows.filter_map(|row| row.attr("data-id")?.parse().ok()).collect()
    };
    // The list names a session, and only a track's form has its id.
    let read = async |track: TrackId| {
        let form = Form::load(client, TRACK.at(&[&event, &track])).await?;
        Ok((form.text("default_session").parse().ok(), form.text("title").to_owned()))
    };
    let tracks = tracks_in(&client.read(TRACKS.at(&[&event])).page().await?);
    try_join_all(tracks.into_iter().map(read).collect::<Vec<_>>()).await
}
