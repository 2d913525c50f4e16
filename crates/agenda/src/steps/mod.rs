//! The writes that turn a programme into its draft, by the routes of Indico's classic timetable editor.

mod batches;
mod order;
mod state;

use indico_model::time::{Date, SignedDuration, Timestamp};

pub use state::State;

use crate::{Details, Key, Period, Plan, SessionKey};

/// Indico cannot move a block's start without its contents, except by fitting the block around an entry. Where no
/// real entry can serve, a one-minute break does, and is removed again. Its title lets a later run clear it away.
pub(crate) const PLACEHOLDER: &str = "(block being resized)";

/// A meeting's contribution loses its slot only by changing session. One that has no session, and is to have none,
/// passes through this one. Its title lets a later run clear it away.
pub const SPARE_SESSION: &str = "(talk being unscheduled)";

/// One write to Indico. Each leaves a timetable that obeys Indico's rules.
#[derive(Debug, Clone, PartialEq)]
pub enum Step {
    /// Changes the event's bounds and moves nothing.
    SetEventPeriod(Period),
    CreateSession(SessionKey),
    /// Creates a block, break or contribution in its slot. One that starts before its block stretches the block.
    Create {
        key: Key,
        period: Period,
        parent: Option<Key>,
    },
    /// Creates a contribution without a slot, in its session.
    CreateUnscheduled(Key),
    SetTrack(Key),
    /// Changes details and nothing else.
    Edit(Key),
    /// Changes the length of an unscheduled contribution.
    SetLength {
        key: Key,
        length: SignedDuration,
    },
    /// Changes a contribution's or break's times. An earlier start than its block's stretches the block.
    Place {
        key: Key,
        period: Period,
    },
    /// Changes a block's times within its day, and its contents follow its start. A block that ends after midnight
    /// is never moved to an earlier time this way.
    SetBlock {
        key: Key,
        period: Period,
    },
    /// Moves a block and its contents to any day. Indico would drag along whatever starts after the block's end on
    /// the day it leaves, so there is nothing there.
    Carry {
        key: Key,
        start: Timestamp,
    },
    /// Trims a block to its contents.
    Fit(Key),
    /// Takes a conference's contribution out of its slot.
    Unschedule(Key),
    /// Gives a contribution another session, which takes it out of its slot.
    Reassign {
        key: Key,
        session: Option<SessionKey>,
    },
    /// Gives an unscheduled contribution a slot that fits in its block or the event, and that block's session.
    Schedule {
        key: Key,
        start: Timestamp,
        parent: Option<Key>,
    },
    /// Puts an entry after the last one in a block, which grows if it must. The entry keeps its id.
    MoveInto {
        key: Key,
        block: Key,
    },
    /// Takes an entry out of its block and session, at the same time. Indico wants that time's UTC date.
    MoveOut {
        key: Key,
        utc_day: Date,
    },
    RemovePlaceholder(Key),
    /// Takes an entry out for good, with its contents.
    Remove(Key),
    /// Removes its blocks too. Its unscheduled contributions stay, without a session.
    DeleteSession(SessionKey),
    /// Creates or edits the subcontribution at this place in the contribution's list.
    WriteSubcontribution {
        contribution: Key,
        position: usize,
        length: Option<SignedDuration>,
        details: Box<Details>,
    },
}

impl Step {
    /// The activity that it is about.
    pub fn key(&self) -> Option<Key> {
        match *self {
            Self::SetEventPeriod(_) | Self::CreateSession(_) | Self::DeleteSession(_) => None,
            Self::Edit(key)
            | Self::CreateUnscheduled(key)
            | Self::SetTrack(key)
            | Self::Fit(key)
            | Self::Unschedule(key)
            | Self::RemovePlaceholder(key)
            | Self::Remove(key)
            | Self::Create { key, .. }
            | Self::SetLength { key, .. }
            | Self::Place { key, .. }
            | Self::SetBlock { key, .. }
            | Self::Carry { key, .. }
            | Self::Reassign { key, .. }
            | Self::Schedule { key, .. }
            | Self::MoveInto { key, .. }
            | Self::MoveOut { key, .. }
            | Self::WriteSubcontribution { contribution: key, .. } => Some(key),
        }
    }

