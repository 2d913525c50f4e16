use indico::papers::{self, NewComment};
use indico::reviewing::CommentValues;
use indico_model::reviewing::CommentVisibility;

use super::result::AboutPaper;
use crate::tools::common::reviews::{CommentResult, WITH_ZONE, just_now, with_zone};
use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Comment on a paper under review. Indico mails those who may read the comment.";
    // No setting turns the mail off, but the caller may be its only reader.
    let effects = Effects { mails: Mails::Sometimes, undo: Undo::BUT_MAIL, ..Effects::ADDS };
    Tool::write("comment_paper", effects, description, prepare).routes(&[papers::COMMENT, WITH_ZONE])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    /// From list_papers.
    contribution_id: ContributionId,
    /// Markdown.
    text: String,
    /// judges, reviewers (too) or contributors (the authors too). By default the narrowest open to you.
    visibility: Option<CommentVisibility>,
}

struct Commenting {
    about: AboutPaper,
    comment: NewComment,
}

async fn prepare(call: Call, given: Parameters) -> Result<Commenting> {
    let Parameters { event_id, contribution_id, text, visibility } = given;
    let (client, values) = (call.client(), CommentValues { text, visibility });
    let comment = NewComment::prepare(client, event_id, contribution_id, &values);
    let (comment, zone) = with_zone(client, event_id, comment, just_now).await?;
    Ok(Commenting { about: AboutPaper::new(client, event_id, contribution_id, zone), comment })
}

impl Change for Commenting {
    async fn preview(&self, client: &Client) -> Result<Preview> {
        client.warn("Indico mails the comment to those of the paper's judges, reviewers and authors who may read it.");
        Ok(Preview::new(&self.about, self.comment.changes()))
    }

    async fn apply(self, writer: &Writer) -> Result<Receipt> {
        let added = self.comment.create(writer).await?;
        Ok(Receipt::new(self.about.with(CommentResult::new(added, &self.about.timezone))))
    }
}
