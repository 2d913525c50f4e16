use jiff::civil::Date;
use jiff::tz::{Offset, TimeZone};
use jiff::{SignedDuration, Timestamp};

use super::{Day, Zone};
use crate::{Error, Result};

/// A range of days, both ends included. Each event is held against it in its own timezone.
#[derive(Debug, Clone, Copy, Default)]
pub struct Window {
    from: Option<Day>,
    to: Option<Day>,
}

/// The zones where a day begins first and ends last.
const EAST: Zone = Zone::of(TimeZone::fixed(Offset::constant(14)));
const WEST: Zone = Zone::of(TimeZone::fixed(Offset::constant(-12)));

impl Window {
    pub fn new(from: Option<Day>, to: Option<Day>) -> Result<Self> {
        if let Some((first, last)) = from.zip(to)
            && [EAST, WEST].iter().all(|zone| first.date_in(zone) > last.date_in(zone))
        {
            return Err(Error::invalid_input(format!("from_date ({first}) is after to_date ({last}).")));
        }
        Ok(Self { from, to })
    }

    pub fn is_given(&self) -> bool {
        self.from.is_some() || self.to.is_some()
    }

    pub fn overlaps(&self, start: Timestamp, end: Timestamp, zone: &Zone) -> bool {
        self.from.is_none_or(|from| zone.local(end).date() >= from.date_in(zone))
            && self.to.is_none_or(|to| zone.local(start).date() <= to.date_in(zone))
    }

    /// When it opens in the earliest timezone.
    pub fn earliest(&self) -> Option<Timestamp> {
        midnight(self.from?.date_in(&WEST), &EAST)
    }

    /// When it closes in the latest timezone.
    pub fn latest(&self) -> Option<Timestamp> {
        midnight(self.to?.date_in(&EAST).saturating_add(SignedDuration::from_hours(24)), &WEST)
    }
}

fn midnight(date: Date, zone: &Zone) -> Option<Timestamp> {
    zone.tables().to_timestamp(date.into()).ok()
}
