//! Making a booking. Indico mails the booker and the room's owner, and for a pre-booking its moderators.

use std::collections::BTreeSet;

use indico_model::ids::{BookingId, EventId, RoomId};
use indico_model::rooms::BookingState;
use indico_model::text::comma_list;
use indico_model::time::LocalTime;
use indico_model::{Cause, Changes, Code, Error, Result, Title};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::booking::READ_BOOKING;
use super::event_room::EventRoom;
use super::state_change::GRACE_PERIOD;
use super::timeline::TIMELINE;
use super::{Booking, BookingAction, CHANGE_STATE, Occurrence, RoomBooked, StateChange, Timeline};
use crate::events::LOCATION;
use crate::http::{Client, Route, Verb, Writer, confirm, only_new};
use crate::wire::WithId;

pub const CREATE: Route =
    Route::new(Verb::Post, "rooms/api/booking/create").also(&[READ_BOOKING, TIMELINE, CHANGE_STATE, LOCATION]);

#[derive(Debug, Clone, Copy)]
pub struct EventLink {
    pub event: EventId,
    /// Whether the room also becomes the event's place.
    pub sets_room: bool,
}

/// A booking of the free days of a slot.
pub struct NewBooking {
    pub room: RoomId,
    /// Of the room and the slot.
    pub timeline: Timeline,
    pub reason: Title,
    pub needs_approval: bool,
    pub link: Option<EventLink>,
}

impl NewBooking {
    pub fn state(&self) -> BookingState {
        if self.needs_approval { BookingState::Pending } else { BookingState::Accepted }
    }

    pub fn changes(&self) -> Changes {
        Changes::creating(json!({"reason": self.reason, "state": self.state(), "days": self.timeline.free_days()}))
    }

    /// Says what an undo would leave. `now` is on the site's clock.
    pub fn say_what_stays(&self, client: &Client, now: LocalTime) {
        let slot = self.timeline.slot;
        let deadline =
            |day| if self.needs_approval { slot.end_on(day) } else { slot.start_on(day).shifted(GRACE_PERIOD) };
        if self.timeline.free_days().into_iter().all(|day| deadline(day) < now) {
            return client.cannot_undo("Indico does not let a booking be cancelled once it has begun.");
        }
        client.cannot_undo_part("An undo cancels the days that have not begun by then. Mail cannot be called back.");
        if !self.needs_approval && !self.timeline.rivals().is_empty() {
            client.cannot_undo_part("The pre-bookings that this rejects stay rejected.");
        }
    }

    pub async fn create(&self, writer: &Writer) -> Result<Booking> {
        let event_room = match self.link.filter(|link| link.sets_room && writer.keeps_records()) {
            Some(link) => Some(EventRoom::read(writer, link.event).await?),
            None => None,
        };
        let mut record = RoomBooked::new(self, event_room);
        let writer = &writer.recording(&record);
        let id = self.send(writer).await?;
        record.booking = Some(id);
        writer.amend(&record);
        // Stopping now could leave a blocked day booked.
        let writer = &writer.uncancellable();
        let mut booking =
            Booking::read(writer, id).await.map_err(|error| error.about(format_args!("Reading back booking {id}")))?;
        let days = booking.days();
        // Indico shows the last day of a blocking as taken, yet does not leave it out of a series.
        for day in days.intersection(&self.timeline.clashing_days) {
            booking = StateChange::new(booking, BookingAction::Cancel, Some(*day))?.send(writer).await?;
            writer.warn(format!("Indico booked {day} though it clashes, so that day was cancelled, with a mail."));
        }
        // It leaves out the other days that clash without a word.
        let lost: Vec<_> = self.timeline.free_days().into_iter().filter(|day| !days.contains(day)).collect();
        if !lost.is_empty() {
            let lost = comma_list(lost, 10);
            writer.warn(format!("Some days were taken just before this booking arrived, and it lacks them: {lost}."));
        }
        Ok(booking)
    }

    async fn send(&self, writer: &Writer) -> Result<BookingId> {
        #[derive(Deserialize)]
        struct Created {
            booking: WithId<BookingId>,
        }

        let request = writer.write(CREATE.at(&[]), format!("booking room {}", self.room)).body(self.body());
        match request.json::<Created>().await {
            Ok(created) => Ok(created.booking.id),
            // Indico's reason is translated, so the room is looked at again.
            Err(error) if error.code == Code::Rejected => match self.fresh_timeline(writer).await {
                Ok(now) if now.free_days().is_empty() => {
                    Err(Error::conflict("Someone else booked the room a moment ago.").because(Cause::RoomJustTaken))
                }
                _ => Err(error),
            },
            failed => confirm(failed, self.find(writer)).await,
        }
    }

    fn body(&self) -> Value {
        let times = self.timeline.slot.fields();
        let mut body: Map<_, _> = times.into_iter().map(|(name, at)| (name.to_owned(), at.into())).collect();
        let mut add = |name: &str, value: Value| body.insert(name.to_owned(), value);
        add("room_id", json!(self.room));
        add("reason", json!(self.reason));
        add("is_prebooking", json!(self.needs_approval));
        if let Some(EventLink { event, sets_room }) = self.link {
            add("link_type", json!("event"));
            add("link_id", json!(event));
            add("link_back", json!(sets_room));
        }
        body.into()
    }

    async fn fresh_timeline(&self, client: &Client) -> Result<Timeline> {
        Timeline::read(client, self.room, self.timeline.slot).await
    }

    async fn find(&self, client: &Client) -> Result<Option<BookingId>> {
        let is_ours = |new: &&Occurrence| {
            let (slot, day) = (self.timeline.slot, new.start.date());
            (new.start, new.end, &*new.reason) == (slot.start_on(day), slot.end_on(day), &*self.reason)
                && self.timeline.occurrences.iter().all(|old| old.booking != new.booking)
        };
        let after = self.fresh_timeline(client).await?;
        let ids: BTreeSet<_> = after.occurrences.iter().filter(is_ours).map(|new| new.booking).collect();
        only_new(ids.into_iter().collect())
    }
}
