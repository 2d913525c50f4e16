//! A whole spreadsheet as text, for someone who has to find out how it is laid out.
//!
//! A row is a line, with a tab between its filled cells: `A3=09:00:00`, or `B3:D3=Lunch` where cells are merged.

use std::collections::HashMap;

use indico_model::Result;

use super::columns::label;
use super::grid::Grid;
use super::roles::Roles;
use super::{encoding, tabs, workbook};

pub struct SheetText {
    /// One for each visible tab.
    pub tabs: Vec<String>,
    pub hidden_tabs: Vec<String>,
}

impl SheetText {
    /// A workbook can be made to exhaust memory while it is opened, so a server should call this in a process that it
    /// can kill.
    pub fn of_workbook(bytes: &[u8]) -> Result<Self> {
        let (hidden, visible): (Vec<_>, Vec<_>) = workbook::all_tabs(bytes)?.into_iter().partition(|tab| tab.is_hidden);
        let hidden_tabs = hidden.into_iter().filter_map(|tab| tab.name).collect();
        Ok(Self { tabs: visible.iter().map(render).collect(), hidden_tabs })
    }

    /// CSV or TSV, with the cells where an agenda's reader finds them. `None` if it makes no table.
    pub fn of_separated(bytes: &[u8]) -> Option<Self> {
        let grid = tabs::of_text(&encoding::decode(bytes, None).ok()?.0, &Roles::default()).ok()?;
        Some(Self { tabs: vec![render(&grid)], hidden_tabs: Vec::new() })
    }
}

fn render(grid: &Grid) -> String {
    let ends: HashMap<_, _> = grid.merged.iter().map(|span| (span.start, span.end)).collect();
    let cell = |number: usize, column: usize, text: &str| {
        let start = u32::try_from(number - 1).ok().zip(u32::try_from(column).ok());
        let end = start.and_then(|start| ends.get(&start).filter(|end| **end != start));
        let end = end.map(|(row, column)| format!(":{}{}", label(*column as usize), u64::from(*row) + 1));
        format!("{}{number}{}={}", label(column), end.unwrap_or_default(), in_one_line(text))
    };
    let rows = grid.rows.iter().map(|(number, row)| {
        row.iter().map(|(column, text)| cell(*number, *column, text)).collect::<Vec<_>>().join("\t")
    });
    let heading = grid.name.iter().map(|name| format!("Tab: {}", in_one_line(name)));
    heading.chain(rows).collect::<Vec<_>>().join("\n")
}

fn in_one_line(text: &str) -> String {
    text.replace('\t', " ").replace(['\n', '\r', '\u{b}', '\u{2028}'], "⏎")
}
