//! Taking a booking back, by cancelling it. Indico has no way back from a cancellation, an approval or a rejection.

use std::collections::BTreeSet;

use futures::future::try_join_all;
use indico_model::ids::{BookingId, RoomId};
use indico_model::rooms::BookingState;
use indico_model::text::comma_list;
use indico_model::{Code, Error, Result};
use jiff::civil::{Date, Time};
use serde::{Deserialize, Serialize};

use super::event_room::EventRoom;
use super::{Booking, BookingAction, CHANGE_STATE, NewBooking, Occurrence, Slot, StateChange, Timeline};
use crate::events::LOCATION;
use crate::http::{Client, Route};
use crate::undo::{Record, Reversal, Undoing, added_under, as_conflict, changed_since};

#[derive(Serialize, Deserialize)]
pub struct RoomBooked {
    room: RoomId,
    /// Once Indico has told it.
    pub(super) booking: Option<BookingId>,
    /// Of the room's bookings on these days.
    newest_before: Option<BookingId>,
    days: BTreeSet<Date>,
    from: Time,
    to: Time,
    reason: String,
    state: BookingState,
    is_linked: bool,
    /// Only if the room became the event's.
    event_room: Option<EventRoom>,
}

impl Record for RoomBooked {
    const KIND: &'static str = "room_booked";
    const ROUTES: Route = Route::group(&[CHANGE_STATE, LOCATION]);

    async fn reverse(self, undoing: &Undoing) -> Result<Reversal> {
        let client = &undoing.client;
        let unreadable = |error| as_conflict(format_args!("the booking {:?}", self.reason), error);
        let Some(id) = self.find(client).await.map_err(unreadable)? else { return Ok(Reversal::default()) };
        let cancellation = match Booking::read(client, id).await {
            Err(error) if error.code == Code::NotFound => Reversal::default(),
            booking => self.cancellation(client, booking.map_err(unreadable)?).await?,
        };
        let place = match &self.event_room {
            Some(room) => room.reversal(client, self.room).await,
            None => Ok(Reversal::default()),
        };
        let place = match place {
            Err(error) if error.code == Code::NotFound => Reversal::default(),
            place => place?,
        };
        if place.is_empty() {
            return Ok(cancellation);
        }
        // The place goes first, as a booking without a recorded id can be found only while it holds.
        let changes = [place.changes.clone(), cancellation.changes.clone()].concat();
        Ok(Reversal::new(changes, async |writer| {
            place.apply(&writer).await?;
            cancellation.apply(&writer).await
        }))
    }
}

impl RoomBooked {
    pub(super) fn new(new: &NewBooking, event_room: Option<EventRoom>) -> Self {
        let Timeline { slot, days, occurrences, .. } = &new.timeline;
        Self {
            room: new.room,
            booking: None,
            newest_before: occurrences.iter().map(|other| other.booking).max(),
            days: days.iter().copied().collect(),
            from: slot.start_on(slot.first_day).0.time(),
            to: slot.end_on(slot.first_day).0.time(),
            reason: new.reason.to_string(),
            state: new.state(),
            is_linked: new.link.is_some(),
            event_room,
        }
    }

    fn has(&self, day: &Occurrence) -> bool {
        self.days.contains(&day.start.date()) && (day.start.0.time(), day.end.0.time()) == (self.from, self.to)
    }

    /// Without an id, ours is the caller's newer booking that still has our hours or our reason.
    async fn find(&self, client: &Client) -> Result<Option<BookingId>> {
        let (None, Some(first), Some(last)) = (self.booking, self.days.first(), self.days.last()) else {
            return Ok(self.booking);
        };
        let mut days = Timeline::read(client, self.room, Slot::whole_days(*first, *last)).await?.occurrences;
        days.retain(|day| Some(day.booking) > self.newest_before && (self.has(day) || day.reason == self.reason));
        let ids: BTreeSet<_> = days.iter().map(|day| day.booking).collect();
        let bookings = try_join_all(ids.into_iter().map(|id| Booking::read(client, id))).await?;
        let mut own: Vec<_> = bookings.into_iter().filter(Booking::is_callers).map(|booking| booking.id).collect();
        if own.len() > 1 {
            let own = comma_list(own, 10);
            return Err(Error::conflict(format!("Which of these bookings the call made cannot be told: {own}.")));
        }
        Ok(own.pop())
    }

    async fn cancellation(&self, client: &Client, booking: Booking) -> Result<Reversal> {
        if matches!(booking.state, BookingState::Cancelled | BookingState::Rejected) {
            return Ok(Reversal::default());
        }
        let thing = format!("booking {} {:?}", booking.id, booking.reason);
        self.require_untouched(&thing, &booking)?;
        let change =
            StateChange::new(booking, BookingAction::Cancel, None).map_err(|no| Error::conflict(no.message))?;
        client.warn("Indico mails the booker and the room's owner of the cancellation.");
        let changes = vec![(thing, change.changes(client).await?)];
        Ok(Reversal::new(changes, async move |writer| change.send(&writer).await.map(drop)))
    }

    /// A day that has been cancelled or rejected since is no loss.
    fn require_untouched(&self, thing: &str, booking: &Booking) -> Result<()> {
        if booking.state != self.state {
            return Err(changed_since(thing, "state", booking.state));
        }
        if booking.reason != self.reason {
            return Err(changed_since(thing, "reason", &booking.reason));
        }
        if !booking.held().all(|day| self.has(day)) || !self.days.iter().all(|day| booking.has_day(*day)) {
            let times: Vec<_> = booking.held().map(|day| format!("{} to {}", day.start, day.end)).collect();
            return Err(changed_since(thing, "The time", times));
        }
        if let Some(other) = booking.for_another() {
            return Err(changed_since(thing, "booked_for", other));
        }
        let additions = [
            (booking.is_linked_to_objects && !self.is_linked, "a link to an event"),
            (booking.internal_note.as_ref().is_some_and(|note| !note.is_empty()), "an internal note"),
        ];
        added_under(thing, additions.into_iter().filter(|(has, _)| *has).map(|(_, what)| what.to_owned()).collect())
    }
}
