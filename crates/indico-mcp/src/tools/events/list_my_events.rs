use indico::events::{self, Dashboard, MOST_ON_DASHBOARD};
use indico_model::text::comma_list;
use indico_model::time::{Day, Window};

use crate::tools::common::rows::{EventList, EventRow};
use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "List the events that the token's user manages, speaks at, attends or has as favourites, by \
        date. get_event gives an event's video-call link.";
    Tool::read("list_my_events", description, run).lists(&["events"]).default_limit(50).routes(&[events::DASHBOARD])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    /// YYYY-MM-DD, today or an offset like -30d. Default: today.
    from_date: Option<Day>,
    to_date: Option<Day>,
}

async fn run(call: Call, Parameters { from_date, to_date }: Parameters) -> Result<EventList> {
    let window = Window::new(from_date.or(Some(Day::TODAY)), to_date)?;
    let dashboard = Dashboard::read(call.client(), window).await?;
    if dashboard.is_cut_off {
        call.warn(format!("May not be complete: Indico names only the {MOST_ON_DASHBOARD} events nearest to today."));
    }
    if !dashboard.closed.is_empty() {
        call.warn(format!(
            "The user also has a part in events that they may not open: event_id {}. get_timetable shows any talk of \
             theirs there.",
            comma_list(&dashboard.closed, 30)
        ));
    }
    Ok(EventList { events: dashboard.events.iter().map(EventRow::new).collect() })
}
