use indico_model::text::Words;

use crate::tools::common::days::{self, Days};
use crate::tools::common::rows::EventList;
use crate::tools::prelude::*;
use crate::workflows::event_search;

pub fn tool() -> Tool {
    let description = "Find events by words of their title, newest first. With a category or dates, accents are \
        ignored and parts of words match. For talks, minutes and slides use search.";
    Tool::read("search_events", description, run)
        .lists(&["events"])
        .default_limit(50)
        .routes(&[event_search::FIND, days::ROUTES])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    query: String,
    #[serde(flatten)]
    days: Days,
    category_id: Option<CategoryId>,
}

async fn run(call: Call, Parameters { query, days, category_id }: Parameters) -> Result<EventList> {
    if Words::new(Some(&query)).is_empty() {
        return Err(Error::invalid_input("query is empty. To list events, use list_category_events."));
    }
    let (window, clock) = days.resolve(&call).await?;
    let found = event_search::find(call.client(), &query, category_id, window, call.items_wanted()).await?;
    EventList::new(&call, clock, found).await
}
