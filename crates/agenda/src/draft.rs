//! The programme as it should become, beside the programme as it is.

use std::collections::{BTreeMap, BTreeSet};

use indico_model::people::Person;
use indico_model::text::TextEdit;
use indico_model::time::Timestamp;
use indico_model::{Cause, Error, Place, Result, Title};

use crate::period::later;
use crate::{Activity, Key, Period, Programme, SessionKey, Step, speakers};

/// What to write besides times: all that is known of a new activity, or what changes in an old one.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Details {
    pub title: Option<String>,
    pub place: Place,
    pub description: Option<String>,
    pub description_edit: Option<TextEdit>,
    /// The speakers or conveners.
    pub people: Option<Vec<Person>>,
    /// A contribution's type.
    pub kind: Option<String>,
    pub board_number: Option<String>,
}

#[derive(Debug, Clone)]
pub struct Draft {
    pub(crate) before: Programme,
    pub(crate) after: Programme,
    pub(crate) details: BTreeMap<Key, Details>,
    /// Blocks that move with their contents, and where to.
    pub(crate) carried: BTreeMap<Key, Timestamp>,
    /// Contributions that the caller knows by their entry id, which must therefore outlive a move to another block.
    pub(crate) known_by_entry: BTreeSet<Key>,
    /// Entries that leave the timetable for good, and what that deletes.
    pub(crate) removed: Vec<Key>,
    pub(crate) deleted: BTreeSet<Key>,
    /// Blocks and sessions that go once all that is to stay has left them.
    pub(crate) removed_last: Vec<Key>,
    pub(crate) deleted_sessions: Vec<SessionKey>,
    /// Contributions that are to be without a slot, also in a meeting.
    pub(crate) unscheduled: BTreeSet<Key>,
    pub(crate) subcontribution_steps: Vec<Step>,
    pub(crate) warnings: Vec<String>,
    /// What each block held at the start.
    contents: BTreeMap<Key, Vec<Key>>,
}

impl Draft {
    pub fn new(programme: Programme) -> Self {
        let mut contents = BTreeMap::<_, Vec<_>>::new();
        for (key, parent) in programme.activities().filter_map(|(key, activity)| Some((key, activity.parent?))) {
            contents.entry(parent).or_default().push(key);
        }
        Self {
            after: programme.clone(),
            before: programme,
            details: BTreeMap::new(),
            carried: BTreeMap::new(),
            known_by_entry: BTreeSet::new(),
            removed: Vec::new(),
            deleted: BTreeSet::new(),
            removed_last: Vec::new(),
            deleted_sessions: Vec::new(),
            unscheduled: BTreeSet::new(),
            subcontribution_steps: Vec::new(),
            warnings: Vec::new(),
            contents,
        }
    }

    /// Adds an activity, still without a slot.
    pub fn add(&mut self, activity: Activity) -> Key {
        self.after.add(activity)
    }

    /// Changes the details that are given.
    pub fn edit(&mut self, key: Key, mut details: Details) -> Result<()> {
        // Only a block may be without a title.
        if let Some(title) = &mut details.title {
            *title = match title.trim() {
                "" => String::new(),
                text => text.parse::<Title>().map_err(|error| error.about("title"))?.to_string(),
            };
        }
        if let Some(people) = &details.people {
            speakers::replace(&self.after[key].people, people).map_err(|error| error.about("persons"))?;
        }
        self.set_details(key, details);
        Ok(())
    }

    pub(crate) fn set_details(&mut self, key: Key, details: Details) {
        if details == Details::default() {
            return;
        }
        let activity = &mut self.after[key];
        if let Some(title) = &details.title {
            activity.title.clone_from(title);
        }
        if let Some(description) = &details.description {
            activity.description.clone_from(description);
        }
        if let Some(people) = &details.people {
            activity.people = people.iter().map(speakers::as_stored).collect();
        }
        if let Some(kind) = &details.kind {
            activity.labels.kind.clone_from(kind);
        }
        if let Some(board_number) = &details.board_number {
            activity.labels.board_number.clone_from(board_number);
        }
        if details.place.room_name.is_some() {
            activity.room.clone_from(&details.place.room_name);
        }
        self.details.insert(key, details);
    }

    pub(crate) fn contents(&self, block: Key) -> &[Key] {
        self.contents.get(&block).map_or(&[], Vec::as_slice)
    }

    /// Gives an entry another start. A block takes along what is still in it.
    pub(crate) fn carry(&mut self, key: Key, start: Timestamp) {
        let Some(old) = self.after[key].start.replace(start).filter(|old| *old != start) else { return };
        for child in self.contents(key).to_vec() {
            let child = &mut self.after[child];
            if child.parent == Some(key) {
                child.start = child.start.map(|time| later(time, start.duration_since(old)));
            }
        }
        if self.after[key].is_block() {
            self.carried.insert(key, start);
        }
    }

    /// Makes a block cover `period`, without moving anything.
    pub(crate) fn grow(&mut self, block: Key, period: Period) {
        self.after[block].grow(period);
    }

    /// The event grows within its days, but a time on another day is more likely a slip than a wish.
    pub(crate) fn check_start(&self, start: Timestamp) -> Result<()> {
        let (days, time) = (self.before.days(), self.before.zone.local(start));
        if !days.contains(&time.date()) {
            return Err(Error::invalid_input(format!(
                "{time} is not on a day of the event, which runs from {} to {}.",
                days.start(),
                days.end()
            ))
            .because(Cause::OutsideEvent));
        }
        self.before.zone.instant(time).map(drop)
    }
}
