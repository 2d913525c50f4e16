//! Events by their ids, by their titles, and by the caller's part in them.

use indico_model::Result;
use indico_model::ids::EventId;
use indico_model::time::{Timestamp, Window};
use serde::Deserialize;

use super::{Event, READ, calendar};
use crate::events::clocks;
use crate::export::{self, ExportTime};
use crate::http::{Client, Route, Segment};
use crate::search::indexed_words;

pub const FIND_BY_TITLE: Route = Route::get("export/event/search/{words}.json");
pub const MINE: Route = Route::get("user/dashboard.ics");

pub const MOST_TITLES: usize = 1000;
/// Indico's own limit.
pub const MOST_OF_MINE: usize = 500;
/// Keeps an address within what web servers take.
pub(crate) const IDS_PER_REQUEST: usize = 100;

/// Several events, for the `{event}` of an export.
pub(crate) struct Ids<'a>(pub &'a [EventId]);

impl Segment for Ids<'_> {
    fn in_url(&self) -> String {
        self.0.iter().map(EventId::to_string).collect::<Vec<_>>().join("-")
    }
}

/// Those of the events that the caller may see and that reach into the window, in start order.
pub async fn read_many(client: &Client, ids: &[EventId], window: Window) -> Result<Vec<Event>> {
    let mut events = Vec::new();
    for ids in ids.chunks(IDS_PER_REQUEST) {
        let target = export::between(READ.at(&[&Ids(ids)]), window.earliest(), window.latest());
        events.extend(export::fetch::<Vec<Event>>(client, target).await?);
    }
    clocks::align_bounds(client, &mut events).await?;
    events.retain(|event| window.overlaps(event.start, event.end, &event.zone));
    events.sort_by_key(|event| (event.start, event.id));
    Ok(events)
}

pub struct Titled {
    pub id: EventId,
    pub title: String,
    pub start: Timestamp,
}

/// The newest [`MOST_TITLES`] events that Indico's index offers for a query, newest first. They are only candidates:
/// the index drops punctuation, and the route cannot carry a slash.
pub async fn find_by_title(client: &Client, query: &str) -> Result<Vec<Titled>> {
    #[derive(Deserialize)]
    struct Row {
        id: EventId,
        title: String,
        #[serde(rename = "startDate")]
        start: ExportTime,
    }

    let words = indexed_words(query)?;
    let before_slash =
        |word: &&str| word.split('/').find(|part| part.contains(char::is_alphanumeric)).map(str::to_owned);
    let words = words.iter().filter_map(before_slash).collect::<Vec<_>>().join(" ");
    let target = FIND_BY_TITLE.at(&[&words]).query("order", "start").query("descending", "yes");
    let rows: Vec<Row> = export::fetch(client, target.query("limit", MOST_TITLES)).await?;
    let mut found: Vec<_> =
        rows.into_iter().map(|row| Titled { id: row.id, title: row.title, start: row.start.instant() }).collect();
    found.sort_by_key(|event| std::cmp::Reverse((event.start, event.id)));
    Ok(found)
}

/// The events on the caller's dashboard that reach into a window.
pub struct Mine {
    /// In start order.
    pub events: Vec<Event>,
    /// Those that they may not open, as where they may see only their own contribution.
    pub closed: Vec<EventId>,
    /// Whether Indico stopped at the [`MOST_OF_MINE`] nearest to now.
    pub is_cut_off: bool,
}

pub async fn mine(client: &Client, window: Window) -> Result<Mine> {
    client.require_token()?;
    let mut target = MINE.at(&[]).query("include", "linked").query("limit", MOST_OF_MINE);
    // Older releases fail on a date here, but all take a number of days from now.
    if let Some(earliest) = window.earliest() {
        let days = earliest.duration_since(Timestamp::now()).as_hours().div_euclid(24) - 1;
        target = target.query("from", format!("{days}d"));
    }
    let listed = calendar::listed(client, target).await?;
    let (from, to) = (window.earliest(), window.latest());
    let near = listed.iter().filter(|event| Some(event.end) >= from && to.is_none_or(|to| event.start <= to));
    let mut ids: Vec<_> = near.map(|event| event.id).collect();
    let mut events = read_many(client, &ids, Window::default()).await?;
    ids.retain(|id| events.iter().all(|event| event.id != *id));
    events.retain(|event| window.overlaps(event.start, event.end, &event.zone));
    Ok(Mine { events, closed: ids, is_cut_off: listed.len() >= MOST_OF_MINE })
}
