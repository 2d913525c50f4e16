use indico::rooms::{self, Rights};
use indico::text::Words;
use indico::time::{LocalTime, Zone};

use crate::operations::rooms::{ROUTES, When, candidates};
use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Find rooms and their room_id, smallest first. With start and end, or event_id, only those \
                       that are free then and that you may book.";
    Tool::new("find_rooms", Effect::Read, description, run)
        .lists(&["rooms"])
        .default_limit(50)
        .routes(&[ROUTES, rooms::EQUIPMENT])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    /// At least this many seats.
    capacity: Option<u32>,
    /// Words of a room's name, location or equipment.
    query: Option<String>,
    #[serde(flatten)]
    when: When,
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
    let client = call.client();
    let wanted = if given.when.is_given() { Some(given.when.resolve(client).await?) } else { None };
    let slot = wanted.as_ref().map(|wanted| wanted.slot);
    let (found, equipment) = tokio::try_join!(candidates(client, slot.as_ref()), rooms::equipment(client))?;
    let rows = found.into_iter().map(|(room, rights)| Row {
        room_id: room.id,
        title: room.full_name,
        location: room.location_name,
        capacity: room.capacity,
        equipment: room.available_equipment.iter().filter_map(|id| equipment.get(id).cloned()).collect(),
        booking: match rights {
            Some(Rights { book: false, prebook: true }) => Some("needs_approval"),
            Some(Rights { book: false, prebook: false }) => Some("not_allowed"),
            _ => None,
        },
    });
    let words = Words::new(given.query.as_deref());
    let fits = |row: &Row| {
        row.capacity >= given.capacity && words.all_in([&row.title, &row.location].into_iter().chain(&row.equipment))
    };
    Ok(Rooms {
        timezone: wanted.map(|wanted| wanted.site_zone),
        start: slot.map(|slot| slot.start_on(slot.first_day)),
        end: slot.map(|slot| slot.end_on(slot.first_day)),
        rooms: rows.filter(fits).collect(),
    })
}
