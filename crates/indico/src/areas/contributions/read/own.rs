//! The contributions of one event that name the caller, at a cost that does not grow with the event.

use std::collections::BTreeMap;

use indico_model::ids::{ContributionId, EventId};
use indico_model::{Code, Result, if_allowed, if_visible};
use serde::Deserialize;

use crate::html::{numbers_after, select};
use crate::http::{Client, Route};

pub const OWN: Route = Route::get("event/{event}/api/contributions/mine").also(&[OLD_PAGE]);
const OLD_PAGE: Route = Route::get("event/{event}/contributions/mine");

pub enum OwnContribution {
    Spoken(ContributionId),
    Authored,
    /// Older releases tell a speaker from an author or a submitter only by a translated heading.
    Linked(ContributionId),
}

/// Subcontributions are not among them. `None` where an older release does not say: to those who may not submit in a
/// draft, and where the page is switched off.
pub async fn own(client: &Client, event: EventId) -> Result<Option<Vec<OwnContribution>>> {
    #[derive(Deserialize)]
    struct Row {
        id: ContributionId,
    }

    let by_role = match if_allowed(client.read(OWN.at(&[&event])).json::<BTreeMap<String, Vec<Row>>>().await) {
        Err(error) if error.code == Code::NotFound => return on_old_page(client, event).await,
        by_role => by_role?,
    };
    let own = |(role, rows): (String, Vec<Row>)| {
        rows.into_iter().filter_map(move |row| match role.as_str() {
            "speaker" => Some(OwnContribution::Spoken(row.id)),
            "primary" | "secondary" => Some(OwnContribution::Authored),
            _ => None,
        })
    };
    Ok(by_role.map(|by_role| by_role.into_iter().flat_map(own).collect()))
}

async fn on_old_page(client: &Client, event: EventId) -> Result<Option<Vec<OwnContribution>>> {
    let Some(page) = if_visible(client.read(OLD_PAGE.at(&[&event])).document().await)? else { return Ok(None) };
    let links = select(page.root_element(), "section .group-list a.js-mathjax[href]");
    let mut ids: Vec<ContributionId> =
        links.iter().filter_map(|link| numbers_after(link.attr("href")?, "/contributions/").next()).collect();
    ids.sort();
    ids.dedup();
    Ok(Some(ids.into_iter().map(OwnContribution::Linked).collect()))
}
