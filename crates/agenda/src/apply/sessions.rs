//! Which session an item means, and what kind a new one is.

use std::collections::{BTreeSet, HashMap, HashSet};

use indico_model::text::fold;
use indico_model::{EntryKind, Result};

use super::Row;
use super::identify::fault;
use crate::agenda::Fault;
use crate::item::given;
use crate::sheet::columns::Column;
use crate::{Activity, Draft, Key, Period, Programme, Session, SessionKey};

/// The same for titles that differ only in how their words are joined: "Solid-state" and "Solid state".
pub fn session_likeness(title: &str) -> String {
    let joins = |letter: char| matches!(letter, '-' | '‐' | '‑' | '–' | '—' | '_');
    let folded = fold(title);
    // A dash at the end of a word may be a charge or a sign.
    let (words, ending) = folded.split_at(folded.trim_end_matches(joins).len());
    let words = words.split(|letter| joins(letter) || letter == ' ').filter(|word| !word.is_empty());
    words.map(|word| if word == "&" { "and" } else { word }).collect::<Vec<_>>().join(" ") + ending
}

/// One spelling for each session: the event's, or else the agenda's first.
pub(super) struct Spellings {
    existing: HashSet<String>,
    usual: HashMap<String, String>,
    pub remarks: BTreeSet<String>,
}

impl Spellings {
    pub fn of(programme: &Programme) -> Self {
        let titles = || programme.sessions().map(|(_, session)| &session.title);
        Self {
            existing: titles().map(|title| fold(title)).collect(),
            usual: titles().map(|title| (session_likeness(title), title.clone())).collect(),
            remarks: BTreeSet::new(),
        }
    }

    pub fn usual(&mut self, title: &str) -> String {
        if self.existing.contains(&fold(title)) {
            return title.to_owned();
        }
        let usual = self.usual.entry(session_likeness(title)).or_insert_with(|| title.to_owned());
        if fold(usual) != fold(title) {
            self.remarks.insert(format!("Session {title:?} is taken to be {usual:?}."));
        }
        usual.clone()
    }
}

/// The sessions by their folded titles. In a meeting, Indico makes a new one for every block, so titles often repeat.
pub(super) struct Sessions(HashMap<String, Vec<SessionKey>>);

impl Sessions {
    /// The activity that a row was found to be, or else a new one, in the row's session. `period` is its slot.
    pub fn activity_of(&self, draft: &mut Draft, row: &Row, period: Option<Period>) -> Result<Key, Fault> {
        let (title, length) =
            (row.item.title.as_deref().unwrap_or_default(), period.map(Period::length).unwrap_or_default());
        let key = row.found.or(row.named).unwrap_or_else(|| draft.add(Activity::new(row.kind, title, length)));
        let Some(namesakes) = row.session_fold.as_ref().and_then(|title| self.0.get(title)) else { return Ok(key) };
        let programme = &mut draft.after;
        let is_near = |block: Period| period.is_some_and(|period| block.gap(period).is_none());
        let session = match namesakes.as_slice() {
            [only] => Some(*only),
            _ => {
                let blocks =
                    programme.scheduled().filter(|(_, activity, block)| activity.is_block() && is_near(*block));
                let mut likely = programme[key].session.into_iter().chain(blocks.filter_map(|(_, it, _)| it.session));
                likely.find(|session| namesakes.contains(session))
            }
        };
        if session.is_none() {
            return fault(
                Column::Session,
                "several sessions have this title, and none has a block at that time. Rename one.",
            );
        }
        programme[key].session = session;
        Ok(key)
    }
}

impl Draft {
    /// Adds the sessions that rows name and the event lacks.
    pub(super) fn add_sessions(&mut self, rows: &[Row]) -> Sessions {
        let mut sessions = HashMap::<String, Vec<SessionKey>>::new();
        for (key, session) in self.after.sessions() {
            sessions.entry(fold(&session.title)).or_default().push(key);
        }
        for (title, folded) in rows.iter().filter_map(|row| row.session.as_ref().zip(row.session_fold.as_ref())) {
            sessions.entry(folded.clone()).or_insert_with(|| {
                let members = rows.iter().filter(|row| row.session_fold.as_ref() == Some(folded));
                let is_poster = self.after.is_conference && are_posters(members);
                if is_poster {
                    self.warnings
                        .push(format!("Session {title:?} is for posters, as all its talks have board numbers."));
                }
                vec![self.after.add_session(Session { is_poster, ..Session::new(title) })]
            });
        }
        Sessions(sessions)
    }
}

/// Talks that all have a board, unless each has a time of its own, as flash talks about posters do.
fn are_posters<'a>(rows: impl Iterator<Item = &'a Row<'a>>) -> bool {
    let talks: Vec<_> = rows.filter(|row| row.kind == EntryKind::Contribution).collect();
    let starts: HashSet<_> = talks.iter().map(|row| row.start).collect();
    starts.len() < talks.len() && talks.iter().all(|row| given(&row.item.board_number).is_some())
}
