//! Everything about an event that planning needs to know.

use std::ops::{Index, IndexMut, RangeInclusive};

use indico_model::ids::{ContributionId, EntryId, EventId, PublicId, SessionBlockId, SessionId, SubcontributionId};
use indico_model::people::StoredPerson;
use indico_model::text::{fold, shorten};
use indico_model::time::{Date, SignedDuration, Timestamp, Zone};
use indico_model::{Cause, EntryKind, Error, IdKind, Result};

use crate::Period;
use crate::period::{MINUTE, later};
use crate::steps::PLACEHOLDER;

/// What Indico's forms suggest for a contribution or break.
pub(crate) const USUAL_LENGTH: SignedDuration = SignedDuration::from_mins(20);

/// Names an [`Activity`] in a programme and its drafts, before Indico has given it an id.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(usize);

impl Key {
    pub(crate) fn number(self) -> usize {
        self.0
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SessionKey(usize);

#[derive(Debug, Clone, PartialEq)]
pub struct Programme {
    pub event_id: Option<EventId>,
    pub zone: Zone,
    pub period: Period,
    /// Only in a conference can a contribution's entry be removed without deleting the contribution.
    pub is_conference: bool,
    /// Without it, the caller has only their sessions' routes.
    pub manages_event: bool,
    pub room: String,
    /// The default length of a contribution outside any session.
    pub contribution_length: SignedDuration,
    sessions: Vec<Session>,
    activities: Vec<Activity>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Session {
    pub id: Option<SessionId>,
    pub title: String,
    /// Posters are all on show for the whole of their block.
    pub is_poster: bool,
    pub contribution_length: SignedDuration,
    /// `None` if it is the event's.
    pub room: Option<String>,
}

/// A block, a break, or a contribution with or without a slot.
#[derive(Debug, Clone, PartialEq)]
pub struct Activity {
    pub kind: EntryKind,
    pub entry_id: Option<EntryId>,
    pub contribution_id: Option<ContributionId>,
    pub public_id: Option<PublicId>,
    /// A block's own id.
    pub block_id: Option<SessionBlockId>,
    /// Empty for a block that goes by its session's title.
    pub title: String,
    pub start: Option<Timestamp>,
    pub length: SignedDuration,
    pub parent: Option<Key>,
    pub session: Option<SessionKey>,
    /// `None` if it is inherited.
    pub room: Option<String>,
    pub people: Vec<StoredPerson>,
    /// Markdown.
    pub description: String,
    pub has_material: bool,
    pub labels: Labels,
    pub subcontributions: Vec<Subcontribution>,
}

/// How a contribution is classed. Each is empty if it has none.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Labels {
    pub track: String,
    pub kind: String,
    pub board_number: String,
}

/// A subcontribution. It has a place in its contribution's list, and no time.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Subcontribution {
    pub id: Option<SubcontributionId>,
    pub title: String,
    pub length: SignedDuration,
    pub people: Vec<StoredPerson>,
    pub description: String,
    pub has_material: bool,
}

impl Session {
    pub fn new(title: &str) -> Self {
        Self { id: None, title: title.to_owned(), is_poster: false, contribution_length: USUAL_LENGTH, room: None }
    }
}

impl Activity {
    /// An unscheduled activity that Indico does not know yet.
    pub fn new(kind: EntryKind, title: &str, length: SignedDuration) -> Self {
        Self {
            kind,
            entry_id: None,
            contribution_id: None,
            public_id: None,
            block_id: None,
            title: title.to_owned(),
            start: None,
            length,
            parent: None,
            session: None,
            room: None,
            people: Vec::new(),
            description: String::new(),
            has_material: false,
            labels: Labels::default(),
            subcontributions: Vec::new(),
        }
    }

    pub fn period(&self) -> Option<Period> {
        self.start.map(|start| Period::new(start, self.length))
    }

    pub fn set_period(&mut self, period: Period) {
        (self.start, self.length) = (Some(period.start), period.length());
    }

    /// Makes it cover `period` too.
    pub(crate) fn grow(&mut self, period: Period) {
        self.set_period(self.period().map_or(period, |current| current.hull(period)));
    }

    pub fn is_block(&self) -> bool {
        self.kind == EntryKind::SessionBlock
    }

