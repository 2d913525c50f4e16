//! Rooms and their equipment.

use std::collections::HashMap;

use indico_model::ids::RoomId;
use indico_model::{Cause, Error, IdKind, Result};
use serde::Deserialize;

use crate::http::{Client, Route};

pub const LIST: Route = Route::get("rooms/api/rooms/");
pub const READ: Route = Route::get("rooms/api/rooms/{room}");
pub const EQUIPMENT: Route = Route::get("rooms/api/equipment");

#[derive(Debug, Clone, Deserialize)]
pub struct Room {
    pub id: RoomId,
    pub full_name: String,
    pub location_name: String,
    pub capacity: Option<u32>,
    pub available_equipment: Vec<u32>,
    max_advance_days: Option<i32>,
    pub(super) is_reservable: bool,
    pub(super) is_public: bool,
    pub(super) reservations_need_confirmation: bool,
}

impl Room {
    pub async fn read(client: &Client, room: RoomId) -> Result<Self> {
        client.read(READ.at(&[&room])).json().await.map_err(|error| error.or_missing(missing(room)))
    }

    pub async fn list(client: &Client) -> Result<Vec<Self>> {
        client.require_token()?;
        client.read(LIST.at(&[])).json().await
    }

    /// How many days, today included, can be booked.
    pub(super) fn days_ahead(&self) -> Option<i32> {
        self.max_advance_days.filter(|days| *days != 0)
    }
}

pub fn missing(room: RoomId) -> Error {
    Error::not_found(format!("There is no room {room}.")).because(Cause::Unknown(IdKind::Room))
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
