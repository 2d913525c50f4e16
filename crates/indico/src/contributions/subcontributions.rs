//! The parts of a talk.

use serde::Deserialize;

use super::{LIST, PAGE, TalkPage, list_from_export};
use crate::Result;
use crate::http::{Client, Route};
use crate::ids::{ContributionId, EventId, SubcontributionId};
use crate::people::ListedPerson;

pub const SUBCONTRIBUTIONS: Route = Route::group(&[PAGE, LIST, MANAGED]);
const MANAGED: Route = Route::get("event/{event}/manage/contributions/{contribution}/subcontributions/");

#[derive(Debug, Clone, Deserialize)]
pub struct Subcontribution {
    #[serde(rename = "db_id")]
    pub id: SubcontributionId,
    pub title: String,
    #[serde(rename = "duration")]
    pub minutes: Option<u32>,
    pub speakers: Vec<ListedPerson>,
}

/// Indico has no JSON for one talk's parts. In a conference, whose export can take many seconds, the talk's `page`
/// gives their ids and titles. A meeting's talks have no page, so its export is read, unless the
/// managers' dialog shows that there is nothing to find.
pub async fn subcontributions_of(
    client: &Client,
    event: EventId,
    talk: ContributionId,
    page: Option<&TalkPage>,
) -> Result<Vec<Subcontribution>> {
    if let Some(page) = page {
        return Ok(page.parts.clone());
    }
    let dialog = client.if_entitled(client.read(MANAGED.at(&[&event, &talk])).page()).await?;
    let has_none =
        |dialog: &str| dialog.contains("id=\"subcontribution-list\"") && !dialog.contains("subcontribution_id\"");
    if dialog.is_some_and(|dialog| has_none(&dialog)) {
        return Ok(Vec::new());
    }
    let found = list_from_export(client, event, true).await?.into_iter().find(|other| other.id == talk);
    Ok(found.map(|talk| talk.subcontributions).unwrap_or_default())
}
