//! The people whom an event keeps after they have left its last list.

use std::collections::BTreeSet;

use futures::future::join_all;
use indico_model::ids::EventId;
use indico_model::{Result, if_allowed, if_visible};

use super::event_persons;
use crate::http::{Client, Route, Verb, Writer};

pub(crate) const FORGET: Route = Route::new(Verb::Delete, "event/{event}/manage/persons/{person}");

/// Deletes event persons that an undone write made. Indico refuses for one who is still on any list, and refuses all but
/// the event's managers.
pub(crate) async fn forget(writer: &Writer, event: EventId, persons: BTreeSet<u64>) {
    let delete = async |id: u64| {
        let request = writer.write(FORGET.at(&[&event, &id.to_string()]), format!("deleting unused person {id}"));
        if_visible(request.done().await).err()
    };
    if let Some(error) = join_all(persons.into_iter().map(delete)).await.into_iter().flatten().next() {
        writer.warn(format!("The event's list of people may keep some who now have no role. {}", error.message));
    }
}

/// The id and email of every person of the event. No search finds one who is on no list. `None` for all but managers.
pub(super) async fn all(client: &Client, event: EventId) -> Result<Option<Vec<(u64, String)>>> {
    let persons = if_allowed(event_persons(client, event).await)?;
    Ok(persons.map(|persons| persons.into_iter().map(|person| (person.id, person.email)).collect()))
}
