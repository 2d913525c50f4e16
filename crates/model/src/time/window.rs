use jiff::civil::Date;
use jiff::tz::{Offset, TimeZone};
use jiff::{SignedDuration, Timestamp};

use super::{Day, Zone};
use crate::{Error, Result};

/// A range of days, both ends included.
#[derive(Debug, Clone, Copy, Default)]
pub struct Window {
    from: Option<Edge>,
    to: Option<Edge>,
    user_zone: Option<&'static str>,
}

#[derive(Debug, Clone, Copy)]
struct Edge {
    day: Day,
    /// Otherwise it is each event's own day.
    is_users: bool,
}

/// The zones where a day begins first and ends last.
const EAST: Zone = Zone::of(TimeZone::fixed(Offset::constant(14)));
const WEST: Zone = Zone::of(TimeZone::fixed(Offset::constant(-12)));
/// How far a site's timezone tables may be from ours.
const DOUBT: SignedDuration = SignedDuration::from_hours(3);

impl Window {
    /// Each event is held against it in its own timezone.
    pub fn new(from: Option<Day>, to: Option<Day>) -> Result<Self> {
        let [from, to] = [from, to].map(|day| day.map(|day| Edge { day, is_users: false }));
        Self { from, to, user_zone: None }.in_order()
    }

    /// `today` and offsets are days in the user's zone, and so are written dates if `in_all` is set.
    pub fn of_user(from: Option<Day>, to: Option<Day>, zone: &Zone, in_all: bool) -> Result<Self> {
        let edge = |day: Day| Edge { day: Day::On(day.date_in(zone)), is_users: in_all || day.is_relative() };
        Self { from: from.map(edge), to: to.map(edge), user_zone: zone.listed_name() }.in_order()
    }

    fn in_order(self) -> Result<Self> {
        if let Some((Edge { day: first, .. }, Edge { day: last, .. })) = self.from.zip(self.to)
            && [EAST, WEST].iter().all(|zone| first.date_in(zone) > last.date_in(zone))
        {
            return Err(Error::invalid_input(format!("from_date ({first}) is after to_date ({last}).")));
        }
        Ok(self)
    }

    pub fn is_given(&self) -> bool {
        self.from.is_some() || self.to.is_some()
    }

    /// With our tables alone.
    pub fn user_zone(&self) -> Option<Zone> {
        self.user_zone?.parse().ok()
    }

    /// `zone` is the event's.
    pub fn overlaps(&self, start: Timestamp, end: Timestamp, zone: &Zone) -> bool {
        self.overlaps_for(self.user_zone().as_ref(), start, end, zone)
    }

    /// The same, given the user's zone as a site has it.
    pub fn overlaps_for(&self, user_zone: Option<&Zone>, start: Timestamp, end: Timestamp, zone: &Zone) -> bool {
        let users = user_zone.filter(|users| *users != zone).unwrap_or(zone);
        let has_begun = self.to.is_none_or(|Edge { day, is_users }| {
            let zone = if is_users { users } else { zone };
            zone.local(start).date() <= day.date_in(zone)
        });
        let lasts = self.from.is_none_or(|Edge { day, is_users }| match is_users {
            // What ends on the stroke of the user's midnight was yesterday.
            true => start >= day.start_in(users) || end > day.start_in(users),
            // An organiser may mean that day by such an end.
            false => zone.local(end).date() >= day.date_in(zone),
        });
        has_begun && lasts
    }

    /// Whether it overlaps in any zone that the event could have, and by any site's tables.
    pub fn may_overlap(&self, start: Timestamp, end: Timestamp) -> bool {
        let holds = |from: Option<Edge>, to: Option<Edge>, outermost: Zone| {
            let (half, is_users) = (Self { from, to, ..*self }, from.or(to).is_some_and(|edge| edge.is_users));
            let zone = self.user_zone().filter(|_| is_users).unwrap_or(outermost);
            half.overlaps(start, end, &zone) || half.is_close_call(start, end)
        };
        holds(self.from, None, EAST) && holds(None, self.to, WEST)
    }

    /// Whether a site's offsets for the user's zone could put these times on the other side of an edge.
    pub fn is_close_call(&self, start: Timestamp, end: Timestamp) -> bool {
        let Some(zone) = self.user_zone() else { return false };
        let is_near = |edge: Option<Edge>, days_later: i64, time: Timestamp| {
            edge.filter(|edge| edge.is_users).is_some_and(|edge| {
                let day = edge.day.date_in(&zone).saturating_add(SignedDuration::from_hours(24 * days_later));
                Day::On(day).start_in(&zone).duration_since(time).abs() <= DOUBT
            })
        };
        is_near(self.from, 0, end) || is_near(self.to, 1, start)
    }

    /// When it opens in the earliest timezone.
    pub fn earliest(&self) -> Option<Timestamp> {
        midnight(self.from?.day.date_in(&WEST), &EAST)
    }

    /// When it closes in the latest timezone.
    pub fn latest(&self) -> Option<Timestamp> {
        midnight(self.to?.day.date_in(&EAST).saturating_add(SignedDuration::from_hours(24)), &WEST)
    }
}

fn midnight(date: Date, zone: &Zone) -> Option<Timestamp> {
    zone.tables().to_timestamp(date.into()).ok()
}
