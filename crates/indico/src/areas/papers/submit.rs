//! Submitting a paper, or a corrected revision of it.

use std::collections::BTreeMap;

use indico_model::ids::{ContributionId, EventId};
use indico_model::reviewing::PaperState;
use indico_model::{Changes, Code, Error, Result, if_allowed};
use serde::Deserialize;
use serde_json::json;

use super::file_types::{self, FileType};
use super::{Paper, READ, Revision};
use crate::contributions::{self, Contribution};
use crate::html::numbers_after;
use crate::http::{Client, Right, Route, Upload, Verb, Writer, confirm};

const SUBMITTABLE: Route = Route::get("event/{event}/papers/select-contribution");
const UPLOAD: Route = Route::new(Verb::Post, "event/{event}/contributions/{contribution}/paper/upload");
// `submit` takes files by type, and `submit-single` is for events that have no types.
const FIRST: Route = Route::new(Verb::Post, "event/{event}/contributions/{contribution}/paper/{submit}");
const REVISED: Route = Route::new(Verb::Post, "event/{event}/papers/api/{contribution}/paper/{submit}");
pub const SUBMIT: Route =
    Route::group(&[file_types::READ, SUBMITTABLE, UPLOAD, FIRST, REVISED, READ, contributions::READ]);

pub struct RevisionValues {
    pub files: Vec<Upload>,
    /// The name of each file's type. Without them, extensions decide.
    pub file_types: Vec<String>,
}

pub struct NewRevision {
    event: EventId,
    contribution: ContributionId,
    files: Vec<Upload>,
    delivery: Delivery,
    /// How many revisions the paper has so far.
    revisions: usize,
}

/// How Indico takes the files.
enum Delivery {
    /// With the submission, in releases that have no types.
    Attached,
    /// Uploaded first, in an event that has no types.
    Untyped,
    /// Uploaded first, each as this type.
    Typed(Vec<FileType>),
}

impl RevisionValues {
    pub async fn prepare(self, client: &Client, event: EventId, contribution: ContributionId) -> Result<NewRevision> {
        self.check()?;
        let (paper, stored, known_types) = tokio::join!(
            Paper::read(client, event, contribution),
            Contribution::read(client, event, contribution),
            file_types::read(client, event),
        );
        let revisions = match paper {
            Ok(Paper { state: PaperState::ToBeCorrected, rights, revisions, .. }) => {
                if !rights.can_submit && !rights.can_manage {
                    return Err(Right::SubmitPaper.refusal("The token's user may not submit this paper."));
                }
                revisions.len()
            }
            Ok(Paper { state, .. }) => {
                return Err(Error::conflict(format!(
                    "This talk's paper is {state} already. Indico takes a new revision only once a judge asks for \
                     corrections."
                )));
            }
            Err(error) if error.code == Code::NotFound => if_allowed(stored).map(|_| 0)?,
            Err(error) => return Err(error),
        };
        let delivery = match known_types? {
            None => Delivery::Attached,
            Some(known) if known.is_empty() && self.file_types.is_empty() => Delivery::Untyped,
            Some(known) => Delivery::Typed(file_types::of_each(&known, &self.files, &self.file_types)?),
        };
        Ok(NewRevision { event, contribution, files: self.files, delivery, revisions })
    }

    fn check(&self) -> Result<()> {
        match self.files.iter().find(|file| file.size == 0) {
            Some(empty) => Err(Error::invalid_input(format!("The file {:?} is empty.", empty.name))),
            None if self.files.is_empty() => Err(Error::invalid_input("file_paths is empty.")),
            None if !self.file_types.is_empty() && self.file_types.len() != self.files.len() => {
                Err(Error::invalid_input("file_types must name one type for each of file_paths."))
            }
            None => Ok(()),
        }
    }
}

impl NewRevision {
    pub fn is_correction(&self) -> bool {
        self.revisions > 0
    }

