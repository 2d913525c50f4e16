//! Any result as text for a person. The shape of the JSON decides the layout; no tool has its own.

use clap::builder::styling::Style;
use serde_json::Value;

use super::terminal::{FAINT, HEADING, WARNING, harmless, one_line};
use super::{PROGRAM, table, wrap};
use crate::runtime::Object;

/// A longer text gets a paragraph of its own.
const LONGEST_LINE: usize = 250;
const INDENT: &str = "  ";

pub fn result(json: Object, width: usize) -> String {
    let mut json = cleaned(json);
    let [warnings, cursor] = ["warnings", "next_cursor"].map(|key| json.shift_remove(key));
    let total = json.shift_remove("total");
    // Above rows that have their own, the zone is that of the user's days, and must not pass for that of the times.
    let mut rows = json.values().filter_map(Value::as_array).flatten();
    if rows.any(|row| row.get("timezone").is_some())
        && !["event_id", "start"].iter().any(|key| json.contains_key(*key))
        && let Some(zone) = json.shift_remove("timezone")
    {
        json.shift_insert(0, "user_timezone".to_owned(), zone);
    }
    let mut parts = vec![record(&json, width)];
    if let Some(cursor) = cursor {
        let total = total.map(|total| format!(", {total} in all")).unwrap_or_default();
        parts.push(styled(FAINT, &format!("There is more{total}. Add --all, or --cursor {}.", inline(&cursor)), width));
    }
    let warnings = warnings.iter().filter_map(Value::as_array).flatten();
    let label = format!("{WARNING}warning:{WARNING:#} ");
    let warnings: Vec<_> =
        warnings.map(|text| wrap::hanging(&label, "warning: ".len(), &inline(text), width)).collect();
    parts.push(warnings.join("\n"));
    parts.retain(|part| !part.is_empty());
    parts.join("\n\n").lines().map(|line| wrap::pulled_in(line, width)).collect::<Vec<_>>().join("\n")
}

/// Line by line, as lines are indented later.
pub fn styled(style: Style, text: &str, width: usize) -> String {
    wrap::lines(text, width).iter().map(|line| format!("{style}{line}{style:#}")).collect::<Vec<_>>().join("\n")
}

/// The command that takes a change back, fit for pasting.
pub fn undo_line(change_id: &Value, instance: Option<&str>) -> String {
    let instance = instance.map(|name| format!(" --instance {name}")).unwrap_or_default();
    format!("{FAINT}To undo:{FAINT:#} {PROGRAM} undo {}{instance}", inline(change_id))
}

fn cleaned(object: Object) -> Object {
    fn clean(value: Value) -> Value {
        match value {
            Value::String(text) => harmless(&text).into(),
            Value::Array(items) => items.into_iter().map(clean).collect(),
            Value::Object(object) => cleaned(object).into(),
            other => other,
        }
    }
    // Keys too can be Indico's text: the titles of a form's fields.
    object.into_iter().map(|(key, value)| (one_line(&harmless(&key)), clean(value))).collect()
}

/// The title, the short fields one to a line, and then a section for each long one.
fn record(object: &Object, width: usize) -> String {
    let title = object.get("title").filter(|title| title.is_string());
    let fields = object.iter().filter(|(key, _)| title.is_none() || *key != "title");
    let (short, long): (Vec<_>, Vec<_>) = fields.partition(|(_, value)| fits_a_line(value));
    let key_width =
        short.iter().map(|(key, _)| wrap::width(key)).filter(|it| *it <= width / 2).max().unwrap_or_default();
    let heading = title.map(|title| styled(HEADING, &inline(title), width));
    let lines = short.iter().map(|(key, value)| {
        let label = match key_width.checked_sub(wrap::width(key)) {
            Some(gap) => format!("{FAINT}{key}{FAINT:#}  {:gap$}", ""),
            // A form's question can be a whole sentence.
            None => format!("{}\n  {:key_width$}", styled(FAINT, key, width), ""),
        };
        wrap::hanging(&label, key_width + 2, &inline(value), width)
    });
    let head = heading.into_iter().chain(lines).collect::<Vec<_>>().join("\n");
    let sections = long.iter().map(|(key, value)| {
        let body = section(value, width.saturating_sub(INDENT.len()));
        let lines: Vec<_> = body.lines().map(|line| format!("{INDENT}{line}").trim_end().to_owned()).collect();
        format!("{}\n{}", styled(HEADING, key, width), lines.join("\n"))
    });
    Some(head).filter(|head| !head.is_empty()).into_iter().chain(sections).collect::<Vec<_>>().join("\n\n")
}

