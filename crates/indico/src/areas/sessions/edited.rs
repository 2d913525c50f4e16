//! The record of a change to a session that exists.

use indico_model::Result;
use indico_model::ids::{EventId, SessionId};
use serde::{Deserialize, Serialize};

use super::edit::{load_form_to_save, view};
use super::{EDIT, PosterType, REMOVE_TYPE};
use crate::form::FieldEdits;
use crate::http::Route;
use crate::undo::{Record, Reversal, Undoing};

/// A type that is made for the session has a record of its own, with no fields, ahead of that of the save.
#[derive(Serialize, Deserialize)]
pub struct SessionEdited {
    pub(super) event: EventId,
    pub(super) session: SessionId,
    pub(super) fields: FieldEdits,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) new_type: Option<PosterType>,
}

impl Record for SessionEdited {
    const KIND: &'static str = "session_edited";
    const ROUTES: Route = Route::group(&[EDIT, REMOVE_TYPE]);

    async fn reverse(self, undoing: &Undoing) -> Result<Reversal> {
        let (client, Self { event, session, fields, new_type }) = (&undoing.client, self);
        if let Some(made) = new_type {
            let Some(removal) = made.removal(client, event, &[session]).await? else { return Ok(Reversal::default()) };
            return Ok(Reversal::new(vec![removal.changes()], async move |writer| removal.apply(&writer).await));
        }
        let (mut form, _) = load_form_to_save(client, event, session, false).await?;
        if fields.has("type") {
            form.blank_if_absent("type");
        }
        let thing = format!("session {session} {:?}", form.text("title"));
        form.reversal(thing.clone(), view, |form| fields.restore(form, thing, view))
    }
}
