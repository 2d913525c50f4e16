//! An event's agenda as a spreadsheet that `apply_agenda` takes back.

use indico::Route;
use indico_agenda::sheet;

use crate::tools::prelude::*;
use crate::workflows::timetable::{self, LiveProgramme};

pub const ROUTES: Route = timetable::EXPORT;

#[derive(Clone, Copy)]
pub enum SheetFormat {
    Xlsx,
    Csv,
}

pub struct AgendaFile {
    pub event_title: String,
    pub bytes: Vec<u8>,
    pub rows: usize,
}

impl AgendaFile {
    pub async fn of(client: &Client, event: EventId, format: SheetFormat) -> Result<Self> {
        let LiveProgramme { event, programme, .. } = LiveProgramme::read_for_export(client, event).await?;
        let bytes = match format {
            SheetFormat::Xlsx => sheet::to_xlsx(&programme)?,
            SheetFormat::Csv => sheet::to_csv(&programme)?,
        };
        Ok(Self { event_title: event.title, bytes, rows: programme.activities().count() + programme.parts().count() })
    }
}
