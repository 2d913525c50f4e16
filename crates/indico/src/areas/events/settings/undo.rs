//! Putting back what one dialog held.

use indico_model::Result;
use indico_model::ids::EventId;
use serde::{Deserialize, Serialize};

use super::{CHAIRS, Dialog, EDIT};
use crate::events::{self, Event};
use crate::form::{FieldEdits, Fields, Form};
use crate::http::Route;
use crate::people::{self, ListEdits, Restored};
use crate::undo::{Record, Reversal, Undoing};

#[derive(Serialize, Deserialize)]
pub struct EventEdited {
    pub(super) event: EventId,
    pub(super) dialog: Dialog,
    pub(super) fields: FieldEdits,
    pub(super) people: ListEdits,
}

impl Record for EventEdited {
    const KIND: &'static str = "event_edited";
    const ROUTES: Route = Route::group(&[EDIT, people::RESTORE, events::READ]);

    async fn reverse(self, undoing: &Undoing) -> Result<Reversal> {
        let (client, Self { event, dialog, fields, people }) = (&undoing.client, self);
        let (thing, view) = (format!("event {event}"), dialog.view());
        let form = Form::load(client, dialog.route().at(&[&event])).await?;
        let restore = |form: &mut Fields| fields.restore(form, &thing, view);
        let Dialog::People = dialog else { return form.reversal(thing.clone(), view, restore) };
        let Restored { reversal, regaining } =
            people.reversal(client, event, form, CHAIRS, (thing.clone(), view), restore).await?;
        if regaining.is_empty() || !Event::read(client, event).await?.is_protected {
            return Ok(reversal);
        }
        Ok(reversal.opening(regaining.iter().map(|name| format!("{name} can open the protected {thing} again."))))
    }
}
