//! How a series of events or bookings repeats.

use jiff::Span;
use jiff::civil::Date;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Day;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Frequency {
    #[serde(alias = "DAY")]
    Daily,
    #[serde(alias = "WEEK")]
    Weekly,
    #[serde(alias = "MONTH")]
    Monthly,
}

#[derive(Debug, Clone, Copy)]
pub enum SeriesEnd {
    /// How many there are in all.
    Count(usize),
    Until(Day),
}

#[derive(Debug, Clone, Copy)]
pub struct Recurrence {
    pub frequency: Frequency,
    /// 2 for every second day, week or month.
    pub every: u16,
    pub end: SeriesEnd,
}

impl Recurrence {
    /// How far on the calendar the `nth` lies from the first, which is number 0. `None` beyond the calendar.
    pub fn distance_to(self, nth: i64) -> Option<Span> {
        let steps = nth.checked_mul(self.every.into())?;
        match self.frequency {
            Frequency::Daily => Span::new().try_days(steps).ok(),
            Frequency::Weekly => Span::new().try_weeks(steps).ok(),
            Frequency::Monthly => Span::new().try_months(steps).ok(),
        }
    }

    /// The day of the `nth`, where months keep the weekday and its rank. A fifth Wednesday counts as the last.
    pub fn nth_by_weekday(self, first: Date, nth: i64) -> Option<Date> {
        let day = first.checked_add(self.distance_to(nth)?).ok()?;
        let rank = Some((first.day() + 6) / 7).filter(|rank| *rank < 5).unwrap_or(-1);
        match self.frequency {
            Frequency::Monthly => day.nth_weekday_of_month(rank, first.weekday()).ok(),
            _ => Some(day),
        }
    }
}
