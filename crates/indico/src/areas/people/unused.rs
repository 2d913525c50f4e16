//! The people whom an event keeps after they have left its last list.

use std::collections::BTreeSet;

use futures::future::join_all;
use indico_model::ids::EventId;
use indico_model::{Code, Result, if_allowed};
use serde::Deserialize;

use crate::html::json_after;
use crate::http::{Client, Route, Verb, Writer};

pub(super) const ALL: Route = Route::get("event/{event}/manage/persons/");
pub(crate) const FORGET: Route = Route::new(Verb::Delete, "event/{event}/manage/persons/{person}");

/// Deletes event persons that an undone write made. Indico refuses for one who is still on any list, and refuses all but
/// the event's managers.
pub(crate) async fn forget(writer: &Writer, event: EventId, persons: BTreeSet<u64>) {
    let delete = async |id: u64| {
        let request = writer.write(FORGET.at(&[&event, &id.to_string()]), format!("deleting unused person {id}"));
        request.done().await.err().filter(|error| !error.is_denial() && error.code != Code::NotFound)
    };
    if let Some(error) = join_all(persons.into_iter().map(delete)).await.into_iter().flatten().next() {
        writer.warn(format!("The event's list of people may keep some who now have no role. {}", error.message));
    }
}

/// The id and email of every person of the event. No search finds one who is on no list. `None` for all but managers.
pub(super) async fn all(client: &Client, event: EventId) -> Result<Option<Vec<(u64, String)>>> {
    #[derive(Deserialize)]
    struct Person {
        id: u64,
        email: String,
    }

    let Some(page) = if_allowed(client.read(ALL.at(&[&event])).page().await)? else { return Ok(None) };
    let person = |call: &str| json_after::<Person>(call, ",").map(|person| (person.id, person.email));
    Ok(Some(page.split("setupEditEventPerson(").skip(1).filter_map(person).collect()))
}
