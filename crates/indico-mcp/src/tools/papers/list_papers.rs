use indico::papers::{self, PaperSummary};
use indico_model::reviewing::PaperState;
use indico_model::text::Words;

use crate::tools::common::reviews::rank;
use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "List the papers that you manage, judge, review or submitted, with their contribution_id. \
                       Managers also get scores and who is assigned.";
    Tool::read("list_papers", description, run).lists(&["papers"]).routes(&[papers::LIST])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    /// submitted: waiting for a judgment. missing: talks without a paper, which are otherwise left out.
    state: Option<PaperState>,
    /// Words of a title, or of an assigned person's name.
    query: Option<String>,
    /// Highest score first.
    by_score: Option<bool>,
}

#[derive(Serialize)]
struct Papers {
    event_id: EventId,
    papers: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    contribution_id: ContributionId,
    public_id: PublicId,
    title: String,
    state: Option<PaperState>,
    revision: Option<u32>,
    score: Option<f64>,
    reviews: Option<usize>,
    your_review_is_due: Option<bool>,
    judges: Vec<String>,
    content_reviewers: Vec<String>,
    layout_reviewers: Vec<String>,
}

async fn run(call: Call, Parameters { event_id, state, query, by_score }: Parameters) -> Result<Papers> {
    let mut papers = papers::list(call.client(), event_id, state == Some(PaperState::Missing)).await?;
    let words = Words::new(query.as_deref());
    papers.retain(|paper| {
        let people = [&paper.judges, &paper.content_reviewers, &paper.layout_reviewers].into_iter().flatten();
        let is_wanted = if state.is_some() { paper.state == state } else { paper.state != Some(PaperState::Missing) };
        is_wanted && words.all_in(people.chain([&paper.title]))
    });
    if by_score == Some(true) {
        rank(&mut papers, |paper| paper.score);
    }
    Ok(Papers { event_id, papers: papers.into_iter().map(row).collect() })
}

fn row(paper: PaperSummary) -> Row {
    Row {
        contribution_id: paper.contribution,
        public_id: paper.public_id,
        title: paper.title,
        state: paper.state,
        revision: paper.revision,
        score: paper.score,
        reviews: paper.reviews,
        your_review_is_due: paper.is_review_due.then_some(true),
        judges: paper.judges,
        content_reviewers: paper.content_reviewers,
        layout_reviewers: paper.layout_reviewers,
    }
}