fn section(value: &Value, width: usize) -> String {
    let wrapped = |text: &str| wrap::lines(text, width).join("\n");
    match value {
        Value::String(text) => wrapped(text),
        Value::Object(object) => record(object, width),
        Value::Array(items) => match items.iter().map(Value::as_object).collect::<Option<Vec<_>>>() {
            Some(rows) => list(&rows, width),
            None => items.iter().map(|item| wrapped(&inline(item))).collect::<Vec<_>>().join("\n"),
        },
        other => wrapped(&inline(other)),
    }
}

fn list(rows: &[&Object], width: usize) -> String {
    let is_tabular = !rows.iter().flat_map(|row| row.values()).any(needs_paragraphs);
    let records = || rows.iter().map(|row| record(row, width)).collect::<Vec<_>>().join("\n\n");
    is_tabular.then(|| table::of(rows, width)).flatten().unwrap_or_else(records)
}

fn needs_paragraphs(value: &Value) -> bool {
    match value {
        Value::String(text) => text.contains('\n') || (text.len() > 2 * LONGEST_LINE && text.contains(' ')),
        Value::Array(items) => items.iter().any(|item| item.is_object() || needs_paragraphs(item)),
        Value::Object(fields) => fields.values().any(needs_paragraphs),
        _ => false,
    }
}

fn fits_a_line(value: &Value) -> bool {
    match value {
        Value::String(text) => !text.contains('\n') && text.len() <= LONGEST_LINE,
        Value::Array(items) => {
            let is_word = |item: &Value| !item.is_object() && inline(item).len() <= 40;
            items.iter().all(is_word) && inline(value).len() <= LONGEST_LINE
        }
        Value::Object(fields) => fields.is_empty() || (change(fields).is_some() && !needs_paragraphs(value)),
        _ => true,
    }
}

fn change(fields: &Object) -> Option<(&Value, &Value)> {
    fields.get("from").zip(fields.get("to")).filter(|_| fields.len() == 2)
}

