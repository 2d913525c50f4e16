//! Joins the rows of a talk that has one for each speaker.

use std::collections::HashMap;

use indico_model::text::fold;
use indico_model::time::LocalTime;

use super::entry::Entry;
use super::line::Conventions;
use super::notes::Notes;
use super::people;
use crate::{Item, ItemKind};

#[derive(PartialEq, Eq, Hash)]
enum Identity {
    Key(String),
    Slot { title: String, start: Option<LocalTime>, session: Option<String>, room: Option<String> },
}

pub(super) fn merge(entries: Vec<Entry>, conventions: &Conventions, notes: &mut Notes) -> Vec<Entry> {
    let (mut merged, mut firsts) = (Vec::<Entry>::new(), HashMap::<Identity, usize>::new());
    for entry in entries {
        let position = identity(&entry, conventions).map(|identity| *firsts.entry(identity).or_insert(merged.len()));
        match position.and_then(|position| merged.get_mut(position)) {
            Some(first) if entry.key.is_some() || agrees(&first.item, &entry.item) => {
                notes.add("Rows taken as further speakers of an earlier row's talk", entry.row);
                let people = first.item.persons.get_or_insert_default();
                for person in entry.item.persons.into_iter().flatten() {
                    if !people.contains(&person) {
                        people.push(person);
                    }
                }
            }
            _ => merged.push(entry),
        }
    }
    merged
}

fn identity(entry: &Entry, conventions: &Conventions) -> Option<Identity> {
    let item = &entry.item;
    if let Some(key) = &entry.key {
        return Some(Identity::Key(key.clone()));
    }
    // "Invited talk" may be the title of many, so the time or the abstract must be the same as well.
    let is_told_apart = item.start.is_some() || item.description.is_some() && item.duration_minutes.is_none();
    let is_talk = item.kind.is_none_or(|kind| kind == ItemKind::Contribution) && item.persons.is_some();
    let has_own_title = !people::is_placeholder(entry.title()) && !item.from_sheet.assumed.contains(&"title");
    (is_told_apart && is_talk && has_own_title && !item.has_id() && !conventions.is_by_a_program()).then(|| {
        let (session, room) = (item.session.clone(), item.room_name.clone());
        Identity::Slot { title: fold(entry.title()), start: item.start, session, room }
    })
}

/// Whether the later row says nothing else than the first, but for its people.
fn agrees(first: &Item, later: &Item) -> bool {
    let texts = |item: &Item| [&item.description, &item.track, &item.r#type, &item.board_number].map(Clone::clone);
    (later.duration_minutes.is_none() || later.duration_minutes == first.duration_minutes)
        && texts(first).into_iter().zip(texts(later)).all(|(first, later)| later.is_none() || later == first)
}
