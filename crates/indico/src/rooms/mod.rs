//! Room booking. All its times are wall-clock times in the site's own timezone, whatever the user's or an event's.

mod booking;
mod calendar;
mod slot;

use std::collections::{HashMap, HashSet};

use serde::Deserialize;

pub use booking::{ACT, Booking, BookingState, CREATE, NewBooking, Verdict};
pub use calendar::{CALENDAR, Occurrence, Timeline, occurrences};
pub use slot::{Extent, Frequency, Slot};

use crate::html::json_after;
use crate::http::{Client, Route};
use crate::ids::RoomId;
use crate::time::Zone;
use crate::{Error, Result};

/// The form for a new event is the one place that names the site's timezone to every user.
pub const SITE_ZONE: Route = Route::get("event/create/meeting");
pub const LIST: Route = Route::get("rooms/api/rooms/");
pub const READ: Route = Route::get("rooms/api/rooms/{room}");
pub const EQUIPMENT: Route = Route::get("rooms/api/equipment");
pub const RIGHTS: Route = Route::get("rooms/api/rooms/permissions").also(&[RIGHTS_IN_ROOM]);
const RIGHTS_IN_ROOM: Route = Route::get("rooms/api/rooms/{room}/permissions");
pub const FREE: Route = Route::get("rooms/api/rooms/search");

pub async fn site_zone(client: &Client) -> Result<Zone> {
    client.require_token()?;
    let page = client.read(SITE_ZONE.at(&[])).page().await?;
    json_after(&page, "serverDefaultTimezone:")
        .ok_or_else(|| Error::unsupported("This Indico does not show its timezone, which room bookings are in."))
}

#[derive(Debug, Clone, Deserialize)]
pub struct Room {
    pub id: RoomId,
    pub full_name: String,
    pub location_name: String,
    pub capacity: Option<u32>,
    pub available_equipment: Vec<u32>,
}

impl Room {
    pub async fn read(client: &Client, room: RoomId) -> Result<Self> {
        client.read(READ.at(&[&room])).json().await.map_err(|error| explain_missing(error, room))
    }

    pub async fn list(client: &Client) -> Result<Vec<Self>> {
        client.require_token()?;
        client.read(LIST.at(&[])).json().await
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

/// What the caller may do in a room, leaving aside an administrator's override.
#[derive(Debug, Clone, Copy, Deserialize)]
pub struct Rights {
    pub book: bool,
    /// Ask for a booking, which a moderator then approves.
    pub prebook: bool,
}

#[derive(Deserialize)]
struct AsUser<T> {
    user: T,
}

impl Rights {
    /// Indico keeps this answer for 15 minutes, so it may lack a new room.
    pub async fn in_all_rooms(client: &Client) -> Result<HashMap<RoomId, Self>> {
        let rights: AsUser<HashMap<String, Self>> = client.read(RIGHTS.at(&[])).json().await?;
        Ok(rights.user.into_iter().filter_map(|(room, rights)| Some((room.parse().ok()?, rights))).collect())
    }

    pub async fn in_room(client: &Client, room: RoomId) -> Result<Self> {
        let rights = client.read(RIGHTS_IN_ROOM.at(&[&room])).json::<AsUser<Self>>().await;
        rights.map(|rights| rights.user).map_err(|error| explain_missing(error, room))
    }

    pub fn allow_any(self) -> bool {
        self.book || self.prebook
    }
}

/// The rooms that have no confirmed booking, blocking or closure on any day of the slot.
pub async fn free(client: &Client, slot: &Slot) -> Result<HashSet<RoomId>> {
    #[derive(Deserialize)]
    struct Found {
        rooms: HashSet<RoomId>,
    }

    Ok(client.read(slot.in_query(FREE.at(&[]))).json::<Found>().await?.rooms)
}
