//! The events that the caller has a part in, or has as favourites.

use std::collections::{HashMap, HashSet};

use indico_model::Result;
use indico_model::ids::EventId;
use indico_model::time::{Timestamp, Window};
use serde::de::IgnoredAny;

use super::lookup::keep_in_window;
use super::{CalendarEntry, Event, READ, calendar, read_many};
use crate::http::{Client, Route};

pub const DASHBOARD: Route = Route::get("user/dashboard.ics").also(&[READ]);
pub const FAVOURITES: Route = Route::get("user/api/favorites/events");

/// Indico's own limit.
pub const MOST_ON_DASHBOARD: usize = 500;

pub struct Dashboard {
    /// In start order.
    pub events: Vec<Event>,
    /// Those that the caller may not open, as where they may see only their own contribution.
    pub closed: Vec<CalendarEntry>,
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
        let mut entries = calendar::entries(client, target).await?;
        let is_cut_off = entries.len() >= MOST_ON_DASHBOARD;
        entries.retain(|entry| Some(entry.end) >= from && to.is_none_or(|to| entry.start <= to));
        let ids: Vec<_> = entries.iter().map(|entry| entry.id).collect();
        let mut events = read_many(client, &ids, Window::default()).await?;
        entries.retain(|entry| events.iter().all(|event| event.id != entry.id));
        keep_in_window(client, &mut events, window).await?;
        Ok(Self { events, closed: entries, is_cut_off })
    }
}

pub async fn favourites(client: &Client) -> Result<HashSet<EventId>> {
    let by_id: HashMap<String, IgnoredAny> = client.read(FAVOURITES.at(&[])).json().await?;
    Ok(by_id.keys().filter_map(|id| id.parse().ok()).collect())
}