    /// Whether it changes where something is in the timetable.
    pub fn changes_slot(&self) -> bool {
        self.key().is_some()
            && !matches!(
                self,
                Self::Edit(_)
                    | Self::CreateUnscheduled(_)
                    | Self::SetTrack(_)
                    | Self::SetLength { .. }
                    | Self::WriteSubcontribution { .. }
            )
    }
}

impl Plan {
    /// The state before the first step.
    pub fn start(&self) -> State {
        State::new(&self.before, &self.after)
    }

    /// As many of the steps as fit into `room` bytes.
    pub fn in_words(&self, room: usize) -> Vec<String> {
        let mut used = 0;
        let fits = |words: &String| {
            used += serde_json::json!(words).to_string().len() + 1;
            used <= room
        };
        let shown: Vec<_> = self.steps.iter().map(|step| self.describe(step)).take_while(fits).collect();
        let more = Some(self.steps.len() - shown.len()).filter(|more| *more > 0);
        shown.into_iter().chain(more.map(|more| format!("and {more} more steps"))).collect()
    }

    /// A step in words.
    pub fn describe(&self, step: &Step) -> String {
        let programme = &self.after;
        let name = |key: &Key| programme.name(*key);
        let inside = |parent: &Option<Key>| parent.map(|block| format!(" in {}", name(&block))).unwrap_or_default();
        let local = |time: &Timestamp| programme.zone.local(*time);
        match step {
            Step::SetEventPeriod(period) => format!("set the event to {}", programme.times(*period)),
            Step::CreateSession(session) => format!("create session {:?}", programme[*session].title),
            Step::Create { key, period, parent } => {
                format!("create {}, {}{}", name(key), programme.times(*period), inside(parent))
            }
            Step::CreateUnscheduled(key) => format!("create {}, without a slot", name(key)),
            Step::SetTrack(key) => format!("put {} into track {:?}", name(key), programme[*key].labels.track),
            Step::Edit(key) => match self.details(*key).fields().join(", ").as_str() {
                "" => format!("restore the details of {}", name(key)),
                fields => format!("change the {fields} of {}", self.before.name(*key)),
            },
            Step::SetLength { key, length } => format!("make {} last {} minutes", name(key), length.as_mins()),
            Step::Place { key, period } | Step::SetBlock { key, period } => {
                format!("set {} to {}", name(key), programme.times(*period))
            }
            Step::Carry { key, start } => format!("move {} and its contents to {}", name(key), local(start)),
            Step::Fit(key) => format!("trim {} to its contents", name(key)),
            Step::Unschedule(key) => format!("take {} out of its slot", name(key)),
            Step::Reassign { key, .. } if self.before.known(*key).is_some_and(|old| old.start.is_none()) => {
                format!("change the session of {}", name(key))
            }
            Step::Reassign { key, .. } => format!("take {} out of its slot and change its session", name(key)),
            Step::Schedule { key, start, parent } => {
                format!("schedule {} at {}{}", name(key), local(start), inside(parent))
            }
            Step::MoveInto { key, block } => format!("move {} into {}", name(key), name(block)),
            Step::MoveOut { key, .. } => format!("move {} out of its block", name(key)),
            Step::RemovePlaceholder(key) | Step::Remove(key) => format!("remove {}", name(key)),
            Step::DeleteSession(session) => format!("delete session {:?}", programme[*session].title),
            Step::WriteSubcontribution { contribution, position, .. } => {
                let title = programme[*contribution]
                    .subcontributions
                    .get(*position)
                    .map_or("", |subcontribution| &subcontribution.title);
                format!("write subcontribution {title:?} of {}", name(contribution))
            }
        }
    }
}

impl Details {
    /// The parameters that these details change.
    pub fn fields(&self) -> Vec<&'static str> {
        let given = [
            ("title", self.title.is_some()),
            ("venue_name", self.place.venue_name.is_some()),
            ("room_name", self.place.room_name.is_some()),
            ("address", self.place.address.is_some()),
            ("description", self.description.is_some() || self.description_edit.is_some()),
            ("persons", self.people.is_some()),
            ("type", self.kind.is_some()),
            ("board_number", self.board_number.is_some()),
        ];
        given.into_iter().filter_map(|(field, is_given)| is_given.then_some(field)).collect()
    }
}
