use futures::future::try_join_all;
use indico::Client;
use indico::rooms::{self, Booking, BookingState, Limits, NewBooking, Rights, Room, Slot, Timeline, Verdict};
use indico_model::Title;
use indico_model::text::comma_list;
use indico_model::time::{Date, LocalTime, Zone};

use crate::tools::prelude::*;
use crate::workflows::rooms::{ROUTES, Wanted, When, offers};

const MOST_OTHER_ROOMS: usize = 5;

pub fn tool() -> Tool {
    let description = "Book a room for an event, or from start to end; as a pre-booking if the room needs approval. \
                       A clash books nothing and offers other rooms and times. Indico mails you and the room's owner.";
    Tool::old_write("book_room", Effects::ADDS, description, run).routes(&[
        ROUTES,
        rooms::READ,
        rooms::CREATE,
        rooms::ACT,
    ])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    /// From find_rooms.
    room_id: RoomId,
    reason: Title,
    #[serde(flatten)]
    when: When,
    /// Also make it the event's room.
    #[serde(default)]
    set_event_room: bool,
    /// Book a series without its clashing days.
    #[serde(default)]
    skip_clashes: bool,
    /// Book even if that rejects other people's pre-bookings.
    #[serde(default)]
    reject_rivals: bool,
    #[serde(default)]
    dry_run: bool,
}

#[derive(Serialize)]
struct Booked {
    booking_id: Option<BookingId>,
    dry_run: Option<bool>,
    room_id: RoomId,
    room: String,
    event_id: Option<EventId>,
    state: BookingState,
    url: Option<String>,
    timezone: Zone,
    start: LocalTime,
    end: LocalTime,
    days: Vec<Date>,
    skipped_days: Vec<Date>,
}

async fn run(call: Call, given: Parameters) -> Result<Booked> {
    let (client, room_id) = (call.client(), given.room_id);
    let (mut wanted, room, rights) =
        tokio::try_join!(given.when.resolve(client), Room::read(client, room_id), Rights::in_room(client, room_id))?;
    let slot = wanted.slot;
    if !rights.allow_any() {
        return Err(Error::forbidden(format!("The token's user may not book {}. Ask its owner.", room.full_name)));
    }
    let event = event_to_link(&call, &wanted, given.set_event_room)?;
    let (timeline, limits) =
        tokio::try_join!(Timeline::read(client, room_id, slot), Limits::read(client, slot, [&room]))?;
    let mut days = timeline.free_days();
    if !days.is_empty() {
        limits.check(client, &room, rights).await?;
    }
    if given.dry_run && !limits.know_length(rights) {
        call.warn("Indico tells a room's own managers how long a booking of it may be only when they book.");
    }
    if days.is_empty() || !(timeline.clashing_days.is_empty() || given.skip_clashes) {
        return Err(explain_clash(client, &wanted, &room, &timeline).await?);
    }
    check_rivals(&call, &timeline, rights, given.reject_rivals)?;
    if let Some(last_day) = days.last().filter(|_| slot.is_series() && wanted.zones.differ()) {
        let [first, last] = [slot.first_day, *last_day].map(|day| wanted.zones.site.stored(slot.start_on(day)));
        wanted.zones.align(client, vec![(first, last)]).await?;
    }
    warn_of_uneven_hours(&call, &wanted, &days);

    let (mut booking_id, mut url) = (None, None);
    let mut state = if rights.book { BookingState::Accepted } else { BookingState::Pending };
    if !given.dry_run {
        let link = event.map(|event| (event, given.set_event_room));
        let new = NewBooking { room: room_id, slot, reason: given.reason, needs_approval: !rights.book, event: link };
        let booking = drop_blocked_days(&call, new.create(client, &timeline).await?, &timeline).await?;
        let expected = std::mem::replace(&mut days, booking.days().into_iter().collect());
        if expected.iter().any(|day| !days.contains(day)) {
            call.warn("Some days were taken just before this booking arrived, and it lacks them: see skipped_days.");
        }
        (booking_id, state, url) = (Some(booking.id), booking.state, Some(booking.external_details_url));
    }
    let first_day = days.first().copied().unwrap_or(slot.first_day);
    Ok(Booked {
        booking_id,
        dry_run: given.dry_run.then_some(true),
        room_id,
        room: room.full_name,
        event_id: event,
        state,
        url,
        timezone: wanted.zones.site,
        start: slot.start_on(first_day),
        end: slot.end_on(first_day),
        skipped_days: timeline.days.into_iter().filter(|day| !days.contains(day)).collect(),
        days: if slot.is_series() { days } else { Vec::new() },
    })
}

/// Indico shows the last day of a blocking as taken, yet does not leave it out of a series.
async fn drop_blocked_days(call: &Call, mut booking: Booking, timeline: &Timeline) -> Result<Booking> {
    let client = call.client().old_uncancellable();
    for day in booking.days().intersection(&timeline.clashing_days) {
        booking = booking.decide(&client, Verdict::Cancel, Some(*day)).await?;
        call.warn(format!("Indico booked {day} though it clashes, so that day was cancelled, with a mail."));
    }
    Ok(booking)
}

