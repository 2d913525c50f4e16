//! Why a room cannot be had, and which other rooms and times can.

use futures::future::try_join_all;
use indico::Client;
use indico::rooms::{Rights, Room, Slot, Timeline};
use indico_model::text::comma_list;
use indico_model::{Cause, Error, Result};

use super::offers;
use super::period::SitePeriod;

const MOST_OTHER_ROOMS: usize = 5;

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

pub(super) async fn explain_clash(
    client: &Client,
    period: &SitePeriod,
    room: &Room,
    timeline: &Timeline,
) -> Result<Error> {
    let gaps: Vec<_> = timeline.gaps().into_iter().take(3).collect();
    let (others, checked) = tokio::try_join!(
        similar_rooms(client, room, period.slot),
        try_join_all(gaps.iter().map(|gap| Timeline::read(client, room.id, *gap))),
    )?;
    let free = gaps.iter().zip(checked).filter(|(_, timeline)| timeline.clashing_days.is_empty());
    let times = free.map(|(gap, _)| {
        let (start, end) = (gap.start_on(gap.first_day), gap.end_on(gap.first_day));
        format!("{} to {}", period.zones.as_caller_writes(start), period.zones.as_caller_writes(end))
    });
    let clashes = timeline.clashing_days.iter().map(|day| {
        timeline.obstacle_on(*day).map_or_else(|| format!("{day} (blocked, or closed then)"), ToString::to_string)
    });
    let error = Error::conflict(format!(
        "{} is taken, so nothing was booked. In {}: {}. Free rooms: {}. Free times in this room, in {}: {}.",
        room.full_name,
        period.zones.site,
        comma_list(clashes, 10),
        comma_list(others, MOST_OTHER_ROOMS),
        period.zones.callers,
        comma_list(times, 3),
    ));
    Ok(match timeline.days.len().saturating_sub(timeline.clashing_days.len()) {
        0 => error,
        free_days => error.because(Cause::SomeDaysFree(free_days)),
    })
}
