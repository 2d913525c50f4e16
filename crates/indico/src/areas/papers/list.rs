//! The papers that concern the caller. Indico has one page for managers, judges, reviewers and authors each.

use std::collections::{BTreeMap, HashMap};

use futures::future::try_join_all;
use indico_model::ids::{ContributionId, EventId, PublicId};
use indico_model::time::Zone;
use indico_model::{Code, Result, if_allowed};
use scraper::{ElementRef, Html};
use serde::{Deserialize, Serialize};

use super::desk::{Desk, JUDGES, MANAGERS};
use super::read::{PAPER, WireReview};
use super::{Paper, State, table};
use crate::html::{numbers_after, select, text_of};
use crate::http::{Client, Route, Verb};
use crate::questions::mean;

const TEAM: Route = Route::get("event/{event}/manage/papers/teams/competences");
const EXPORT_PATH: &str = "event/{event}/manage/papers/assignment-list/export-json";
const EXPORT: Route = Route::get(EXPORT_PATH);
const EXPORT_SOME: Route = Route::new(Verb::ReadByPost, EXPORT_PATH);
const TO_REVIEW: Route = Route::get("event/{event}/papers/reviewing/");
const OWN: Route = Route::get("event/{event}/papers/");
pub const LIST: Route = Route::group(&[
    Route::group(&[MANAGERS.table, MANAGERS.filter, TEAM, EXPORT, EXPORT_SOME]),
    Route::group(&[JUDGES.table, JUDGES.dialog, TO_REVIEW, OWN, PAPER]),
]);

#[derive(Debug, Default, Serialize)]
pub struct Listed {
    pub contribution_id: Option<ContributionId>,
    pub public_id: Option<PublicId>,
    pub title: String,
    pub state: Option<State>,
    pub(super) revision: Option<u32>,
    /// Of the latest revision, like `reviews`.
    pub score: Option<f64>,
    pub(super) reviews: Option<usize>,
    pub(super) your_review_is_due: Option<bool>,
    pub judges: Vec<String>,
    pub content_reviewers: Vec<String>,
    pub layout_reviewers: Vec<String>,
}

/// Managers and judges can get the contributions that have no paper too. Without `with_missing`, those may be left out.
pub async fn list(client: &Client, event: EventId, with_missing: bool) -> Result<Vec<Listed>> {
    client.require_token()?;
    let page = |route: Route| async move { if_allowed(client.read(route.at(&[&event])).page().await) };
    let export = client.read(EXPORT.at(&[&event])).json();
    let (all, team, exported) = tokio::join!(managers_table(client, event, with_missing), page(TEAM), export);
    if let Some(all) = if_allowed(all)? {
        return with_scores(client, event, table::read(&all, &in_team(&team?.unwrap_or_default()))?, exported).await;
    }
    let (to_judge, to_review, own) =
        tokio::try_join!(judges_table(client, event), page(TO_REVIEW), client.read(OWN.at(&[&event])).page())?;
    let to_review = in_cards(&to_review.unwrap_or_default());
    let mut papers: BTreeMap<Option<PublicId>, Listed> = BTreeMap::new();
    for paper in to_judge.into_iter().chain(to_review).chain(in_cards(&own)) {
        let is_due = paper.your_review_is_due;
        let known = papers.entry(paper.public_id).or_insert(paper);
        known.your_review_is_due = known.your_review_is_due.or(is_due);
    }
    // An author's own papers, of which there are few, come without their state.
    let lookups: Vec<_> = papers
        .values_mut()
        .filter(|paper| paper.state.is_none())
        .map(|paper| add_state(client, event, paper))
        .collect();
    try_join_all(lookups).await?;
    Ok(papers.into_values().collect())
}

