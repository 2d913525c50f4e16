use indico::abstracts::{self, NewComment};
use indico::reviewing::CommentValues;
use indico_model::reviewing::CommentVisibility;

use super::result::AboutAbstract;
use crate::tools::common::reviews::{CommentResult, WITH_ZONE, just_now, with_zone};
use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Comment on an abstract under review. Indico mails its readers if the event is set up to.";
    let effects = Effects { mails: Mails::Sometimes, undo: Undo::BUT_MAIL, ..Effects::ADDS };
    Tool::write("comment_abstract", effects, description, prepare).routes(&[abstracts::COMMENT, WITH_ZONE])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    abstract_id: AbstractId,
    /// Markdown.
    text: String,
    /// The widest circle to read it; contributors are the authors. By default the narrowest open to you.
    visibility: Option<CommentVisibility>,
}

struct Commenting {
    about: AboutAbstract,
    comment: NewComment,
}

async fn prepare(call: Call, Parameters { event_id, abstract_id, text, visibility }: Parameters) -> Result<Commenting> {
    let (client, values) = (call.client(), CommentValues { text, visibility });
    let comment = NewComment::prepare(client, event_id, abstract_id, &values);
    let (comment, zone) = with_zone(client, event_id, comment, just_now).await?;
    Ok(Commenting { about: AboutAbstract::new(client, event_id, abstract_id, zone), comment })
}

impl Change for Commenting {
    async fn preview(&self, client: &Client) -> Result<Preview> {
        client.warn("Indico mails the comment to its readers if the event is set up to.");
        Ok(Preview::new(&self.about, self.comment.changes()))
    }

    async fn apply(self, writer: &Writer) -> Result<Receipt> {
        let added = self.comment.create(writer).await?;
        Ok(Receipt::new(self.about.with(CommentResult::new(added, &self.about.timezone))))
    }
}
