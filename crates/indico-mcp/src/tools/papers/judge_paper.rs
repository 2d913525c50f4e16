use indico::papers::{self, Verdict};
use indico_model::Changes;

use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description =
        "Accept or reject a paper, or ask for corrections, as its judge or a manager. Indico mails the author.";
    Tool::old_write("judge_paper", Effects::EDITS, description, run).routes(&[papers::JUDGE])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    /// From list_papers.
    contribution_id: ContributionId,
    action: Verdict,
    /// For the author.
    comment: Option<String>,
}

#[derive(Serialize)]
struct Judged {
    event_id: EventId,
    contribution_id: ContributionId,
    title: String,
    url: String,
    changed: Changes,
}

async fn run(call: Call, Parameters { event_id, contribution_id, action, comment }: Parameters) -> Result<Judged> {
    let (client, mut changed) = (call.client(), Changes::default());
    let (before, state) =
        papers::judge(client, event_id, contribution_id, action, &comment.unwrap_or_default()).await?;
    changed.note("state", before.state, state);
    Ok(Judged {
        event_id,
        contribution_id,
        title: before.title,
        url: papers::url(client, event_id, contribution_id),
        changed,
    })
}
