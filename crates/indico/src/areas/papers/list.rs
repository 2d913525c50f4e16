//! The papers that concern the caller. Indico has one page for managers, judges, reviewers and authors each.

use std::collections::{BTreeMap, HashMap};

use futures::future::try_join_all;
use indico_model::ids::{ContributionId, EventId};
use indico_model::reviewing::PaperState;
use indico_model::{Code, Result, if_allowed};
use scraper::{ElementRef, Html};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::assignment_list::{AssignmentList, JUDGES, MANAGERS};
use super::wire::WireReview;
use super::{Paper, PaperRole, PaperSummary, READ, table, teams};
use crate::html::{has, numbers_after, select, text_of};
use crate::http::{Client, Route, Verb};
use crate::questions::mean;
use crate::wire::WithId;

const EXPORT_PATH: &str = "event/{event}/manage/papers/assignment-list/export-json";
const EXPORT: Route = Route::get(EXPORT_PATH);
pub(super) const EXPORT_SOME: Route = Route::new(Verb::ReadByPost, EXPORT_PATH);
const TO_REVIEW: Route = Route::get("event/{event}/papers/reviewing/");
const OWN: Route = Route::get("event/{event}/papers/");
pub const LIST: Route = Route::group(&[
    Route::group(&[MANAGERS.table, MANAGERS.filter, teams::NAMES, EXPORT, EXPORT_SOME]),
    Route::group(&[JUDGES.table, JUDGES.dialog, TO_REVIEW, OWN, READ]),
]);

