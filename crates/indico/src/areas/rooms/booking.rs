//! Making, cancelling and moderating a booking. Indico mails the booker and the room's owner at each step.

use std::collections::BTreeSet;

use indico_model::ids::{BookingId, EventId, RoomId};
use indico_model::text::comma_list;
use indico_model::{Code, Error, Result, Title};
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::calendar::{ByDay, TIMELINE};
use super::{Occurrence, Rivals, Slot, Timeline};
use crate::http::{Client, Route, Verb, confirm, only_new};

const READ: Route = Route::get("rooms/api/bookings/{booking}");
pub const CREATE: Route = Route::new(Verb::Post, "rooms/api/booking/create").also(&[READ, TIMELINE]);
pub const ACT: Route =
    Route::new(Verb::Post, "rooms/api/bookings/{booking}/{action}").also(&[READ, ACT_ON_DAY, TIMELINE]);
const ACT_ON_DAY: Route = Route::new(Verb::Post, "rooms/api/bookings/{booking}/{day}/{action}");

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BookingState {
    Pending,
    Accepted,
    Cancelled,
    Rejected,
}

impl std::fmt::Display for BookingState {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}

#[derive(Debug, Clone, Deserialize)]
pub struct Booking {
    pub id: BookingId,
    pub room_id: RoomId,
    pub state: BookingState,
    pub booking_reason: String,
    pub external_details_url: String,
    occurrences: Occurrences,
}

#[derive(Debug, Clone, Deserialize)]
struct Occurrences {
    /// Has every day, with nothing on those that were cancelled or rejected.
    bookings: ByDay<Occurrence>,
}

#[derive(Debug, Clone, Copy)]
pub enum Verdict<'a> {
    Cancel,
    /// Indico then rejects the pre-bookings that overlap it, which it only does if `over_rivals`.
    Approve {
        reason: Option<&'a str>,
        over_rivals: bool,
    },
    Reject {
        reason: &'a str,
    },
}

impl Booking {
    pub async fn read(client: &Client, id: BookingId) -> Result<Self> {
        let missing = Error::not_found(format!("There is no booking {id}. Take booking_id from list_bookings."));
        client.read(READ.at(&[&id])).json().await.map_err(|error| error.or_missing(missing))
    }

    /// The days that still hold.
    pub fn days(&self) -> BTreeSet<Date> {
        self.held().map(|occurrence| occurrence.start.date()).collect()
    }

    fn held(&self) -> impl Iterator<Item = &Occurrence> {
        self.occurrences.bookings.values().flatten()
    }

    /// What approving this booking would reject: whatever overlaps it, even if confirmed. The booking's own list of
    /// others will not do, as for a weekly series it covers only the weekday of the start.
    pub async fn rivals(&self, client: &Client) -> Result<Rivals> {
        let days = self.days();
        let Some((first, last)) = days.first().zip(days.last()) else { return Ok(Rivals::default()) };
        let timeline = Timeline::read(client, self.room_id, Slot::whole_days(*first, *last)).await?;
        let others = timeline.occurrences.iter().filter(|other| other.booking != self.id);
        Ok(others.filter(|other| self.held().any(|own| other.overlaps(own.start, own.end))).collect())
    }

