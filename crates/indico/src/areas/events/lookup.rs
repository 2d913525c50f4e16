//! Many events by their ids.

use futures::future::try_join_all;
use indico_model::Result;
use indico_model::ids::EventId;
use indico_model::time::Window;

use super::clocks::{self, Span};
use super::{Event, READ};
use crate::export;
use crate::http::{Client, REQUESTS_PER_TOKEN, Segment};

/// Keeps an address within what web servers take.
pub(crate) const IDS_PER_REQUEST: usize = 100;
/// Indico exports events one after the other, so more than these are shared among requests.
const FEWEST_SHARED: usize = 15;

/// Several events, for the `{event}` of an export.
pub(crate) struct Ids<'a>(pub &'a [EventId]);

impl Segment for Ids<'_> {
    fn in_url(&self) -> String {
        self.0.iter().map(EventId::to_string).collect::<Vec<_>>().join("-")
    }
}

/// Those of the events that the caller may see and that reach into the window, in start order.
pub async fn read_many(client: &Client, ids: &[EventId], window: Window) -> Result<Vec<Event>> {
    let export = |ids| {
        export::fetch::<Vec<Event>>(client, export::between(READ.at(&[&Ids(ids)]), window.earliest(), window.latest()))
    };
    let share = ids.len().div_ceil(REQUESTS_PER_TOKEN).clamp(FEWEST_SHARED, IDS_PER_REQUEST);
    let mut events = try_join_all(ids.chunks(share).map(export)).await?.concat();
    clocks::align_bounds(client, &mut events).await?;
    keep_in_window(client, &mut events, window).await?;
    events.sort_by_key(|event| (event.start, event.id));
    Ok(events)
}

pub(super) async fn keep_in_window(client: &Client, events: &mut Vec<Event>, window: Window) -> Result<()> {
    let user_zone = clocks::users_at_edges(client, window, events.iter().map(Span::of).collect()).await?;
    events.retain(|event| window.overlaps_for(user_zone.as_ref(), event.start, event.end, &event.zone));
    Ok(())
}
