use indico::events::{self, Dashboard, MOST_ON_DASHBOARD};
use indico_model::text::comma_list;

use crate::tools::common::days::{self, Days};
use crate::tools::common::rows::EventList;
use crate::tools::prelude::*;
use crate::workflows::scan::ListStart;

pub fn tool() -> Tool {
    let description = "List the events that the token's user manages, speaks at, attends or has as favourites, by \
        date from today. get_event gives an event's video-call link.";
    Tool::read("list_my_events", description, run)
        .lists(&["events"])
        .default_limit(50)
        .routes(&[events::DASHBOARD, days::ROUTES])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    #[serde(flatten)]
    days: Days,
}

async fn run(call: Call, Parameters { days }: Parameters) -> Result<EventList> {
    let (window, clock) = days.or_from_today().resolve(&call).await?;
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
    EventList::new(&call, clock, ListStart::whole(dashboard.events)).await
}
