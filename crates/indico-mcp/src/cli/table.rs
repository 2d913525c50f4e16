//! A list of objects as a table that fits the terminal.

use std::collections::HashMap;

use indico_agenda::sheet::merged_keys;
use serde_json::Value;

use super::render::{inline, styled};
use super::terminal::{FAINT, HEADING};
use super::wrap;
use crate::runtime::Object;

const GAP: usize = 2;
const MAIN_PROSE: &[&str] = &["title", "message", "name"];
/// What the user came to read.
const CONTENT: &[&str] = &["text", "snippet"];
const PEOPLE: &[&str] = &["speakers", "conveners"];

/// In the order in which columns get room.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Essential,
    End,
    /// The id for the next command.
    First,
    /// From here on, a column gets only the room that the others can spare.
    Telling,
    Ordinary,
    Id,
    Derived,
    Shared,
}

struct Column {
    name: String,
    cells: Vec<String>,
    rank: Rank,
    least: usize,
    comfortable: usize,
    /// With which no cell wraps.
    whole: usize,
}

/// `None` where the rows are better shown field by field: a single one that does not fit, or no room for what matters.
pub fn of(rows: &[&Object], width: usize) -> Option<String> {
    let mut columns = columns(rows);
    let mut days = Vec::new();
    if span(columns.iter().map(|column| column.comfortable)) > width {
        if rows.len() == 1 {
            return None;
        }
        days = take_days(&mut columns).unwrap_or_default();
    }
    let (shown, hidden) = choose(&columns, width)?;
    let widths = widths(&shown, width);
    let line = |cells: Vec<&str>| {
        let padded = cells.iter().zip(&widths).map(|(cell, width)| wrap::padded(cell, width + GAP));
        padded.collect::<String>().trim_end().to_owned()
    };
    let mut lines = vec![format!("{HEADING}{}{HEADING:#}", line(shown.iter().map(|it| it.name.as_str()).collect()))];
    let mut last_day = None;
    for row in 0..rows.len() {
        let day = days.get(row);
        lines.extend(day.filter(|_| day != last_day).map(|day| styled(HEADING, day, width)));
        last_day = day;
        let cells = shown.iter().zip(&widths).map(|(column, width)| column.lines_of(row, *width));
        let (cells, too_wide): (Vec<_>, Vec<_>) = cells.unzip();
        for index in 0..cells.iter().map(Vec::len).max().unwrap_or_default() {
            lines.push(line(cells.iter().map(|cell| cell.get(index).map_or("", String::as_str)).collect()));
        }
        lines.extend(too_wide.into_iter().flatten().flat_map(|cell| wrap::lines(&format!("  {cell}"), width)));
    }
    lines.extend(notes(&hidden).map(|note| styled(FAINT, &note, width)));
    Some(lines.join("\n"))
}

fn span(widths: impl Iterator<Item = usize>) -> usize {
    widths.map(|width| width + GAP).sum::<usize>().saturating_sub(GAP)
}

/// The columns that are shown, and the others.
fn choose(columns: &[Column], width: usize) -> Option<(Vec<&Column>, Vec<&Column>)> {
    let mut by_rank: Vec<_> = columns.iter().collect();
    by_rank.sort_by_key(|column| column.rank);
    let mut shown: Vec<&Column> = Vec::new();
    for column in by_rank {
        let needs = |it: &Column| if column.rank <= Rank::First { it.least } else { it.comfortable };
        match span(shown.iter().copied().chain([column]).map(needs)) <= width {
            true => shown.push(column),
            false if column.rank == Rank::Essential => return None,
            false => {}
        }
    }
    let is_shown = |column: &&Column| shown.iter().any(|it| it.name == column.name);
    let (shown, hidden): (Vec<_>, Vec<_>) = columns.iter().partition(is_shown);
    let hides_content = hidden.iter().any(|column| CONTENT.contains(&column.name.as_str()));
    (!shown.is_empty() && !hides_content).then_some((shown, hidden))
}

/// Spare room goes to each column in turn, first until all are comfortable.
fn widths(columns: &[&Column], width: usize) -> Vec<usize> {
    let mut widths: Vec<_> = columns.iter().map(|column| column.least).collect();
    let mut spare = width.saturating_sub(span(widths.iter().copied()));
    let goals: [fn(&Column) -> usize; 2] = [|column| column.comfortable, |column| column.whole];
    for goal in goals {
        for _round in 0..width {
            for (width, column) in widths.iter_mut().zip(columns) {
                if spare > 0 && *width < goal(column) {
                    (*width, spare) = (*width + 1, spare - 1);
                }
            }
        }
    }
    widths
}

