//! Agenda spreadsheets, read in the child process.

use indico_agenda::sheet::{Reading, Table};
use indico_agenda::{Agenda, Programme};
use indico_model::{Cause, Code, Error, Result};
use serde::{Deserialize, Serialize};

use super::child::Parser;

pub(super) const PARSER: Parser = Parser { command: "extract-sheet", parse, excess: Cause::SheetTooLarge };

#[derive(Serialize, Deserialize)]
enum ParsedSheet {
    Table(Table),
    TooLarge(String),
    Invalid(String),
}

pub async fn read_sheet(bytes: &[u8], _: &Reading, event: &Programme) -> Result<Agenda> {
    match PARSER.run(&[], bytes).await? {
        ParsedSheet::Table(table) => table.agenda(event),
        ParsedSheet::TooLarge(message) => Err(Error::too_large(message)),
        ParsedSheet::Invalid(message) => Err(Error::invalid_input(message)),
    }
}

fn parse(bytes: Vec<u8>, _: &[String]) -> serde_json::Result<Vec<u8>> {
    serde_json::to_vec(&match Table::find(&bytes) {
        Ok(table) => ParsedSheet::Table(table),
        Err(error) if error.code == Code::TooLarge => ParsedSheet::TooLarge(error.message),
        Err(error) => ParsedSheet::Invalid(error.message),
    })
}
