//! Events by their titles, from Indico's index.

use indico_model::Result;
use indico_model::ids::EventId;
use indico_model::time::Timestamp;
use serde::Deserialize;

use crate::export::{self, ExportTime};
use crate::http::{Client, Route};
use crate::search::indexed_words;

pub const FIND_BY_TITLE: Route = Route::get("export/event/search/{words}.json");

pub const MOST_TITLES: usize = 1000;

pub struct TitleHit {
    pub id: EventId,
    pub title: String,
    pub start: Timestamp,
}

/// The newest [`MOST_TITLES`] events that Indico's index offers for a query, newest first. They are only candidates:
/// the index drops punctuation, and the route cannot carry a slash.
pub async fn find_by_title(client: &Client, query: &str) -> Result<Vec<TitleHit>> {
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
        rows.into_iter().map(|row| TitleHit { id: row.id, title: row.title, start: row.start.instant() }).collect();
    found.sort_by_key(|event| std::cmp::Reverse((event.start, event.id)));
    Ok(found)
}
