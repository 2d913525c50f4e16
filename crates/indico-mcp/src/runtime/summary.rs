//! What the history keeps of a call's result, so that a person can tell the change from others.

use std::path::Path;

use indico_model::ids::EventId;
use indico_model::text::{comma_list, shorten};
use serde_json::Value;

use super::Object;
use super::coerce::id_in;

const LONGEST: usize = 300;
const LONGEST_VALUE: usize = 60;

/// `"Plenary"; code "" → "PL"`. `file_path` is that of the call.
pub(super) fn of(result: &Object, file_path: Option<&str>) -> String {
    let file = file_path.and_then(|path| Some(format!("from {:?}", Path::new(path).file_name()?)));
    let changed = result.get("changed").and_then(Value::as_object);
    let is_renamed = changed.is_some_and(|changed| changed.contains_key("title"));
    let name = name_in(result).filter(|_| !is_renamed);
    let count = |key: &str| Some(format!("{} {key}", result.get(key)?.as_u64().filter(|count| *count > 0)?));
    let rows = result.get("registrations").and_then(Value::as_array).into_iter().flatten();
    let people: Vec<_> = rows.filter_map(Value::as_object).filter_map(name_in).collect();
    let parts = (name.into_iter().chain(file))
        .chain(["created", "updated"].into_iter().filter_map(count))
        .chain((!people.is_empty()).then(|| comma_list(people, 3)))
        .chain(changed.into_iter().flatten().map(|(field, change)| in_words(field, change)));
    shorten(&parts.collect::<Vec<_>>().join("; "), LONGEST)
}

fn in_words(field: &str, change: &Value) -> String {
    match ["from", "to"].map(|side| change.get(side).unwrap_or(&Value::Null)) {
        [Value::Array(from), Value::Array(to)] => {
            let only_in = |one: &[Value], other: &[Value], sign| {
                let items = one.iter().filter(|item| !other.contains(item));
                items.map(|item| format!("{sign}{}", shown(item))).collect::<Vec<_>>()
            };
            format!("{field} {}", comma_list([only_in(to, from, '+'), only_in(from, to, '-')].concat(), 4))
        }
        [Value::Null, to] => format!("{field} {}", shown(to)),
        [from, to] => format!("{field} {} → {}", shown(from), shown(to)),
    }
}

fn shown(value: &Value) -> String {
    value.as_object().and_then(name_in).unwrap_or_else(|| shorten(&value.to_string(), LONGEST_VALUE))
}

fn name_in(thing: &Object) -> Option<String> {
    let name = ["title", "name", "filename"].iter().find_map(|key| thing.get(*key)?.as_str())?;
    Some(format!("{:?}", shorten(name, 2 * LONGEST_VALUE)))
}

/// The result's own event, and those of the rows in its lists.
pub(super) fn events_in(result: &Object) -> Vec<EventId> {
    let rows = result.values().filter_map(Value::as_array).flatten().filter_map(Value::as_object);
    let mut events: Vec<_> = [result].into_iter().chain(rows).filter_map(|row| id_in(row, "event_id")).collect();
    events.dedup();
    events
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn it_names_the_sheet_the_people_and_the_values() {
        let summary = |result: Value, file| of(result.as_object().unwrap(), file);
        assert_eq!(summary(json!({"created": 25, "updated": 0}), Some("a/day.csv")), r#"from "day.csv"; 25 created"#);
        assert_eq!(summary(json!({"registrations": [{"name": "Ann"}]}), None), r#""Ann""#);
        let changed =
            json!({"persons": {"from": ["Ann", "Bob"], "to": ["Ann", "Cy"]}, "code": {"from": "", "to": "PL"}});
        assert_eq!(
            summary(json!({"title": "Plenary", "changed": changed}), None),
            r#""Plenary"; persons +"Cy", -"Bob"; code "" → "PL""#
        );
    }
}
