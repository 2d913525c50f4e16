//! The steps for what leaves the timetable.

use indico_model::{Error, Result};

use super::Planner;
use crate::{Key, SPARE_SESSION, Session, SessionKey, Step};

impl Planner {
    pub(super) fn remove_first(&mut self) -> Result<()> {
        self.draft.removed.clone().into_iter().try_for_each(|key| self.emit(Step::Remove(key)))
    }

    pub(super) fn remove_last(&mut self) -> Result<()> {
        let blocks = self.draft.removed_last.clone().into_iter().map(Step::Remove);
        let sessions = self.draft.deleted_sessions.clone().into_iter().map(Step::DeleteSession);
        blocks.chain(sessions).try_for_each(|step| self.emit(step))
    }

    /// Leaves a contribution without a slot, and with its final session and length.
    pub(super) fn unschedule(&mut self, key: Key) -> Result<()> {
        let (programme, session) = (&self.state.programme, self.draft.after[key].session);
        let is_scheduled = self.now(key).is_some();
        if programme[key].session != session {
            self.emit(Step::Reassign { key, session })?;
        } else if is_scheduled && programme.is_conference {
            self.emit(Step::Unschedule(key))?;
        } else if is_scheduled && !programme.manages_event {
            let name = programme.name(key);
            return Err(Error::forbidden(format!("Only a meeting's managers can take the {name} out of its slot.")));
        } else if session.is_some() && is_scheduled {
            self.emit(Step::Reassign { key, session: None })?;
            self.emit(Step::Reassign { key, session })?;
        } else if is_scheduled {
            let session = Some(self.spare_session()?);
            self.emit(Step::Reassign { key, session })?;
        }
        let length = self.draft.after[key].length;
        if self.state.programme[key].length == length { Ok(()) } else { self.emit(Step::SetLength { key, length }) }
    }

    fn spare_session(&mut self) -> Result<SessionKey> {
        if let Some((spare, _)) = self.draft.after.sessions().find(|(_, session)| session.title == SPARE_SESSION) {
            return Ok(spare);
        }
        self.draft.after.add_session(Session::new(SPARE_SESSION));
        let spare = self.state.programme.add_session(Session::new(SPARE_SESSION));
        self.draft.deleted_sessions.push(spare);
        self.emit(Step::CreateSession(spare)).map(|()| spare)
    }
}