    pub fn is_contribution(&self) -> bool {
        self.kind == EntryKind::Contribution
    }

    pub(crate) fn kind_in_words(&self) -> &'static str {
        match self.kind {
            EntryKind::SessionBlock => "block",
            EntryKind::Contribution => "talk",
            EntryKind::Break => "break",
        }
    }

    pub(crate) fn is_placeholder(&self) -> bool {
        self.kind == EntryKind::Break && self.parent.is_some() && self.title == PLACEHOLDER
    }

    /// In a draft, a coordinator learns the length of an unscheduled contribution only by scheduling it.
    pub(crate) fn has_unknown_length(&self) -> bool {
        self.is_contribution() && self.start.is_none() && self.length.is_zero()
    }

    /// A contribution's speakers or a block's conveners.
    pub fn speakers(&self) -> impl Iterator<Item = &StoredPerson> {
        self.people.iter().filter(|person| person.speaks())
    }
}

impl Programme {
    /// An empty meeting, seen by its manager.
    pub fn new(zone: Zone, period: Period) -> Self {
        Self {
            event_id: None,
            zone,
            period,
            is_conference: false,
            manages_event: true,
            room: String::new(),
            contribution_length: USUAL_LENGTH,
            sessions: Vec::new(),
            activities: Vec::new(),
        }
    }

    pub fn add(&mut self, activity: Activity) -> Key {
        self.activities.push(activity);
        Key(self.activities.len() - 1)
    }

    pub fn add_session(&mut self, session: Session) -> SessionKey {
        self.sessions.push(session);
        SessionKey(self.sessions.len() - 1)
    }

    /// An activity by a key of one of this programme's drafts, unless it is new there.
    pub fn known(&self, key: Key) -> Option<&Activity> {
        self.activities.get(key.0)
    }

    pub fn activities(&self) -> impl Iterator<Item = (Key, &Activity)> {
        self.activities.iter().enumerate().map(|(index, activity)| (Key(index), activity))
    }

    /// Every subcontribution, with its contribution and its place there.
    pub fn parts(&self) -> impl Iterator<Item = ((Key, usize), &Subcontribution)> {
        self.activities().flat_map(|(key, activity)| {
            activity.subcontributions.iter().enumerate().map(move |(position, part)| ((key, position), part))
        })
    }

    pub fn scheduled(&self) -> impl Iterator<Item = (Key, &Activity, Period)> {
        self.activities().filter_map(|(key, activity)| Some((key, activity, activity.period()?)))
    }

    pub fn sessions(&self) -> impl Iterator<Item = (SessionKey, &Session)> {
        self.sessions.iter().enumerate().map(|(index, session)| (SessionKey(index), session))
    }

    pub(crate) fn blocks_of(&self, session: SessionKey) -> impl Iterator<Item = Key> {
        let blocks = self.scheduled().filter(move |(_, it, _)| it.is_block() && it.session == Some(session));
        blocks.map(|(key, ..)| key)
    }

    pub fn entry(&self, id: EntryId) -> Result<Key> {
        self.find(|activity| activity.entry_id == Some(id)).ok_or_else(|| missing(IdKind::Entry, "entry", id))
    }

    pub fn contribution(&self, id: ContributionId) -> Result<Key> {
        let found = self.find(|activity| activity.contribution_id == Some(id));
        found.ok_or_else(|| missing(IdKind::Contribution, "talk", id))
    }

    pub fn block(&self, id: SessionBlockId) -> Result<Key> {
        let found = self.find(|activity| activity.block_id == Some(id));
        found.ok_or_else(|| missing(IdKind::SessionBlock, "session block", id))
    }

    pub fn session(&self, id: SessionId) -> Result<SessionKey> {
        let found = self.sessions().find(|(_, session)| session.id == Some(id));
        found.map(|(key, _)| key).ok_or_else(|| missing(IdKind::Session, "session", id))
    }

    fn find(&self, matches: impl Fn(&Activity) -> bool) -> Option<Key> {
        self.activities.iter().position(matches).map(Key)
    }

    pub fn day(&self, time: Timestamp) -> Date {
        self.zone.local(time).date()
    }

