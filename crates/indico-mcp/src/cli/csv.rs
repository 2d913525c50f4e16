//! `--csv`: a result's list for a spreadsheet.

use std::io::IsTerminal;

use clap::{Arg, ArgAction, ArgMatches};
use indico_agenda::sheet::Spreadsheet;
use indico_model::Result;
use serde_json::{Value, json};

use super::{subcommand, terminal};
use crate::runtime::{Object, Tool, without_empty};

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
    let tallied = tally_rows(result);
    let rows = tool.lists.iter().find_map(|key| items(key)).unwrap_or(&tallied).iter().filter_map(Value::as_object);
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

/// Tallies come in place of a list.
fn tally_rows(result: &Object) -> Vec<Value> {
    let rows_of = |(question, counts): (&String, &Value)| -> Vec<_> {
        let guests = |answer: &String| result.get("guests")?.get(question)?.get(answer);
        let row = |(answer, people)| {
            without_empty(json!({"question": question, "answer": answer, "people": people, "guests": guests(answer)}))
        };
        counts.as_object().into_iter().flatten().map(row).collect()
    };
    result.get("tallies").and_then(Value::as_object).into_iter().flatten().flat_map(rows_of).collect()
}
