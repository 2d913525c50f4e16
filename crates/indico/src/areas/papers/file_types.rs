//! The types into which a call for papers sorts a revision's files.

use indico_model::ids::EventId;
use indico_model::text::{comma_list, pick};
use indico_model::{Error, Result, if_found};
use serde::Deserialize;

use crate::http::{Client, Route, Upload};

pub(super) const READ: Route = Route::get("event/{event}/papers/api/file-types/");

#[derive(Clone, Deserialize)]
pub(super) struct FileType {
    pub id: u32,
    pub name: String,
    /// None means any.
    extensions: Vec<String>,
    required: bool,
    allow_multiple_files: bool,
}

/// `None` for releases before 3.3.10, which have no types.
pub(super) async fn read(client: &Client, event: EventId) -> Result<Option<Vec<FileType>>> {
    if_found(client.read(READ.at(&[&event])).json().await)
}

/// The type of each file: the one that `names` has for it, or else the one that its extension fits.
pub(super) fn of_each(known: &[FileType], files: &[Upload], names: &[String]) -> Result<Vec<FileType>> {
    let types = files.iter().enumerate().map(|(place, file)| match names.get(place) {
        Some(name) => pick(known, name, |it| vec![&it.name]).cloned().map_err(|error| error.about("file_types")),
        None => by_extension(known, file),
    });
    let types = types.collect::<Result<Vec<_>>>()?;
    for FileType { id, name, required, allow_multiple_files, .. } in known {
        match types.iter().filter(|it| it.id == *id).count() {
            0 if *required => return Err(Error::rejected(format!("This call requires a file of the type {name:?}."))),
            2.. if !allow_multiple_files => {
                return Err(Error::rejected(format!("This call takes only one file of the type {name:?}.")));
            }
            _ => {}
        }
    }
    Ok(types)
}

fn by_extension(known: &[FileType], file: &Upload) -> Result<FileType> {
    let extension = file.name.rsplit_once('.').map_or("", |(_, extension)| extension);
    let fits = |it: &&FileType| {
        it.extensions.is_empty() || it.extensions.iter().any(|allowed| allowed.eq_ignore_ascii_case(extension))
    };
    if let [only] = known.iter().filter(fits).collect::<Vec<_>>().as_slice() {
        return Ok((*only).clone());
    }
    let offered = comma_list(known.iter().map(|it| format!("{:?} ({})", it.name, it.extensions.join(", "))), 20);
    Err(Error::invalid_input(format!("{:?} is not plainly one of this call's file_types: {offered}.", file.name)))
}
