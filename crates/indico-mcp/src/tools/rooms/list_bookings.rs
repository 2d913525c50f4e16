use std::collections::{BTreeMap, HashMap};

use indico::rooms::{self, Occurrence, Room};
use indico_model::rooms::BookingState;
use indico_model::text::Words;
use indico_model::time::{Date, Day, Frequency, LocalTime, SignedDuration, Zone};

use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "List room bookings with their booking_id: your own, one room's, or those that wait for \
                       approval. Times are local to the site.";
    Tool::read("list_bookings", description, run).lists(&["bookings"]).routes(&[
        rooms::SITE_ZONE,
        rooms::LIST,
        rooms::CALENDAR,
    ])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    /// From find_rooms.
    room_id: Option<RoomId>,
    /// Only those made by or for you. The default, unless room_id or pending is given.
    mine: Option<bool>,
    /// Only pre-bookings that wait for approval.
    #[serde(default)]
    pending: bool,
    from_date: Option<Day>,
    /// A year after from_date; for everyone's bookings of all rooms, a month.
    to_date: Option<Day>,
    /// Words of a reason, booker or room.
    query: Option<String>,
}

#[derive(Serialize)]
struct Bookings {
    timezone: Zone,
    from_date: Date,
    to_date: Date,
    bookings: Vec<Row>,
}

/// A booking once, with the times of its first day in the range.
#[derive(Serialize)]
struct Row {
    booking_id: BookingId,
    room_id: RoomId,
    room: String,
    reason: String,
    booked_for: String,
    state: BookingState,
    start: LocalTime,
    end: LocalTime,
    repeat: Option<Frequency>,
    days: Vec<Date>,
}

async fn run(call: Call, given: Parameters) -> Result<Bookings> {
    let client = call.client();
    let (timezone, all_rooms) = tokio::try_join!(rooms::site_zone(client), Room::list(client))?;
    let names: HashMap<_, _> = all_rooms.into_iter().map(|room| (room.id, room.full_name)).collect();
    if let Some(room) = given.room_id.filter(|room| !names.contains_key(room)) {
        return Err(rooms::missing(room));
    }
    let mine = given.mine.unwrap_or(given.room_id.is_none() && !given.pending);
    let usual_length = SignedDuration::from_hours(24 * if mine || given.room_id.is_some() { 366 } else { 31 });
    let from_date = given.from_date.unwrap_or(Day::TODAY).date_in(&timezone);
    let to_date = given.to_date.map_or(from_date.saturating_add(usual_length), |day| day.date_in(&timezone));
    if to_date < from_date {
        return Err(Error::invalid_input(format!("to_date ({to_date}) is before from_date ({from_date}).")));
    }
    let mut occurrences = rooms::occurrences(client, (from_date, to_date), given.room_id, mine, &names).await?;
    occurrences.retain(|occurrence| !(given.pending && occurrence.is_accepted));
    occurrences.sort_by_key(|occurrence| occurrence.start);
    let mut rows = BTreeMap::new();
    for Occurrence { booking, room, start, end, reason, booked_for, is_accepted, repeat } in occurrences {
        let row = rows.entry(booking).or_insert_with(|| Row {
            booking_id: booking,
            room_id: room,
            room: names.get(&room).cloned().unwrap_or_default(),
            reason,
            booked_for: booked_for.unwrap_or_default(),
            state: if is_accepted { BookingState::Accepted } else { BookingState::Pending },
            start,
            end,
            repeat,
            days: Vec::new(),
        });
        row.days.extend(repeat.map(|_| start.date()));
    }
    let words = Words::new(given.query.as_deref());
    let mut bookings: Vec<_> =
        rows.into_values().filter(|row| words.all_in([&row.reason, &row.booked_for, &row.room])).collect();
    bookings.sort_by_key(|row| row.start);
    Ok(Bookings { timezone, from_date, to_date, bookings })
}
