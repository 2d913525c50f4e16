//! Spreadsheets of agendas and of people, read in the child process.

use std::io::Read;

use indico_agenda::sheet::{List, ListReading, MAX_BYTES, Reading, Table};
use indico_agenda::{Agenda, Programme};
use indico_model::{Cause, Code, Error, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::FileAccess;
use super::child::{DEADLINE, Parser};

pub(super) const PARSER: Parser = Parser {
    command: "extract-sheet",
    parse: |bytes, arguments| parse(&bytes, arguments, Table::find),
    excess: Cause::SheetTooLarge,
    deadline: DEADLINE,
};
pub(super) const LIST_PARSER: Parser = Parser {
    command: "extract-list",
    parse: |bytes, arguments| parse(&bytes, arguments, List::find),
    excess: Cause::SheetTooLarge,
    deadline: DEADLINE,
};

/// The causes that the child's errors can have. They cross to the parent as positions in this list.
const CAUSES: [Cause; 2] = [Cause::SeveralTabs, Cause::SheetUnclear];
/// The reading is an argument of the child, and systems limit their length.
const LONGEST_READING: usize = 16_000;

#[derive(Serialize, Deserialize)]
enum ParsedSheet<T> {
    Table(T),
    TooLarge(String),
    Invalid(String, Vec<usize>),
}

pub fn sheet_bytes(uploads: &FileAccess, path: &str) -> Result<Vec<u8>> {
    let upload = uploads.open(path)?;
    if upload.size > MAX_BYTES {
        let (size, limit) = (upload.size, MAX_BYTES >> 20);
        return Err(Error::too_large(format!("{path:?} has {size} bytes; the limit for a sheet is {limit} MiB.")));
    }
    let mut bytes = Vec::new();
    let read = upload.file.take(MAX_BYTES).read_to_end(&mut bytes);
    read.map(|_| bytes).map_err(|error| Error::invalid_input(format!("{path:?} cannot be read: {error}.")))
}

pub async fn read_sheet(bytes: &[u8], reading: &Reading, event: &Programme) -> Result<Agenda> {
    read::<Table>(&PARSER, bytes, reading).await?.agenda(event)
}

pub async fn read_list(bytes: &[u8], reading: &ListReading) -> Result<List> {
    read(&LIST_PARSER, bytes, reading).await
}

async fn read<T: DeserializeOwned>(parser: &Parser, bytes: &[u8], reading: &(impl Serialize + Sync)) -> Result<T> {
    let reading = serde_json::json!(reading).to_string();
    if reading.len() > LONGEST_READING {
        return Err(Error::too_large(format!("columns, cells and tabs may have {LONGEST_READING} bytes in all.")));
    }
    match parser.run(&[&reading], bytes).await? {
        ParsedSheet::Table(table) => Ok(table),
        ParsedSheet::TooLarge(message) => Err(Error::too_large(message)),
        ParsedSheet::Invalid(message, causes) => {
            let causes = causes.into_iter().filter_map(|position| CAUSES.get(position).cloned());
            Err(causes.fold(Error::invalid_input(message), Error::because))
        }
    }
}

fn parse<R: DeserializeOwned + Default, T: Serialize>(
    bytes: &[u8],
    arguments: &[String],
    find: fn(&[u8], &R) -> Result<T>,
) -> serde_json::Result<Vec<u8>> {
    let reading: R = arguments.first().map(|json| serde_json::from_str(json)).transpose()?.unwrap_or_default();
    serde_json::to_vec(&match find(bytes, &reading) {
        Ok(table) => ParsedSheet::Table(table),
        Err(error) if error.code == Code::TooLarge => ParsedSheet::TooLarge(error.message),
        Err(Error { message, causes, .. }) => {
            let positions = causes.iter().filter_map(|cause| CAUSES.iter().position(|known| known == cause));
            ParsedSheet::Invalid(message, positions.collect())
        }
    })
}
