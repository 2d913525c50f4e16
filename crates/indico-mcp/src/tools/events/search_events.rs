use indico::events::{self, MOST_TITLES, Scan};
use indico_model::text::Words;
use indico_model::time::{Day, Timestamp, Window};

use crate::tools::common::rows::{EventList, EventRow};
use crate::tools::prelude::*;
use crate::workflows::scan::events_titled;

pub fn tool() -> Tool {
    let description = "Find events by words of their title, newest first. With a category or dates, accents are \
        ignored and parts of words match. For talks, minutes and slides use search.";
    Tool::read("search_events", description, run).lists(&["events"]).default_limit(50).routes(&[
        events::SCAN,
        events::FIND_BY_TITLE,
        events::READ,
    ])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    query: String,
    /// YYYY-MM-DD, today or an offset like -30d.
    from_date: Option<Day>,
    to_date: Option<Day>,
    category_id: Option<CategoryId>,
}

async fn run(call: Call, Parameters { query, from_date, to_date, category_id }: Parameters) -> Result<EventList> {
    let (window, words) = (Window::new(from_date, to_date)?, Words::new(Some(&query)));
    if words.is_empty() {
        return Err(Error::invalid_input("query is empty. To list events, use list_category_events."));
    }
    if category_id.is_none() && !window.is_given() {
        return Ok(EventList { events: from_index(&call, &query, window, Timestamp::MAX).await? });
    }
    let scan = Scan::new(call.client(), category_id.unwrap_or(CategoryId(0)), window, true);
    let mut found = events_titled(&call, scan, &words).await?;
    // The index knows no categories, but it can finish a search of the whole site.
    if let Some((start, local)) = found.gave_up_at.take_if(|_| category_id.is_none()) {
        call.warn(format!(
            "Events before {local} come from Indico's index, which needs the accents and the beginnings of words."
        ));
        let older = from_index(&call, &query, window, start).await?;
        let older: Vec<_> =
            older.into_iter().filter(|row| found.rows.iter().all(|known| known.event_id != row.event_id)).collect();
        found.rows.extend(older);
    }
    Ok(EventList { events: found.reported(&call) })
}

async fn from_index(call: &Call, query: &str, window: Window, until: Timestamp) -> Result<Vec<EventRow>> {
    let candidates = events::find_by_title(call.client(), query).await?;
    if candidates.len() == MOST_TITLES {
        call.warn(format!(
            "Not complete: only the newest {MOST_TITLES} matches were considered. Add words, a category or dates."
        ));
    }
    let words = Words::new(Some(query));
    let ids: Vec<_> = candidates
        .iter()
        .filter(|event| event.start <= until && words.all_in([&event.title]))
        .map(|event| event.id)
        .collect();
    let mut rows = Vec::new();
    for ids in ids.chunks(call.items_wanted().max(10) + 1) {
        if rows.len() > call.items_wanted() {
            call.mark_incomplete();
            break;
        }
        let events = events::read_many(call.client(), ids, window).await?;
        rows.extend(events.iter().rev().map(EventRow::new));
    }
    Ok(rows)
}
