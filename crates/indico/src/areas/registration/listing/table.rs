//! The managers' table of registrations. Its CSV export would be less to parse, but has no ids and strips a leading
//! `+` or `-` from every answer.

use std::collections::BTreeMap;

use indico_model::ids::RegistrationId;
use indico_model::registration::RegistrationState;
use indico_model::{Error, Price, Result};
use scraper::{ElementRef, Html};
use serde::Deserialize;
use serde_json::{Value, json};

use super::cells::Cell;
use super::columns::{COLUMNS, Column, Columns};
use super::names::Name;
use crate::html::{select, text_of};
use crate::http::{Route, Verb, WebSession};
use crate::registration::layout::PERSONAL;
use crate::registration::{Registration, RegistrationForm};

pub(crate) const SHOW: Route = Route::new(Verb::ReadByPost, COLUMNS.path);

const STATES: [(RegistrationState, &str); 5] = [
    (RegistrationState::Complete, "1"),
    (RegistrationState::Pending, "2"),
    (RegistrationState::Rejected, "3"),
    (RegistrationState::Withdrawn, "4"),
    (RegistrationState::Unpaid, "5"),
];

/// The columns that say how a registration stands, in the order in which Indico shows them after the personal ones.
const STATUS: [&str; 5] = ["price", "state", "checked_in", "payment_date", "tags_present"];

#[derive(Deserialize)]
pub(crate) struct HtmlReply {
    html: String,
}

impl HtmlReply {
    pub fn parse(&self) -> Html {
        Html::parse_fragment(&self.html)
    }
}

/// A request parameter and its value.
type Filter = Option<(String, String)>;

pub(crate) fn in_state(state: Option<RegistrationState>) -> Filter {
    let value = STATES.iter().find(|(known, _)| Some(*known) == state)?.1;
    Some(("field_state".to_owned(), value.to_owned()))
}

/// The table with these columns, and the web session that remembers them and the filter.
pub(crate) async fn show(
    regform: &RegistrationForm,
    filter: Filter,
    columns: &[&str],
) -> Result<(HtmlReply, Option<WebSession>)> {
    let columns: Value = columns.iter().map(|id| id.parse::<u32>().map_or_else(|_| json!(id), Value::from)).collect();
    let request = regform.client.read(regform.at(SHOW)).field("visible_items", columns).fields(filter);
    request.parse(|reply| Ok((reply.json()?, reply.session.clone()))).await
}

pub(super) struct Row<'a> {
    pub id: RegistrationId,
    number: String,
    shown_name: String,
    /// Those of the chosen columns. Plugins put theirs before.
    cells: Vec<ElementRef<'a>>,
}

impl<'a> Row<'a> {
    fn cell(&self, place: usize) -> Result<ElementRef<'a>> {
        self.cells.get(place).copied().ok_or_else(unknown_layout)
    }

    /// `ids` are those of the table's columns.
    fn cell_of(&self, id: &str, ids: &[&str]) -> Result<ElementRef<'a>> {
        self.cell(ids.iter().position(|known| *known == id).ok_or_else(unknown_layout)?)
    }

    fn cells_of(&self, asked: &[&Column], ids: &[&str]) -> Result<Vec<Cell>> {
        asked.iter().map(|column| self.cell_of(&column.id, ids).map(Cell::new)).collect()
    }

    pub fn value(&self, place: usize) -> Result<String> {
        Ok(Cell::new(self.cell(place)?).value)
    }
}

fn headings(table: &Html) -> Vec<ElementRef<'_>> {
    select(table.root_element(), "thead th[data-sorter]")
}

pub(super) fn rows<'a>(table: &'a Html) -> Result<Vec<Row<'a>>> {
    let chosen = headings(table).len();
    let read = |row: ElementRef<'a>| {
        let mut cells: Vec<_> = row.child_elements().collect();
        let chosen = cells.split_off(cells.len().checked_sub(chosen)?);
        let [.., number, name] = cells[..] else { return None };
        Some(Row {
            id: row.attr("id")?.strip_prefix("registration-")?.parse().ok()?,
            number: text_of(number).replace('#', ""),
            shown_name: text_of(name),
            cells: chosen,
        })
    };
    select(table.root_element(), "tbody > tr").into_iter().map(read).collect::<Option<_>>().ok_or_else(unknown_layout)
}

/// From a table whose only column is a date that may be missing.
pub(crate) fn ids_with_a_date(table: &HtmlReply) -> Result<Vec<RegistrationId>> {
    let (table, mut ids) = (table.parse(), Vec::new());
    for row in rows(&table)? {
        ids.extend(row.value(0)?.contains(char::is_numeric).then_some(row.id));
    }
    Ok(ids)
}

