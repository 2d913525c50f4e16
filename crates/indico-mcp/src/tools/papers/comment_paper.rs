use indico::events::{self, Event};
use indico::papers;
use indico::reviewing::{Comment, Visibility};

use super::About;
use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Comment on a paper under review. Indico mails those who may read the comment.";
    Tool::new("comment_paper", Effect::Create, description, run).routes(&[events::READ, papers::COMMENT])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    /// From list_papers.
    contribution_id: ContributionId,
    /// Markdown.
    text: String,
    /// judges, reviewers (too) or contributors (the authors too). By default the narrowest open to you.
    visibility: Option<Visibility>,
}

async fn run(call: Call, given: Parameters) -> Result<About<Comment>> {
    let (event, talk) = (Event::read(call.client(), given.event_id).await?, given.contribution_id);
    let added = papers::comment(call.client(), event.id, talk, &event.zone, &given.text, given.visibility).await?;
    Ok(About::new(&call, event, talk, added))
}
