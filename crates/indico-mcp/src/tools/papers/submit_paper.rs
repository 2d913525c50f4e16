use indico::papers::{self, Revision};

use super::About;
use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Submit the paper for your talk, or a new revision once corrections were asked for. Indico \
                       mails its reviewers.";
    Tool::old_write("submit_paper", Effects::ADDS, description, run).routes(&[papers::SUBMIT]).needs_local_files()
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    contribution_id: ContributionId,
    /// All of the revision's files.
    file_paths: Vec<String>,
    /// One for each file, if the call has types that extensions do not tell apart.
    file_types: Option<Vec<String>>,
}

async fn run(call: Call, given: Parameters) -> Result<About<Revision>> {
    let Parameters { event_id, contribution_id, file_paths, file_types } = given;
    let files = file_paths.iter().map(|path| call.uploads().open(path)).collect::<Result<_>>()?;
    let types = file_types.unwrap_or_default();
    let revision = papers::submit(call.client(), event_id, contribution_id, files, &types).await?;
    Ok(About::new(&call, event_id, contribution_id, revision))
}
