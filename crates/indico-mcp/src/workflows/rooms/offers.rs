//! Which rooms the caller could book for a slot.

use std::collections::HashMap;

use futures::future::try_join_all;
use indico::Client;
use indico::rooms::{Limits, Rights, Room, Slot, Timeline};
use indico_model::{Error, Result};

/// How many rooms are looked at in one request.
const BATCH: usize = 100;

/// A room that the caller can have.
pub struct Offer {
    pub room: Room,
    pub rights: Rights,
    /// Whether booking it would reject other people's pre-bookings.
    pub rejects_rivals: bool,
}

#[derive(Default)]
pub struct Offers {
    pub rooms: Vec<Offer>,
    /// Whether some rooms were not looked at.
    pub is_partial: bool,
    /// How many are free, but cannot be booked so far ahead or for so long.
    pub beyond_limits: usize,
}

/// Those of `rooms` that can be booked for all of the slot, in their order. It stops once it has `enough`.
pub async fn offers(client: &Client, mut rooms: Vec<(Room, Rights)>, slot: Slot, enough: usize) -> Result<Offers> {
    rooms.retain(|(_, rights)| rights.allow_any());
    // As many at once as could fill the answer.
    let round = enough.saturating_add(1).next_multiple_of(BATCH);
    let timelines = async |rooms: &[(Room, Rights)]| {
        let ids: Vec<_> = rooms.iter().take(round).map(|(room, _)| room.id).collect();
        let batches = try_join_all(ids.chunks(BATCH).map(|ids| Timeline::of_rooms(client, ids, slot))).await?;
        Ok::<HashMap<_, _>, Error>(batches.into_iter().flatten().collect())
    };
    let mut offers = Offers::default();
    if rooms.is_empty() {
        return Ok(offers);
    }
    let limits = Limits::read(client, slot, rooms.iter().map(|(room, _)| room));
    let (limits, mut batch) = tokio::try_join!(limits, timelines(&rooms))?;
    loop {
        for (room, rights) in rooms.drain(..round.min(rooms.len())) {
            let Some(timeline) = batch.get(&room.id).filter(|it| it.clashing_days.is_empty()) else { continue };
            match limits.allow(&room, rights) {
                true => offers.rooms.push(Offer {
                    room,
                    rights,
                    rejects_rivals: rights.book && !timeline.rivals().is_empty(),
                }),
                false => offers.beyond_limits += 1,
            }
        }
        if rooms.is_empty() || offers.rooms.len() > enough {
            return Ok(Offers { is_partial: !rooms.is_empty(), ..offers });
        }
        batch = timelines(&rooms).await?;
    }
}
