use indico::papers::{self, Listed, State};
use indico_model::text::Words;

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
    state: Option<State>,
    /// Words of a title, or of an assigned person's name.
    query: Option<String>,
    /// Highest score first.
    by_score: Option<bool>,
}

#[derive(Serialize)]
struct Papers {
    event_id: EventId,
    papers: Vec<Listed>,
}

async fn run(call: Call, Parameters { event_id, state, query, by_score }: Parameters) -> Result<Papers> {
    let mut papers = papers::list(call.client(), event_id, state == Some(State::Missing)).await?;
    let words = Words::new(query.as_deref());
    papers.retain(|paper| {
        let people = [&paper.judges, &paper.content_reviewers, &paper.layout_reviewers].into_iter().flatten();
        let is_wanted = if state.is_some() { paper.state == state } else { paper.state != Some(State::Missing) };
        is_wanted && words.all_in(people.chain([&paper.title]))
    });
    if by_score == Some(true) {
        indico::reviewing::rank(&mut papers, |paper| paper.score);
    }
    Ok(Papers { event_id, papers })
}
