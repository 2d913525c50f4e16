//! The parts of a talk.

use scraper::Html;
use serde::Deserialize;

use super::{LIST, list_from_export};
use crate::Result;
use crate::html::{numbers_after, select, text_of};
use crate::http::{Client, Route};
use crate::ids::{ContributionId, EventId, SubcontributionId};
use crate::people::ListedPerson;

pub const SUBCONTRIBUTIONS: Route = Route::get("event/{event}/contributions/{contribution}/").also(&[LIST, MANAGED]);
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

/// Indico has no JSON for one talk's parts. In a conference, whose export can take many seconds, the talk's page
/// gives their ids and titles. A meeting's talks have no page, so its export is read, unless the
/// managers' dialog shows that there is nothing to find.
pub async fn subcontributions_of(
    client: &Client,
    event: EventId,
    talk: ContributionId,
) -> Result<Vec<Subcontribution>> {
    let request = client.read(SUBCONTRIBUTIONS.at(&[&event, &talk])).expect_redirect();
    if let Some(page) = request.parse(|reply| reply.redirect.is_none().then(|| reply.page()).transpose()).await? {
        return Ok(on_page(&page));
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

fn on_page(page: &str) -> Vec<Subcontribution> {
    let page = Html::parse_document(page);
    let links = select(page.root_element(), ".group-list a.js-mathjax[href]").into_iter();
    let part = |link: scraper::ElementRef| {
        let id = numbers_after(link.attr("href")?, "/subcontributions/").next()?;
        Some(Subcontribution { id, title: text_of(link), minutes: None, speakers: Vec::new() })
    };
    links.filter_map(part).collect()
}
