use indico_model::Title;
use indico_model::rooms::BookingState;
use indico_model::time::{Date, LocalTime, Zone};

use super::period::PeriodParameters;
use crate::tools::prelude::*;
use crate::workflows::rooms::{BOOK, BookingRequest, PlannedBooking};

pub fn tool() -> Tool {
    let description = "Book a room for an event, or from start to end; as a pre-booking if the room needs approval. \
                       A clash books nothing and offers other rooms and times. Indico mails you and the room's owner.";
    let undo = Undo::Except("The mail, days that have begun, and pre-bookings that it rejected");
    // It can reject other people's pre-bookings, and replace the event's room.
    let effects = Effects { overwrites: true, mails: Mails::Always, undo, ..Effects::ADDS };
    Tool::write("book_room", effects, description, prepare).routes(&[BOOK])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    /// From find_rooms.
    room_id: RoomId,
    reason: Title,
    #[serde(flatten)]
    period: PeriodParameters,
    /// Also make it the event's room.
    #[serde(default)]
    set_event_room: bool,
    /// Book a series without its clashing days.
    #[serde(default)]
    skip_clashes: bool,
    /// Book even if that rejects other people's pre-bookings.
    #[serde(default)]
    reject_rivals: bool,
}

#[derive(Serialize)]
struct Booked {
    booking_id: Option<BookingId>,
    room_id: RoomId,
    room: String,
    event_id: Option<EventId>,
    state: BookingState,
    url: Option<String>,
    timezone: Zone,
    start: LocalTime,
    end: LocalTime,
    days: Vec<Date>,
    skipped_days: Vec<Date>,
}

impl Booked {
    fn on(days: Vec<Date>, PlannedBooking { room, site_zone, new, .. }: &PlannedBooking) -> Self {
        let slot = new.timeline.slot;
        let first_day = days.first().copied().unwrap_or(slot.first_day);
        Self {
            booking_id: None,
            room_id: room.id,
            room: room.full_name.clone(),
            event_id: new.link.map(|link| link.event),
            state: new.state(),
            url: None,
            timezone: site_zone.clone(),
            start: slot.start_on(first_day),
            end: slot.end_on(first_day),
            skipped_days: new.timeline.days.iter().copied().filter(|day| !days.contains(day)).collect(),
            days: if slot.is_series() { days } else { Vec::new() },
        }
    }
}

async fn prepare(call: Call, given: Parameters) -> Result<PlannedBooking> {
    let request = BookingRequest {
        room: given.room_id,
        reason: given.reason,
        period: given.period.checked()?,
        sets_event_room: given.set_event_room,
        skips_clashes: given.skip_clashes,
        rejects_rivals: given.reject_rivals,
    };
    if request.sets_event_room && request.period.event.is_none() {
        return Err(Error::invalid_input("set_event_room needs event_id."));
    }
    request.prepare(call.client()).await
}

impl Change for PlannedBooking {
    async fn preview(&self, client: &Client) -> Result<Preview> {
        if !self.is_length_checked {
            client.warn("Indico tells a room's own managers how long a booking of it may be only when they book.");
        }
        client.warn(match self.new.needs_approval {
            true => "Indico mails the booker, and the room's owner and moderators.",
            false => "Indico mails the booker and the room's owner.",
        });
        Ok(Preview::new(Booked::on(self.new.timeline.free_days(), self), self.changes()))
    }

    async fn apply(self, writer: &Writer) -> Result<Receipt> {
        let booking = self.new.create(writer).await?;
        let booked = Booked::on(booking.days().into_iter().collect(), &self);
        Ok(Receipt::new(Booked {
            booking_id: Some(booking.id),
            state: booking.state,
            url: Some(booking.url),
            ..booked
        }))
    }
}
