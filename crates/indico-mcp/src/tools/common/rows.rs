//! How things appear in lists, the same in every tool.

use indico::Client;
use indico::contributions::{self, Contribution, Subcontribution};
use indico::events::Event;
use indico::material::{Attachment, Folder};
use indico::timetable::Entry;
use indico_model::ids::{
    AttachmentId, CategoryId, ContributionId, EntryId, EventId, PublicId, SessionBlockId, SessionId, SubcontributionId,
};
use indico_model::people::StoredPerson;
use indico_model::time::{LocalTime, Timestamp, Zone};
use indico_model::{EntryKind, EventType, Result};
use serde::Serialize;

use super::days::UserClock;
use crate::runtime::Call;
use crate::workflows::scan::ListStart;
use crate::workflows::timing::{Moment, Timing};

/// A row names this many people; some talks have a whole collaboration.
const NAMES_IN_A_ROW: usize = 10;

pub fn names<'a>(people: impl IntoIterator<Item = &'a StoredPerson>) -> Vec<String> {
    abridged(people.into_iter().map(StoredPerson::name))
}

pub fn abridged(all: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut all = all.into_iter();
    let mut names: Vec<_> = all.by_ref().take(NAMES_IN_A_ROW).collect();
    names.extend(Some(all.count()).filter(|more| *more > 0).map(|more| format!("and {more} more")));
    names
}

/// The rows of a list that was read only as far as the call's page needs.
pub fn rows_of<T, R: From<T>>(call: &Call, list: ListStart<T>) -> Vec<R> {
    if list.is_incomplete {
        call.mark_incomplete();
    }
    list.items.into_iter().map(R::from).collect()
}

/// When something in an event takes place.
#[derive(Default, Serialize)]
pub struct When {
    start: Option<LocalTime>,
    /// Only where there is no `start`.
    event_start: Option<LocalTime>,
    timezone: Option<Zone>,
    /// Either start on the user's clock, where that shows another time.
    user_start: Option<LocalTime>,
    modified: Option<LocalTime>,
}

impl When {
    pub fn new(timing: Timing, clock: &UserClock) -> Self {
        let (start, event_start, Moment { zone, instant, .. }) = match timing {
            Timing::Starts(moment) => (Some(moment.local), None, moment),
            Timing::EventStarts(moment) => (None, Some(moment.local), moment),
            Timing::Unknown => return Self::default(),
        };
        let user_start = clock.if_other(&zone, instant);
        Self { start, event_start, timezone: Some(zone), user_start, modified: None }
    }

    /// Adds when a file or minutes last changed: in the event's zone, or in UTC if the caller may not know that.
    pub fn modified(mut self, at: Option<Timestamp>) -> Self {
        self.modified = at.map(|at| self.timezone.get_or_insert(Zone::UTC).local(at));
        self
    }
}

impl From<Timing> for When {
    fn from(timing: Timing) -> Self {
        Self::new(timing, &UserClock::default())
    }
}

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

#[derive(Debug, Serialize)]
pub struct MaterialRow {
    attachment_id: AttachmentId,
    title: String,
    folder: Option<String>,
    /// Only when true: Indico's pages do not show its folder.
    hidden: Option<bool>,
    filename: Option<String>,
    bytes: Option<u64>,
    /// A file's address in Indico, or where a link leads.
    url: String,
}

impl MaterialRow {
    pub fn new(folder: &Folder, attachment: &Attachment) -> Self {
        Self {
            attachment_id: attachment.id,
            title: attachment.title.clone(),
            folder: folder.title.clone(),
            hidden: folder.is_hidden.then_some(true),
            filename: attachment.filename.clone().filter(|name| *name != attachment.title),
            bytes: attachment.size,
            url: attachment.link_url.as_ref().unwrap_or(&attachment.download_url).clone(),
        }
    }

    pub fn all(folders: Vec<Folder>) -> Vec<Self> {
        folders.iter().flat_map(|folder| folder.attachments.iter().map(|it| Self::new(folder, it))).collect()
    }
}

#[derive(Debug, Serialize)]
pub struct EventList {
    #[serde(flatten)]
    clock: UserClock,
    events: Vec<EventRow>,
}

impl EventList {
    pub async fn new(call: &Call, mut clock: UserClock, list: ListStart<Event>) -> Result<Self> {
        let events: Vec<Event> = rows_of(call, list);
        clock.align_at_events(call.client(), events.iter().collect()).await?;
        Ok(Self { events: events.iter().map(|event| EventRow::seen_by(&clock, event)).collect(), clock })
    }
}

/// When an event takes place.
#[derive(Debug, Serialize)]
pub struct EventPeriod {
    start: LocalTime,
    end: LocalTime,
    timezone: Zone,
    /// The same on the user's clock, where that shows other times.
    user_start: Option<LocalTime>,
    user_end: Option<LocalTime>,
}

impl EventPeriod {
    pub fn new(start: Timestamp, end: Timestamp, zone: &Zone, clock: &UserClock) -> Self {
        let users = clock.beside(zone, start).zip(clock.beside(zone, end));
        let (start, end) = (zone.local(start), zone.local(end));
        let (user_start, user_end) = users.filter(|users| *users != (start, end)).unzip();
        Self { start, end, timezone: zone.clone(), user_start, user_end }
    }
}

#[derive(Debug, Serialize)]
pub struct EventRow {
    pub event_id: EventId,
    title: String,
    event_type: EventType,
    #[serde(flatten)]
    period: EventPeriod,
    category_id: Option<CategoryId>,
    room: Option<String>,
    /// Only when true, as is `cancelled`.
    protected: Option<bool>,
    cancelled: Option<bool>,
    label: Option<String>,
    url: String,
}

impl EventRow {
    pub fn new(event: &Event) -> Self {
        Self::seen_by(&UserClock::default(), event)
    }

    pub fn seen_by(clock: &UserClock, event: &Event) -> Self {
        Self {
            event_id: event.id,
            title: event.title.clone(),
            event_type: event.kind,
            period: EventPeriod::new(event.start, event.end, &event.zone, clock),
            category_id: event.category.as_ref().map(|(id, _)| *id),
            room: event.place.room_name.clone(),
            protected: event.is_protected.then_some(true),
            cancelled: event.label.as_ref().is_some_and(|label| label.not_happening).then_some(true),
            label: event.label.as_ref().map(|label| label.title.clone()),
            url: event.url.clone(),
        }
    }
}
