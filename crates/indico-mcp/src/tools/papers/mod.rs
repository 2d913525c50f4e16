//! Peer review of the papers that go with talks.

mod assign_paper_reviewers;
mod comment_paper;
mod get_paper;
mod judge_paper;
mod list_papers;
mod review_paper;
mod set_call_for_papers;
mod submit_paper;

use indico_model::time::Zone;

use crate::tools::prelude::*;

super::toolset![
    set_call_for_papers,
    list_papers,
    get_paper,
    submit_paper,
    assign_paper_reviewers,
    review_paper,
    comment_paper,
    judge_paper,
];

/// A result about one paper.
#[derive(Serialize)]
struct About<T> {
    event_id: EventId,
    contribution_id: ContributionId,
    timezone: Zone,
    url: String,
    #[serde(flatten)]
    details: T,
}

impl<T> About<T> {
    fn new(call: &Call, event_id: EventId, contribution_id: ContributionId, (details, timezone): (T, Zone)) -> Self {
        let url = indico::papers::url(call.client(), event_id, contribution_id);
        Self { event_id, contribution_id, timezone, url, details }
    }
}
