//! Putting back what one dialog held.

use indico_model::Result;
use indico_model::ids::EventId;
use serde::{Deserialize, Serialize};

use super::{Dialog, EDIT};
use crate::form::{FieldEdits, Form};
use crate::http::Route;
use crate::undo::{Record, Reversal, Undoing};

#[derive(Serialize, Deserialize)]
pub struct EventEdited {
    pub(super) event: EventId,
    pub(super) dialog: Dialog,
    pub(super) fields: FieldEdits,
}

impl Record for EventEdited {
    const KIND: &'static str = "event_edited";
    const ROUTES: Route = EDIT;

    async fn reverse(self, undoing: &Undoing) -> Result<Reversal> {
        let (client, Self { event, dialog, fields }) = (&undoing.client, self);
        let (thing, view) = (format!("event {event}"), dialog.view());
        let form = Form::load(client, dialog.route().at(&[&event])).await?;
        form.reversal(thing.clone(), view, |form| fields.restore(form, &thing, view))
    }
}
