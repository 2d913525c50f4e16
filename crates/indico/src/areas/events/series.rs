//! The events of a series, such as the occurrences of a lecture or a weekly meeting.

use indico_model::ids::EventId;
use indico_model::time::Timestamp;
use indico_model::{Code, Error, Result};
use serde::Deserialize;
use serde_json::json;

use super::{Event, Ids, READ, clocks};
use crate::export;
use crate::http::{Client, Right, Route, Verb, Writer, confirm};

const SERIES_OF: Route = Route::get("event/{event}/api/info-for-series");
const SERIES: Route = Route::get("event-series/{series}");
pub const READ_SERIES: Route = Route::group(&[SERIES_OF, SERIES, READ]);
pub const CREATE_SERIES: Route = Route::new(Verb::Post, "event-series/").also(&[SERIES_OF]);

#[derive(Deserialize)]
pub struct Series {
    events: Vec<Member>,
    /// Empty, or a title with `{n}` for the number.
    event_title_pattern: String,
}

#[derive(Deserialize)]
struct Member {
    id: EventId,
    start_dt: Timestamp,
}

impl Series {
    /// `None` if the event is in none. Newer releases show it only to those who manage all of its events.
    pub async fn of(client: &Client, event: EventId) -> Result<Option<Self>> {
        let Some(series) = series_id(client, event).await? else { return Ok(None) };
        client.read(SERIES.at(&[&series.to_string()])).json().await.map(Some).map_err(|error| match error.code {
            Code::Forbidden => {
                Right::ManageSeries.refusal(format!("Indico does not show the series of event {event}."))
            }
            _ => error,
        })
    }

    /// In start order.
    pub fn later_than(&self, event: EventId) -> Vec<EventId> {
        let mut members: Vec<_> = self.events.iter().collect();
        members.sort_by_key(|member| (member.start_dt, member.id));
        members.into_iter().map(|member| member.id).skip_while(|id| *id != event).skip(1).collect()
    }

    /// What Indico calls the `nth` copy from now on, counted from 1, if the series numbers its titles.
    pub fn title_of_copy(&self, nth: usize) -> Option<String> {
        let pattern = Some(&self.event_title_pattern).filter(|pattern| !pattern.is_empty())?;
        Some(pattern.replace("{n}", &(self.events.len() + nth).to_string()))
    }
}

async fn series_id(client: &Client, event: EventId) -> Result<Option<u32>> {
    #[derive(Deserialize)]
    struct Info {
        series_id: Option<u32>,
        can_access: Option<bool>,
    }
    match client.read(SERIES_OF.at(&[&event])).json::<Option<Info>>().await? {
        Some(Info { can_access: Some(false), .. }) => {
            Err(Right::ReadEvent.refusal(format!("Event {event} is protected.")))
        }
        info => Ok(info.and_then(|info| info.series_id)),
    }
}

/// Joins events that are in no series yet. Their pages look as before.
pub async fn create_series(writer: &Writer, events: &[EventId]) -> Result<()> {
    let Some(first) = events.first() else { return Ok(()) };
    let series = json!({"event_ids": events, "show_links": false, "show_sequence_in_title": false});
    let sent = writer.write(CREATE_SERIES.at(&[]), "making a series of the copies").body(series).done().await;
    confirm(sent, series_id(writer, *first)).await.map(drop)
}

/// All that were created together with `first`, in start order.
pub(super) async fn series_of(client: &Client, first: EventId) -> Result<Vec<Event>> {
    let series = Series::of(client, first).await?;
    let series =
        series.ok_or_else(|| Error::unsupported(format!("Indico created event {first}, but not as a series.")))?;
    let ids: Vec<_> = series.events.iter().map(|member| member.id).collect();
    let mut events: Vec<Event> = export::fetch(client, READ.at(&[&Ids(&ids)]).query("order", "start")).await?;
    clocks::align_bounds(client, &mut events).await?;
    Ok(events)
}
