use super::{Export, Format, Parameters};
use crate::files::Name;
pub use crate::tools::common::agenda_file::ROUTES;
use crate::tools::common::agenda_file::{AgendaFile, SheetFormat};
use crate::tools::prelude::*;

pub async fn export(call: &Call, given: Parameters) -> Result<Export> {
    given.allow_only(&["event_id"], "An agenda")?;
    let event = given.event_id.ok_or_else(|| Error::invalid_input("An agenda needs event_id."))?;
    let (format, extension) = match given.format {
        None | Some(Format::Xlsx) => (SheetFormat::Xlsx, ".xlsx"),
        Some(Format::Csv) => (SheetFormat::Csv, ".csv"),
        Some(_) => return Err(Error::invalid_input("An agenda's format is xlsx or csv.")),
    };
    let AgendaFile { event_title, bytes, rows } = AgendaFile::of(call.client(), event, format).await?;
    Ok(Export {
        name: Name::of_title(&event_title, extension),
        content: bytes,
        entries: rows,
        clock: Default::default(),
    })
}
