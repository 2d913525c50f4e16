//! Going through a category only as far as a page of results needs.

use indico::contents::Contents;
use indico::events::{Event, Scan};
use indico_model::Result;
use indico_model::text::Words;
use indico_model::time::{LocalTime, Timestamp};

use crate::runtime::Call;
use crate::tools::common::rows::EventRow;

/// A search gives up after this many events without a match: over ten years of a weekly meeting.
const MOST_MISSES: usize = 600;

pub struct Gathered<R> {
    pub rows: Vec<R>,
    /// The start of the last event looked at, if the search gave up.
    pub gave_up_at: Option<(Timestamp, LocalTime)>,
}

/// The rows so far, and the events that gave none.
struct Harvest<R> {
    gathered: Gathered<R>,
    misses: usize,
    wanted: usize,
}

impl<R> Harvest<R> {
    fn new(wanted: usize) -> Self {
        Self { gathered: Gathered { rows: Vec::new(), gave_up_at: None }, misses: 0, wanted }
    }

    /// How many events to take next; `None` to stop.
    fn next_batch(&self, call: &Call, scan: &Scan) -> Option<usize> {
        let Gathered { rows, gave_up_at } = &self.gathered;
        if scan.is_done() || gave_up_at.is_some() {
            return None;
        }
        // One row more than the page takes shows that there is a next page.
        if rows.len() > self.wanted {
            call.mark_incomplete();
            return None;
        }
        Some(self.wanted + 2 - rows.len() + self.misses)
    }

    fn add(&mut self, event: &Event, rows: impl IntoIterator<Item = R>) {
        if self.gathered.gave_up_at.is_some() {
            return;
        }
        let before = self.gathered.rows.len();
        self.gathered.rows.extend(rows);
        self.misses += usize::from(self.gathered.rows.len() == before);
        self.gathered.gave_up_at = (self.misses == MOST_MISSES).then(|| (event.start, event.zone.local(event.start)));
    }
}

impl<R> Gathered<R> {
    /// The rows, with a warning if there may be others.
    pub fn reported(self, call: &Call) -> Vec<R> {
        if let Some((_, time)) = self.gave_up_at {
            call.warn(format!(
                "Not complete: after {MOST_MISSES} events without a match, the search stopped at {}. Go on from that \
                 date, or choose a narrower category.",
                time.date()
            ));
        }
        self.rows
    }
}

pub async fn events_titled(call: &Call, mut scan: Scan, words: &Words) -> Result<Gathered<EventRow>> {
    let mut harvest = Harvest::new(call.items_wanted());
    while let Some(size) = harvest.next_batch(call, &scan) {
        for event in scan.next_events(size).await? {
            harvest.add(&event, words.all_in([&event.title]).then(|| EventRow::new(&event)));
        }
    }
    Ok(harvest.gathered)
}

/// The rows that `rows_of` makes of each event's contents, until there are more than `wanted`.
pub async fn in_contents<R>(
    call: &Call,
    mut scan: Scan,
    wanted: usize,
    rows_of: impl Fn(Contents) -> Vec<R>,
) -> Result<Gathered<R>> {
    let mut harvest = Harvest::new(wanted);
    while let Some(size) = harvest.next_batch(call, &scan) {
        for contents in scan.next_contents(size).await? {
            harvest.add(&contents.event.clone(), rows_of(contents));
        }
    }
    Ok(harvest.gathered)
}
