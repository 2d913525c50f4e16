//! Cancelling, approving and rejecting a booking, or one day of it. Indico mails the booker and the room's owner.

use std::collections::BTreeSet;

use indico_model::rooms::BookingState;
use indico_model::text::comma_list;
use indico_model::time::{LocalTime, Zone};
use indico_model::{Changes, Error, Result, Title};
use jiff::civil::Date;
use jiff::{SignedDuration, Timestamp};
use serde_json::json;

use super::booking::READ_BOOKING;
use super::timeline::TIMELINE;
use super::{Booking, SITE_ZONE, site_zone};
use crate::http::{Client, Right, Route, Verb, Writer, confirm};

const OF_DAY: Route = Route::new(Verb::Post, "rooms/api/bookings/{booking}/{day}/{action}");
pub const CHANGE_STATE: Route =
    Route::new(Verb::Post, "rooms/api/bookings/{booking}/{action}").also(&[READ_BOOKING, OF_DAY, TIMELINE, SITE_ZONE]);

/// A day can be cancelled for this long after it has begun.
pub(super) const GRACE_PERIOD: SignedDuration = SignedDuration::from_mins(10);
/// No site's clock is further ahead of UTC.
const LARGEST_OFFSET: SignedDuration = SignedDuration::from_hours(14);

#[derive(Debug, Clone)]
pub enum BookingAction {
    Cancel,
    /// With `force`, Indico rejects the bookings that overlap it; without, it refuses if there are any.
    Approve {
        reason: Option<Title>,
        force: bool,
    },
    Reject {
        reason: Title,
    },
}

impl BookingAction {
    /// Indico's name for it, our word for doing it, and the state that it leads to.
    fn traits(&self) -> (&'static str, &'static str, BookingState) {
        match self {
            Self::Cancel => ("cancel", "cancelling", BookingState::Cancelled),
            Self::Approve { .. } => ("approve", "approving", BookingState::Accepted),
            Self::Reject { .. } => ("reject", "rejecting", BookingState::Rejected),
        }
    }
}

/// An action that is checked but not yet sent.
pub struct StateChange {
    pub booking: Booking,
    pub action: BookingAction,
    day: Option<Date>,
}

impl StateChange {
    pub fn new(booking: Booking, action: BookingAction, day: Option<Date>) -> Result<Self> {
        let (id, state, may) = (booking.id, booking.state, booking.permissions(day));
        if let Some(day) = day.filter(|day| !booking.has_day(*day)) {
            let days = comma_list(booking.days(), 20);
            return Err(Error::invalid_input(format!("Booking {id} has no day {day}. Its days are: {days}.")));
        }
        let change = Self { booking, action, day };
        let ((name, ..), subject) = (change.action.traits(), change.subject());
        match change.action {
            _ if change.holds_in(&change.booking) => Ok(change),
            _ if matches!(state, BookingState::Cancelled | BookingState::Rejected) => {
                Err(Error::conflict(format!("Booking {id} is already {state}. Book the room anew.")))
            }
            BookingAction::Cancel if may.can_cancel => Ok(change),
            BookingAction::Approve { .. } if may.can_accept => Ok(change),
            BookingAction::Reject { .. } if may.can_reject => Ok(change),
            BookingAction::Cancel => Err(Right::CancelBooking
                .refusal(format!("The token's user may not cancel {subject}."))
                .and("A moderator of the room can reject it.")),
            _ => Err(Right::ModerateRoom.refusal(format!("The token's user may not {name} {subject}."))),
        }
    }

    /// What sending would change.
    pub async fn changes(&self, client: &Client) -> Result<Changes> {
        let (booking, (.., new_state)) = (&self.booking, self.action.traits());
        if self.holds_in(booking) {
            return Ok(Changes::default());
        }
        let (mut days, begun) = (booking.days(), self.begun_days(client).await?);
        // An action on the one day that is still to come is one on the whole booking.
        let is_whole = |day: Date| !booking.is_series() || days.difference(&begun).eq([&day]);
        if let Some(day) = self.day.filter(|day| !is_whole(*day)) {
            days.remove(&day);
            return Ok(booking.changes_to(booking.state, days));
        }
        let days = match self.action {
            BookingAction::Approve { .. } => days,
            BookingAction::Cancel if booking.state == BookingState::Accepted => begun,
            _ => BTreeSet::new(),
        };
        Ok(booking.changes_to(new_state, days))
    }

    /// Gives the booking as it is afterwards. An action that already holds is not sent again.
    pub async fn send(&self, writer: &Writer) -> Result<Booking> {
        if self.holds_in(&self.booking) {
            return Ok(self.booking.clone());
        }
        let (id, (name, doing, _)) = (self.booking.id, self.action.traits());
        let target = self.day.map_or(CHANGE_STATE.at(&[&id, &name]), |day| OF_DAY.at(&[&id, &day, &name]));
        let body = match &self.action {
            BookingAction::Cancel => json!({}),
            BookingAction::Approve { reason, force } => {
                json!({"reason": reason.as_deref().unwrap_or_default(), "force": force})
            }
            BookingAction::Reject { reason } => json!({"reason": reason}),
        };
        let sent = writer.write(target, format!("{doing} {}", self.subject())).body(body).done().await;
        confirm(sent, async { Ok(Some(Booking::read(writer, id).await?).filter(|now| self.holds_in(now))) }).await
    }

    fn holds_in(&self, booking: &Booking) -> bool {
        let (.., state) = self.action.traits();
        self.day.map_or(booking.state == state, |day| !booking.days().contains(&day))
    }

    fn subject(&self) -> String {
        let id = self.booking.id;
        self.day.map_or(format!("booking {id}"), |day| format!("{day} of booking {id}"))
    }

    /// Those that are too late to cancel. The site's timezone is asked for only if it can matter.
    async fn begun_days(&self, client: &Client) -> Result<BTreeSet<Date>> {
        let begun_at = |now: LocalTime| -> BTreeSet<_> {
            self.booking
                .held()
                .filter(|day| day.start.shifted(GRACE_PERIOD) < now)
                .map(|day| day.start.date())
                .collect()
        };
        if begun_at(Zone::UTC.local(Timestamp::now()).shifted(LARGEST_OFFSET)).is_empty() {
            return Ok(BTreeSet::new());
        }
        Ok(begun_at(site_zone(client).await?.local(Timestamp::now())))
    }
}
