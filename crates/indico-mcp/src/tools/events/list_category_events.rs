use indico::events::{self, Scan};
use indico_model::text::Words;

use crate::tools::common::days::{self, Days};
use crate::tools::common::rows::EventList;
use crate::tools::prelude::*;
use crate::workflows::scan::events_titled;

pub fn tool() -> Tool {
    let description = "List the events of a category and its subcategories by date, from today unless from_date is \
        given. category_id 0 is the whole site.";
    Tool::read("list_category_events", description, run)
        .lists(&["events"])
        .default_limit(50)
        .routes(&[events::SCAN, days::ROUTES])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    category_id: CategoryId,
    #[serde(flatten)]
    days: Days,
    #[serde(default)]
    newest_first: bool,
    /// Words of the title.
    query: Option<String>,
}

async fn run(call: Call, Parameters { category_id, days, newest_first, query }: Parameters) -> Result<EventList> {
    let hint = days.hint_at_the_past();
    let (window, clock) = days.or_from_today().resolve(&call).await?;
    let scan = Scan::new(call.client(), category_id, window, newest_first);
    let scanned = events_titled(scan, &Words::new(query.as_deref()), call.items_wanted()).await?;
    let list = scanned.finish(call.client());
    call.client().warn_of(hint.filter(|_| list.items.is_empty()));
    EventList::new(&call, clock, list).await
}
