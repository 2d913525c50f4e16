//! The events that the caller has a part in, or has as favourites.

use indico_model::Result;
use indico_model::ids::EventId;
use indico_model::time::{Timestamp, Window};

use super::lookup::keep_in_window;
use super::{Event, READ, calendar, read_many};
use crate::http::{Client, Route};

pub const DASHBOARD: Route = Route::get("user/dashboard.ics").also(&[READ]);

/// Indico's own limit.
pub const MOST_ON_DASHBOARD: usize = 500;

pub struct Dashboard {
    /// In start order.
    pub events: Vec<Event>,
    /// Those that the caller may not open, as where they may see only their own contribution.
    pub closed: Vec<EventId>,
    /// Whether Indico stopped at the [`MOST_ON_DASHBOARD`] nearest to now.
    pub is_cut_off: bool,
}

impl Dashboard {
    /// With the events that reach into the window.
    pub async fn read(client: &Client, window: Window) -> Result<Self> {
        client.require_token()?;
        let (from, to) = (window.earliest(), window.latest());
        let mut target = DASHBOARD.at(&[]).query("include", "linked").query("limit", MOST_ON_DASHBOARD);
        // Older releases fail on a date here, but all take a number of days from now.
        if let Some(from) = from {
            let days = from.duration_since(Timestamp::now()).as_hours().div_euclid(24) - 1;
            target = target.query("from", format!("{days}d"));
        }
        let entries = calendar::entries(client, target).await?;
        let near = entries.iter().filter(|entry| Some(entry.end) >= from && to.is_none_or(|to| entry.start <= to));
        let mut ids: Vec<_> = near.map(|entry| entry.id).collect();
        let mut events = read_many(client, &ids, Window::default()).await?;
        ids.retain(|id| events.iter().all(|event| event.id != *id));
        keep_in_window(client, &mut events, window).await?;
        Ok(Self { events, closed: ids, is_cut_off: entries.len() >= MOST_ON_DASHBOARD })
    }
}
