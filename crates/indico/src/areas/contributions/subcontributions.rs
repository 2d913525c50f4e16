//! The parts of a contribution.

use std::collections::HashMap;

use indico_model::Result;
use indico_model::ids::{ContributionId, EventId, SubcontributionId};
use indico_model::people::StoredPerson;
use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer};

use super::{ContributionPage, LIST, PAGE, list_from_export};
use crate::http::{Client, Route};

pub const SUBCONTRIBUTIONS: Route = Route::group(&[PAGE, LIST, MANAGED]);
const MANAGED: Route = Route::get("event/{event}/manage/contributions/{contribution}/subcontributions/");
/// The managers' dialog for giving them programme codes, which is the only list of an event's subcontributions alone.
pub const ANY_SUBCONTRIBUTIONS: Route = Route::get("event/{event}/manage/program-codes/assign/subcontributions");

#[derive(Debug, Clone, Deserialize)]
pub struct Subcontribution {
    #[serde(rename = "db_id")]
    pub id: SubcontributionId,
    pub title: String,
    #[serde(rename = "duration")]
    pub minutes: Option<u32>,
    pub speakers: Vec<StoredPerson>,
    /// A file or link that the caller may open.
    #[serde(default, rename = "folders", deserialize_with = "holds_anything")]
    pub has_material: bool,
}

fn holds_anything<'de, D: Deserializer<'de>>(folders: D) -> std::result::Result<bool, D::Error> {
    #[derive(Deserialize)]
    struct Folder {
        attachments: Vec<IgnoredAny>,
    }
    Ok(Vec::<Folder>::deserialize(folders)?.iter().any(|folder| !folder.attachments.is_empty()))
}

/// Whether the event's export with subcontributions, which can take many seconds, may show any. Only managers can
/// rule it out.
pub async fn may_have_subcontributions(client: &Client, event: EventId) -> Result<bool> {
    let dialog = client.if_entitled(client.read(ANY_SUBCONTRIBUTIONS.at(&[&event])).page()).await?;
    Ok(dialog.is_none_or(|dialog| dialog.contains("code_") || !dialog.contains("info-message-box")))
}

/// Indico has no JSON for one contribution's parts. In a conference, whose export can take many seconds, the
/// contribution's `page` gives their ids and titles. A meeting's contributions have no page, so its export is read,
/// unless the managers' dialog shows that there is nothing to find.
pub async fn subcontributions_of(
    client: &Client,
    event: EventId,
    contribution: ContributionId,
    page: Option<&ContributionPage>,
) -> Result<Vec<Subcontribution>> {
    if let Some(page) = page {
        return Ok(page.parts.clone());
    }
    let dialog = client.if_entitled(client.read(MANAGED.at(&[&event, &contribution])).page()).await?;
    let has_none =
        |dialog: &str| dialog.contains("id=\"subcontribution-list\"") && !dialog.contains("subcontribution_id\"");
    if dialog.is_some_and(|dialog| has_none(&dialog)) {
        return Ok(Vec::new());
    }
    Ok(subcontributions_in(client, event).await?.remove(&contribution).unwrap_or_default())
}

/// All of an event's, from its export.
pub async fn subcontributions_in(
    client: &Client,
    event: EventId,
) -> Result<HashMap<ContributionId, Vec<Subcontribution>>> {
    Ok(list_from_export(client, event, true).await?.into_iter().map(|it| (it.id, it.subcontributions)).collect())
}
