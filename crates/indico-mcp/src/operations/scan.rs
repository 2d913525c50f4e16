//! Going through a category only as far as a page of results needs.

use indico::Result;
use indico::events::{Event, Exported, Scan};
use indico::text::Words;
use indico::time::{LocalTime, Timestamp};

use super::rows::EventRow;
use crate::registry::Call;

/// A search gives up after this many events without a match: over ten years of a weekly meeting.
const MOST_MISSES: usize = 600;

pub struct Gathered<R> {
    pub rows: Vec<R>,
    /// The start of the last event looked at, if the search gave up.
    pub gave_up_at: Option<(Timestamp, LocalTime)>,
}

/// The rows that `rows_of` makes of each event, until there are more than `wanted`.
pub async fn gather<T: Exported, R, F>(
    call: &Call,
    mut scan: Scan,
    wanted: usize,
    rows_of: impl Fn(T) -> F,
) -> Result<Gathered<R>>
where
    F: Future<Output = Result<Vec<R>>>,
{
    let (mut rows, mut misses) = (Vec::new(), 0);
    // One row more than the page takes shows that there is a next page.
    while let Some(events) = scan.next::<T>(wanted + 2 - rows.len() + misses).await? {
        for found in events {
            let (start, local) = (found.event().start, found.event().zone.local(found.event().start));
            let made = rows_of(found).await?;
            misses += usize::from(made.is_empty());
            rows.extend(made);
            if misses == MOST_MISSES {
                return Ok(Gathered { rows, gave_up_at: Some((start, local)) });
            }
        }
        if rows.len() > wanted && !scan.is_done() {
            call.has_more_items();
            break;
        }
    }
    Ok(Gathered { rows, gave_up_at: None })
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

pub async fn events_titled(call: &Call, scan: Scan, words: &Words) -> Result<Gathered<EventRow>> {
    let row = |event: Event| {
        std::future::ready(Ok(words.all_in([&event.title]).then(|| EventRow::new(&event)).into_iter().collect()))
    };
    gather(call, scan, call.items_wanted(), row).await
}
