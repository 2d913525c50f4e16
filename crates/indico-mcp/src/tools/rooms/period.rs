//! The parameters that say when a room is wanted.

use indico_model::time::{Day, Frequency, LocalTime};

use crate::tools::common::recurrence::recurrence;
use crate::tools::prelude::*;
use crate::workflows::rooms::Period;

// Tools flatten it into their parameters.
#[derive(Deserialize, JsonSchema)]
pub struct PeriodParameters {
    /// Gives the times, and the timezone of start and end.
    event_id: Option<EventId>,
    /// 2026-10-05T14:30, local to the site; with event_id, to the event.
    start: Option<LocalTime>,
    /// On a later day, it means these hours on each day.
    end: Option<LocalTime>,
    /// Needs count or until. monthly keeps the weekday, like the second Tuesday.
    repeat: Option<Frequency>,
    /// 2 for every second week or month.
    every: Option<u16>,
    /// How many times in all.
    count: Option<u16>,
    /// The last day, YYYY-MM-DD.
    until: Option<Day>,
}

impl PeriodParameters {
    pub fn checked(self) -> Result<Period> {
        let recurrence = recurrence(self.repeat, self.every, self.count.map(usize::from), self.until)?;
        Ok(Period { event: self.event_id, start: self.start, end: self.end, recurrence })
    }
}
