//! The top level of a timetable, and the part that each entry plays in it. Indico marks nothing as a plenary or a
//! track, so this goes by times and rooms.

use std::collections::BTreeMap;

use indico_model::EntryKind;
use indico_model::text::fold;
use indico_model::time::SignedDuration;

use crate::{Key, Period, Programme, SessionKey};

/// A longer talk or break is something like a registration desk or an exhibition.
const LONGEST_TALK_OR_BREAK: SignedDuration = SignedDuration::from_hours(3);
/// The same for a block without contents, which up to this length may be a session that has no talks yet.
const LONGEST_EMPTY_BLOCK: SignedDuration = SignedDuration::from_hours(6);
/// Two blocks without rooms that overlap by more are meant to.
const LONGEST_SPILL: SignedDuration = SignedDuration::from_mins(20);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// A talk or block that has its audience's attention.
    Sitting,
    Break,
    /// Posters, and what is open for hours: people come and go while other things run.
    Backdrop,
}

/// What the successive entries of one track have in common.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Lane {
    Room(String),
    /// For want of a room.
    Session(Option<SessionKey>),
}

pub(super) struct TopEntry {
    pub key: Key,
    pub period: Period,
    pub role: Role,
    pub lane: Lane,
    /// Folded, be it inherited from the event.
    room: String,
    /// Whether other sittings run during half of it or more.
    pub is_parallel: bool,
    pub contents: Vec<(Period, EntryKind)>,
}

pub(super) struct Outline<'a> {
    pub programme: &'a Programme,
    /// By start.
    entries: Vec<TopEntry>,
    positions: BTreeMap<Key, usize>,
}

impl<'a> Outline<'a> {
    pub fn of(programme: &'a Programme) -> Self {
        let mut contents = BTreeMap::<_, Vec<_>>::new();
        for (_, activity, period) in programme.scheduled() {
            contents.entry(activity.parent).or_default().push((period, activity.kind));
        }
        let top_level = programme.scheduled().filter(|(_, activity, _)| activity.parent.is_none());
        let outer =
            |(key, _, period)| TopEntry::new(programme, key, period, contents.remove(&Some(key)).unwrap_or_default());
        let mut entries: Vec<_> = top_level.map(outer).collect();
        entries.sort_by_key(|entry| (entry.period, entry.key));
        let positions = entries.iter().enumerate().map(|(position, entry)| (entry.key, position)).collect();
        let mut outline = Self { programme, entries, positions };
        let parallel: Vec<_> =
            outline.entries.iter().map(|it| outline.accompanied(it) * 2 >= it.period.length()).collect();
        outline.entries.iter_mut().zip(parallel).for_each(|(entry, is_parallel)| entry.is_parallel = is_parallel);
        outline
    }

    pub fn entries(&self) -> &[TopEntry] {
        &self.entries
    }

    pub fn get(&self, key: Key) -> Option<&TopEntry> {
        self.entries.get(*self.positions.get(&key)?)
    }

    pub fn with_role(&self, role: Role) -> impl Iterator<Item = &TopEntry> {
        self.entries.iter().filter(move |entry| entry.role == role)
    }

    /// The other sittings that overlap an entry, by start.
    pub fn beside(&self, entry: &TopEntry) -> impl Iterator<Item = &TopEntry> {
        let (key, period) = (entry.key, entry.period);
        self.with_role(Role::Sitting).filter(move |other| other.key != key && other.period.overlaps(period))
    }

    /// For how long another sitting runs beside an entry.
    fn accompanied(&self, entry: &TopEntry) -> SignedDuration {
        let (mut total, mut counted_to) = (SignedDuration::ZERO, entry.period.start);
        for shared in self.beside(entry).map(|other| other.period.shared_with(entry.period)) {
            total += shared.end.duration_since(shared.start.max(counted_to)).max(SignedDuration::ZERO);
            counted_to = counted_to.max(shared.end);
        }
        total
    }

    /// Whether two entries that overlap compete for a room. Those that were given none do, unless they look like
    /// things that run side by side.
    pub fn share_a_room(&self, one: &TopEntry, other: &TopEntry) -> bool {
        if one.room != other.room {
            return false;
        }
        if one.pauses_for(other.period) && other.role == Role::Break
            || other.pauses_for(one.period) && one.role == Role::Break
        {
            return false;
        }
        if matches!((&one.lane, &other.lane), (Lane::Room(_), Lane::Room(_))) {
            return true;
        }
        if one.role == Role::Backdrop || other.role == Role::Backdrop {
            return false;
        }
        let (first, second) = (&self.programme[one.key], &self.programme[other.key]);
        let are_two_sessions =
            first.is_block() && second.is_block() && (first.session, &first.title) != (second.session, &second.title);
        let spills =
            !one.is_parallel && !other.is_parallel && one.period.shared_with(other.period).length() <= LONGEST_SPILL;
        // A break beside parallel sessions is no matter of rooms.
        let is_break_beside = |pause: &TopEntry, block: &TopEntry| {
            pause.role == Role::Break && block.is_parallel && self.programme[block.key].is_block()
        };
        (!are_two_sessions || spills) && !is_break_beside(one, other) && !is_break_beside(other, one)
    }
}

impl TopEntry {
    fn new(programme: &Programme, key: Key, period: Period, contents: Vec<(Period, EntryKind)>) -> Self {
        let (activity, room) = (&programme[key], fold(programme.room_of(key)));
        let session = activity.session.map(|session| &programme[session]);
        let longest = if activity.is_block() { LONGEST_EMPTY_BLOCK } else { LONGEST_TALK_OR_BREAK };
        let role = match activity.kind {
            _ if session.is_some_and(|session| session.is_poster) => Role::Backdrop,
            _ if contents.is_empty() && period.length() > longest => Role::Backdrop,
            EntryKind::Break => Role::Break,
            _ => Role::Sitting,
        };
        let has_a_room = !room.is_empty() && (activity.room.is_some() || session.is_some_and(|it| it.room.is_some()));
        let lane = if has_a_room { Lane::Room(room.clone()) } else { Lane::Session(activity.session) };
        Self { key, period, role, lane, room, is_parallel: false, contents }
    }

    /// Whether it is a block that spans `period` and has no talk then.
    pub fn pauses_for(&self, period: Period) -> bool {
        let is_talk_then = |(slot, kind): &(Period, EntryKind)| *kind != EntryKind::Break && slot.overlaps(period);
        self.period.contains(period) && !self.contents.is_empty() && !self.contents.iter().any(is_talk_then)
    }
}
