//! Finding out, before a room is booked, all that Indico would refuse or do without a word.

use indico::rooms::{EventLink, Limits, NewBooking, Rights, Room, Timeline};
use indico::{Client, Right};
use indico_model::ids::RoomId;
use indico_model::text::comma_list;
use indico_model::time::{Date, Timestamp, Zone};
use indico_model::{Cause, Changes, Error, Result, Title};

use super::clash::explain_clash;
use super::period::{Period, SitePeriod};

pub struct BookingRequest {
    pub room: RoomId,
    pub reason: Title,
    pub period: Period,
    pub sets_event_room: bool,
    pub skips_clashes: bool,
    pub rejects_rivals: bool,
}

/// A booking that is checked but not yet sent.
pub struct PlannedBooking {
    pub room: Room,
    pub site_zone: Zone,
    pub new: NewBooking,
    /// Whether the room's limit for the length of a booking could be checked.
    pub is_length_checked: bool,
    event_room: Option<String>,
}

impl BookingRequest {
    pub async fn prepare(self, client: &Client) -> Result<PlannedBooking> {
        let (mut period, room, rights) = tokio::try_join!(
            self.period.on_site(client),
            Room::read(client, self.room),
            Rights::in_room(client, self.room)
        )?;
        let slot = period.slot;
        if !rights.allow_any() {
            return Err(Right::BookRoom.refusal(format!("The token's user may not book {}.", room.full_name)));
        }
        let link = self.event_link(client, &period)?;
        let (timeline, limits) =
            tokio::try_join!(Timeline::read(client, room.id, slot), Limits::read(client, slot, [&room]))?;
        let days = timeline.free_days();
        if !days.is_empty() {
            limits.check(client, &room, rights).await?;
        }
        if days.is_empty() || !(timeline.clashing_days.is_empty() || self.skips_clashes) {
            return Err(explain_clash(client, &period, &room, &timeline).await?);
        }
        self.check_rivals(client, &timeline, rights)?;
        if let Some(last_day) = days.last().filter(|_| slot.is_series() && period.zones.differ()) {
            let [first, last] = [slot.first_day, *last_day].map(|day| period.zones.site.stored(slot.start_on(day)));
            period.zones.align(client, vec![(first, last)]).await?;
        }
        warn_of_uneven_hours(client, &period, &days);
        let new = NewBooking { room: room.id, timeline, reason: self.reason, needs_approval: !rights.book, link };
        new.say_what_stays(client, period.zones.site.local(Timestamp::now()));
        Ok(PlannedBooking {
            new,
            room,
            site_zone: period.zones.site,
            is_length_checked: limits.know_length(rights),
            event_room: period.event.and_then(|event| event.place.room_name).filter(|name| !name.is_empty()),
        })
    }

    /// Indico links a booking only for the event's managers, and for others books the room without a word.
    fn event_link(&self, client: &Client, period: &SitePeriod) -> Result<Option<EventLink>> {
        let sets_room = self.sets_event_room;
        match &period.event {
            Some(event) if event.can_manage => return Ok(Some(EventLink { event: event.id, sets_room })),
            Some(_) if sets_room => {
                return Err(Right::ManageEvent.refusal("The token's user may not set the event's room."));
            }
            Some(_) => client.warn("The booking is not linked to the event, as the token's user does not manage it."),
            None => {}
        }
        Ok(None)
    }

    fn check_rivals(&self, client: &Client, timeline: &Timeline, rights: Rights) -> Result<()> {
        let rivals = timeline.rivals();
        match (rivals.is_empty(), rights.book, self.rejects_rivals) {
            (true, ..) => {}
            (_, false, _) => {
                client.warn(format!("Others wait for the room too, and only one can be approved: {rivals}."))
            }
            (_, true, true) => client.warn(format!("This booking rejects these pre-bookings: {rivals}.")),
            (_, true, false) => {
                let message = format!("Booking this room and time would reject these pre-bookings: {rivals}.");
                return Err(Error::conflict(message).because(Cause::HasRivals));
            }
        }
        Ok(())
    }
}

impl PlannedBooking {
    pub fn changes(&self) -> Changes {
        let mut changes = self.new.changes();
        if self.new.link.is_some_and(|link| link.sets_room) {
            changes.note("event_room", self.event_room.as_ref(), Some(&self.room.full_name));
        }
        changes
    }
}

fn warn_of_uneven_hours(client: &Client, period: &SitePeriod, days: &[Date]) {
    let (slot, zone) = (period.slot, &period.zones.callers);
    if let Some(event) = &period.event
        && slot.is_series()
        && zone.local(event.start).date() != zone.local(event.end).date()
    {
        client.warn("The room is held only between the hours of start and end on each day. Check that they suffice.");
    }
    let hour_on = |day| period.zones.as_caller_writes(slot.start_on(day)).0.time();
    let shifted: Vec<_> = days.iter().filter(|day| hour_on(**day) != hour_on(slot.first_day)).collect();
    if !shifted.is_empty() {
        client.warn(format!(
            "A series keeps its hours in {}. Because of a clock change they fall at another time in {zone} on: {}.",
            period.zones.site,
            comma_list(shifted, 10)
        ));
    }
}
