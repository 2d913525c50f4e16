//! The bookings of many rooms and days.

use std::collections::{BTreeSet, HashMap};

use futures::future::try_join_all;
use indico_model::Result;
use indico_model::ids::RoomId;
use jiff::civil::Date;
use serde_json::json;

use super::timeline::{Availability, TIMELINE};
use super::{Occurrence, Slot, Timeline};
use crate::http::{Client, Route, Verb};

const CALENDAR_OF_ROOMS: Route = Route::new(Verb::ReadByPost, "rooms/api/calendar");
pub const CALENDAR: Route = Route::get("rooms/api/calendar").also(&[CALENDAR_OF_ROOMS, TIMELINE]);

/// The days of all bookings and pre-bookings from one date to another, in no order. `names` are those of all rooms.
pub async fn occurrences(
    client: &Client,
    (from, to): (Date, Date),
    room: Option<RoomId>,
    only_mine: bool,
    names: &HashMap<RoomId, String>,
) -> Result<Vec<Occurrence>> {
    let days = Slot::whole_days(from, to).within_limit()?;
    let calendar = |route: Route| {
        client.read(route.at(&[]).query("start_date", from).query("end_date", to).query("my_bookings", only_mine))
    };
    let flatten = |rooms: Vec<Availability>| rooms.into_iter().flat_map(Availability::into_occurrences).collect();
    let of_room = |room: RoomId| async move {
        match only_mine {
            true => calendar(CALENDAR_OF_ROOMS).body(json!({"room_ids": [room]})).json().await.map(flatten),
            false => Ok(Timeline::read(client, room, days).await?.occurrences),
        }
    };
    // The calendar takes rooms only in a POST, which a reading token may not send.
    if let Some(room) = room.filter(|_| !only_mine) {
        return of_room(room).await;
    }
    let mut found: Vec<Occurrence> = flatten(calendar(CALENDAR).json().await?);
    let mut incomplete = namesakes(found.iter().map(|occurrence| occurrence.room), names);
    let is_wanted = |other: &RoomId| room.is_none_or(|room| room == *other);
    incomplete.retain(is_wanted);
    found.retain(|occurrence| is_wanted(&occurrence.room) && !incomplete.contains(&occurrence.room));
    found.extend(try_join_all(incomplete.into_iter().map(of_room)).await?.into_iter().flatten());
    Ok(found)
}

/// The calendar sorts bookings by room name, leading zeros aside, and keeps only each room's last run of them.
/// So it drops bookings of rooms that have the same name, as rooms in two locations may.
fn namesakes(rooms: impl Iterator<Item = RoomId>, names: &HashMap<RoomId, String>) -> BTreeSet<RoomId> {
    let mut by_name: HashMap<Vec<u8>, BTreeSet<RoomId>> = HashMap::new();
    for room in rooms.collect::<BTreeSet<_>>() {
        let name = names.get(&room).map_or(&[][..], |name| name.as_bytes());
        let runs = name.chunk_by(|one, next| one.is_ascii_digit() == next.is_ascii_digit());
        let sorted_as = runs.flat_map(|run| run.iter().copied().skip_while(|byte| *byte == b'0'));
        by_name.entry(sorted_as.collect()).or_default().insert(room);
    }
    by_name.into_values().filter(|rooms| rooms.len() > 1).flatten().collect()
}