    pub fn changes(&self) -> Changes {
        let mut changes = Changes::default();
        let state = if self.is_correction() { PaperState::ToBeCorrected } else { PaperState::Missing };
        changes.note("state", state, PaperState::Submitted);
        changes.note("revision", self.is_correction().then_some(self.revisions), Some(self.revisions + 1));
        let types = if let Delivery::Typed(types) = &self.delivery { types.as_slice() } else { &[] };
        changes.merge(Changes::creating(json!({
            "files": self.files.iter().map(|file| &file.name).collect::<Vec<_>>(),
            "file_types": types.iter().map(|it| &it.name).collect::<Vec<_>>(),
        })));
        changes
    }

    /// Finds out beforehand what submitting a first revision would tell: whether the call is open to the caller.
    pub async fn check_admission(&self, client: &Client) -> Result<()> {
        if self.is_correction() {
            return Ok(());
        }
        let offered = client.read(SUBMITTABLE.at(&[&self.event])).page().await;
        let offered =
            offered.map_err(|it| if matches!(it.code, Code::Forbidden | Code::Locked) { closed() } else { it })?;
        // That list misses a right that someone has through a group.
        if !numbers_after(&offered, "/contributions/").any(|offer: ContributionId| offer == self.contribution) {
            client
                .warn("Indico does not list this talk as one that you can submit a paper for. A paper comes from its talk's own \
                 speakers and submitters, while the call is open.");
        }
        Ok(())
    }

    pub async fn create(self, writer: &Writer) -> Result<Revision> {
        let route = if self.is_correction() { REVISED } else { FIRST };
        let Self { event, contribution, files, delivery, revisions } = self;
        let request = |way: &str| {
            writer.write(route.at(&[&event, &contribution, &way]), format!("submitting paper {contribution}"))
        };
        let request = match delivery {
            Delivery::Attached => {
                files.into_iter().fold(request("submit"), |request, file| request.file("files", file))
            }
            Delivery::Untyped => {
                request("submit-single").body(json!({"files": upload(writer, event, contribution, files).await?}))
            }
            Delivery::Typed(types) => {
                let mut by_type: BTreeMap<u32, Vec<String>> = BTreeMap::new();
                for (file_type, uuid) in types.iter().zip(upload(writer, event, contribution, files).await?) {
                    by_type.entry(file_type.id).or_default().push(uuid);
                }
                request("submit").body(json!({"files": by_type}))
            }
        };
        let sent = request.done().await.map_err(|error| match error.code {
            // A locked event still takes papers, and Indico refuses for a closed call as it does elsewhere for a lock.
            Code::Locked => closed(),
            _ => error,
        });
        let look = async {
            match Paper::read(writer, event, contribution).await {
                Ok(paper) if paper.revisions.len() > revisions => paper.into_latest().map(Some),
                Err(error) if error.code != Code::NotFound => Err(error),
                _ => Ok(None),
            }
        };
        confirm(sent, look).await
    }
}

fn closed() -> Error {
    Error::forbidden("The call for papers is closed. A manager can open it.")
}

/// Uploads are not part of the paper until it is submitted; Indico clears away those that never are.
async fn upload(
    writer: &Writer,
    event: EventId,
    contribution: ContributionId,
    files: Vec<Upload>,
) -> Result<Vec<String>> {
    #[derive(Deserialize)]
    struct Uploaded {
        uuid: String,
    }

    let mut uuids = Vec::new();
    for file in files {
        let request = writer.write(UPLOAD.at(&[&event, &contribution]), format!("uploading {:?}", file.name));
        let broke_off = Error::unavailable(format!("Indico's answer to the upload of {:?} was lost.", file.name));
        let uploaded = request.file("file", file).json::<Uploaded>().await;
        let uploaded = uploaded.map_err(|error| if error.code == Code::UnknownOutcome { broke_off } else { error });
        uuids.push(uploaded.map_err(|error| error.and("The paper was not submitted."))?.uuid);
    }
    Ok(uuids)
}
