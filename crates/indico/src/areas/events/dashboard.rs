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
        let calendar = DashboardCalendar::read(client, window).await?;
        let ids: Vec<_> = calendar.entries.iter().map(|entry| entry.id).collect();
        calendar.with_events(client, read_many(client, &ids, Window::default()).await?).await
    }
}

/// The first half of reading a [`Dashboard`], for a caller that has its own way to the events.
pub struct DashboardCalendar {
    /// In start order.
    pub entries: Vec<CalendarEntry>,
    window: Window,
    is_cut_off: bool,
}

impl DashboardCalendar {
    /// With the events that may reach into the window.
    pub async fn read(client: &Client, window: Window) -> Result<Self> {
        client.require_token()?;
        let mut target = DASHBOARD.at(&[]).query("include", "linked").query("limit", MOST_ON_DASHBOARD);
        // Older releases fail on a date here, but all take a number of days from now.
        if let Some(from) = window.earliest() {
            let days = from.duration_since(Timestamp::now()).as_hours().div_euclid(24) - 1;
            target = target.query("from", format!("{days}d"));
        }
        let mut entries = calendar::entries(client, target).await?;
        let is_cut_off = entries.len() >= MOST_ON_DASHBOARD;
        entries.retain(|entry| window.may_overlap(entry.start, entry.end));
        entries.sort_by_key(|entry| (entry.start, entry.id));
        Ok(Self { entries, window, is_cut_off })
    }

    /// `events` are all of the entries' that the caller may open.
    pub async fn with_events(mut self, client: &Client, mut events: Vec<Event>) -> Result<Dashboard> {
        self.entries.retain(|entry| events.iter().all(|event| event.id != entry.id));
        keep_in_window(client, &mut events, self.window).await?;
        events.sort_by_key(|event| (event.start, event.id));
        Ok(Dashboard { events, closed: self.entries, is_cut_off: self.is_cut_off })
    }
}

pub async fn favourites(client: &Client) -> Result<HashSet<EventId>> {
    let by_id: HashMap<String, IgnoredAny> = client.read(FAVOURITES.at(&[])).json().await?;
    Ok(by_id.keys().filter_map(|id| id.parse().ok()).collect())
}
