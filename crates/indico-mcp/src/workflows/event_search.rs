//! Finding events by their titles: in a category's exports, or in Indico's index.

use indico::events::{self, Event, MOST_TITLES, Scan};
use indico::{Client, Route};
use indico_model::ids::CategoryId;
use indico_model::text::Words;
use indico_model::time::{Timestamp, Window};
use indico_model::{Cause, Result, Warning};

use super::scan::{ListStart, events_titled};

pub const FIND: Route = Route::group(&[events::SCAN, events::FIND_BY_TITLE, events::READ]);

/// Newest first.
pub async fn find(
    client: &Client,
    query: &str,
    category: Option<CategoryId>,
    window: Window,
    wanted: usize,
) -> Result<ListStart<Event>> {
    if category.is_none() && !window.is_given() {
        return in_index(client, query, window, Timestamp::MAX, wanted).await;
    }
    let scan = Scan::new(client, category.unwrap_or(CategoryId(0)), window, true);
    let mut scanned = events_titled(scan, &Words::new(Some(query)), wanted).await?;
    // The index knows no categories, but it can finish a search of the whole site.
    let Some((start, local)) = scanned.gave_up_at.filter(|_| category.is_none()) else {
        return Ok(scanned.finish(client));
    };
    client.warn(format!(
        "Events before {local} come from Indico's index, which needs the accents and the beginnings of words."
    ));
    let mut older = in_index(client, query, window, start, wanted).await?;
    older.items.retain(|event| scanned.list.items.iter().all(|known| known.id != event.id));
    scanned.list.items.append(&mut older.items);
    Ok(ListStart { is_incomplete: older.is_incomplete, ..scanned.list })
}

async fn in_index(
    client: &Client,
    query: &str,
    window: Window,
    until: Timestamp,
    wanted: usize,
) -> Result<ListStart<Event>> {
    let hits = events::find_by_title(client, query).await?;
    if hits.len() == MOST_TITLES {
        let message = format!("Not complete: only the newest {MOST_TITLES} matches were considered.");
        client.warn(Warning::because(Cause::TooManyTitles, message));
    }
    let words = Words::new(Some(query));
    let matching = hits.iter().filter(|hit| hit.start <= until && words.all_in([&hit.title]));
    let ids: Vec<_> = matching.map(|hit| hit.id).collect();
    let mut items = Vec::new();
    for ids in ids.chunks(wanted.max(10) + 1) {
        if items.len() > wanted {
            return Ok(ListStart { items, is_incomplete: true });
        }
        items.extend(events::read_many(client, ids, window).await?.into_iter().rev());
    }
    Ok(ListStart::whole(items))
}
