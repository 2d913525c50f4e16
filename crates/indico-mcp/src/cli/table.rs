//! A list of objects as a table that fits the terminal.

use std::collections::HashMap;

use comfy_table::{ColumnConstraint, ContentArrangement, Table, Width, presets};
use serde_json::Value;

use super::render::inline;
use super::terminal::{FAINT, HEADING};
use crate::runtime::Object;

const GAP: u16 = 2;
/// How narrow a column of words may be wrapped.
const NARROWEST_PROSE: usize = 16;
const NARROWEST_MAIN_PROSE: usize = 32;
const MAIN_PROSE: &[&str] = &["title", "message"];

struct Column {
    name: String,
    cells: Vec<String>,
    least_width: u16,
}

/// `None` for a single row that does not fit, which is better shown field by field.
pub fn of(rows: &[&Object], width: u16) -> Option<String> {
    let mut columns = columns(rows);
    let (mut shared, mut left_out) = (Vec::new(), Vec::new());
    while columns.len() > 1 && columns.iter().map(|it| u32::from(it.least_width + GAP)).sum::<u32>() > width.into() {
        let dispensable = columns.iter().enumerate().skip(1).max_by_key(|(_, column)| column.dispensability());
        let column = columns.remove(dispensable.filter(|_| rows.len() > 1)?.0);
        match column.shared_value() {
            Some(value) => shared.push(format!("{} {value}", column.name)),
            None => left_out.push(column.name),
        }
    }
    let mut lines = draw(&columns, rows.len(), width);
    if !shared.is_empty() {
        lines.push(format!("{FAINT}In every row: {}.{FAINT:#}", shared.join(", ")));
    }
    if !left_out.is_empty() {
        lines.push(format!("{FAINT}No room for {}; --json has all.{FAINT:#}", left_out.join(", ")));
    }
    Some(lines.join("\n"))
}

fn draw(columns: &[Column], rows: usize, width: u16) -> Vec<String> {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_content_arrangement(ContentArrangement::Dynamic).set_width(width);
    table.set_header(columns.iter().map(|column| &column.name));
    table.add_rows((0..rows).map(|row| columns.iter().filter_map(move |column| column.cells.get(row))));
    for (drawn, column) in table.column_iter_mut().zip(columns) {
        let least = ColumnConstraint::LowerBoundary(Width::Fixed(column.least_width + GAP));
        drawn.set_padding((0, GAP)).set_constraint(least);
    }
    let styled = |(index, line): (usize, String)| match index {
        0 => format!("{HEADING}{}{HEADING:#}", line.trim_end()),
        _ => line,
    };
    table.lines().enumerate().map(styled).collect()
}

/// Rows lack their empty fields, so a new name goes after the one before it in its row.
fn columns(rows: &[&Object]) -> Vec<Column> {
    let rows: Vec<_> = rows.iter().map(|row| cells(row)).collect();
    let mut names: Vec<String> = Vec::new();
    for row in &rows {
        let mut next = 0;
        for (name, _) in row {
            let position = names.iter().position(|known| known == name).unwrap_or_else(|| {
                names.insert(next, name.clone());
                next
            });
            next = position + 1;
        }
    }
    let mut rows: Vec<HashMap<_, _>> = rows.into_iter().map(HashMap::from_iter).collect();
    let column = |name: String| {
        let cells = rows.iter_mut().map(|row| row.remove(&name).unwrap_or_default()).collect();
        Column::new(name, cells)
    };
    names.into_iter().map(column).collect()
}

/// An object in a row gives a column for each of its fields. An end on the day of its start is only a time.
fn cells(row: &Object) -> Vec<(String, String)> {
    let day = row.get("start").and_then(Value::as_str).and_then(|start| start.split_inclusive('T').next());
    let cells = |(name, value): (&String, &Value)| match (value, day) {
        (Value::Object(fields), _) => fields.iter().map(|(key, it)| (format!("{name}.{key}"), inline(it))).collect(),
        (Value::String(end), Some(day)) if name == "end" && day.ends_with('T') => {
            vec![(name.clone(), end.trim_start_matches(day).to_owned())]
        }
        _ => vec![(name.clone(), inline(value))],
    };
    row.iter().flat_map(cells).collect()
}

impl Column {
    fn new(name: String, cells: Vec<String>) -> Self {
        let narrowest = if MAIN_PROSE.contains(&name.as_str()) { NARROWEST_MAIN_PROSE } else { NARROWEST_PROSE };
        // An id, a time or a link is never broken.
        let needs = |cell: &String| cell.chars().count().min(if cell.contains(' ') { narrowest } else { 200 });
        let least_width = cells.iter().map(needs).chain([name.chars().count().min(200)]).max().unwrap_or_default();
        Self { least_width: least_width as u16, name, cells }
    }

    fn shared_value(&self) -> Option<&String> {
        self.cells.first().filter(|first| self.cells.iter().all(|cell| cell == *first))
    }

    /// Of equals, the rightmost goes first.
    fn dispensability(&self) -> u8 {
        match self.name.as_str() {
            name if MAIN_PROSE.contains(&name) => 0,
            _ if self.shared_value().is_some() => 5,
            "start" | "timezone" | "user_start" => 1,
            "user_end" => 4,
            name if name == "url" || name.starts_with("parent_") => 4,
            name if name.ends_with("_id") && name != "contribution_id" => 3,
            _ => 2,
        }
    }
}
