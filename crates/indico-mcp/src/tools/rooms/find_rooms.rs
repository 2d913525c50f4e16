use indico::rooms::{self, Rights, Room, Slot};
use indico_model::text::Words;
use indico_model::time::{LocalTime, Zone};

use super::period::PeriodParameters;
use crate::tools::prelude::*;
use crate::workflows::rooms::{FIND, Offer, offers};

pub fn tool() -> Tool {
    let description = "Find rooms and their room_id, smallest first. With start and end, or event_id, only those \
                       that are free then and that you may book.";
    Tool::read("find_rooms", description, run).lists(&["rooms"]).default_limit(50).routes(&[FIND, rooms::EQUIPMENT])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    /// At least this many seats.
    capacity: Option<u32>,
    /// Words of a room's name, location or equipment.
    query: Option<String>,
    #[serde(flatten)]
    period: PeriodParameters,
}

#[derive(Serialize)]
struct Rooms {
    timezone: Option<Zone>,
    start: Option<LocalTime>,
    end: Option<LocalTime>,
    rooms: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    room_id: RoomId,
    title: String,
    location: String,
    capacity: Option<u32>,
    equipment: Vec<String>,
    /// Left out where the caller can simply book.
    booking: Option<&'static str>,
}

async fn run(call: Call, given: Parameters) -> Result<Rooms> {
    let (client, period) = (call.client(), given.period.checked()?);
    let wanted = async { if period.is_given() { period.on_site(client).await.map(Some) } else { Ok(None) } };
    let (wanted, mut found, kinds) = tokio::try_join!(wanted, Rights::in_all_rooms(client), rooms::equipment(client))?;
    let equipment =
        |room: &Room| room.available_equipment.iter().filter_map(|id| kinds.get(id).cloned()).collect::<Vec<_>>();
    let words = Words::new(given.query.as_deref());
    found.retain(|(room, _)| {
        room.capacity >= given.capacity
            && words.all_in([&room.full_name, &room.location_name].into_iter().chain(&equipment(room)))
    });
    found.sort_by_key(|(room, _)| (room.capacity.unwrap_or(u32::MAX), room.id));
    if wanted.as_ref().is_some_and(|wanted| wanted.zones.is_in_doubt) {
        call.warn("This token cannot have Indico confirm the times in the site's timezone. book_room does.");
    }
    let slot = wanted.as_ref().map(|wanted| wanted.slot);
    let found = match slot {
        Some(slot) => bookable(&call, found, slot).await?,
        None => found.into_iter().map(|(room, rights)| Offer { room, rights, rejects_rivals: false }).collect(),
    };
    let rows = found.into_iter().map(|Offer { room, rights, rejects_rivals }| Row {
        equipment: equipment(&room),
        room_id: room.id,
        title: room.full_name,
        location: room.location_name,
        capacity: room.capacity,
        booking: match (rights.book, rights.prebook) {
            (true, _) => rejects_rivals.then_some("needs_reject_rivals"),
            (false, true) => Some("needs_approval"),
            (false, false) => Some("not_allowed"),
        },
    });
    Ok(Rooms {
        timezone: wanted.map(|wanted| wanted.zones.site),
        start: slot.map(|slot| slot.start_on(slot.first_day)),
        end: slot.map(|slot| slot.end_on(slot.first_day)),
        rooms: rows.collect(),
    })
}

async fn bookable(call: &Call, rooms: Vec<(Room, Rights)>, slot: Slot) -> Result<Vec<Offer>> {
    let offers = offers(call.client(), rooms, slot, call.items_wanted()).await?;
    if offers.is_partial {
        call.mark_incomplete();
    } else if offers.beyond_limits > 0 {
        let count = offers.beyond_limits;
        call.warn(format!("Free rooms left out, as they cannot be booked so far ahead or for so long: {count}."));
    }
    Ok(offers.rooms)
}
