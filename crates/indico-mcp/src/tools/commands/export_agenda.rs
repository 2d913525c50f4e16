//! `export-agenda`, which is no tool for agents: it writes a file for a person to edit.

use std::io::{ErrorKind, Write};

use indico_model::ids::EventId;
use indico_model::{Error, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::files::expand_home;
use crate::runtime::{Call, Tool};
use crate::tools::common::agenda_file::{self, AgendaFile, SheetFormat};

pub fn tool() -> Tool {
    let description = "Write an event's agenda to an XLSX or CSV file, to edit it and give it to apply-agenda.";
    Tool::read("export_agenda", description, run).routes(&[agenda_file::ROUTES])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    /// The file to write, ending in .xlsx or .csv.
    file: String,
    /// Replace the file if it exists.
    #[serde(default)]
    overwrite: bool,
}

#[derive(Serialize)]
struct Exported {
    event_id: EventId,
    file: String,
    rows: usize,
}

async fn run(call: Call, Parameters { event_id, file, overwrite }: Parameters) -> Result<Exported> {
    let path = expand_home(&file);
    let format = match path.extension().map(|ending| ending.to_ascii_lowercase()) {
        Some(ending) if ending == "xlsx" => SheetFormat::Xlsx,
        Some(ending) if ending == "csv" => SheetFormat::Csv,
        _ => return Err(Error::invalid_input(format!("{file:?} must end in .xlsx or .csv."))),
    };
    let AgendaFile { bytes, rows, .. } = AgendaFile::of(call.client(), event_id, format).await?;
    let opened = std::fs::File::options().write(true).create(true).truncate(true).create_new(!overwrite).open(&path);
    opened.and_then(|mut opened| opened.write_all(&bytes)).map_err(|error| match error.kind() {
        ErrorKind::AlreadyExists => {
            Error::conflict(format!("{file:?} exists. Choose another name, or add --overwrite."))
        }
        _ => Error::invalid_input(format!("{file:?} cannot be written: {error}.")),
    })?;
    Ok(Exported { event_id, file, rows })
}
