//! Deleting an event.

use indico_model::Result;
use indico_model::ids::EventId;
use serde::de::IgnoredAny;

use super::{Event, READ};
use crate::http::{Route, Verb, Writer, confirm, is_gone};

pub const DELETE: Route = Route::new(Verb::Post, "event/{event}/manage/delete").also(&[READ]);

/// Indico also cancels the coming days of room bookings that are linked to it, with its mails.
pub async fn delete(writer: &Writer, event: EventId) -> Result<()> {
    let sent = writer.write(DELETE.at(&[&event]), format!("deleting event {event}")).json::<IgnoredAny>().await;
    confirm(sent, is_gone(Event::read(writer, event))).await
}
