//! Any list of results as a table.

use indico_model::time::LocalTime;
use jiff::civil::Date;
use serde_json::{Map, Value};

use super::round_trip::Cell;
use super::write::Spreadsheet;

const WIDTH: u8 = 20;

type Record = Map<String, Value>;

impl Spreadsheet {
    /// A column for each key, in the records' own order. The keys of an inner object are columns too.
    pub fn of_records(name: &'static str, records: &[Record]) -> Self {
        let outer: Vec<_> = merged_keys(records.iter().map(|record| record.keys().cloned().collect()));
        let flat: Vec<_> = records.iter().map(|record| flattened(record, &outer)).collect();
        let columns = merged_keys(flat.iter().map(|record| record.keys().cloned().collect()));
        let row = |record: &Record| columns.iter().map(|key| cell(record.get(key).unwrap_or(&Value::Null))).collect();
        let rows = flat.iter().map(row).collect();
        Self { name, columns: columns.into_iter().map(|key| (key, WIDTH)).collect(), rows }
    }
}

/// Results leave out what is empty, so a key may first show in any record. It goes after its neighbour there.
pub fn merged_keys(records: impl Iterator<Item = Vec<String>>) -> Vec<String> {
    let mut merged: Vec<String> = Vec::new();
    for keys in records {
        let mut next = 0;
        for key in keys {
            let known = merged.iter().position(|known| *known == key);
            if known.is_none() {
                merged.insert(next, key);
            }
            next = known.unwrap_or(next) + 1;
        }
    }
    merged
}

fn flattened(record: &Record, outer: &[String]) -> Record {
    let mut flat = Record::new();
    for (key, value) in record {
        if let Some(items) = objects_in(value) {
            flat.extend(by_field(&items).map(|(name, values)| (format!("{key}.{name}"), values)));
            continue;
        }
        let Value::Object(inner) = value else {
            flat.insert(key.clone(), value.clone());
            continue;
        };
        for (name, value) in inner {
            let is_taken = outer.contains(name) || flat.contains_key(name);
            flat.insert(if is_taken { format!("{key}.{name}") } else { name.clone() }, value.clone());
        }
    }
    flat
}

fn objects_in(value: &Value) -> Option<Vec<&Record>> {
    value.as_array().filter(|items| !items.is_empty())?.iter().map(Value::as_object).collect()
}

/// The values of each field, in the items' order. One alone keeps its type, so that a time stays a time.
fn by_field<'a>(items: &'a [&Record]) -> impl Iterator<Item = (String, Value)> + 'a {
    merged_keys(items.iter().map(|item| item.keys().cloned().collect())).into_iter().map(|name| {
        let values: Vec<_> = items.iter().map(|item| item.get(&name).cloned().unwrap_or_default()).collect();
        let values = <[Value; 1]>::try_from(values).map_or_else(Value::from, |[only]| only);
        (name, values)
    })
}

fn cell(value: &Value) -> Cell {
    let time = |text: &str| text.parse::<LocalTime>().ok().filter(|time| time.to_string() == text);
    let date = |text: &str| text.parse::<Date>().ok().filter(|date| date.to_string() == text && date.year() >= 1900);
    match (value.as_f64(), value.as_str().and_then(time), value.as_str().and_then(date)) {
        (Some(number), ..) => Cell::Decimal(number),
        (_, Some(time), _) => Cell::Moment(time),
        (.., Some(date)) => Cell::Date(date),
        _ => Cell::Text(text(value)),
    }
}

fn text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::Bool(is_so) => if *is_so { "yes" } else { "no" }.to_owned(),
        Value::String(text) => text.clone(),
        Value::Number(number) => number.to_string(),
        Value::Array(items) => items.iter().map(text).collect::<Vec<_>>().join("; "),
        Value::Object(fields) => {
            fields.iter().map(|(key, value)| format!("{key}: {}", text(value))).collect::<Vec<_>>().join(", ")
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn columns_keep_their_order_and_peoples_text_stays_text() {
        let records = json!([
            {"name": "=1+1", "start": "2027-05-03T09:00", "answers": {"@Diet": "a, b", "name": "007"}},
            {"name": "Bo", "score": -1.5, "start": "2027-05-03T09:20", "tags": ["x", "y"], "paid": true},
        ]);
        let records: Vec<Record> = serde_json::from_value(records).unwrap();
        let lines = [
            "\u{feff}name,score,start,tags,paid,'@Diet,answers.name",
            "'=1+1,,2027-05-03 09:00,,,\"a, b\",'007",
            "Bo,-1.5,2027-05-03 09:20,x; y,yes,,\n",
        ];
        let csv = Spreadsheet::of_records("List", &records).to_csv().unwrap();
        assert_eq!(String::from_utf8(csv).unwrap(), lines.join("\n"));
    }

    #[test]
    fn a_date_is_a_date_unless_spreadsheets_have_none_so_early() {
        let records: Vec<Record> = serde_json::from_value(json!([{"a": "2027-06-13", "b": "1879-03-14"}])).unwrap();
        assert!(Spreadsheet::of_records("List", &records).to_csv().unwrap().ends_with(b"\n2027-06-13,'1879-03-14\n"));
    }

    #[test]
    fn a_list_of_things_has_a_column_for_each_of_their_fields() {
        let records = json!([
            {"name": "Ann", "talks": [{"title": "One", "start": "2027-05-03T09:00"}]},
            {"name": "Bo", "talks": [{"title": "Two"}, {"title": "Three", "start": "2027-05-03T09:20"}]},
        ]);
        let records: Vec<Record> = serde_json::from_value(records).unwrap();
        let csv = Spreadsheet::of_records("List", &records).to_csv().unwrap();
        let lines =
            "\u{feff}name,talks.title,talks.start\nAnn,One,2027-05-03 09:00\nBo,Two; Three,; 2027-05-03T09:20\n";
        assert_eq!(String::from_utf8(csv).unwrap(), lines);
    }
}
