use indico_model::text::Words;
use indico_model::time::{Day, Window};

use crate::tools::common::rows::{EventList, rows_of};
use crate::tools::prelude::*;
use crate::workflows::event_search;

pub fn tool() -> Tool {
    let description = "Find events by words of their title, newest first. With a category or dates, accents are \
        ignored and parts of words match. For talks, minutes and slides use search.";
    Tool::read("search_events", description, run).lists(&["events"]).default_limit(50).routes(&[event_search::FIND])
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
    let window = Window::new(from_date, to_date)?;
    if Words::new(Some(&query)).is_empty() {
        return Err(Error::invalid_input("query is empty. To list events, use list_category_events."));
    }
    let found = event_search::find(call.client(), &query, category_id, window, call.items_wanted()).await?;
    Ok(EventList { events: rows_of(&call, found) })
}
