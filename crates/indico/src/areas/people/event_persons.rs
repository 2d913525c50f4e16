//! The managers' page of all of an event's people, whatever lists they are on.

use indico_model::Result;
use indico_model::ids::EventId;
use serde::Deserialize;

use crate::html::json_after;
use crate::http::{Client, Route};

pub const EVENT_PERSONS: Route = Route::get("event/{event}/manage/persons/");

#[derive(Debug, Deserialize)]
pub struct EventPerson {
    pub(crate) id: u64,
    /// Empty if they have none. No two have the same.
    pub email: String,
    /// A list may spell the names otherwise.
    pub first_name: String,
    pub last_name: String,
    /// Whether their account has an active registration, or their address if neither has an account.
    #[serde(skip)]
    pub is_registered: bool,
}

/// A large conference's page has megabytes, so it is searched and not parsed. Users' text cannot pose as either mark,
/// whose quotes would be escaped.
pub async fn event_persons(client: &Client, event: EventId) -> Result<Vec<EventPerson>> {
    let page = client.read(EVENT_PERSONS.at(&[&event])).page().await?;
    let in_row = |row: &str| {
        let person = json_after(row.split_once("<script")?.1.split_once("setupEditEventPerson(")?.1, ",")?;
        Some(EventPerson { is_registered: row.contains(r#"class="icon-ticket js-show-regforms exists""#), ..person })
    };
    Ok(page.split(r#"<tr id="person-"#).skip(1).filter_map(in_row).collect())
}
