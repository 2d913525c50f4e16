//! Agenda spreadsheets, read in the child process.

use indico_agenda::sheet::{Reading, Table};
use indico_agenda::{Agenda, Programme};
use indico_model::{Cause, Code, Error, Result};
use serde::{Deserialize, Serialize};

use super::child::{DEADLINE, Parser};

pub(super) const PARSER: Parser =
    Parser { command: "extract-sheet", parse, excess: Cause::SheetTooLarge, deadline: DEADLINE };

/// The causes that the child's errors can have. They cross to the parent as positions in this list.
const CAUSES: [Cause; 2] = [Cause::SeveralTabs, Cause::SheetUnclear];
/// The reading is an argument of the child, and systems limit their length.
const LONGEST_READING: usize = 16_000;

#[derive(Serialize, Deserialize)]
enum ParsedSheet {
    Table(Table),
    TooLarge(String),
    Invalid(String, Vec<usize>),
}

pub async fn read_sheet(bytes: &[u8], reading: &Reading, event: &Programme) -> Result<Agenda> {
    let reading = serde_json::json!(reading).to_string();
    if reading.len() > LONGEST_READING {
        return Err(Error::too_large(format!("columns, cells and tabs may have {LONGEST_READING} bytes in all.")));
    }
    match PARSER.run(&[&reading], bytes).await? {
        ParsedSheet::Table(table) => table.agenda(event),
        ParsedSheet::TooLarge(message) => Err(Error::too_large(message)),
        ParsedSheet::Invalid(message, causes) => {
            let causes = causes.into_iter().filter_map(|position| CAUSES.get(position).cloned());
            Err(causes.fold(Error::invalid_input(message), Error::because))
        }
    }
}

fn parse(bytes: Vec<u8>, arguments: &[String]) -> serde_json::Result<Vec<u8>> {
    let reading = arguments.first().map(|json| serde_json::from_str(json)).transpose()?.unwrap_or_default();
    serde_json::to_vec(&match Table::find(&bytes, &reading) {
        Ok(table) => ParsedSheet::Table(table),
        Err(error) if error.code == Code::TooLarge => ParsedSheet::TooLarge(error.message),
        Err(Error { message, causes, .. }) => {
            let positions = causes.iter().filter_map(|cause| CAUSES.iter().position(|known| known == cause));
            ParsedSheet::Invalid(message, positions.collect())
        }
    })
}
