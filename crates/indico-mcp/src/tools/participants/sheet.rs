//! A sheet with a row for each person.

use std::collections::{BTreeMap, BTreeSet};

use indico::registration::registering::SubmissionForm;
use indico_agenda::sheet::{ListColumn, ListReading, all_letters, whole_dates};
use indico_model::questions::Answer;
use indico_model::text::{comma_list, fold};
use indico_model::{Cause, Refusals, all_or_refusals};

use super::headings::{self, role_of};
use crate::files::{read_list, sheet_bytes};
use crate::tools::prelude::*;

const IGNORE: &str = "ignore";
/// Columns of exported lists, which Indico fills by itself.
const ASIDES: &[&str] = &[
    "id",
    "registration_id",
    "name",
    "state",
    "registrationstate",
    "checkedin",
    "checkedinat",
    "tags",
    "price",
    "currency",
    "registeredat",
    "registrationdate",
];

// Tools flatten it into their parameters.
#[derive(Deserialize, JsonSchema)]
pub struct SheetFile {
    /// A CSV, XLSX or ODS file on this machine, with a row for each person and a column for each question.
    file_path: Option<String>,
    /// Names its columns: ["Contact=email", "Food=Diet", "Notes=ignore"].
    #[serde(default)]
    columns: Vec<String>,
    /// Of a workbook that has several.
    tab: Option<String>,
    /// Of a CSV file, if guessed wrongly.
    encoding: Option<String>,
}

/// Filled cells by their row.
pub type Cells = BTreeMap<usize, String>;

pub struct Sheet {
    /// Those that are not taken yet.
    columns: Vec<Column>,
    /// Those with nothing below their heading.
    empty: Vec<Column>,
    pub refusals: Refusals,
}

pub struct Column {
    pub heading: String,
    /// What the caller says that it holds.
    told: Option<String>,
    role: String,
    pub cells: Cells,
}

impl SheetFile {
    /// `keys` are the roles of which the sheet needs one.
    pub async fn read(&self, call: &Call, keys: &[&str]) -> Result<Option<Sheet>> {
        let Some(path) = &self.file_path else {
            return match self.columns.is_empty() && self.tab.is_none() && self.encoding.is_none() {
                true => Ok(None),
                false => Err(Error::invalid_input("columns, tab and encoding are for a sheet in file_path.")),
            };
        };
        let told = all_or_refusals(self.columns.iter().map(|pair| {
            let unclear = || Error::invalid_input(format!("columns: write {pair:?} as \"Heading=what it holds\"."));
            pair.rsplit_once('=').map(|(heading, role)| (heading.trim(), role.trim())).ok_or_else(unclear)
        }))?;
        let spellings = headings::spellings().filter(|(role, _)| keys.contains(role)).map(|(_, heading)| heading);
        let told_keys =
            told.iter().filter(|(_, role)| keys.contains(&role_of(role).as_str())).map(|(heading, _)| *heading);
        let mut seen = BTreeSet::new();
        let headings = keys.iter().copied().chain(told_keys).chain(spellings).filter(|it| seen.insert(all_letters(it)));
        let reading = ListReading {
            keys: headings.map(str::to_owned).collect(),
            tab: self.tab.clone(),
            encoding: self.encoding.clone(),
        };
        let list = read_list(&sheet_bytes(call.uploads(), path)?, &reading).await?;
        call.client().warn_of(&list.notes);

        let mut columns = Vec::new();
        let empty = list.empty_columns.into_iter().map(|heading| ListColumn { heading, cells: Cells::new() });
        for column in list.columns.into_iter().chain(empty) {
            let told = told.iter().find(|(heading, _)| fold(heading) == fold(&column.heading)).map(|(_, role)| *role);
            let role = role_of(told.unwrap_or(&column.heading));
            columns.push(Column { role, told: told.map(str::to_owned), heading: column.heading, cells: column.cells });
        }
        let unused = told.iter().filter(|(heading, _)| columns.iter().all(|it| fold(&it.heading) != fold(heading)));
        call.client().warn_of(unused.map(|(heading, _)| format!("columns: no column is headed {heading:?}.")));
        columns.retain(|column| column.told.is_none() || column.role != IGNORE);
        let (empty, columns) = columns.into_iter().partition(|column| column.cells.is_empty());
        let mut sheet = Sheet { columns, empty, refusals: Refusals::default() };
        sheet.pair_names();
        Ok(Some(sheet))
    }
}

impl Sheet {
    pub fn rows(&self) -> BTreeSet<usize> {
        self.columns.iter().flat_map(|column| column.cells.keys().copied()).collect()
    }

    pub fn has(&self, role: &str) -> bool {
        self.columns.iter().any(|column| column.role == role)
    }

    /// `Nom` is the last name beside `Prénom`, unless its cells show it to be the whole name.
    fn pair_names(&mut self) {
        for (heading, beside, role) in headings::HALVES_OF_NAMES {
            let other = self.columns.iter().find(|column| all_letters(&column.heading).starts_with(beside));
            let Some(other) = other.filter(|_| !self.has(role)).map(|column| column.cells.clone()) else { continue };
            let is_whole = |(row, text): &(&usize, &String)| {
                other.get(*row).is_some_and(|half| format!(" {} ", fold(text)).contains(&format!(" {} ", fold(half))))
            };
            // Our own export has the whole `name`.
            let is_half = |column: &&mut Column| {
                column.told.is_none()
                    && column.heading != "name"
                    && all_letters(&column.heading) == heading
                    && column.cells.iter().filter(is_whole).count() * 2 < column.cells.len()
            };
            self.columns.iter_mut().filter(is_half).for_each(|column| role.clone_into(&mut column.role));
        }
    }

