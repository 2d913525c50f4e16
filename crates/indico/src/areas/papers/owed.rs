//! Who has yet to review a paper.

use indico_model::Result;
use indico_model::ids::{ContributionId, EventId, UserId};
use indico_model::reviewing::{PaperState, ReviewType};
use indico_model::text::single_spaced;
use serde::Deserialize;

use super::assignment_list::{AssignmentList, MANAGERS, People};
use super::list::{EXPORT_SOME, Export, managers_table};
use super::teams::{self, TeamsForm};
use super::wire::Named;
use super::{PaperRole, PaperSummary, table};
use crate::http::{Client, Route};
use crate::users::principals::{self, Principal};
use crate::wire::WithId;

pub const REVIEWERS: Route =
    Route::group(&[teams::FORM, principals::IN_EVENT, MANAGERS.table, MANAGERS.filter, MANAGERS.dialog, EXPORT_SOME]);

const KINDS: [(PaperRole, ReviewType); 2] =
    [(PaperRole::ContentReviewer, ReviewType::Content), (PaperRole::LayoutReviewer, ReviewType::Layout)];

pub struct Reviewer {
    pub who: Principal,
    /// The ids and titles of their papers that await judgment, and whose latest revision they have not reviewed.
    pub owes: Vec<(ContributionId, String)>,
}

/// The members of each kind of reviewing that is on, so someone may come twice. For those who manage papers.
pub async fn reviewers(client: &Client, event: EventId) -> Result<Vec<Reviewer>> {
    let form = TeamsForm::load(client, event).await?;
    let mut seats = Vec::new();
    for (role, kind) in KINDS.into_iter().filter(|(role, _)| form.has(*role)) {
        seats.extend(form.identifiers(role)?.into_iter().map(|identifier| (role, kind, identifier)));
    }
    if seats.is_empty() {
        return Ok(Vec::new());
    }
    let identifiers = seats.iter().map(|(_, _, identifier)| identifier).collect();
    let (known, markup) =
        tokio::try_join!(principals::in_event(client, event, identifiers), managers_table(client, event, false))?;
    let name_of = |who: &Principal| single_spaced(&who.name);
    let team: People = known.values().filter_map(|who| Some((who.user_id()?, name_of(who)))).collect();
    let mut waiting = table::read(&markup, &team.iter().map(|(_, name)| name.clone()).collect::<Vec<_>>())?;
    waiting.retain(|paper| paper.state == Some(PaperState::Submitted));
    let done = reviews_of(client, event, &waiting).await?;

    let mut reviewers = Vec::new();
    for (role, kind, identifier) in seats {
        let Some((who, user)) = known.get(&identifier).and_then(|who| Some((who, who.user_id()?))) else { continue };
        let list = AssignmentList { routes: &MANAGERS, event, role };
        let assigned = assigned_to(client, list, (user, &name_of(who)), &team, &waiting).await?;
        let owed = assigned.into_iter().filter(|paper| !done.contains(&(paper.contribution, user, kind)));
        let owes = owed.map(|paper| (paper.contribution, paper.title.clone())).collect();
        reviewers.push(Reviewer { who: who.clone(), owes });
    }
    Ok(reviewers)
}

/// The table has only names, so for namesakes each paper's dialog is asked.
async fn assigned_to<'a>(
    client: &Client,
    list: AssignmentList,
    (user, name): (UserId, &str),
    team: &People,
    papers: &'a [PaperSummary],
) -> Result<Vec<&'a PaperSummary>> {
    let is_theirs = |other: &String| other.to_lowercase() == name.to_lowercase();
    let names_them = |paper: &&PaperSummary| match list.role {
        PaperRole::LayoutReviewer => paper.layout_reviewers.iter().any(is_theirs),
        _ => paper.content_reviewers.iter().any(is_theirs),
    };
    let has_namesake = team.iter().any(|(other, name)| *other != user && is_theirs(name));
    let (named, mut assigned) = (papers.iter().filter(names_them).collect::<Vec<_>>(), Vec::new());
    for paper in named {
        if !has_namesake || list.holders(client, &[paper.contribution]).await?.iter().any(|(id, _)| *id == user) {
            assigned.push(paper);
        }
    }
    Ok(assigned)
}

/// Those of each paper's latest revision.
async fn reviews_of(
    client: &Client,
    event: EventId,
    papers: &[PaperSummary],
) -> Result<Vec<(ContributionId, UserId, ReviewType)>> {
    #[derive(Deserialize)]
    struct Review {
        user: WithId<UserId>,
        group: Named<ReviewType>,
    }

    if papers.is_empty() {
        return Ok(Vec::new());
    }
    let latest = Export::<Review>::of(client, event, papers).await?.into_latest_reviews();
    let reviews = latest.iter().flat_map(|(paper, all)| all.iter().map(|it| (*paper, it.user.id, it.group.name)));
    Ok(reviews.collect())
}