    /// A period that ends at midnight does not reach the next day.
    pub(crate) fn last_day(&self, period: Period) -> Date {
        self.day(later(period.end, -MINUTE).max(period.start))
    }

    pub fn days(&self) -> RangeInclusive<Date> {
        self.day(self.period.start)..=self.day(self.period.end)
    }

    pub(crate) fn only_day(&self) -> Option<Date> {
        let (first, last) = self.days().into_inner();
        (first == last).then_some(first)
    }

    pub fn ends_on_its_day(&self, period: Period) -> bool {
        self.day(period.start) == self.day(period.end)
    }

    /// The title that the timetable shows.
    pub fn title(&self, key: Key) -> &str {
        match &self[key] {
            Activity { title, session: Some(session), .. } if title.is_empty() => &self[*session].title,
            activity => &activity.title,
        }
    }

    /// The room that an activity is in, be it its own or inherited.
    pub fn room_of(&self, key: Key) -> &str {
        self[key].room.as_deref().unwrap_or_else(|| self.inherited_room(key))
    }

    pub fn inherited_room(&self, key: Key) -> &str {
        let activity = &self[key];
        let of_parent = || self[activity.parent?].room.as_deref();
        let of_session = || self[activity.session?].room.as_deref();
        of_parent().or_else(of_session).unwrap_or(&self.room)
    }

    pub fn is_in_room(&self, key: Key, room: &str) -> bool {
        let actual = self.room_of(key);
        actual == room || fold(actual) == fold(room)
    }

    pub fn is_poster(&self, key: Key) -> bool {
        self[key].is_contribution() && self[key].session.is_some_and(|session| self[session].is_poster)
    }

    /// The times that Indico's pages show, which for a poster are its block's.
    pub fn shown_period(&self, key: Key) -> Option<Period> {
        self[self[key].parent.filter(|_| self.is_poster(key)).unwrap_or(key)].period()
    }

    /// The length that Indico suggests for a new contribution.
    pub fn contribution_length_in(&self, session: Option<SessionKey>) -> SignedDuration {
        session.map_or(self.contribution_length, |session| self[session].contribution_length)
    }

    /// `2027-05-03T09:00 to 09:20`.
    pub fn times(&self, period: Period) -> String {
        let (start, end) = (self.zone.local(period.start), self.zone.local(period.end));
        if start.date() == end.date() {
            format!("{start} to {}", end.0.strftime("%H:%M"))
        } else {
            format!("{start} to {end}")
        }
    }

    /// `talk "Welcome"`, for messages.
    pub fn name(&self, key: Key) -> String {
        format!("{} {:?}", self[key].kind_in_words(), shorten(self.title(key), 60))
    }

    /// `talk "Welcome" (contribution_id 7, 2027-05-03T09:00 to 09:20)`, for messages.
    pub fn describe(&self, key: Key) -> String {
        let activity = &self[key];
        let id = match (activity.contribution_id, activity.entry_id) {
            (Some(id), _) => format!("contribution_id {id}, "),
            (_, Some(id)) => format!("entry_id {id}, "),
            _ => String::new(),
        };
        let times = self.shown_period(key).map_or_else(|| "unscheduled".to_owned(), |period| self.times(period));
        format!("{} ({id}{times})", self.name(key))
    }
}

fn missing(kind: IdKind, name: &str, id: impl std::fmt::Display) -> Error {
    Error::not_found(format!("This event has no {name} {id}.")).because(Cause::Unknown(kind))
}

macro_rules! indexed_by {
    ($key:ty, $list:ident, $output:ty) => {
        #[expect(clippy::indexing_slicing, reason = "only a programme makes keys, and it never shrinks")]
        impl Index<$key> for Programme {
            type Output = $output;

            fn index(&self, key: $key) -> &$output {
                &self.$list[key.0]
            }
        }

        #[expect(clippy::indexing_slicing, reason = "only a programme makes keys, and it never shrinks")]
        impl IndexMut<$key> for Programme {
            fn index_mut(&mut self, key: $key) -> &mut $output {
                &mut self.$list[key.0]
            }
        }
    };
}

indexed_by!(Key, activities, Activity);
indexed_by!(SessionKey, sessions, Session);
