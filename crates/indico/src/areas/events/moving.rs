//! Moving an event to another category.

use indico_model::Result;
use indico_model::ids::{CategoryId, EventId};

use super::{Event, READ};
use crate::http::{Route, Verb, Writer, confirm};

pub const MOVE: Route = Route::new(Verb::Post, "event/{event}/manage/move").also(&[READ]);

/// Where the caller may only propose events, Indico files a request and answers the same, so the category is read back.
pub async fn move_to(writer: &Writer, event: EventId, category: CategoryId) -> Result<Event> {
    let request = writer.write(MOVE.at(&[&event]), format!("moving event {event} to category {category}"));
    let sent = request.field("target_category_id", category).done().await;
    let is_there = |event: &Event| event.category.as_ref().is_some_and(|(id, _)| *id == category);
    confirm(sent, async { Ok(Some(Event::read(writer, event).await?).filter(is_there)) }).await
}
