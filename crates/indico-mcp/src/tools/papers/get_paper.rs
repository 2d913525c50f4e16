use indico::papers::{self, Paper};

use super::About;
use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Read a paper's revisions, with the reviews and comments that you may see and what your review \
                       must answer. Give a file's url to read_material for its text.";
    Tool::read("get_paper", description, run).routes(&[papers::READ])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    /// From list_papers.
    contribution_id: ContributionId,
}

async fn run(call: Call, Parameters { event_id, contribution_id }: Parameters) -> Result<About<Paper>> {
    let paper = Paper::with_zone(call.client(), event_id, contribution_id).await?;
    Ok(About::new(&call, event_id, contribution_id, paper))
}
