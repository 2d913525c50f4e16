use indico::abstracts;
use indico::reviewing::{Comment, Visibility};

use super::About;
use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Comment on an abstract under review. Indico mails its readers if the event is set up to.";
    Tool::old_write("comment_abstract", Effects::ADDS, description, run).routes(&[abstracts::COMMENT])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    abstract_id: AbstractId,
    /// Markdown.
    text: String,
    /// The widest circle to read it; contributors are the authors. By default the narrowest open to you.
    visibility: Option<Visibility>,
}

async fn run(call: Call, Parameters { event_id, abstract_id, text, visibility }: Parameters) -> Result<About<Comment>> {
    let added = abstracts::comment(call.client(), event_id, abstract_id, &text, visibility).await?;
    Ok(About::new(&call, event_id, abstract_id, added))
}
