//! When a room is wanted, which rooms could serve, and what became of a booking.

mod zones;

use std::collections::HashMap;

use futures::future::try_join_all;
use indico::events::{self, Event, clocks};
use indico::rooms::{self, Booking, BookingState, Extent, Frequency, Limits, Rights, Room, Slot, Timeline, Verdict};
use indico::{Client, Route};
use indico_model::ids::{BookingId, EventId, RoomId};
use indico_model::time::{Date, Day, LocalTime};
use indico_model::{Changes, Error, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use zones::Zones;

pub const ROUTES: Route = Route::group(&[
    rooms::SITE_ZONE,
    events::READ,
    rooms::LIST,
    rooms::RIGHTS,
    rooms::TIMELINES,
    rooms::LIMITS,
    clocks::ASK,
]);

/// How many rooms are looked at in one request.
const BATCH: usize = 100;

// Tools flatten it into their parameters.
#[derive(Deserialize, JsonSchema)]
pub struct When {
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

/// A slot in the site's timezone, and where it came from.
pub struct Wanted {
    pub slot: Slot,
    pub zones: Zones,
    pub event: Option<Event>,
}

impl When {
    pub fn is_given(&self) -> bool {
        self.event_id.is_some() || self.start.or(self.end).is_some() || self.repeat.is_some() || self.shapes_series()
    }

    fn shapes_series(&self) -> bool {
        self.every.or(self.count).is_some() || self.until.is_some()
    }

    pub async fn resolve(&self, client: &Client) -> Result<Wanted> {
        let event = async {
            match self.event_id {
                Some(event) => Event::read(client, event).await.map(Some),
                None => Ok(None),
            }
        };
        let (site_zone, mut event) = tokio::try_join!(rooms::site_zone(client), event)?;
        let mut zones = Zones::at(client, site_zone, event.as_mut()).await?;
        let given: Vec<_> = self.start.into_iter().chain(self.end).collect();
        // Within one zone, the tables matter only where they refuse a time.
        if zones.differ() || given.iter().any(|time| zones.callers.instant(*time).is_err()) {
            let instants = given.iter().map(|time| zones.callers.stored(*time)).map(|at| (at, at)).collect();
            zones.align(client, instants).await?;
        }
        let Zones { site: site_zone, callers: zone, .. } = &zones;
        let instant = |given: Option<LocalTime>, events| match given {
            Some(time) => zone.instant(time),
            None => Option::ok_or_else(events, || Error::invalid_input("Give start and end, or event_id.")),
        };
        let start = instant(self.start, event.as_ref().map(|event| event.start))?;
        let end = instant(self.end, event.as_ref().map(|event| event.end))?;
        if end <= start {
            return Err(Error::invalid_input(format!("end ({}) must be after start.", zone.local(end))));
        }
        let (site_start, site_end) = (site_zone.local(start), site_zone.local(end));
        let slot = Slot::between(site_start, site_end).ok_or_else(|| {
            let midnight = site_zone.instant(LocalTime(site_end.date().into())).unwrap_or(end);
            Error::invalid_input(format!(
                "In {site_zone}, where the rooms are, that is {site_start} to {site_end}, and a booking has the same \
                 hours on each of its days and cannot run past midnight. Give start and end for one part at a time; \
                 the last midnight there is {} in {zone}.",
                zone.local(midnight)
            ))
        })?;
        // The site's calendar may be a day ahead of the event's, or behind.
        let until = self.until.map(|day| day.date_in(zone).saturating_add(slot.first_day - zone.local(start).date()));
        let slot = self.repeated(slot, until)?.within_limit()?;
        rooms::refuse_past(client, slot, site_zone).await?;
        Ok(Wanted { slot, zones, event })
    }

    fn repeated(&self, slot: Slot, until: Option<Date>) -> Result<Slot> {
        let every = self.every.unwrap_or(1);
        match (self.repeat, self.count, until) {
            (None, ..) if self.shapes_series() => Err(Error::invalid_input("every, count and until need repeat.")),
            (None, ..) => Ok(slot),
            (Some(frequency), Some(count), None) => slot.repeated(frequency, every, Extent::Times(count)),
            (Some(frequency), None, Some(day)) => slot.repeated(frequency, every, Extent::Until(day)),
            (Some(_), ..) => Err(Error::invalid_input("repeat needs either count or until.")),
        }
    }
}

/// A room that the caller can have.
pub struct Offer {
    pub room: Room,
    pub rights: Rights,
    /// Whether booking it would reject other people's pre-bookings.
    pub rejects_rivals: bool,
}

#[derive(Default)]
pub struct Offers {
    pub rooms: Vec<Offer>,
    /// Whether some rooms were not looked at.
    pub is_partial: bool,
    /// How many are free, but cannot be booked so far ahead or for so long.
    pub beyond_limits: usize,
}

/// Those of `rooms` that `book_room` would book for all of the slot, in their order. It stops once it has `enough`.
pub async fn offers(client: &Client, mut rooms: Vec<(Room, Rights)>, slot: Slot, enough: usize) -> Result<Offers> {
    rooms.retain(|(_, rights)| rights.allow_any());
    // As many at once as could fill the answer.
    let round = enough.saturating_add(1).next_multiple_of(BATCH);
    let timelines = async |rooms: &[(Room, Rights)]| {
        let ids: Vec<_> = rooms.iter().take(round).map(|(room, _)| room.id).collect();
        let batches = try_join_all(ids.chunks(BATCH).map(|ids| Timeline::of_rooms(client, ids, slot))).await?;
        Ok::<HashMap<_, _>, Error>(batches.into_iter().flatten().collect())
    };
    let mut offers = Offers::default();
    if rooms.is_empty() {
        return Ok(offers);
    }
    let limits = Limits::read(client, slot, rooms.iter().map(|(room, _)| room));
    let (limits, mut batch) = tokio::try_join!(limits, timelines(&rooms))?;
    loop {
        for (room, rights) in rooms.drain(..round.min(rooms.len())) {
            let Some(timeline) = batch.get(&room.id).filter(|it| it.clashing_days.is_empty()) else { continue };
            match limits.allow(&room, rights) {
                true => offers.rooms.push(Offer {
                    room,
                    rights,
                    rejects_rivals: rights.book && !timeline.rivals().is_empty(),
                }),
                false => offers.beyond_limits += 1,
            }
        }
        if rooms.is_empty() || offers.rooms.len() > enough {
            return Ok(Offers { is_partial: !rooms.is_empty(), ..offers });
        }
        batch = timelines(&rooms).await?;
    }
}

#[derive(Serialize)]
pub struct Decided {
    booking_id: BookingId,
    room_id: RoomId,
    reason: String,
    url: String,
    state: BookingState,
    /// Those that still hold.
    days: Vec<Date>,
    changed: Changes,
}

pub async fn decide(client: &Client, before: &Booking, verdict: Verdict<'_>, day: Option<Day>) -> Result<Decided> {
    let day = match day {
        Some(Day::On(date)) => Some(date),
        Some(day) => Some(day.date_in(&rooms::site_zone(client).await?)),
        None => None,
    };
    let after = before.decide(client, verdict, day).await?;
    let mut changed = Changes::default();
    changed.note("state", before.state, after.state);
    changed.note("days", before.days(), after.days());
    Ok(Decided {
        booking_id: after.id,
        room_id: after.room_id,
        state: after.state,
        days: after.days().into_iter().collect(),
        reason: after.booking_reason,
        url: after.external_details_url,
        changed,
    })
}
