//! An event's database rows at one moment, and the difference between two moments.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::{Map, Value};

type Row = Map<String, Value>;

/// Rows by table and primary key. Tables of the `events` schema go by their bare name, such as `contributions`;
/// the others keep their schema, as in `attachments.folders`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct Snapshot(BTreeMap<String, BTreeMap<String, Row>>);

/// One changed value, or one whole row that was added or removed.
#[derive(Debug, Clone, PartialEq)]
pub struct Change {
    pub table: String,
    /// The row's primary key; the parts of a composite one are joined by commas.
    pub key: String,
    /// `*` for a whole row, which is then in `to` if it was added and in `from` if it was removed.
    pub column: String,
    pub from: Value,
    pub to: Value,
}

impl Change {
    /// `contributions.title` for a value, `+contributions` for an added row, `-contributions` for a removed one.
    pub fn name(&self) -> String {
        match self.column.as_str() {
            "*" if self.from.is_null() => format!("+{}", self.table),
            "*" => format!("-{}", self.table),
            column => format!("{}.{column}", self.table),
        }
    }
}

impl Snapshot {
    /// Everything that differs in `after`, ordered by table and key.
    pub fn diff(&self, after: &Self) -> Vec<Change> {
        let places: BTreeSet<_> = self.places().chain(after.places()).collect();
        let mut changes = Vec::new();
        for (table, key) in places {
            let change = |column: &str, from: Value, to: Value| Change {
                table: table.into(),
                key: key.into(),
                column: column.into(),
                from,
                to,
            };
            match (self.row(table, key), after.row(table, key)) {
                (Some(old), Some(new)) => changes.extend(
                    old.iter()
                        .filter(|(column, value)| new[*column] != **value)
                        .map(|(column, value)| change(column, value.clone(), new[column].clone())),
                ),
                (old, new) => changes.push(change("*", old.cloned().into(), new.cloned().into())),
            }
        }
        changes
    }

    /// The [names](Change::name) of what differs in `after`, sorted, each once.
    pub fn changed(&self, after: &Self) -> Vec<String> {
        let names: BTreeSet<_> = self.diff(after).iter().map(Change::name).collect();
        names.into_iter().collect()
    }

    /// The event's rows in one table.
    pub fn rows(&self, table: &str) -> impl Iterator<Item = &Row> {
        self.0.get(table).into_iter().flat_map(BTreeMap::values)
    }

    fn row(&self, table: &str, key: &str) -> Option<&Row> {
        self.0.get(table)?.get(key)
    }

    fn places(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().flat_map(|(table, rows)| rows.keys().map(|key| (table.as_str(), key.as_str())))
    }
}