impl RegistrationForm {
    /// By the short numbers that Indico's own lists and exports call ID.
    pub async fn ids_by_number(&self) -> Result<BTreeMap<String, RegistrationId>> {
        let (table, _) = show(self, None, &["state"]).await?;
        Ok(rows(&table.parse())?.into_iter().map(|row| (row.number, row.id)).collect())
    }
}

fn unknown_layout() -> Error {
    Error::unsupported("This Indico's table of registrations has a layout that we do not know.")
}

/// A registration whose answers are still as the table has them, and whose currency is still a sign.
pub(super) struct TableEntry {
    pub person: Registration,
    /// The short number within the event, by which exports go.
    pub number: String,
    /// Whether Indico shows names in another format than "First Last".
    pub has_other_name_format: bool,
    pub cells: Vec<Cell>,
}

/// The table with the `asked` columns and Indico's own `further` ones, and the id of each column from left to right.
async fn show_asked<'a>(
    regform: &RegistrationForm,
    state: Option<RegistrationState>,
    (columns, asked): (&'a Columns, &[&Column]),
    further: &[&str],
) -> Result<(Html, Vec<&'a str>, Option<WebSession>)> {
    let is_asked = |id: &str| further.contains(&id) || asked.iter().any(|column| column.id == id);
    let mut ids: Vec<&str> = PERSONAL.iter().map(|(name, _)| *name).chain(STATUS).filter(|id| is_asked(id)).collect();
    let mut added: Vec<_> = columns.fields().filter(|field| field.number().is_some() && is_asked(&field.id)).collect();
    let shown: Vec<_> = ids.iter().copied().chain(added.iter().map(|field| field.id.as_str())).collect();
    let (table, session) = show(regform, in_state(state), &shown).await?;
    let table = table.parse();

    // Added fields are known by their headings. Those that share one keep their order.
    for heading in headings(&table).into_iter().skip(ids.len()).map(text_of) {
        let next = added.iter().position(|field| field.heading == heading).ok_or_else(unknown_layout)?;
        ids.push(&added.remove(next).id);
    }
    Ok((table, ids, session))
}

/// Everyone's cells in the `asked` columns, and nothing else about them.
pub(super) async fn read_cells(
    regform: &RegistrationForm,
    columns: &Columns,
    asked: &[&Column],
) -> Result<BTreeMap<RegistrationId, Vec<Cell>>> {
    let (table, ids, _) = show_asked(regform, None, (columns, asked), &[]).await?;
    rows(&table)?.iter().map(|row| Ok((row.id, row.cells_of(asked, &ids)?))).collect()
}

/// With a cell for each of the `asked` columns.
pub(super) async fn read(
    regform: &RegistrationForm,
    state: Option<RegistrationState>,
    columns: &Columns,
    asked: &[&Column],
) -> Result<(Vec<TableEntry>, Option<WebSession>)> {
    let further = [["first_name", "last_name", "email"].as_slice(), &STATUS].concat();
    let (table, ids, session) = show_asked(regform, state, (columns, asked), &further).await?;
    let entry = |row: Row| {
        let element = |id: &str| row.cell_of(id, &ids);
        let cell = |id: &str| element(id).map(Cell::new);
        let chosen = |id| {
            let caption = cell(id)?.value;
            Ok(&columns.with_id(id).and_then(|column| column.captioned(&caption)).ok_or_else(unknown_layout)?.id)
        };
        let (state, checked_in) = (chosen("state")?, chosen("checked_in")?);
        let sign: String =
            text_of(element("price")?).chars().filter(|it| !it.is_numeric() && !" .,'’".contains(*it)).collect();
        let person = Registration {
            id: row.id,
            name: Name { first: cell("first_name")?.value, last: cell("last_name")?.value }.to_string(),
            email: cell("email")?.value,
            state: STATES.iter().find(|(_, value)| value == state).ok_or_else(unknown_layout)?.0,
            checked_in: checked_in == "1",
            tags: select(element("tags_present")?, ".label").into_iter().map(text_of).collect(),
            price: Price::new(cell("price")?.value.parse().map_err(|_| unknown_layout())?, &sign).if_any(),
            is_paid: cell("payment_date")?.value.contains(char::is_numeric),
            answers: Vec::new(),
        };
        Ok(TableEntry {
            number: row.number.clone(),
            has_other_name_format: row.shown_name != person.name,
            cells: row.cells_of(asked, &ids)?,
            person,
        })
    };
    Ok((rows(&table)?.into_iter().map(entry).collect::<Result<_>>()?, session))
}
