//! Submitting a paper, or a corrected revision of it.

use std::collections::BTreeMap;

use indico_model::ids::{ContributionId, EventId};
use indico_model::text::{comma_list, pick};
use indico_model::time::{Timestamp, Zone};
use indico_model::{Code, Error, Result, if_allowed};
use serde::Deserialize;
use serde_json::json;

use super::{Paper, READ, Revision, State};
use crate::contributions::{self, Contribution};
use crate::events::{Event, clocks};
use crate::http::{Client, Route, Upload, Verb, confirm};
use crate::reviewing::name_of;

const FILE_TYPES: Route = Route::get("event/{event}/papers/api/file-types/");
const UPLOAD: Route = Route::new(Verb::Post, "event/{event}/contributions/{contribution}/paper/upload");
// `submit` takes files by type, and `submit-single` is for events that have no types.
const FIRST: Route = Route::new(Verb::Post, "event/{event}/contributions/{contribution}/paper/{submit}");
const REVISED: Route = Route::new(Verb::Post, "event/{event}/papers/api/{contribution}/paper/{submit}");
pub const SUBMIT: Route = Route::group(&[FILE_TYPES, UPLOAD, FIRST, REVISED, READ, contributions::READ]);

#[derive(Deserialize)]
struct FileType {
    id: u32,
    name: String,
    /// None means any.
    extensions: Vec<String>,
}

/// `types` names the type of each file; without them, extensions decide.
pub async fn submit(
    client: &Client,
    event: EventId,
    contribution: ContributionId,
    files: Vec<Upload>,
    types: &[String],
) -> Result<(Revision, Zone)> {
    check(&files, types)?;
    let utc = Zone::UTC;
    let (zone, paper, stored, known_types) = tokio::join!(
        async { clocks::at_instants(client, &Event::read(client, event).await?.zone, [Timestamp::now()]).await },
        Paper::read(client, event, contribution, &utc),
        Contribution::read(client, event, contribution),
        client.read(FILE_TYPES.at(&[&event])).json::<Vec<FileType>>(),
    );
    let zone = zone?;
    let (route, earlier) = match paper {
        Ok(paper) if paper.state == State::ToBeCorrected => (REVISED, paper.revisions.len()),
        Ok(paper) => {
            return Err(Error::conflict(format!(
                "This talk's paper is {} already. Indico takes a new revision only once a judge asks for corrections.",
                name_of(paper.state)
            )));
        }
        Err(error) if error.code == Code::NotFound => {
            if_allowed(stored)?;
            (FIRST, 0)
        }
        Err(error) => return Err(error),
    };
    let request = |way: &str| {
        client.old_writer().write(route.at(&[&event, &contribution, &way]), format!("submitting paper {contribution}"))
    };
    let request = match known_types {
        // Releases before 3.3.10 have no types, and take the files with the submission.
        Err(error) if error.code == Code::NotFound => {
            files.into_iter().fold(request("submit"), |request, file| request.file("files", file))
        }
        Err(error) => return Err(error),
        Ok(known) if known.is_empty() && types.is_empty() => {
            request("submit-single").body(json!({"files": upload(client, event, contribution, files).await?}))
        }
        Ok(known) => {
            let ids = files.iter().enumerate().map(|(place, file)| type_of(&known, file, types.get(place)));
            let ids = ids.collect::<Result<Vec<_>>>()?;
            let mut by_type: BTreeMap<u32, Vec<String>> = BTreeMap::new();
            for (id, uuid) in ids.into_iter().zip(upload(client, event, contribution, files).await?) {
                by_type.entry(id).or_default().push(uuid);
            }
            request("submit").body(json!({"files": by_type}))
        }
    };
    let sent = request.done().await.map_err(|error| match error.code {
        Code::Forbidden => {
            error.and("A paper comes from its talk's own speakers and submitters, while the call is open.")
        }
        // A locked event still takes papers, and Indico refuses for a closed call as it does elsewhere for a lock.
        Code::Locked => Error::forbidden("The call for papers is closed. A manager can open it."),
        _ => error,
    });
    let look = async {
        match Paper::read(client, event, contribution, &zone).await {
            Ok(paper) if paper.revisions.len() > earlier => paper.into_latest().map(Some),
            Err(error) if error.code != Code::NotFound => Err(error),
            _ => Ok(None),
        }
    };
    Ok((confirm(sent, look).await?, zone))
}

fn check(files: &[Upload], types: &[String]) -> Result<()> {
    match files.iter().find(|file| file.size == 0) {
        Some(empty) => Err(Error::invalid_input(format!("The file {:?} is empty.", empty.name))),
        None if files.is_empty() => Err(Error::invalid_input("file_paths is empty.")),
        None if !types.is_empty() && types.len() != files.len() => {
            Err(Error::invalid_input("file_types must name one type for each of file_paths."))
        }
        None => Ok(()),
    }
}

fn type_of(known: &[FileType], file: &Upload, name: Option<&String>) -> Result<u32> {
    if let Some(name) = name {
        return Ok(pick(known, name, |kind| vec![&kind.name]).map_err(|error| error.about("file_types"))?.id);
    }
    let extension = file.name.rsplit_once('.').map_or("", |(_, extension)| extension);
    let fits = |kind: &&FileType| {
        kind.extensions.is_empty() || kind.extensions.iter().any(|allowed| allowed.eq_ignore_ascii_case(extension))
    };
    if let [only] = known.iter().filter(fits).collect::<Vec<_>>().as_slice() {
        return Ok(only.id);
    }
    let offered = comma_list(known.iter().map(|kind| format!("{:?} ({})", kind.name, kind.extensions.join(", "))), 20);
    Err(Error::invalid_input(format!("{:?} is not plainly one of this call's file_types: {offered}.", file.name)))
}

/// Uploads are not part of the paper until it is submitted; Indico clears away those that never are.
async fn upload(
    client: &Client,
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
        let request =
            client.old_writer().write(UPLOAD.at(&[&event, &contribution]), format!("uploading {:?}", file.name));
        let broke_off = Error::unavailable(format!("Indico's answer to the upload of {:?} was lost.", file.name));
        let uploaded = request.file("file", file).json::<Uploaded>().await;
        let uploaded = uploaded.map_err(|error| if error.code == Code::UnknownOutcome { broke_off } else { error });
        uuids.push(uploaded.map_err(|error| error.and("The paper was not submitted."))?.uuid);
    }
    Ok(uuids)
}
