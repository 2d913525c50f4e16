//! A timetable by the clock on Indico's pages, which takes one request and no offsets.

use std::collections::HashMap;

use futures::future::try_join_all;
use indico_model::Result;
use indico_model::ids::EventId;
use indico_model::time::{LocalTime, Zone};

use super::wire::Days;
use super::{Entry, READ, Timetable};
use crate::events::Ids;
use crate::export;
use crate::http::Client;

const EVENTS_PER_REQUEST: usize = 25;

/// An entry that the caller may see, even where they may not see its event.
pub struct PublishedEntry {
    /// Its own instants mean nothing.
    pub(crate) entry: Entry,
    pub start: LocalTime,
    pub end: LocalTime,
    /// The event's, by our own tables.
    pub timezone: Zone,
}

impl PublishedEntry {
    /// Each event's in start order. A draft has none, nor has an event that does not exist.
    pub async fn all_in(client: &Client, events: &[EventId]) -> Result<Vec<Self>> {
        let export = |ids| export::fetch::<HashMap<String, Days>>(client, READ.at(&[&Ids(ids)]));
        let exports = try_join_all(events.chunks(EVENTS_PER_REQUEST).map(export)).await?;
        let mut all = Vec::new();
        for days in exports.into_iter().flat_map(HashMap::into_values) {
            let Some(timezone) = days.zone_name().map(Zone::named_by_site) else { continue };
            // UTC skips and repeats no hour, so it gives every reading back as it came.
            let Timetable { entries, zone, .. } = Timetable::of(vec![days], Zone::UTC, false)?;
            all.extend(entries.into_iter().map(|entry| {
                let (start, end, timezone) = (zone.local(entry.start), zone.local(entry.end), timezone.clone());
                Self { entry, start, end, timezone }
            }));
        }
        Ok(all)
    }
}
