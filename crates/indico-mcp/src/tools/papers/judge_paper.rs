use indico::papers::{self, NewJudgment};
use indico_model::reviewing::PaperAction;

use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description =
        "Accept or reject a paper, or ask for corrections, as its judge or a manager. Indico mails the author.";
    let effects = Effects {
        mails: Mails::Sometimes,
        undo: Undo::Except("Mail that has gone out; the judge and date of an earlier request for corrections"),
        ..Effects::EDITS
    };
    Tool::write("judge_paper", effects, description, prepare).routes(&[papers::JUDGE])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    /// From list_papers.
    contribution_id: ContributionId,
    action: PaperAction,
    /// For the author.
    comment: Option<String>,
}

#[derive(Serialize)]
struct Judged {
    event_id: EventId,
    contribution_id: ContributionId,
    title: String,
    url: String,
}

struct Decision {
    result: Judged,
    judgment: NewJudgment,
}

async fn prepare(
    call: Call,
    Parameters { event_id, contribution_id, action, comment }: Parameters,
) -> Result<Decision> {
    let (client, comment) = (call.client(), comment.unwrap_or_default());
    let judgment = NewJudgment::prepare(client, event_id, contribution_id, action, &comment).await?;
    let (title, url) = (judgment.title.clone(), papers::url(client, event_id, contribution_id));
    Ok(Decision { result: Judged { event_id, contribution_id, title, url }, judgment })
}

impl Change for Decision {
    async fn preview(&self, client: &Client) -> Result<Preview> {
        client.warn("Indico mails the author, unless the event is set up not to.");
        Ok(Preview::new(&self.result, self.judgment.changes()))
    }

    async fn apply(self, writer: &Writer) -> Result<Receipt> {
        Ok(Receipt::changed(self.result, self.judgment.create(writer).await?))
    }
}
