//! Deleting a session.

use indico_model::Result;
use indico_model::ids::{EventId, SessionId};

use super::edit::load_form;
use super::{EDIT, LIST, list};
use crate::http::{Route, Verb, Writer, confirm, is_gone};

pub const DELETE: Route = Route::new(Verb::Delete, "event/{event}/manage/sessions/{session}").also(&[EDIT]);

pub(crate) const DELETE_ALL: Route = Route::new(Verb::Post, "event/{event}/manage/sessions/delete").also(&[LIST]);

/// Deletes a session with its blocks and breaks. A conference keeps their contributions, unscheduled; a meeting deletes
/// them.
pub async fn delete(writer: &Writer, event: EventId, session: SessionId) -> Result<()> {
    let sent = writer.write(DELETE.at(&[&event, &session]), format!("deleting session {session}")).done().await;
    confirm(sent, is_gone(load_form(writer, event, session))).await
}

/// The same for many in one request, for the event's managers. Those that are gone already do not matter.
pub(crate) async fn delete_all(writer: &Writer, event: EventId, sessions: &[SessionId]) -> Result<()> {
    if sessions.is_empty() {
        return Ok(());
    }
    let request = writer.write(DELETE_ALL.at(&[&event]), format!("deleting {} session(s)", sessions.len()));
    let sent = request.field_for_each("session_id", sessions).done().await;
    confirm(sent, async { Ok(list(writer, event).await?.iter().all(|it| !sessions.contains(&it.id)).then_some(())) })
        .await
}