/// Managers and judges can get the contributions that have no paper too. Without `with_missing`, those may be left out.
pub async fn list(client: &Client, event: EventId, with_missing: bool) -> Result<Vec<PaperSummary>> {
    client.require_token()?;
    let page = |route: Route| client.read(route.at(&[&event])).page();
    let export = client.read(EXPORT.at(&[&event])).json();
    let (all, team, exported) =
        tokio::join!(managers_table(client, event, with_missing), teams::names(client, event), export);
    if let Some(all) = if_allowed(all)? {
        return with_scores(client, event, table::read(&all, &if_allowed(team)?.unwrap_or_default())?, exported).await;
    }
    let to_review = async { if_allowed(page(TO_REVIEW).await) };
    let (to_judge, to_review, own) = tokio::try_join!(judges_table(client, event), to_review, page(OWN))?;
    let to_review = in_cards(&to_review.unwrap_or_default());
    let mut papers: BTreeMap<_, PaperSummary> = BTreeMap::new();
    for paper in to_judge.into_iter().chain(to_review).chain(in_cards(&own)) {
        let is_due = paper.is_review_due;
        papers.entry(paper.public_id).or_insert(paper).is_review_due |= is_due;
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
pub(super) async fn managers_table(client: &Client, event: EventId, with_missing: bool) -> Result<String> {
    if !with_missing {
        let request = client.read(MANAGERS.filter.at(&[&event])).field("visible_items", r#"["state"]"#);
        match request.field_for_each("field_state", 1..=4).page().await {
            Err(error) if error.code == Code::Auth => {}
            filtered => return filtered,
        }
    }
    client.read(MANAGERS.table.at(&[&event])).page().await
}

/// Empty for those who judge nothing. A judge learns the team from the dialogs, if the token and the event allow them.
async fn judges_table(client: &Client, event: EventId) -> Result<Vec<PaperSummary>> {
    let Some(markup) = if_allowed(client.read(JUDGES.table.at(&[&event])).page().await)? else { return Ok(Vec::new()) };
    let team = |role| AssignmentList { routes: &JUDGES, event, role }.team(client, &[]);
    let teams = match tokio::try_join!(team(PaperRole::ContentReviewer), team(PaperRole::LayoutReviewer)) {
        Err(error) if error.code == Code::Locked => None,
        teams => if_allowed(teams)?,
    };
    let (content, layout) = teams.unwrap_or_default();
    table::read(&markup, &content.into_iter().chain(layout).map(|(_, name)| name).collect::<Vec<_>>())
}

async fn add_state(client: &Client, event: EventId, paper: &mut PaperSummary) -> Result<()> {
    paper.state = if_allowed(Paper::read(client, event, paper.contribution).await)?.map(|read| read.state);
    Ok(())
}

#[derive(Deserialize)]
pub(super) struct Export<Review = WireReview> {
    papers: Vec<ExportedPaper<Review>>,
}

#[derive(Deserialize)]
struct ExportedPaper<Review = WireReview> {
    contribution: WithId<ContributionId>,
    revisions: Vec<ExportedRevision<Review>>,
}

#[derive(Deserialize)]
struct ExportedRevision<Review> {
    is_last_revision: bool,
    reviews: Vec<Review>,
}

impl<Review: DeserializeOwned> Export<Review> {
    /// Older releases export only what is named.
    pub async fn of(client: &Client, event: EventId, papers: &[PaperSummary]) -> Result<Self> {
        let ids: Vec<_> = papers.iter().map(|paper| paper.contribution).collect();
        client.read(EXPORT_SOME.at(&[&event])).field_for_each("contribution_id", ids).json().await
    }

    /// Those of each paper's latest revision.
    pub fn into_latest_reviews(self) -> HashMap<ContributionId, Vec<Review>> {
        let latest = |paper: ExportedPaper<Review>| {
            Some((paper.contribution.id, paper.revisions.into_iter().find(|it| it.is_last_revision)?.reviews))
        };
        self.papers.into_iter().filter_map(latest).collect()
    }
}

/// The papers with a review of any revision that answers this question. For managers.
pub async fn rated_on(client: &Client, event: EventId, question: u32) -> Result<Vec<ContributionId>> {
    let exported = match client.read(EXPORT.at(&[&event])).json::<Export>().await {
        Err(error) if error.code == Code::Unsupported => {
            Export::of(client, event, &table::read(&managers_table(client, event, false).await?, &[])?).await?
        }
        other => other?,
    };
    let is_rated = |paper: &ExportedPaper| {
        let mut ratings = paper.revisions.iter().flat_map(|it| &it.reviews).flat_map(|review| &review.ratings);
        ratings.any(|rating| rating.question.id == question && !rating.value.is_null())
    };
    Ok(exported.papers.into_iter().filter(is_rated).map(|paper| paper.contribution.id).collect())
}

async fn with_scores(
    client: &Client,
    event: EventId,
    mut papers: Vec<PaperSummary>,
    exported: Result<Export>,
) -> Result<Vec<PaperSummary>> {
    let exported = match exported {
        Err(error) if error.code == Code::Unsupported => Export::of(client, event, &papers).await?,
        other => other?,
    };
    let reviews = exported.into_latest_reviews();
    for paper in &mut papers {
        let reviews = reviews.get(&paper.contribution);
        paper.score = mean(reviews.into_iter().flatten().filter_map(WireReview::score));
        paper.reviews = reviews.map(Vec::len);
    }
    Ok(papers)
}

fn in_cards(markup: &str) -> Vec<PaperSummary> {
    const ICONS: [(&str, PaperState); 4] = [
        ("file-eye", PaperState::Submitted),
        ("checkmark", PaperState::Accepted),
        ("cross", PaperState::Rejected),
        ("tilde", PaperState::ToBeCorrected),
    ];
    let in_card = |card: ElementRef| {
        let link = select(card, ".row-title a").pop()?;
        let state =
            ICONS.iter().find(|(icon, _)| has(card, &format!(".submitter + .icon-{icon}"))).map(|(_, state)| *state);
        let contribution = numbers_after(link.attr("href")?, "/papers/").next()?;
        let public_id = card.attr("data-friendly-id")?.parse().ok()?;
        Some(PaperSummary {
            state,
            is_review_due: state == Some(PaperState::Submitted) && has(card, ".icon-hour-glass2"),
            ..PaperSummary::new(contribution, public_id, text_of(link).split_once(": ")?.1)
        })
    };
    let page = Html::parse_document(markup);
    select(page.root_element(), ".paper-contribution-list .contribution-row").into_iter().filter_map(in_card).collect()
}
