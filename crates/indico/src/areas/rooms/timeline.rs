//! Whether a room is free in a slot, and what is in the way.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use futures::future::try_join_all;
use indico_model::ids::RoomId;
use indico_model::{Code, Result};
use jiff::civil::Date;
use serde::Deserialize;
use serde_json::json;

use super::occurrence::ByDay;
use super::{Occurrence, Rivals, Slot, missing};
use crate::http::{Client, Route, Verb};

pub(super) const TIMELINE: Route = Route::get("rooms/api/rooms/{room}/timeline");
pub const TIMELINES: Route = Route::new(Verb::ReadByPost, "rooms/api/timeline").also(&[TIMELINE]);

#[derive(Deserialize)]
pub(super) struct Availability {
    bookings: ByDay<Occurrence>,
    pre_bookings: ByDay<Occurrence>,
    conflicting_candidates: BTreeMap<Date, serde::de::IgnoredAny>,
}

impl Availability {
    pub fn into_occurrences(self) -> impl Iterator<Item = Occurrence> {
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
    pub slot: Slot,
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
        let WireTimeline { availability, date_range } = wire.map_err(|error| error.or_missing(missing(room)))?;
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
