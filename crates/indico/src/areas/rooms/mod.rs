//! Room booking. All its times are wall-clock times in the site's own timezone, whatever the user's or an event's.

mod booking;
mod calendar;
mod limits;
mod rights;
mod slot;

use std::collections::HashMap;

use serde::Deserialize;

pub use booking::{ACT, Booking, BookingState, CREATE, NewBooking, Verdict};
pub use calendar::{CALENDAR, Occurrence, Rivals, TIMELINES, Timeline, occurrences};
pub use limits::{LIMITS, Limits, refuse_past};
pub use rights::{RIGHTS, Rights};
pub use slot::{Extent, Frequency, Slot};

use crate::html::json_after;
use crate::http::{Client, Route};
use indico_model::ids::RoomId;
use indico_model::time::Zone;
use indico_model::{Error, Result};

/// The form for a new event is the one place that names the site's timezone to every user.
pub const SITE_ZONE: Route = Route::get("event/create/meeting");
pub const LIST: Route = Route::get("rooms/api/rooms/");
pub const READ: Route = Route::get("rooms/api/rooms/{room}");
pub const EQUIPMENT: Route = Route::get("rooms/api/equipment");

/// It has only our tables, which do for naming it and for today's date. To convert times, align it with the site.
pub async fn site_zone(client: &Client) -> Result<Zone> {
    client.require_token()?;
    let page = client.read(SITE_ZONE.at(&[])).page().await?;
    json_after::<String>(&page, "serverDefaultTimezone:")
        .map(|name| Zone::named_by_site(&name))
        .ok_or_else(|| Error::unsupported("This Indico does not show its timezone, which room bookings are in."))
}

#[derive(Debug, Clone, Deserialize)]
pub struct Room {
    pub id: RoomId,
    pub full_name: String,
    pub location_name: String,
    pub capacity: Option<u32>,
    pub available_equipment: Vec<u32>,
    max_advance_days: Option<i32>,
    is_reservable: bool,
    is_public: bool,
    reservations_need_confirmation: bool,
}

impl Room {
    pub async fn read(client: &Client, room: RoomId) -> Result<Self> {
        client.read(READ.at(&[&room])).json().await.map_err(|error| explain_missing(error, room))
    }

    pub async fn list(client: &Client) -> Result<Vec<Self>> {
        client.require_token()?;
        client.read(LIST.at(&[])).json().await
    }

    /// How many days, today included, can be booked.
    fn days_ahead(&self) -> Option<i32> {
        self.max_advance_days.filter(|days| *days != 0)
    }
}

pub fn missing(room: RoomId) -> Error {
    Error::not_found(format!("There is no room {room}. Take room_id from find_rooms."))
}

fn explain_missing(error: Error, room: RoomId) -> Error {
    error.or_missing(missing(room))
}

/// The names of the kinds of equipment, by id.
pub async fn equipment(client: &Client) -> Result<HashMap<u32, String>> {
    #[derive(Deserialize)]
    struct Kind {
        id: u32,
        name: String,
    }

    let kinds: Vec<Kind> = client.read(EQUIPMENT.at(&[])).json().await?;
    Ok(kinds.into_iter().map(|kind| (kind.id, kind.name)).collect())
}
