//! The events of a series, such as the occurrences of a lecture.

use indico_model::ids::EventId;
use indico_model::{Error, Result};
use serde::Deserialize;

use super::{Event, Ids, READ, clocks};
use crate::export;
use crate::http::{Client, Route};

const SERIES_OF: Route = Route::get("event/{event}/api/info-for-series");
const SERIES: Route = Route::get("event-series/{series}");
pub(super) const READ_SERIES: Route = Route::group(&[SERIES_OF, SERIES, READ]);

/// All that were created together with `first`, in start order.
pub(super) async fn series_of(client: &Client, first: EventId) -> Result<Vec<Event>> {
    #[derive(Deserialize)]
    struct Member {
        id: EventId,
        series_id: Option<u32>,
    }
    #[derive(Deserialize)]
    struct Series {
        events: Vec<Member>,
    }

    let series = client.read(SERIES_OF.at(&[&first])).json::<Member>().await?.series_id;
    let series =
        series.ok_or_else(|| Error::unsupported(format!("Indico created event {first}, but not as a series.")))?;
    let members = client.read(SERIES.at(&[&series.to_string()])).json::<Series>().await?.events;
    let ids: Vec<_> = members.iter().map(|member| member.id).collect();
    let mut events: Vec<Event> = export::fetch(client, READ.at(&[&Ids(&ids)]).query("order", "start")).await?;
    clocks::align_bounds(client, &mut events).await?;
    Ok(events)
}
