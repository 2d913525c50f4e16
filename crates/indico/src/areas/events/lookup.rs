//! Many events by their ids.

use indico_model::Result;
use indico_model::ids::EventId;
use indico_model::time::Window;

use super::clocks::{self, Span};
use super::{Event, READ};
use crate::export;
use crate::http::{Client, Segment};

/// Keeps an address within what web servers take.
pub(crate) const IDS_PER_REQUEST: usize = 100;

/// Several events, for the `{event}` of an export.
pub(crate) struct Ids<'a>(pub &'a [EventId]);

impl Segment for Ids<'_> {
    fn in_url(&self) -> String {
        self.0.iter().map(EventId::to_string).collect::<Vec<_>>().join("-")
    }
}

/// Those of the events that the caller may see and that reach into the window, in start order.
pub async fn read_many(client: &Client, ids: &[EventId], window: Window) -> Result<Vec<Event>> {
    let mut events = Vec::new();
    for ids in ids.chunks(IDS_PER_REQUEST) {
        let target = export::between(READ.at(&[&Ids(ids)]), window.earliest(), window.latest());
        events.extend(export::fetch::<Vec<Event>>(client, target).await?);
    }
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
