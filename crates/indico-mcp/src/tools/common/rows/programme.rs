//! Rows of timetable entries, contributions and subcontributions.

use indico::Client;
use indico::contributions::{self, Contribution, Subcontribution};
use indico::timetable::Entry;
use indico_model::EntryKind;
use indico_model::ids::{ContributionId, EntryId, EventId, PublicId, SessionBlockId, SessionId, SubcontributionId};
use indico_model::time::{LocalTime, Zone};
use serde::Serialize;

use super::names;

#[derive(Debug, Serialize)]
pub struct EntryRow {
    entry_id: EntryId,
    kind: EntryKind,
    title: String,
    start: LocalTime,
    end: LocalTime,
    parent_entry_id: Option<EntryId>,
    room: String,
    /// A block's are its conveners.
    speakers: Vec<String>,
    contribution_id: Option<ContributionId>,
    public_id: Option<PublicId>,
    session_id: Option<SessionId>,
    session_block_id: Option<SessionBlockId>,
    /// For a block with a title of its own.
    session: Option<String>,
    /// Those that a query found.
    subcontributions: Vec<SubcontributionRow>,
}

impl EntryRow {
    pub fn with_subcontributions(self, found: Vec<Subcontribution>) -> Self {
        Self { subcontributions: found.into_iter().map(SubcontributionRow::from).collect(), ..self }
    }

    pub fn new(entry: &Entry, zone: &Zone) -> Self {
        let is_block = entry.kind == EntryKind::SessionBlock;
        Self {
            entry_id: entry.id,
            kind: entry.kind,
            title: entry.shown_title().to_owned(),
            start: zone.local(entry.start),
            end: zone.local(entry.end),
            parent_entry_id: entry.parent,
            room: entry.room.clone(),
            speakers: names(&entry.people),
            contribution_id: entry.contribution_id(),
            public_id: entry.contribution.map(|(_, public_id)| public_id),
            session_id: entry.session_id(),
            session_block_id: entry.block.filter(|_| is_block),
            session: entry
                .session
                .as_ref()
                .filter(|_| is_block && !entry.title.is_empty())
                .map(|session| session.title.clone()),
            subcontributions: Vec::new(),
        }
    }
}

#[derive(Debug, Serialize)]
pub struct ContributionRow {
    contribution_id: ContributionId,
    public_id: PublicId,
    title: String,
    start: Option<LocalTime>,
    end: Option<LocalTime>,
    /// For a talk without a slot.
    duration_minutes: Option<i64>,
    session_id: Option<SessionId>,
    session: Option<String>,
    track: Option<String>,
    r#type: Option<String>,
    room: Option<String>,
    code: String,
    board_number: String,
    speakers: Vec<String>,
    subcontributions: Vec<SubcontributionRow>,
    url: String,
}

impl ContributionRow {
    pub fn new(contribution: Contribution, client: &Client, event: EventId, zone: &Zone) -> Self {
        Self {
            contribution_id: contribution.id,
            public_id: contribution.public_id,
            start: contribution.start.map(|start| zone.local(start)),
            end: contribution.end().map(|end| zone.local(end)),
            duration_minutes: contribution.start.is_none().then(|| contribution.duration.as_mins()),
            speakers: names(contribution.speakers()),
            url: contributions::url(client, event, contribution.id),
            title: contribution.title,
            session_id: contribution.session_id,
            session: contribution.session_title,
            track: contribution.track,
            r#type: contribution.kind,
            room: contribution.place.room_name,
            code: contribution.code,
            board_number: contribution.board_number,
            subcontributions: contribution.subcontributions.into_iter().map(SubcontributionRow::from).collect(),
        }
    }
}

#[derive(Debug, Serialize)]
pub struct SubcontributionRow {
    subcontribution_id: SubcontributionId,
    title: String,
    duration_minutes: Option<u32>,
    speakers: Vec<String>,
}

impl From<Subcontribution> for SubcontributionRow {
    fn from(part: Subcontribution) -> Self {
        Self {
            subcontribution_id: part.id,
            title: part.title,
            duration_minutes: part.minutes,
            speakers: names(&part.speakers),
        }
    }
}
