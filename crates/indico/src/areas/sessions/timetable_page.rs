//! What the timetable's pages know of a session that its entries do not tell.

use indico_model::ids::{ContributionId, EventId, SessionBlockId, SessionId};
use indico_model::{Error, Result};
use serde::Deserialize;

use super::missing;
use crate::html::json_after;
use crate::http::{Client, Route};
use crate::timetable::READ_SESSION;

pub const UNSCHEDULED: Route = Route::get("event/{event}/manage/timetable/session/{session}/not-scheduled");

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SessionTraits {
    pub title: String,
    pub is_poster: bool,
    pub room: Option<String>,
    /// As stored.
    pub description: String,
}

impl SessionTraits {
    /// For those who manage or coordinate the session.
    pub async fn read(client: &Client, event: EventId, session: SessionId) -> Result<Self> {
        let page = client.read(READ_SESSION.at(&[&event, &session])).page().await;
        let page = page.map_err(|error| error.or_missing(missing(event, session)))?;
        json_after(&page, "\"timetableSession\":").ok_or_else(|| {
            Error::unsupported("This Indico's session page does not describe the session where we expect it.")
        })
    }
}

#[derive(Debug, Deserialize)]
pub struct UnscheduledContribution {
    pub id: ContributionId,
    pub title: String,
}

/// A session's unscheduled contributions. This is all that a coordinator learns of them in a draft.
pub async fn unscheduled(
    client: &Client,
    event: EventId,
    session: SessionId,
    any_block: SessionBlockId,
) -> Result<Vec<UnscheduledContribution>> {
    #[derive(Deserialize)]
    struct List {
        contributions: Vec<UnscheduledContribution>,
    }
    let request = client.read(UNSCHEDULED.at(&[&event, &session]).query("session_block_id", any_block));
    Ok(request.json::<List>().await?.contributions)
}
