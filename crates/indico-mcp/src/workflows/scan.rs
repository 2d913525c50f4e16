//! Going through a category only as far as a page of results needs.

use futures::future::try_join_all;
use indico::contents::{self, Contents};
use indico::events::{self, Event, Scan};
use indico::{Client, Route};
use indico_model::text::Words;
use indico_model::time::{LocalTime, Timestamp};
use indico_model::{Cause, Result, Warning};

pub const IN_CONTENTS: Route = Route::group(&[events::SCAN_IDS, contents::READ]);

/// A search gives up after this many events without a match: over ten years of a weekly meeting.
const MOST_MISSES: usize = 600;

/// A list from its start, with more items than were wanted or else all that there are.
pub struct ListStart<T> {
    pub items: Vec<T>,
    pub is_incomplete: bool,
}

impl<T> ListStart<T> {
    pub fn whole(items: Vec<T>) -> Self {
        Self { items, is_incomplete: false }
    }
}

pub struct Scanned<T> {
    pub list: ListStart<T>,
    /// The start of the last event looked at, if the search gave up.
    pub gave_up_at: Option<(Timestamp, LocalTime)>,
    /// How many events gave no item.
    misses: usize,
}

impl<T> Scanned<T> {
    fn new() -> Self {
        Self { list: ListStart::whole(Vec::new()), gave_up_at: None, misses: 0 }
    }

    /// How many events to take next; `None` to stop.
    fn next_batch(&mut self, scan: &Scan, wanted: usize) -> Option<usize> {
        if scan.is_done() || self.gave_up_at.is_some() {
            return None;
        }
        // One item more than the page takes shows that there is a next page.
        self.list.is_incomplete = self.list.items.len() > wanted;
        (!self.list.is_incomplete).then(|| wanted + 2 - self.list.items.len() + self.misses)
    }

    fn add(&mut self, event: &Event, items: Vec<T>) {
        if self.gave_up_at.is_none() {
            self.misses += usize::from(items.is_empty());
            self.gave_up_at = (self.misses == MOST_MISSES).then(|| (event.start, event.zone.local(event.start)));
            self.list.items.extend(items);
        }
    }

    /// Warns if the search gave up.
    pub fn finish(self, client: &Client) -> ListStart<T> {
        if let Some((_, time)) = self.gave_up_at {
            let day = time.date();
            let message =
                format!("Not complete: after {MOST_MISSES} events without a match, the search stopped at {day}.");
            client.warn(Warning::because(Cause::ScanGaveUp, message));
        }
        self.list
    }
}

pub async fn events_titled(mut scan: Scan, words: &Words, wanted: usize) -> Result<Scanned<Event>> {
    let mut scanned = Scanned::new();
    while let Some(size) = scanned.next_batch(&scan, wanted) {
        for event in scan.next_events(size).await? {
            scanned.add(&event, Vec::from_iter(words.all_in([&event.title]).then(|| event.clone())));
        }
    }
    Ok(scanned)
}

/// The items that `items_of` finds in each event's contents, until there are more than `wanted`.
pub async fn in_contents<T>(
    client: &Client,
    mut scan: Scan,
    with_hidden_material: bool,
    wanted: usize,
    items_of: impl Fn(&Contents) -> Vec<T>,
) -> Result<Scanned<T>> {
    let mut scanned = Scanned::new();
    while let Some(size) = scanned.next_batch(&scan, wanted) {
        let mut batch = Contents::read_many(client, &scan.next_ids(size).await?).await?;
        batch.retain(|contents| scan.has_in_window(&contents.event));
        if with_hidden_material {
            try_join_all(batch.iter_mut().map(|contents| contents.add_hidden_material(client))).await?;
        }
        batch.iter().for_each(|contents| scanned.add(&contents.event, items_of(contents)));
    }
    Ok(scanned)
}
