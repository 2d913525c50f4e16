//! `--csv`: a result's list for a spreadsheet.

use std::io::IsTerminal;

use clap::{Arg, ArgAction, ArgMatches};
use indico_agenda::sheet::Spreadsheet;
use indico_model::Result;
use serde_json::Value;

use super::{subcommand, terminal};
use crate::runtime::{Object, Tool};

const CSV: &str = "csv";

pub fn flag(tool: &Tool) -> Option<Arg> {
    let others = ["cursor", "limit"].into_iter().filter(|name| tool.takes(name)).chain([subcommand::JSON]);
    let flag = Arg::new(CSV).long(CSV).action(ArgAction::SetTrue).conflicts_with_all(others);
    let is_list = !tool.writes() && !tool.saves_files && !tool.lists.is_empty();
    is_list.then(|| flag.help("Print the whole list as CSV.").help_heading("Output"))
}

pub fn is_wanted(flags: &ArgMatches) -> bool {
    flags.try_get_one::<bool>(CSV).is_ok_and(|flag| flag == Some(&true))
}

/// Warnings go to stderr, as the table has no place for them.
pub fn print(tool: &Tool, result: &Object) -> Result<()> {
    let items = |key: &str| result.get(key).and_then(Value::as_array);
    let rows = tool.lists.iter().find_map(|key| items(key)).into_iter().flatten().filter_map(Value::as_object);
    // A time means nothing without its zone, which a result names once.
    let with_zone = |row: &Object| {
        let zone = result.get("timezone").filter(|_| row.contains_key("start") && !row.contains_key("timezone"));
        row.clone().into_iter().chain(zone.map(|zone| ("timezone".to_owned(), zone.clone()))).collect()
    };
    let rows: Vec<Object> = rows.map(with_zone).collect();
    for warning in items("warnings").into_iter().flatten().filter_map(Value::as_str) {
        terminal::tell(format_args!("warning: {warning}"));
    }
    if rows.is_empty() {
        terminal::tell("The list is empty.");
        return Ok(());
    }
    let csv = Spreadsheet::of_records("List", &rows).to_csv()?;
    match std::io::stdout().is_terminal() {
        true => terminal::print(&terminal::harmless(String::from_utf8_lossy(&csv).trim_start_matches('\u{feff}'))),
        false => terminal::print_exactly(&csv),
    }
}