/// Where days have several rows each, they become headings, and `start` keeps only the time. Gives each row's.
fn take_days(columns: &mut [Column]) -> Option<Vec<String>> {
    let start = columns.iter_mut().find(|column| column.name == "start")?;
    let parts =
        start.cells.iter().map(|cell| if cell.is_empty() { Some(("No time", "")) } else { cell.split_once('T') });
    let parts = parts.map(|parts| parts.map(|(day, time)| (day.to_owned(), time.to_owned())));
    let (days, times): (Vec<_>, Vec<_>) = parts.collect::<Option<_>>()?;
    if 2 * days.chunk_by(|one, other| one == other).count() > days.len() {
        return None;
    }
    *start = Column::new(start.name.clone(), times, false);
    Some(days)
}

fn notes(hidden: &[&Column]) -> impl Iterator<Item = String> {
    let shared = hidden.iter().filter_map(|column| Some(format!("{} {}", column.name, shared_value(&column.cells)?)));
    let left_out = hidden.iter().filter(|column| shared_value(&column.cells).is_none()).map(|it| it.name.as_str());
    let (shared, left_out) = (shared.collect::<Vec<_>>().join(", "), left_out.collect::<Vec<_>>().join(", "));
    let shared = (!shared.is_empty()).then(|| format!("In every row: {shared}."));
    shared.into_iter().chain((!left_out.is_empty()).then(|| format!("No room for {left_out}; --json has all.")))
}

fn shared_value(cells: &[String]) -> Option<&String> {
    cells.first().filter(|first| cells.iter().all(|cell| cell == *first))
}

fn columns(rows: &[&Object]) -> Vec<Column> {
    let rows: Vec<_> = rows.iter().map(|row| cells(row)).collect();
    let names = merged_keys(rows.iter().map(|row| row.iter().map(|(name, _)| name.clone()).collect()));
    let mut rows: Vec<HashMap<_, _>> = rows.into_iter().map(HashMap::from_iter).collect();
    // It comes first, except that far more commands take a talk's id than its slot's.
    let is_timetable = names.first().is_some_and(|first| first == "entry_id");
    let main_id = names.iter().position(|name| is_timetable && name == "contribution_id").unwrap_or_default();
    let column = |(place, name): (usize, String)| {
        let cells = rows.iter_mut().map(|row| row.remove(&name).unwrap_or_default()).collect();
        Column::new(name, cells, place == main_id)
    };
    names.into_iter().enumerate().map(column).collect()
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
    fn new(name: String, cells: Vec<String>, is_main_id: bool) -> Self {
        let (is_main, is_people) = (MAIN_PROSE.contains(&name.as_str()), PEOPLE.contains(&name.as_str()));
        let rank = match name.as_str() {
            _ if is_main || is_people => Rank::Essential,
            "start" | "event_start" => Rank::Essential,
            "end" => Rank::End,
            _ if shared_value(&cells).is_some() => Rank::Shared,
            // Times in several zones mislead without it.
            "timezone" => Rank::Essential,
            _ if is_main_id => Rank::First,
            "entry_id" | "user_start" | "room" | "state" | "owner_title" | "event_id" => Rank::Telling,
            name if name == "url" || name == "user_end" || name.starts_with("parent_") => Rank::Derived,
            "event_type" => Rank::Id,
            name if name.ends_with("_id") && name != "contribution_id" => Rank::Id,
            _ => Rank::Ordinary,
        };
        let widest = |measure: fn(&str) -> usize| cells.iter().map(|cell| measure(cell)).max().unwrap_or_default();
        let whole = widest(wrap::width).max(wrap::width(&name));
        let (least, comfortable) = if is_main { (24, 36) } else { (16, 20) };
        // One long word in a title must not cost the whole table its other columns.
        let longest_word = if is_main || is_people { 0 } else { widest(wrap::least_width) };
        let least = whole.min(least).max(longest_word).max(wrap::width(&name));
        Self { least, comfortable: whole.min(comfortable).max(least), whole, rank, name, cells }
    }

    /// A cell's lines; or a mark, and the cell for below its row, if it has a word that is wider than the column.
    fn lines_of(&self, row: usize, width: usize) -> (Vec<String>, Option<&String>) {
        let Some(cell) = self.cells.get(row) else { return (Vec::new(), None) };
        if wrap::least_width(cell) > width {
            return (vec!["↓".to_owned()], Some(cell));
        }
        // A name stays on one line where it can.
        let by_name = PEOPLE.contains(&self.name.as_str()) && wrap::width(cell) > width;
        (wrap::lines(&if by_name { cell.replace(", ", ",\n") } else { cell.clone() }, width), None)
    }
}
