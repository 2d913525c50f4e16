//! Going through a category only as far as a page of results needs.

use indico::Result;
use indico::events::{Contents, Event, Scan};
use indico::text::Words;
use indico::time::{LocalTime, Timestamp};

use crate::registry::Call;
use crate::shapes::rows::EventRow;

/// A search gives up after this many events without a match: over ten years of a weekly meeting.
const MOST_MISSES: usize = 600;

pub struct Gathered<R> {
    pub rows: Vec<R>,
    /// The start of the last event looked at, if the search gave up.
    pub gave_up_at: Option<(Timestamp, LocalTime)>,
}

/// Takes batches of events until there are more rows than `wanted`. `rows_of` gives each event's rows, in order.
async fn gather<R, F>(
    call: &Call,
    mut scan: Scan,
    wanted: usize,
    rows_of: impl Fn(Vec<Event>) -> F,
) -> Result<Gathered<R>>
where
    F: Future<Output = Result<Vec<Vec<R>>>>,
{
    let (mut rows, mut misses) = (Vec::new(), 0);
    // One row more than the page takes shows that there is a next page.
    while let Some(events) = scan.next(wanted + 2 - rows.len() + misses).await? {
        let starts: Vec<_> = events.iter().map(|event| (event.start, event.zone.local(event.start))).collect();
        for (start, made) in starts.into_iter().zip(rows_of(events).await?) {
            misses += usize::from(made.is_empty());
            rows.extend(made);
            if misses == MOST_MISSES {
                return Ok(Gathered { rows, gave_up_at: Some(start) });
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
    let row = |event: &Event| Vec::from_iter(words.all_in([&event.title]).then(|| EventRow::new(event)));
    gather(call, scan, call.items_wanted(), |events| async move { Ok(events.iter().map(row).collect()) }).await
}

/// The rows that `rows_of` makes of each event's contents, until there are more than `wanted`.
pub async fn in_contents<R>(
    call: &Call,
    scan: Scan,
    wanted: usize,
    rows_of: &(impl Fn(Contents) -> Vec<R> + Sync),
) -> Result<Gathered<R>> {
    let of_batch = |events: Vec<Event>| async move {
        let mut contents = Contents::read_many(call.client(), &events).await?;
        Ok(events.iter().map(|event| contents.remove(&event.id).map(rows_of).unwrap_or_default()).collect())
    };
    gather(call, scan, wanted, of_batch).await
}
