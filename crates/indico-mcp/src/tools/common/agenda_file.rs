//! An event's agenda as a spreadsheet that `apply_agenda` takes back.

use indico::Route;
use indico_agenda::sheet::Spreadsheet;

use crate::tools::prelude::*;
use crate::workflows::timetable::{self, LiveProgramme};

pub const ROUTES: Route = timetable::EXPORT;

#[derive(Clone, Copy)]
pub enum SheetFormat {
    Xlsx,
    Csv,
}

impl SheetFormat {
    pub fn ending(self) -> &'static str {
        match self {
            Self::Xlsx => ".xlsx",
            Self::Csv => ".csv",
        }
    }

    pub fn write(self, table: &Spreadsheet) -> Result<Vec<u8>> {
        match self {
            Self::Xlsx => table.to_xlsx(),
            Self::Csv => table.to_csv(),
        }
    }
}

pub struct AgendaFile {
    pub event_title: String,
    pub bytes: Vec<u8>,
    pub rows: usize,
}

impl AgendaFile {
    pub async fn of(client: &Client, event: EventId, format: SheetFormat) -> Result<Self> {
        let LiveProgramme { event, programme, .. } = LiveProgramme::read_for_export(client, event).await?;
        let bytes = format.write(&Spreadsheet::of_programme(&programme))?;
        Ok(Self { event_title: event.title, bytes, rows: programme.activities().count() + programme.parts().count() })
    }
}
