//! How things appear in lists, the same in every tool.

mod events;
mod material;
mod programme;

use indico_model::people::StoredPerson;
use indico_model::time::{LocalTime, Timestamp, Zone};
use serde::Serialize;

pub use events::{EventList, EventPeriod, EventRow};
pub use material::MaterialRow;
pub use programme::{ContributionRow, EntryRow, SubcontributionRow};

use super::days::UserClock;
use crate::runtime::Call;
use crate::workflows::scan::ListStart;
use crate::workflows::timing::{Moment, Timing};

/// A row names this many people; some talks have a whole collaboration.
const NAMES_IN_A_ROW: usize = 10;

pub fn names<'a>(people: impl IntoIterator<Item = &'a StoredPerson>) -> Vec<String> {
    abridged(people.into_iter().map(StoredPerson::name))
}

pub fn abridged(all: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut all = all.into_iter();
    let mut names: Vec<_> = all.by_ref().take(NAMES_IN_A_ROW).collect();
    names.extend(Some(all.count()).filter(|more| *more > 0).map(|more| format!("and {more} more")));
    names
}

/// The rows of a list that was read only as far as the call's page needs.
pub fn rows_of<T, R: From<T>>(call: &Call, list: ListStart<T>) -> Vec<R> {
    if list.is_incomplete {
        call.mark_incomplete();
    }
    list.items.into_iter().map(R::from).collect()
}

/// When something in an event takes place.
#[derive(Default, Serialize)]
pub struct When {
    start: Option<LocalTime>,
    /// Only where there is no `start`.
    event_start: Option<LocalTime>,
    timezone: Option<Zone>,
    /// Either start on the user's clock, where that shows another time.
    user_start: Option<LocalTime>,
    modified: Option<LocalTime>,
}

impl When {
    pub fn new(timing: Timing, clock: &UserClock) -> Self {
        let (start, event_start, Moment { zone, instant, .. }) = match timing {
            Timing::Starts(moment) => (Some(moment.local), None, moment),
            Timing::EventStarts(moment) => (None, Some(moment.local), moment),
            Timing::Unknown => return Self::default(),
        };
        let user_start = clock.if_other(&zone, instant);
        Self { start, event_start, timezone: Some(zone), user_start, modified: None }
    }

    /// Adds when a file or minutes last changed: in the event's zone, or in UTC if the caller may not know that.
    pub fn modified(mut self, at: Option<Timestamp>) -> Self {
        self.modified = at.map(|at| self.timezone.get_or_insert(Zone::UTC).local(at));
        self
    }
}

impl From<Timing> for When {
    fn from(timing: Timing) -> Self {
        Self::new(timing, &UserClock::default())
    }
}