/// Indico links a booking only for the event's managers, and for others books the room without a word.
fn event_to_link(call: &Call, wanted: &Wanted, set_event_room: bool) -> Result<Option<EventId>> {
    match &wanted.event {
        Some(event) if event.can_manage => return Ok(Some(event.id)),
        Some(_) if set_event_room => return Err(Error::forbidden("set_event_room is for the event's managers.")),
        None if set_event_room => return Err(Error::invalid_input("set_event_room needs event_id.")),
        Some(_) => call.warn("The booking is not linked to the event, as the token's user does not manage it."),
        None => {}
    }
    Ok(None)
}

fn check_rivals(call: &Call, timeline: &Timeline, rights: Rights, reject_rivals: bool) -> Result<()> {
    let named = timeline.rivals();
    match (named.is_empty(), rights.book, reject_rivals) {
        (true, ..) => {}
        (_, false, _) => call.warn(format!("Others wait for the room too, and only one can be approved: {named}.")),
        (_, true, true) => call.warn(format!("This booking rejects these pre-bookings: {named}.")),
        (_, true, false) => {
            return Err(Error::conflict(format!(
                "Booking now would reject these pre-bookings: {named}. Choose another room or time, or pass \
                 reject_rivals: true."
            )));
        }
    }
    Ok(())
}

fn warn_of_uneven_hours(call: &Call, wanted: &Wanted, days: &[Date]) {
    let (slot, zone) = (wanted.slot, &wanted.zones.callers);
    if let Some(event) = &wanted.event
        && slot.is_series()
        && zone.local(event.start).date() != zone.local(event.end).date()
    {
        call.warn("The room is held only between the hours of start and end on each day. Check that they suffice.");
    }
    let hour_on = |day| wanted.zones.as_caller_writes(slot.start_on(day)).0.time();
    let shifted: Vec<_> = days.iter().filter(|day| hour_on(**day) != hour_on(slot.first_day)).collect();
    if !shifted.is_empty() {
        call.warn(format!(
            "A series keeps its hours in {}. Because of a clock change they fall at another time in {zone} on: {}.",
            wanted.zones.site,
            comma_list(shifted, 10)
        ));
    }
}

/// Rooms that can be had instead, in words, the most like `room` first.
async fn similar_rooms(client: &Client, room: &Room, slot: Slot) -> Result<Vec<String>> {
    let mut others = Rights::in_all_rooms(client).await?;
    others.retain(|(other, _)| other.id != room.id);
    let seats = |room: &Room| room.capacity.unwrap_or_default();
    others.sort_by_key(|(other, _)| {
        let (has, wanted) = (seats(other), seats(room));
        (other.location_name != room.location_name, has < wanted, has.abs_diff(wanted), other.id)
    });
    let free = offers(client, others, slot, MOST_OTHER_ROOMS).await?.rooms.into_iter().take(MOST_OTHER_ROOMS);
    Ok(free.map(|it| format!("{} (room_id {}, {} seats)", it.room.full_name, it.room.id, seats(&it.room))).collect())
}

async fn explain_clash(client: &Client, wanted: &Wanted, room: &Room, timeline: &Timeline) -> Result<Error> {
    let gaps: Vec<_> = timeline.gaps().into_iter().take(3).collect();
    let (others, checked) = tokio::try_join!(
        similar_rooms(client, room, wanted.slot),
        try_join_all(gaps.iter().map(|gap| Timeline::read(client, room.id, *gap))),
    )?;
    let free = gaps.iter().zip(checked).filter(|(_, timeline)| timeline.clashing_days.is_empty());
    let times = free.map(|(gap, _)| {
        let (start, end) = (gap.start_on(gap.first_day), gap.end_on(gap.first_day));
        format!("{} to {}", wanted.zones.as_caller_writes(start), wanted.zones.as_caller_writes(end))
    });
    let clashes = timeline.clashing_days.iter().map(|day| {
        timeline.obstacle_on(*day).map_or_else(|| format!("{day} (blocked, or closed then)"), ToString::to_string)
    });
    let error = Error::conflict(format!(
        "{} is taken, so nothing was booked. In {}: {}. Free rooms: {}. Free times in this room, in {}: {}.",
        room.full_name,
        wanted.zones.site,
        comma_list(clashes, 10),
        comma_list(others, MOST_OTHER_ROOMS),
        wanted.zones.callers,
        comma_list(times, 3),
    ));
    Ok(match timeline.days.len().saturating_sub(timeline.clashing_days.len()) {
        0 => error,
        free_days => error.and(format_args!("To book only the other {free_days} days, pass skip_clashes: true.")),
    })
}