pub fn inline(value: &Value) -> String {
    let text = match value {
        Value::Null => String::new(),
        Value::Bool(switch) => if *switch { "yes" } else { "no" }.to_owned(),
        Value::Number(number) => number.to_string(),
        Value::String(text) => one_line(text),
        Value::Array(items) => items.iter().map(inline).collect::<Vec<_>>().join(", "),
        Value::Object(fields) => match change(fields) {
            Some((from, to)) => format!("{} → {}", inline(from), inline(to)),
            None => fields.iter().map(|(key, it)| format!("{key}: {}", inline(it))).collect::<Vec<_>>().join("; "),
        },
    };
    if text.is_empty() { "(none)".to_owned() } else { text }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn shown(json: Value, width: usize) -> String {
        let text = result(json.as_object().unwrap().clone(), width);
        anstream::adapter::strip_str(&text).to_string().trim_end().to_owned()
    }

    #[test]
    fn a_write_shows_its_changes_and_warnings() {
        let changed = json!({"title": {"from": "Old", "to": "New"}, "room_name": {"from": null, "to": "B1"}});
        assert_eq!(
            shown(json!({"event_id": 7, "changed": changed, "warnings": ["It overlaps."]}), 80),
            "event_id  7\n\nchanged\n  title      Old → New\n  room_name  (none) → B1\n\nwarning: It overlaps."
        );
    }

    #[test]
    fn items_with_long_texts_are_records_and_keep_their_lines() {
        let pages = json!({"pages": [{"page": 1, "text": "One\ntwo"}, {"page": 2, "text": "Three"}]});
        assert_eq!(shown(pages, 80), "pages\n  page  1\n\n  text\n    One\n    two\n\n  page  2\n  text  Three");
    }

    #[test]
    fn a_table_keeps_the_order_of_fields_that_only_some_rows_have() {
        let rows = json!({"rows": [{"id": 1, "state": "new"}, {"id": 2, "room": "B1", "state": "old"}]});
        assert_eq!(shown(rows, 80), "rows\n  id  room  state\n  1         new\n  2   B1    old");
    }

    fn talk(id: u32, title: &str, start: &str) -> Value {
        json!({"entry_id": id, "kind": "talk", "title": title, "start": format!("{start}:00"), "end": format!("{start}:20"),
               "room": format!("Auditorium {id}"), "speakers": ["Ann Ames", "Bo Bell-Bergström"]})
    }

    #[test]
    fn a_narrow_table_keeps_title_time_and_speakers_and_says_what_it_leaves_out() {
        let rows = [
            talk(1, "Cooling of the inner tracker in the next run", "2027-05-03T09"),
            talk(2, "検出器", "2027-05-03T10"),
        ];
        let wanted = [
            "entries",
            "  title                         start  end    speakers",
            "  2027-05-03",
            "  Cooling of the inner tracker  09:00  09:20  Ann Ames,",
            "  in the next run                             Bo Bell-Bergström",
            "  検出器                        10:00  10:20  Ann Ames,",
            "                                              Bo Bell-Bergström",
            "  In every row: kind talk.",
            "  No room for entry_id, room; --json has all.",
        ];
        assert_eq!(shown(json!({"entries": rows}), 65).lines().collect::<Vec<_>>(), wanted);
    }

    #[test]
    fn a_narrow_table_never_shows_a_time_under_another_zone() {
        let event = |id: u32, zone: &str| {
            json!({"event_id": id, "title": format!("Workshop on the cooling of detector {id}"), "start": "2027-05-03T09:00",
                   "end": "2027-05-04T18:00", "timezone": zone})
        };
        let events = [event(1, "Europe/Zurich"), event(2, "America/Chicago")];
        let text = shown(json!({"timezone": "UTC", "events": events}), 60);
        assert!(text.starts_with("user_timezone  UTC") && text.contains("America/Chicago"), "{text}");
    }

    #[test]
    fn no_width_breaks_a_word_or_overfills_a_line() {
        let address = "https://example.org/a-b/c-d/e-f/g-h/i-j/";
        let titles =
            [&format!("See {address} now"), "Donaudampfschifffahrtsgesellschaft-Treffen", &"検出器の研究".repeat(9)];
        let rows: Vec<_> = titles.iter().map(|title| talk(1, title, "2027-05-03T09")).collect();
        let prose = format!("{} {address}", "well-known p/K ".repeat(9));
        let json = json!({"title": prose, "url": address, "place": prose, "entries": rows, "warnings": [prose]});
        for width in 44..130 {
            let text = shown(json.clone(), width);
            assert!(text.lines().all(|line| wrap::width(line) <= width), "{width}:\n{text}");
            let count = |word| text.matches(word).count();
            assert_eq!(
                [address, titles[1], "well-known", "p/K", "検"].map(count),
                [5, 1, 27, 27, 9],
                "{width}:\n{text}"
            );
        }
    }

    #[test]
    fn keys_and_values_lose_their_control_characters() {
        let text = result(json!({"a\u{1b}[2J": ["\u{9b}31m\u{202e}x\ry"]}).as_object().unwrap().clone(), 80);
        assert!(text.contains("a\u{fffd}[2J") && text.contains("\u{fffd}31m\u{fffd}x\u{fffd}y"), "{text:?}");
    }
}