    /// Applies a verdict to the booking, or to one `day` of it, and gives the booking as it is then. One that already
    /// holds is not sent again.
    pub async fn decide(&self, client: &Client, verdict: Verdict<'_>, day: Option<Date>) -> Result<Self> {
        let (id, days) = (self.id, &self.occurrences.bookings);
        let (action, doing, state, body) = match verdict {
            Verdict::Cancel => ("cancel", "cancelling", BookingState::Cancelled, json!({})),
            Verdict::Approve { reason, over_rivals } => {
                let body = json!({"reason": reason.unwrap_or_default(), "force": over_rivals});
                ("approve", "approving", BookingState::Accepted, body)
            }
            Verdict::Reject { reason } => ("reject", "rejecting", BookingState::Rejected, json!({"reason": reason})),
        };
        let holds = |booking: &Self| day.map_or(booking.state == state, |day| !booking.days().contains(&day));
        let (target, what) = match day {
            None => (ACT.at(&[&id, &action]), format!("booking {id}")),
            Some(day) if days.contains_key(&day) => {
                (ACT_ON_DAY.at(&[&id, &day, &action]), format!("{day} of booking {id}"))
            }
            Some(day) => {
                let days = comma_list(self.days(), 20);
                return Err(Error::invalid_input(format!("Booking {id} has no day {day}. Its days are: {days}.")));
            }
        };
        if holds(self) {
            return Ok(self.clone());
        }
        if matches!(self.state, BookingState::Cancelled | BookingState::Rejected) {
            return Err(Error::conflict(format!("Booking {id} is already {}. Book the room anew.", self.state)));
        }
        let sent = client.old_writer().write(target, format!("{doing} {what}")).body(body).done().await;
        let sent = sent.map_err(|error| match (error.code, verdict) {
            (Code::Forbidden, Verdict::Cancel) => Error::forbidden(format!(
                "Indico lets only the booker cancel {what}, and only until it has begun. A moderator of the room can \
                 reject it."
            )),
            (Code::Forbidden, _) => Error::forbidden(format!("Only a moderator of its room may {action} {what}.")),
            _ => error,
        });
        confirm(sent, async { Ok(Some(Self::read(client, id).await?).filter(holds)) }).await
    }
}

pub struct NewBooking {
    pub room: RoomId,
    pub slot: Slot,
    pub reason: Title,
    pub needs_approval: bool,
    /// The event to link it to, and whether the room also becomes that event's place.
    pub event: Option<(EventId, bool)>,
}

impl NewBooking {
    /// Indico leaves out the days that clash without a word, so compare [`Booking::days`] with what was wanted.
    /// `before` is the room's timeline for the slot.
    pub async fn create(&self, client: &Client, before: &Timeline) -> Result<Booking> {
        #[derive(Deserialize)]
        struct Created {
            booking: Named,
        }
        #[derive(Deserialize)]
        struct Named {
            id: BookingId,
        }

        let mut body: Map<_, _> =
            self.slot.fields().into_iter().map(|(name, at)| (name.to_owned(), at.into())).collect();
        let mut add = |name: &str, value: Value| body.insert(name.to_owned(), value);
        add("room_id", json!(self.room));
        add("reason", json!(self.reason));
        add("is_prebooking", json!(self.needs_approval));
        if let Some((event, becomes_place)) = self.event {
            add("link_type", json!("event"));
            add("link_id", json!(event));
            add("link_back", json!(becomes_place));
        }
        let request =
            client.old_writer().write(CREATE.at(&[]), format!("booking room {}", self.room)).body(body.into());
        let id = match request.json::<Created>().await {
            Ok(created) => created.booking.id,
            // Indico's reason is translated, so the room is looked at again.
            Err(error) if error.code == Code::Rejected => {
                let now = Timeline::read(client, self.room, self.slot).await;
                return Err(match now.is_ok_and(|now| now.free_days().is_empty()) {
                    true => {
                        Error::conflict("Someone else booked the room a moment ago. Call again to see what is free.")
                    }
                    false => error,
                });
            }
            failed => confirm(failed, self.find(client, before)).await?,
        };
        Booking::read(client, id).await.map_err(|error| error.about(format_args!("Reading back booking {id}")))
    }

    async fn find(&self, client: &Client, before: &Timeline) -> Result<Option<BookingId>> {
        let is_ours = |new: &&Occurrence| {
            let day = new.start.date();
            (new.start, new.end, &*new.reason) == (self.slot.start_on(day), self.slot.end_on(day), &*self.reason)
                && before.occurrences.iter().all(|old| old.booking != new.booking)
        };
        let after = Timeline::read(client, self.room, self.slot).await?;
        let ids: BTreeSet<_> = after.occurrences.iter().filter(is_ours).map(|new| new.booking).collect();
        only_new(ids.into_iter().collect())
    }
}
