//! Deleting a session.

use indico_model::Result;
use indico_model::ids::{EventId, SessionId};

use super::EDIT;
use super::edit::load_form;
use crate::http::{Route, Verb, Writer, confirm, is_gone};

pub const DELETE: Route = Route::new(Verb::Delete, "event/{event}/manage/sessions/{session}").also(&[EDIT]);

/// Deletes a session with its blocks and breaks. A conference keeps their contributions, unscheduled; a meeting deletes
/// them.
pub async fn delete(writer: &Writer, event: EventId, session: SessionId) -> Result<()> {
    let sent = writer.write(DELETE.at(&[&event, &session]), format!("deleting session {session}")).done().await;
    confirm(sent, is_gone(load_form(writer, event, session))).await
}
