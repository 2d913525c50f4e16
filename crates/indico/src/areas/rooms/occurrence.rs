//! The days of bookings, as Indico's timelines and calendars give them.

use std::collections::BTreeMap;

use indico_model::ids::{BookingId, RoomId};
use indico_model::text::{comma_list, shorten};
use indico_model::time::{Frequency, LocalTime};
use jiff::civil::{Date, DateTime};
use serde::Deserialize;

pub(super) type ByDay<T> = BTreeMap<Date, Vec<T>>;

/// One day of a booking.
#[derive(Debug, Clone, Deserialize)]
#[serde(from = "WireOccurrence")]
pub struct Occurrence {
    pub booking: BookingId,
    pub room: RoomId,
    pub start: LocalTime,
    pub end: LocalTime,
    pub reason: String,
    /// A site may hide it.
    pub booked_for: Option<String>,
    pub is_accepted: bool,
    pub repeat: Option<Frequency>,
}

impl Occurrence {
    pub(super) fn overlaps(&self, start: LocalTime, end: LocalTime) -> bool {
        self.start < end && start < self.end
    }
}

impl std::fmt::Display for Occurrence {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (reason, end) = (shorten(&self.reason, 60), self.end.0.strftime("%H:%M"));
        write!(f, "{} to {end} (booking {}, {reason:?})", self.start, self.booking)
    }
}

/// The days of other bookings that confirming one would reject.
#[derive(Default)]
pub struct Rivals(BTreeMap<BookingId, Vec<Occurrence>>);

impl Rivals {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl<'a> FromIterator<&'a Occurrence> for Rivals {
    fn from_iter<I: IntoIterator<Item = &'a Occurrence>>(days: I) -> Self {
        let mut rivals = Self::default();
        days.into_iter().for_each(|day| rivals.0.entry(day.booking).or_default().push(day.clone()));
        rivals
    }
}

/// Each booking once, so that a long series hides no other.
impl std::fmt::Display for Rivals {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let bookings = self.0.values().filter_map(|days| days.split_first()).map(|(first, later)| match later {
            [] => first.to_string(),
            _ => format!("{first} [also {}]", comma_list(later.iter().map(|day| day.start.date()), 3)),
        });
        f.write_str(&comma_list(bookings, 30))
    }
}

#[derive(Deserialize)]
struct WireOccurrence {
    start_dt: DateTime,
    end_dt: DateTime,
    reservation: WireReservation,
}

#[derive(Deserialize)]
struct WireReservation {
    id: BookingId,
    room_id: RoomId,
    booking_reason: String,
    booked_for_name: Option<String>,
    is_accepted: bool,
    repeat_frequency: serde_json::Value,
}

impl From<WireOccurrence> for Occurrence {
    fn from(WireOccurrence { start_dt, end_dt, reservation }: WireOccurrence) -> Self {
        Self {
            booking: reservation.id,
            room: reservation.room_id,
            start: LocalTime(start_dt),
            end: LocalTime(end_dt),
            reason: reservation.booking_reason,
            booked_for: reservation.booked_for_name,
            is_accepted: reservation.is_accepted,
            repeat: serde_json::from_value(reservation.repeat_frequency).ok(),
        }
    }
}
