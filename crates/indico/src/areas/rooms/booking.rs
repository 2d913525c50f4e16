//! Reading one booking.

use std::collections::BTreeSet;

use indico_model::ids::{BookingId, RoomId, UserId};
use indico_model::rooms::BookingState;
use indico_model::{Cause, Changes, Error, IdKind, Result};
use jiff::civil::Date;
use serde::Deserialize;

use super::occurrence::ByDay;
use super::{Occurrence, Rivals, Slot, Timeline};
use crate::http::{Client, Route};

pub(super) const READ_BOOKING: Route = Route::get("rooms/api/bookings/{booking}");

#[derive(Debug, Clone, Deserialize)]
pub struct Booking {
    pub id: BookingId,
    pub room_id: RoomId,
    pub state: BookingState,
    #[serde(rename = "booking_reason")]
    pub reason: String,
    #[serde(rename = "external_details_url")]
    pub url: String,
    pub(super) is_linked_to_objects: bool,
    /// Only for the room's managers.
    pub(super) internal_note: Option<String>,
    /// A site may hide these two from others.
    created_by_user: Option<User>,
    booked_for_user: Option<User>,
    permissions: ByRole,
    occurrences: Occurrences,
}

#[derive(Debug, Clone, Deserialize)]
struct User {
    id: UserId,
    full_name: String,
}

#[derive(Debug, Clone, Deserialize)]
struct Occurrences {
    /// Has every day, with nothing on those that were cancelled or rejected.
    bookings: ByDay<HeldDay>,
}

#[derive(Debug, Clone, Deserialize)]
struct HeldDay {
    #[serde(flatten)]
    occurrence: Occurrence,
    permissions: ByRole,
}

#[derive(Debug, Clone, Deserialize)]
struct ByRole {
    user: Permissions,
    /// Only for an administrator, whose writes Indico checks against these.
    admin: Option<Permissions>,
}

/// What the caller may do now.
#[derive(Debug, Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub(super) struct Permissions {
    pub can_accept: bool,
    pub can_cancel: bool,
    pub can_reject: bool,
}

impl Booking {
    pub async fn read(client: &Client, id: BookingId) -> Result<Self> {
        let missing = Error::not_found(format!("There is no booking {id}.")).because(Cause::Unknown(IdKind::Booking));
        client.read(READ_BOOKING.at(&[&id])).json().await.map_err(|error| error.or_missing(missing))
    }

    /// The days that still hold.
    pub fn days(&self) -> BTreeSet<Date> {
        self.held().map(|occurrence| occurrence.start.date()).collect()
    }

    pub(super) fn held(&self) -> impl Iterator<Item = &Occurrence> {
        self.occurrences.bookings.values().flatten().map(|day| &day.occurrence)
    }

    pub(super) fn is_series(&self) -> bool {
        self.held().any(|day| day.repeat.is_some())
    }

    /// Also true of a day that was cancelled or rejected.
    pub(super) fn has_day(&self, day: Date) -> bool {
        self.occurrences.bookings.contains_key(&day)
    }

    /// Only a booking's own people may cancel it, and only while some of it is to come.
    pub(super) fn is_callers(&self) -> bool {
        self.permissions.user.can_cancel
    }

    /// Whom it is for, if that is not who made it.
    pub(super) fn for_another(&self) -> Option<&str> {
        let (creator, user) = self.created_by_user.as_ref().zip(self.booked_for_user.as_ref())?;
        (user.id != creator.id).then_some(&user.full_name)
    }

    /// For one day, or else for the whole.
    pub(super) fn permissions(&self, day: Option<Date>) -> Permissions {
        let of_day = |day| Some(&self.occurrences.bookings.get(&day)?.first()?.permissions);
        day.map_or(Some(&self.permissions), of_day).map(|roles| roles.admin.unwrap_or(roles.user)).unwrap_or_default()
    }

    pub fn changes_to(&self, state: BookingState, days: BTreeSet<Date>) -> Changes {
        let mut changes = Changes::default();
        changes.note("state", self.state, state);
        changes.note("days", self.days(), days);
        changes
    }

    /// What approving this booking would reject: whatever overlaps it, even if confirmed. The booking's own list of
    /// others will not do, as for a weekly series it covers only the weekday of the start.
    pub async fn rivals(&self, client: &Client) -> Result<Rivals> {
        let days = self.days();
        let span = days.first().zip(days.last()).filter(|_| self.state == BookingState::Pending);
        let Some((first, last)) = span else { return Ok(Rivals::default()) };
        let timeline = Timeline::read(client, self.room_id, Slot::whole_days(*first, *last)).await?;
        let others = timeline.occurrences.iter().filter(|other| other.booking != self.id);
        Ok(others.filter(|other| self.held().any(|own| other.overlaps(own.start, own.end))).collect())
    }
}
