//! What rooms are booked for.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use futures::future::try_join_all;
use indico_model::ids::{BookingId, RoomId};
use indico_model::text::{comma_list, shorten};
use indico_model::time::LocalTime;
use indico_model::{Code, Result};
use jiff::civil::{Date, DateTime};
use serde::Deserialize;
use serde_json::json;

use super::{Frequency, Slot, explain_missing};
use crate::http::{Client, Route, Verb};

pub(super) const TIMELINE: Route = Route::get("rooms/api/rooms/{room}/timeline");
pub const TIMELINES: Route = Route::new(Verb::ReadByPost, "rooms/api/timeline").also(&[TIMELINE]);
const CALENDAR_OF_ROOMS: Route = Route::new(Verb::ReadByPost, "rooms/api/calendar");
pub const CALENDAR: Route = Route::get("rooms/api/calendar").also(&[CALENDAR_OF_ROOMS, TIMELINE]);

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

#[derive(Deserialize)]
struct Availability {
    bookings: ByDay<Occurrence>,
    pre_bookings: ByDay<Occurrence>,
    conflicting_candidates: BTreeMap<Date, serde::de::IgnoredAny>,
}

impl Availability {
    fn into_occurrences(self) -> impl Iterator<Item = Occurrence> {
        self.bookings.into_values().chain(self.pre_bookings.into_values()).flatten()
    }
}

#[derive(Deserialize)]
struct WireTimeline<T> {
    availability: T,
    date_range: Vec<Date>,
}

/// One room held against a slot.
pub struct Timeline {
    slot: Slot,
    /// The days of the slot, as Indico counts them.
    pub days: Vec<Date>,
    /// Those on which the room is booked, blocked or closed.
    pub clashing_days: BTreeSet<Date>,
    /// Bookings and pre-bookings at any hour of those days.
    pub(super) occurrences: Vec<Occurrence>,
}

impl Timeline {
    pub async fn read(client: &Client, room: RoomId, slot: Slot) -> Result<Self> {
        let wire = client.read(slot.in_query(TIMELINE.at(&[&room]))).json::<WireTimeline<_>>().await;
        let WireTimeline { availability, date_range } = wire.map_err(|error| explain_missing(error, room))?;
        Ok(Self::new(slot, date_range, availability))
    }

    /// Indico's search for free rooms is cheaper, but it ignores weekdays in a room's hours, and counts closures
    /// between the days of a series.
    pub async fn of_rooms(client: &Client, rooms: &[RoomId], slot: Slot) -> Result<HashMap<RoomId, Self>> {
        let request = client.read(slot.in_query(TIMELINES.at(&[]))).body(json!({"room_ids": rooms}));
        match request.json::<WireTimeline<Vec<_>>>().await {
            Ok(WireTimeline { availability, date_range }) => {
                Ok(availability.into_iter().map(|(room, it)| (room, Self::new(slot, date_range.clone(), it))).collect())
            }
            // A reading token may not send a POST.
            Err(error) if error.code == Code::Auth => {
                let each = try_join_all(rooms.iter().map(|room| Self::read(client, *room, slot))).await?;
                Ok(rooms.iter().copied().zip(each).collect())
            }
            Err(error) => Err(error),
        }
    }

    fn new(slot: Slot, days: Vec<Date>, availability: Availability) -> Self {
        let clashing_days = availability.conflicting_candidates.keys().copied().collect();
        Self { slot, days, clashing_days, occurrences: availability.into_occurrences().collect() }
    }

    pub fn free_days(&self) -> Vec<Date> {
        self.days.iter().copied().filter(|day| !self.clashing_days.contains(day)).collect()
    }

    fn during(&self, slot: Slot) -> impl Iterator<Item = &Occurrence> {
        self.occurrences.iter().filter(move |other| {
            let day = other.start.date();
            other.overlaps(slot.start_on(day), slot.end_on(day))
        })
    }

    /// The confirmed booking that makes a day clash, if it is one.
    pub fn obstacle_on(&self, day: Date) -> Option<&Occurrence> {
        self.during(self.slot).find(|other| other.is_accepted && other.start.date() == day)
    }

    /// The pre-bookings that a confirmed booking of the slot would reject.
    pub fn rivals(&self) -> Rivals {
        let is_rival = |other: &&Occurrence| !other.is_accepted && !self.clashing_days.contains(&other.start.date());
        self.during(self.slot).filter(is_rival).collect()
    }

    /// The slot moved to just before or after other bookings, nearest first. The room may still be closed then.
    pub fn gaps(&self) -> Vec<Slot> {
        let beside = |other: &Occurrence| {
            let day = other.start.date();
            [other.end.since(self.slot.start_on(day)), other.start.since(self.slot.end_on(day))]
        };
        let shifts: BTreeSet<_> = self.occurrences.iter().flat_map(beside).map(|by| (by.abs(), -by)).collect();
        let moved = shifts.into_iter().filter_map(|(_, back)| self.slot.shifted(-back));
        moved.filter(|slot| self.during(*slot).next().is_none()).collect()
    }
}

/// The days of all bookings and pre-bookings from one date to another, in no order. `names` are those of all rooms.
pub async fn occurrences(
    client: &Client,
    (from, to): (Date, Date),
    room: Option<RoomId>,
    only_mine: bool,
    names: &HashMap<RoomId, String>,
) -> Result<Vec<Occurrence>> {
    let days = Slot::whole_days(from, to).within_limit()?;
    let calendar = |route: Route| {
        client.read(route.at(&[]).query("start_date", from).query("end_date", to).query("my_bookings", only_mine))
    };
    let flatten = |rooms: Vec<Availability>| rooms.into_iter().flat_map(Availability::into_occurrences).collect();
    let of_room = |room: RoomId| async move {
        match only_mine {
            true => calendar(CALENDAR_OF_ROOMS).body(json!({"room_ids": [room]})).json().await.map(flatten),
            false => Ok(Timeline::read(client, room, days).await?.occurrences),
        }
    };
    // The calendar takes rooms only in a POST, which a reading token may not send.
    if let Some(room) = room.filter(|_| !only_mine) {
        return of_room(room).await;
    }
    let mut found: Vec<Occurrence> = flatten(calendar(CALENDAR).json().await?);
    let mut incomplete = namesakes(found.iter().map(|occurrence| occurrence.room), names);
    let is_wanted = |other: &RoomId| room.is_none_or(|room| room == *other);
    incomplete.retain(is_wanted);
    found.retain(|occurrence| is_wanted(&occurrence.room) && !incomplete.contains(&occurrence.room));
    found.extend(try_join_all(incomplete.into_iter().map(of_room)).await?.into_iter().flatten());
    Ok(found)
}

/// The calendar sorts bookings by room name, leading zeros aside, and keeps only each room's last run of them.
/// So it drops bookings of rooms that have the same name, as rooms in two locations may.
fn namesakes(rooms: impl Iterator<Item = RoomId>, names: &HashMap<RoomId, String>) -> BTreeSet<RoomId> {
    let mut by_name: HashMap<Vec<u8>, BTreeSet<RoomId>> = HashMap::new();
    for room in rooms.collect::<BTreeSet<_>>() {
        let name = names.get(&room).map_or(&[][..], |name| name.as_bytes());
        let runs = name.chunk_by(|one, next| one.is_ascii_digit() == next.is_ascii_digit());
        let sorted_as = runs.flat_map(|run| run.iter().copied().skip_while(|byte| *byte == b'0'));
        by_name.entry(sorted_as.collect()).or_default().insert(room);
    }
    by_name.into_values().filter(|rooms| rooms.len() > 1).flatten().collect()
}
