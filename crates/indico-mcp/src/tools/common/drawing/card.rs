//! One block, talk or break, as the page shows it.

use indico::timetable::Entry;
use indico_agenda::{ItemOutcome, Key, Programme, Subcontribution};
use indico_model::EntryKind;
use indico_model::ids::ContributionId;
use indico_model::people::StoredPerson;
use indico_model::time::Zone;
use serde::Serialize;

use super::change::CardChange;
use super::{CardIndices, Times, times};

#[derive(Serialize)]
pub struct Card {
    kind: EntryKind,
    title: String,
    /// `None` for a talk without a slot.
    times: Option<Times>,
    minutes: i64,
    room: String,
    /// The card that it is inside.
    block: Option<usize>,
    session: Option<String>,
    people: Vec<String>,
    #[serde(skip_serializing_if = "String::is_empty")]
    track: String,
    #[serde(rename = "type", skip_serializing_if = "String::is_empty")]
    talk_type: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    board_number: String,
    pub subcontributions: Vec<SubcontributionCard>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub change: Option<CardChange>,
    /// The fields whose values the agenda did not give.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    assumed: Vec<&'static str>,
    #[serde(skip)]
    pub contribution: Option<ContributionId>,
}

/// A subcontribution.
#[derive(Serialize)]
pub struct SubcontributionCard {
    pub title: String,
    pub minutes: i64,
    pub people: Vec<String>,
    pub change: Option<CardChange>,
    pub assumed: Vec<&'static str>,
}

impl Card {
    pub fn of_entry(entry: &Entry, zone: &Zone, block: Option<usize>) -> Self {
        Self {
            kind: entry.kind,
            title: entry.shown_title().to_owned(),
            times: Some([entry.start, entry.end].map(|time| zone.local(time))),
            minutes: entry.end.duration_since(entry.start).as_mins(),
            room: entry.room.clone(),
            block,
            session: entry.session.as_ref().map(|session| session.title.clone()),
            people: names(&entry.people),
            track: String::new(),
            talk_type: String::new(),
            board_number: entry.board_number.clone(),
            subcontributions: Vec::new(),
            change: None,
            assumed: Vec::new(),
            contribution: entry.contribution_id(),
        }
    }

    pub fn of_activity(programme: &Programme, key: Key, indices: &CardIndices) -> Self {
        let activity = &programme[key];
        Self {
            kind: activity.kind,
            title: programme.title(key).to_owned(),
            times: times(programme, programme.shown_period(key)),
            minutes: activity.length.as_mins(),
            room: programme.room_of(key).to_owned(),
            block: activity.parent.and_then(|block| indices.get(&block).copied()),
            session: activity.session.map(|session| programme[session].title.clone()),
            people: names(activity.speakers()),
            track: activity.labels.track.clone(),
            talk_type: activity.labels.kind.clone(),
            board_number: activity.labels.board_number.clone(),
            subcontributions: activity.subcontributions.iter().map(|it| SubcontributionCard::new(it, None)).collect(),
            change: None,
            assumed: Vec::new(),
            contribution: activity.contribution_id,
        }
    }

    pub fn note_assumptions(&mut self, item: &ItemOutcome) {
        let assumed = match item.subcontribution {
            Some(position) => self.subcontributions.get_mut(position).map(|part| &mut part.assumed),
            None => Some(&mut self.assumed),
        };
        assumed.into_iter().for_each(|assumed| assumed.extend(&item.assumed));
    }
}

impl SubcontributionCard {
    pub fn new(part: &Subcontribution, change: Option<CardChange>) -> Self {
        Self {
            title: part.title.clone(),
            minutes: part.length.as_mins(),
            people: names(&part.people),
            change,
            assumed: Vec::new(),
        }
    }
}

pub fn names<'a>(people: impl IntoIterator<Item = &'a StoredPerson>) -> Vec<String> {
    people.into_iter().map(StoredPerson::name).collect()
}
