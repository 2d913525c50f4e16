use indico::papers::{self, NewRevision, RevisionValues};

use super::result::{AboutPaper, RevisionResult};
use crate::tools::common::reviews::{WITH_ZONE, just_now, with_zone};
use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Submit the paper for your talk, or a new revision once corrections were asked for. Indico \
                       mails its reviewers.";
    // A second revision is refused until a judge asks for it.
    let effects = Effects {
        mails: Mails::Sometimes,
        undo: Undo::Never("Indico has no way to take a submitted paper back."),
        repeatable: true,
        ..Effects::ADDS
    };
    Tool::write("submit_paper", effects, description, prepare).routes(&[papers::SUBMIT, WITH_ZONE]).needs_local_files()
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

struct Submitting {
    about: AboutPaper,
    submission: NewRevision,
}

async fn prepare(call: Call, given: Parameters) -> Result<Submitting> {
    let (client, Parameters { event_id, contribution_id, file_paths, file_types }) = (call.client(), given);
    let files = file_paths.iter().map(|path| call.uploads().open(path)).collect::<Result<_>>()?;
    let values = RevisionValues { files, file_types: file_types.unwrap_or_default() };
    let (submission, zone) =
        with_zone(client, event_id, values.prepare(client, event_id, contribution_id), just_now).await?;
    Ok(Submitting { about: AboutPaper::new(client, event_id, contribution_id, zone), submission })
}

impl Change for Submitting {
    async fn preview(&self, client: &Client) -> Result<Preview> {
        self.submission.check_admission(client).await?;
        if self.submission.is_correction() {
            client.warn("Indico mails the paper's reviewers, unless the event is set up not to.");
        }
        Ok(Preview::new(&self.about, self.submission.changes()))
    }

    async fn apply(self, writer: &Writer) -> Result<Receipt> {
        let revision = self.submission.create(writer).await?;
        Ok(Receipt::new(self.about.with(RevisionResult::new(revision, &self.about.timezone))))
    }
}
