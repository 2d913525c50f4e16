//! What all the dialogs have in common: an address in two timetables, and their reply.

use indico_model::ids::{EventId, SessionId};
use indico_model::time::Zone;
use indico_model::{Error, Result};
use serde::Deserialize;

use crate::http::{Route, Segment, Target};
use crate::timetable::{Entry, WireEntry};

/// A dialog that the event's timetable and each session's both have.
#[derive(Clone, Copy)]
pub(super) struct Dialog {
    pub of_event: Route,
    pub of_session: Route,
}

macro_rules! dialog {
    ($path:literal, $route:expr $(, $fields:expr)?) => {
        Dialog {
            of_event: $route(concat!("event/{event}/manage/timetable/", $path) $(, $fields)?),
            of_session: $route(concat!("event/{event}/manage/timetable/session/{session}/", $path) $(, $fields)?),
        }
    };
}
pub(super) use dialog;

/// Whose dialogs to take. A dialog answers with the whole timetable that it belongs to, so a session's are much
/// cheaper than the event's. They are also the only ones open to its coordinators.
#[derive(Clone, Copy)]
pub struct Dialogs {
    pub event: EventId,
    pub session: Option<SessionId>,
}

impl Dialogs {
    /// `last` fills the dialog's own placeholder, if it has one.
    pub(super) fn target(&self, dialog: Dialog, last: Option<&dyn Segment>) -> Target {
        match &self.session {
            Some(session) => dialog.of_session.at(&[&[&self.event as _, session as _], last.as_slice()].concat()),
            None => dialog.of_event.at(&[&[&self.event as _], last.as_slice()].concat()),
        }
    }
}

/// The entry that a dialog made or changed.
#[derive(Deserialize)]
pub(super) struct DialogReply {
    update: Option<Update>,
    #[serde(default)]
    entries: Vec<Update>,
}

#[derive(Deserialize)]
struct Update {
    entry: WireEntry,
}

impl DialogReply {
    pub fn entry(mut self, zone: &Zone) -> Result<Entry> {
        let unnamed = || Error::unknown_outcome("Indico accepted the change, but its answer names no entry.");
        let mut entries = Vec::new();
        self.update.or(self.entries.pop()).ok_or_else(unnamed)?.entry.flatten_in(None, zone, &mut entries)?;
        entries.pop().ok_or_else(unnamed)
    }
}