/// The managers' table has a row for every contribution, unless it is filtered, which takes a token that may POST.
async fn managers_table(client: &Client, event: EventId, with_missing: bool) -> Result<String> {
    if !with_missing {
        let every_state = (1..=4).map(|state: u8| ("field_state".to_owned(), state.to_string()));
        let request = client.read(MANAGERS.filter.at(&[&event])).field("visible_items", r#"["state"]"#);
        match request.fields(every_state).page().await {
            Err(error) if error.code == Code::Auth => {}
            filtered => return filtered,
        }
    }
    client.read(MANAGERS.table.at(&[&event])).page().await
}

fn in_team(markup: &str) -> Vec<String> {
    select(Html::parse_document(markup).root_element(), ".competences-user").into_iter().map(text_of).collect()
}

/// Empty for those who judge nothing. A judge learns the team from the dialogs, if the token and the event allow them.
async fn judges_table(client: &Client, event: EventId) -> Result<Vec<Listed>> {
    let Some(markup) = if_allowed(client.read(JUDGES.table.at(&[&event])).page().await)? else { return Ok(Vec::new()) };
    let desk = Desk { client, event, area: JUDGES };
    let teams = match tokio::try_join!(desk.team("content_reviewer", &[]), desk.team("layout_reviewer", &[])) {
        Err(error) if error.code == Code::Locked => None,
        teams => if_allowed(teams)?,
    };
    let (content, layout) = teams.unwrap_or_default();
    table::read(&markup, &content.into_iter().chain(layout).map(|(_, name)| name).collect::<Vec<_>>())
}

async fn add_state(client: &Client, event: EventId, paper: &mut Listed) -> Result<()> {
    let Some(contribution) = paper.contribution_id else { return Ok(()) };
    paper.state = if_allowed(Paper::read(client, event, contribution, &Zone::UTC).await)?.map(|read| read.state);
    Ok(())
}

#[derive(Deserialize)]
struct Export {
    papers: Vec<ExportedPaper>,
}

#[derive(Deserialize)]
struct ExportedPaper {
    contribution: ExportedContribution,
    revisions: Vec<ExportedRevision>,
}

#[derive(Deserialize)]
struct ExportedContribution {
    id: ContributionId,
}

#[derive(Deserialize)]
struct ExportedRevision {
    is_last_revision: bool,
    reviews: Vec<WireReview>,
}

async fn with_scores(
    client: &Client,
    event: EventId,
    mut papers: Vec<Listed>,
    exported: Result<Export>,
) -> Result<Vec<Listed>> {
    let exported = match exported {
        // Older releases export only what is named.
        Err(error) if error.code == Code::Unsupported => {
            let ids =
                papers.iter().filter_map(|it| Some(("contribution_id".to_owned(), it.contribution_id?.to_string())));
            client.read(EXPORT_SOME.at(&[&event])).fields(ids).json().await?
        }
        other => other?,
    };
    let latest = |paper: ExportedPaper| {
        Some((paper.contribution.id, paper.revisions.into_iter().find(|revision| revision.is_last_revision)?.reviews))
    };
    let reviews: HashMap<_, _> = exported.papers.into_iter().filter_map(latest).collect();
    for paper in &mut papers {
        let reviews = paper.contribution_id.and_then(|contribution| reviews.get(&contribution));
        paper.score = mean(reviews.into_iter().flatten().filter_map(WireReview::score));
        paper.reviews = reviews.map(Vec::len);
    }
    Ok(papers)
}

fn in_cards(markup: &str) -> Vec<Listed> {
    const ICONS: [(&str, State); 4] = [
        ("file-eye", State::Submitted),
        ("checkmark", State::Accepted),
        ("cross", State::Rejected),
        ("tilde", State::ToBeCorrected),
    ];
    let in_card = |card: ElementRef| {
        let has = |css: &str| !select(card, css).is_empty();
        let link = select(card, ".row-title a").pop()?;
        let state = ICONS.iter().find(|(icon, _)| has(&format!(".submitter + .icon-{icon}"))).map(|(_, state)| *state);
        Some(Listed {
            contribution_id: Some(numbers_after(link.attr("href")?, "/papers/").next()?),
            public_id: card.attr("data-friendly-id")?.parse().ok(),
            title: text_of(link).split_once(": ")?.1.to_owned(),
            state,
            your_review_is_due: (state == Some(State::Submitted) && has(".icon-hour-glass2")).then_some(true),
            ..Listed::default()
        })
    };
    let page = Html::parse_document(markup);
    select(page.root_element(), ".paper-contribution-list .contribution-row").into_iter().filter_map(in_card).collect()
}
