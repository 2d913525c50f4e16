//! Who may book a room.

use std::collections::HashMap;

use futures::future::try_join_all;
use indico_model::Result;
use indico_model::ids::RoomId;
use serde::Deserialize;

use super::{Room, missing};
use crate::http::{Client, Route};

pub const RIGHTS: Route = Route::get("rooms/api/rooms/permissions").also(&[RIGHTS_IN_ROOM]);
const RIGHTS_IN_ROOM: Route = Route::get("rooms/api/rooms/{room}/permissions");

/// What the caller may do in a room, leaving aside an administrator's override.
#[derive(Debug, Clone, Copy, Deserialize)]
pub struct Rights {
    pub book: bool,
    /// Ask for a booking, which a moderator then approves.
    pub prebook: bool,
    /// Book outside the room's hours, while it is closed, and any time ahead.
    #[serde(rename = "override")]
    pub(super) overrides: bool,
}

#[derive(Deserialize)]
struct AsUser<T> {
    user: T,
}

impl Rights {
    /// Every room, with the caller's rights in it.
    pub async fn in_all_rooms(client: &Client) -> Result<Vec<(Room, Self)>> {
        client.require_token()?;
        let kept = client.read(RIGHTS.at(&[])).json::<AsUser<HashMap<String, Self>>>();
        let (rooms, AsUser { user: kept }) = tokio::try_join!(Room::list(client), kept)?;
        // Indico keeps the answer for all rooms for 15 minutes, so it may lack a room or contradict its settings.
        let with_rights = async |room: Room| match kept.get(&room.id.to_string()).filter(|rights| rights.fit(&room)) {
            Some(rights) => Ok((room, *rights)),
            None => Self::in_room(client, room.id).await.map(|rights| (room, rights)),
        };
        try_join_all(rooms.into_iter().map(with_rights)).await
    }

    pub async fn in_room(client: &Client, room: RoomId) -> Result<Self> {
        let rights = client.read(RIGHTS_IN_ROOM.at(&[&room])).json::<AsUser<Self>>().await;
        rights.map(|rights| rights.user).map_err(|error| error.or_missing(missing(room)))
    }

    pub fn allow_any(self) -> bool {
        self.book || self.prebook
    }

    fn fit(self, room: &Room) -> bool {
        match (room.is_reservable, room.is_public, room.reservations_need_confirmation) {
            (false, ..) => !self.allow_any(),
            (true, true, true) => self.prebook,
            (true, true, false) => self.book,
            (true, false, _) => true,
        }
    }
}
