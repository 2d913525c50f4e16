use indico::events::{self, Scan};
use indico_model::text::Words;
use indico_model::time::{Day, Window};

use crate::tools::common::rows::{EventList, rows_of};
use crate::tools::prelude::*;
use crate::workflows::scan::events_titled;

pub fn tool() -> Tool {
    let description = "List the events of a category and its subcategories by date. category_id comes from \
        list_categories; 0 is the whole site.";
    Tool::read("list_category_events", description, run).lists(&["events"]).default_limit(50).routes(&[events::SCAN])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    category_id: CategoryId,
    /// YYYY-MM-DD, today or an offset like -30d. Default: today.
    from_date: Option<Day>,
    to_date: Option<Day>,
    #[serde(default)]
    newest_first: bool,
    /// Words of the title.
    query: Option<String>,
}

async fn run(
    call: Call,
    Parameters { category_id, from_date, to_date, newest_first, query }: Parameters,
) -> Result<EventList> {
    let window = Window::new(from_date.or(Some(Day::TODAY)), to_date)?;
    let scan = Scan::new(call.client(), category_id, window, newest_first);
    let scanned = events_titled(scan, &Words::new(query.as_deref()), call.items_wanted()).await?;
    Ok(EventList { events: rows_of(&call, scanned.finish(call.client())) })
}