    /// Gives each column the name of its field as its role, unless it has one of the tool's `own` roles.
    pub fn match_questions(&mut self, client: &Client, form: &SubmissionForm, own: &[&str]) {
        let (mut asides, mut unknown, fields) = (Vec::new(), Vec::new(), form.describe());
        for column in std::mem::take(&mut self.columns) {
            let is_own = own.contains(&column.role.as_str());
            // An export's `tags` are not the answers to a question "Tags".
            let is_aside = column.told.is_none()
                && ASIDES.contains(&column.role.as_str())
                && fields.iter().all(|field| field.title != column.heading);
            let is_spelt_otherwise = headings::spellings().any(|(role, _)| role == column.role);
            let field = form.field_called(column.told.as_ref().unwrap_or(&column.heading));
            match field.or_else(|error| if is_spelt_otherwise { form.field_called(&column.role).or(Err(error)) } else { Err(error) }) {
                Ok(field) if is_own && column.told.is_none() => self.refusals.add(None, Error::invalid_input(format!(
                    "The column {0:?} is also a question of the form. Give columns: [\"{0}={1}\"], or [\"{0}={field}\"] for the question.",
                    column.heading, column.role
                ))),
                _ if is_own => self.columns.push(column),
                _ if is_aside => asides.push(column),
                Ok(role) if form.asks_for_date(&role) => {
                    let cells = self.as_dates(&column);
                    self.columns.push(Column { role, cells, ..column });
                }
                Ok(role) => self.columns.push(Column { role, ..column }),
                Err(error) if error.causes.contains(&Cause::AmbiguousQuestion) => {
                    self.refusals.add(None, error.about(format_args!("Column {:?}", column.heading)));
                }
                Err(_) => unknown.push(format!("{:?}", column.heading)),
            }
        }
        if !unknown.is_empty() {
            let roles = own.iter().map(ToString::to_string).chain(fields.iter().map(|it| format!("{:?}", it.title)));
            let message = format!(
                "Unknown columns: {}. Say in columns what each holds, as \"Heading=ignore\" or with one of: {}.",
                comma_list(unknown, 20),
                comma_list(roles, 120)
            );
            self.refusals.add(None, Error::invalid_input(message));
        }
        warn_of_ignored(client, &asides);
    }

    /// Spelt as an answer takes them. What is no date stays, and is refused as an answer.
    fn as_dates(&mut self, Column { heading, cells, .. }: &Column) -> Cells {
        let readings = whole_dates(&cells.values().map(String::as_str).collect::<Vec<_>>());
        let settle = |((row, text), dates): ((&usize, &String), Vec<_>)| {
            if let [one, other] = dates.as_slice() {
                let message = format!("{heading}: {text:?} could be {one} or {other}. Write it as YYYY-MM-DD.");
                self.refusals.add(Some(*row), Error::invalid_input(message));
            }
            (*row, dates.first().map_or_else(|| text.clone(), ToString::to_string))
        };
        cells.iter().zip(readings).map(settle).collect()
    }

    /// A bank's list ends in a sum, which names nobody.
    pub fn drop_total(&mut self, client: &Client) {
        let Some(last) = self.rows().pop_last() else { return };
        let cells = || self.columns.iter().filter_map(|column| Some((&column.role, column.cells.get(&last)?)));
        let is_total = cells().any(|(_, text)| headings::TOTALS.contains(&all_letters(text).as_str()));
        let names_someone = |(role, text): (&String, &String)| {
            text.contains('@') || (role.ends_with("id") && text.contains(|letter: char| letter.is_ascii_digit()))
        };
        if is_total && !cells().any(names_someone) {
            self.columns.iter_mut().for_each(|column| _ = column.cells.remove(&last));
            client.warn(format!("Row {last} is taken for a total, and left out."));
        }
    }

    pub fn take_empty(&mut self, role: &str) -> Option<Column> {
        self.empty.extract_if(.., |column| column.role == role).next()
    }

    pub fn take(&mut self, role: &str) -> Option<Cells> {
        self.take_column(role).map(|column| column.cells)
    }

    pub fn take_column(&mut self, role: &str) -> Option<Column> {
        let mut found: Vec<_> = self.columns.extract_if(.., |column| column.role == role).collect();
        // An exported list has the email twice.
        found.dedup_by(|one, other| one.cells == other.cells);
        if let [one, other, ..] = found.as_slice() {
            let message = format!(
                "The columns {:?} and {:?} both give {role}. Leave one out with columns: [\"Heading=ignore\"].",
                one.heading, other.heading
            );
            self.refusals.add(None, Error::invalid_input(message));
        }
        found.into_iter().next()
    }

    pub fn rest(&self) -> &[Column] {
        &self.columns
    }

    /// What the columns that are left say in a row. An empty cell says nothing.
    pub fn answers(&self, row: usize) -> Vec<Answer> {
        self.columns.iter().filter_map(|column| Some(Answer::new(&column.role, column.cells.get(&row)?))).collect()
    }

    pub fn ignore_rest(&mut self, client: &Client) {
        warn_of_ignored(client, &std::mem::take(&mut self.columns));
    }
}

fn warn_of_ignored(client: &Client, columns: &[Column]) {
    if !columns.is_empty() {
        let headings = columns.iter().map(|column| format!("{:?}", column.heading));
        client.warn(format!("Ignored columns: {}.", comma_list(headings, 20)));
    }
}
