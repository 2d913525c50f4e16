use indico::papers;
use indico::reviewing::{Comment, Visibility};

use super::About;
use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Comment on a paper under review. Indico mails those who may read the comment.";
    Tool::old_write("comment_paper", Effects::ADDS, description, run).routes(&[papers::COMMENT])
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
    let Parameters { event_id, contribution_id, text, visibility } = given;
    let added = papers::comment(call.client(), event_id, contribution_id, &text, visibility).await?;
    Ok(About::new(&call, event_id, contribution_id, added))
}
