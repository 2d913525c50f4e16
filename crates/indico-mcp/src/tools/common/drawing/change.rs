//! What an agenda does to a card, and what that replaces.

use indico_agenda::{Activity, Key, Programme, Subcontribution};
use indico_model::Changes;
use indico_model::people::StoredPerson;
use serde::Serialize;
use serde_json::{Value, json};

use super::card::SubcontributionCard;
use super::{CardIndices, Times, times};
use crate::workflows::timetable::Outcome;

#[derive(Serialize)]
pub struct CardChange {
    kind: Kind,
    /// Old and new values, but for the start.
    fields: Changes,
    /// The slot that it leaves.
    left: Option<Slot>,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    New,
    Scheduled,
    Unscheduled,
    Moved,
    /// Nothing happens to it but what happens to its block.
    Carried,
    Changed,
    Deleted,
}

#[derive(Serialize)]
struct Slot {
    times: Times,
    room: String,
    block: Option<usize>,
    #[serde(skip)]
    block_key: Option<Key>,
}

impl CardChange {
    fn plain(kind: Kind) -> Self {
        Self { kind, fields: Changes::default(), left: None }
    }

    /// Which cards there are depends on the changes, so the old block's is only known afterwards.
    pub fn placed(mut self, indices: &CardIndices) -> Self {
        if let Some(slot) = &mut self.left {
            slot.block = slot.block_key.and_then(|block| indices.get(&block).copied());
        }
        self
    }
}

pub fn of_activity(before: &Programme, outcome: &Outcome, key: Key) -> Option<CardChange> {
    let after = &outcome.programme;
    let new = &after[key];
    let Some(old) = before.known(key) else {
        // A placeholder comes and goes within the call.
        return (new.start.is_some() || new.is_contribution()).then(|| CardChange::plain(Kind::New));
    };
    let mut fields = Changes::between(&values(before, key), &values(after, key));
    // The forms know more, such as the venue, and the text that an edit of a description comes to.
    fields.merge(outcome.details.get(&key).cloned().unwrap_or_default());
    let is_edited = !fields.is_empty() || old.subcontributions != new.subcontributions;
    let (was, is) = (before.shown_period(key), after.shown_period(key));
    let kind = match (was, is) {
        (None, Some(_)) => Kind::Scheduled,
        (Some(_), None) => Kind::Unscheduled,
        (Some(was), Some(is))
            if was.start != is.start || old.parent != new.parent || !before.is_in_room(key, after.room_of(key)) =>
        {
            if !is_edited && follows_its_block(before, after, key) {
                Kind::Carried
            } else {
                Kind::Moved
            }
        }
        _ if is_edited || !before.is_in_room(key, after.room_of(key)) => Kind::Changed,
        _ => return None,
    };
    let has_a_slot_less_or_more = was.is_some() != is.is_some();
    if !has_a_slot_less_or_more && !before.is_in_room(key, after.room_of(key)) {
        fields.note("room_name", before.room_of(key), after.room_of(key));
    }
    if !has_a_slot_less_or_more && old.session == new.session && old.parent != new.parent {
        fields.note("block", old.parent.map(|it| before.title(it)), new.parent.map(|it| after.title(it)));
    }
    let slot = |times| Slot { times, room: before.room_of(key).to_owned(), block: None, block_key: old.parent };
    let left = times(before, was).filter(|_| !matches!(kind, Kind::Changed)).map(slot);
    Some(CardChange { kind, fields, left })
}

/// A talk's subcontributions with their changes. Those that go come last.
pub fn of_subcontributions(old: Option<&Activity>, new: &Activity) -> Vec<SubcontributionCard> {
    let Some(old) = old else {
        return new.subcontributions.iter().map(|part| SubcontributionCard::new(part, None)).collect();
    };
    let (old, new) = (&old.subcontributions, &new.subcontributions);
    let stays = |part: &&Subcontribution| new.iter().any(|other| other.id == part.id);
    let present = new.iter().map(|part| {
        let change = match old.iter().find(|other| other.id == part.id) {
            None => Some(CardChange::plain(Kind::New)),
            Some(earlier) => {
                let fields = Changes::between(&part_values(earlier), &part_values(part));
                (!fields.is_empty()).then_some(CardChange { kind: Kind::Changed, fields, left: None })
            }
        };
        SubcontributionCard::new(part, change)
    });
    let gone = old
        .iter()
        .filter(|part| !stays(part))
        .map(|part| SubcontributionCard::new(part, Some(CardChange::plain(Kind::Deleted))));
    present.chain(gone).collect()
}

fn follows_its_block(before: &Programme, after: &Programme, key: Key) -> bool {
    let shift = |key| Some(after.shown_period(key)?.start.duration_since(before.shown_period(key)?.start));
    let (old, new) = (&before[key], &after[key]);
    old.parent.is_some_and(|block| new.parent == Some(block) && old.room == new.room && shift(block) == shift(key))
}

/// Under the names that the forms' changes have.
fn values(programme: &Programme, key: Key) -> Value {
    let activity = &programme[key];
    json!({
        "title": programme.title(key),
        "duration_minutes": activity.length.as_mins(),
        "session": activity.session.map(|session| &programme[session].title),
        "persons": described(&activity.people),
        "track": activity.labels.track,
        "type": activity.labels.kind,
        "board_number": activity.labels.board_number,
        "description": activity.description,
    })
}

fn part_values(part: &Subcontribution) -> Value {
    json!({
        "title": part.title,
        "duration_minutes": part.length.as_mins(),
        "persons": described(&part.people),
        "description": part.description,
    })
}

fn described(people: &[StoredPerson]) -> Vec<String> {
    people.iter().map(StoredPerson::describe).collect()
}
