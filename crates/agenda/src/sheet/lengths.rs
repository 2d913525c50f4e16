//! How long a row lasts that states only its start.

use std::collections::HashSet;

use indico_model::text::fold;
use indico_model::time::LocalTime;

use super::entry::Entry;
use crate::{ItemKind, Length, Programme};

/// Before a longer wait, the next start says nothing of the end.
const LONGEST_MINUTES: i64 = 240;

struct Slot {
    start: LocalTime,
    room: Option<String>,
    session: Option<String>,
    is_break: bool,
}

impl Slot {
    fn of(entry: &Entry) -> Option<Self> {
        let item = &entry.item;
        let (room, session) = (item.room_name.as_deref().map(fold), item.session_title().map(fold));
        Some(Self { start: item.start?, room, session, is_break: entry.is(ItemKind::Break) })
    }

    /// Whether the two cannot go on at once. Without rooms, only their sessions tell parallel talks apart.
    fn excludes(&self, other: &Self, is_parallel: bool) -> bool {
        match (self.room.as_ref().zip(other.room.as_ref()), self.session.as_ref().zip(other.session.as_ref())) {
            // A break has a room of its own, yet is for everyone.
            (Some((one, two)), sessions) => one == two || (self.is_break || other.is_break) && sessions.is_none(),
            (None, Some((one, two))) => one == two || !is_parallel,
            (None, None) => true,
        }
    }
}

/// `skipped` are rows that create nothing, but whose times end the row before.
pub(super) fn until_next_start(entries: &mut [Entry], skipped: &[Entry], event: &Programme) {
    let mut slots: Vec<_> = entries.iter().chain(skipped).filter_map(Slot::of).collect();
    slots.sort_by_key(|slot| slot.start);
    let at_once = |pair: &[Slot]| match pair {
        [one, other] if one.start == other.start && one.session != other.session => Some(one.start.date()),
        _ => None,
    };
    let parallel_days: HashSet<_> = slots.windows(2).filter_map(at_once).collect();
    let talks = entries.iter().filter(|entry| !entry.is(ItemKind::SessionBlock));
    let filled: HashSet<_> = talks.filter_map(|entry| entry.item.session.as_deref().map(fold)).collect();

    // What the untimed rows that follow a row take of the time until the next start.
    let mut following = 0;
    for entry in entries.iter_mut().rev().filter(|entry| !entry.is(ItemKind::Subcontribution)) {
        let Some(own) = Slot::of(entry) else {
            following += entry.item.duration_minutes.map_or(0, |length| i64::from(length.get()));
            continue;
        };
        let taken = std::mem::take(&mut following);
        let fits_its_talks =
            entry.is(ItemKind::SessionBlock) && own.session.as_ref().is_some_and(|it| filled.contains(it));
        if entry.item.duration_minutes.is_some() || entry.item.has_id() || fits_its_talks {
            continue;
        }
        let (day, later) = (own.start.date(), slots.iter().skip(slots.partition_point(|slot| slot.start <= own.start)));
        let mut that_day = later.take_while(|slot| slot.start.date() == day);
        let Some(next) = that_day.find(|slot| own.excludes(slot, parallel_days.contains(&day))) else { continue };
        let minutes = event.zone.stored(next.start).duration_since(event.zone.stored(own.start)).as_mins() - taken;
        entry.item.from_sheet.likely_length =
            Length::try_from(minutes).ok().filter(|_| (1..=LONGEST_MINUTES).contains(&minutes));
    }
}
