//! Putting contributions into a session and taking them out, outside the timetable.

use indico::contributions::{self, Contribution, ContributionEdit, NewContribution};
use indico::events::{self, Event};
use indico::people::Directory;
use indico::sessions::{self, Session};
use indico::{Client, Route, Writer};
use indico_model::ids::{ContributionId, EventId, SessionId};
use indico_model::{Changes, EventType, Result};

use super::contribution_lists;
use super::contribution_undo::SessionAssigned;
use super::protection::{self, Precaution};

pub const ASSIGN: Route = Route::group(&[events::READ, contributions::SET_SESSION_OR_TRACK, protection::ROUTES]);
pub const CREATE: Route = Route::group(&[contributions::CREATE, contributions::SET_SESSION_OR_TRACK, sessions::EDIT]);
pub const DELETE: Route = Route::group(&[events::READ, contributions::LIST, sessions::DELETE, protection::ROUTES]);

fn find(sessions: &[Session], event: EventId, id: SessionId) -> Result<Session> {
    sessions.iter().find(|session| session.id == id).cloned().ok_or_else(|| sessions::missing(event, id))
}

/// A contribution's move to another session, or to none.
pub struct Assignment {
    pub event: Event,
    pub before: Contribution,
    pub session: Option<Session>,
    precaution: Precaution,
}

impl Assignment {
    pub async fn prepare(client: &Client, event: EventId, id: ContributionId, to: Option<SessionId>) -> Result<Self> {
        let (event, before, sessions) = tokio::try_join!(
            Event::read(client, event),
            Contribution::read(client, event, id),
            sessions::list(client, event)
        )?;
        let session = to.map(|to| find(&sessions, event.id, to)).transpose()?;
        let precaution = Precaution::for_move(client, &event, &sessions, vec![id], before.session_id, to).await?;
        Ok(Self { event, before, session, precaution })
    }

    fn session_id(&self) -> Option<SessionId> {
        self.session.as_ref().map(|session| session.id)
    }

    /// The contribution as it would be. A slot belongs to a block of the old session, or to none, and so is lost.
    pub fn foresee(&self, client: &Client) -> Contribution {
        self.precaution.announce(client);
        let (session_id, session_title) = self.session.clone().map(|session| (session.id, session.title)).unzip();
        let start = self.before.start.filter(|_| session_id == self.before.session_id);
        Contribution { session_id, session_title, start, ..self.before.clone() }
    }

    pub async fn save(&self, writer: &Writer) -> Result<Contribution> {
        if self.before.session_id == self.session_id() {
            return Ok(self.before.clone());
        }
        self.precaution.take(writer).await?;
        let writer = writer.recording(&SessionAssigned::new(self.event.id, &self.before, self.session_id()));
        contributions::set_session(&writer, self.event.id, self.before.id, self.session_id()).await
    }
}

/// A new contribution without a slot. Indico's form for that has no session.
pub struct UnscheduledContribution {
    event: EventId,
    new: NewContribution,
    session: Option<SessionId>,
}

impl UnscheduledContribution {
    pub async fn prepare(
        client: &Client,
        event: EventId,
        mut values: ContributionEdit,
        session: Option<SessionId>,
    ) -> Result<Self> {
        // This also shows, before anything is created, that the session exists.
        if let Some(session) = session {
            values.duration = values.duration.or(sessions::contribution_length(client, event, session).await?);
        }
        let directory = Directory::new(event);
        let mut new = values.prepare_new(client, event, &directory).await?;
        new.session = session;
        client.warn_of(directory.notes());
        Ok(Self { event, new, session })
    }

    pub fn changes(&self) -> Result<Changes> {
        let mut changes = self.new.changes()?;
        changes.note("session_id", None, self.session);
        Ok(changes)
    }

    pub async fn create(self, writer: &Writer) -> Result<Contribution> {
        if self.session.is_none() {
            return self.new.create(writer).await;
        }
        // Outside its session, it lacks that session's protection, so the steps are not parted.
        writer.require_uncancelled()?;
        let writer = &writer.uncancellable();
        let created = self.new.create(writer).await?;
        let moved = contributions::set_session(writer, self.event, created.id, self.session).await;
        moved.map_err(|error| error.and(format_args!("The talk exists (contribution_id {}).", created.id)))
    }
}

/// The end of a session. A conference keeps its contributions; a meeting only those without a slot.
pub struct SessionDeletion {
    pub event: EventId,
    pub session: Session,
    pub lost: Vec<Contribution>,
    pub kept: Vec<Contribution>,
    pub precaution: Precaution,
}

impl SessionDeletion {
    pub async fn prepare(client: &Client, event: EventId, id: SessionId) -> Result<Self> {
        let (event, sessions, contributions) = tokio::try_join!(
            Event::read(client, event),
            sessions::list(client, event),
            contribution_lists::with_session_ids(client, event)
        )?;
        let session = find(&sessions, event.id, id)?;
        let members = contributions.into_iter().filter(|contribution| contribution.session_id == Some(id));
        let (lost, kept): (Vec<_>, Vec<_>) =
            members.partition(|contribution| event.kind != EventType::Conference && contribution.start.is_some());
        let kept_ids = kept.iter().map(|contribution| contribution.id).collect();
        let precaution = Precaution::for_move(client, &event, &sessions, kept_ids, Some(id), None).await?;
        match kept.iter().filter(|contribution| contribution.start.is_some()).count() {
            0 => {}
            count => {
                client.warn(format!("{count} talk(s) lose their slots, and are then unscheduled and in no session."))
            }
        }
        Ok(Self { event: event.id, session, lost, kept, precaution })
    }

    pub async fn delete(&self, writer: &Writer) -> Result<()> {
        self.precaution.take(writer).await?;
        sessions::delete(writer, self.event, self.session.id).await
    }
}
