//! The managers' table of registrations. Its CSV export would be less to parse, but has no ids and strips a leading
//! `+` or `-` from every answer.

use scraper::{ElementRef, Html};
use serde::Deserialize;
use serde_json::{Value, json};

use super::answers::number_repeats;
use super::{Answer, Registration, Roll, State};
use crate::html::{select, text_of};
use crate::http::{Route, Verb, WebSession};
use crate::text::pick;
use crate::{Error, Result};

const COLUMNS: Route = Route::get("event/{event}/manage/registration/{form}/registrations/customize");
pub(super) const SHOW: Route = Route::new(Verb::ReadByPost, COLUMNS.path);
pub(super) const ROUTES: Route = Route::group(&[COLUMNS, SHOW]);

const STATES: [(State, &str); 5] = [
    (State::Complete, "1"),
    (State::Pending, "2"),
    (State::Rejected, "3"),
    (State::Withdrawn, "4"),
    (State::Unpaid, "5"),
];

/// The fields that every form has, which go by name and not by number.
const PERSONAL: &[&str] =
    &["title", "first_name", "last_name", "email", "position", "affiliation", "address", "phone", "country", "picture"];

#[derive(Deserialize)]
pub(super) struct Markup {
    html: String,
}

impl Markup {
    pub fn parse(&self) -> Html {
        Html::parse_fragment(&self.html)
    }
}

struct Column {
    id: String,
    heading: String,
    /// The heading, made unique among the form's fields.
    title: String,
    /// Values and captions, in the user's language like the cells.
    choices: Vec<(String, String)>,
}

impl Column {
    fn read(group: ElementRef) -> Option<Self> {
        let heading = text_of(*select(group, ".title").first()?);
        let choice = |item: ElementRef| Some((select(item, "input").first()?.attr("value")?.to_owned(), text_of(item)));
        Some(Self {
            id: select(group, "[data-id]").first()?.attr("data-id")?.to_owned(),
            title: heading.clone(),
            heading,
            choices: select(group, "li").into_iter().filter_map(choice).collect(),
        })
    }

    fn is_field(&self) -> bool {
        PERSONAL.contains(&self.id.as_str()) || self.id.parse::<u32>().is_ok()
    }

    fn value_of(&self, caption: &str) -> Option<&str> {
        self.choices.iter().find(|(_, known)| known == caption).map(|(value, _)| value.as_str())
    }

    fn answer(&self, text: &str) -> Answer {
        // Several choices are joined by commas, which a caption may have too.
        let listed = format!(", {text}, ");
        let is_listed = |caption: &&String| {
            listed.contains(&format!(", {caption}, ")) || listed.contains(&format!(", {caption} (+"))
        };
        let captions = self.choices.iter().map(|(_, caption)| caption).filter(|_| self.value_of(text).is_none());
        Answer::new(self.title.clone(), text, captions.filter(is_listed).cloned().collect())
    }
}

/// The table with these columns, and the web session that remembers them and the filter.
pub(super) async fn show(
    roll: Roll<'_>,
    state: Option<State>,
    columns: &[&str],
) -> Result<(Markup, Option<WebSession>)> {
    let columns: Value = columns.iter().map(|id| id.parse::<u32>().map_or_else(|_| json!(id), Value::from)).collect();
    let filter = STATES
        .iter()
        .filter(|(known, _)| Some(*known) == state)
        .map(|(_, value)| ("field_state".to_owned(), (*value).to_owned()));
    let request = roll.client.read(SHOW.at(&[&roll.event, &roll.form])).field("visible_items", columns).fields(filter);
    request.parse(|reply| Ok((reply.json()?, reply.session.clone()))).await
}

/// Each row with its id and the person's name.
pub(super) fn rows(table: &Html) -> Result<Vec<(crate::ids::RegistrationId, String, ElementRef<'_>)>> {
    let read = |row: ElementRef<'_>| {
        Some((
            row.attr("id")?.strip_prefix("registration-")?.parse().ok()?,
            text_of(*select(row, "a[href*='/registrations/']").first()?),
        ))
    };
    let rows = select(table.root_element(), "tbody > tr").into_iter();
    rows.map(|row| read(row).map(|(id, name)| (id, name, row))).collect::<Option<_>>().ok_or_else(unknown_layout)
}

fn unknown_layout() -> Error {
    Error::unsupported("This Indico's table of registrations has a layout that we do not know.")
}

/// With the answers to the fields that have these `titles`, or else to all.
pub(super) async fn read(roll: Roll<'_>, state: Option<State>, titles: Option<&[&str]>) -> Result<Vec<Registration>> {
    let dialog: Markup = roll.client.read(COLUMNS.at(&[&roll.event, &roll.form])).json().await?;
    let mut columns: Vec<_> =
        select(dialog.parse().root_element(), ".list-column").into_iter().filter_map(Column::read).collect();
    number_repeats(columns.iter_mut().filter(|column| column.is_field()).map(|column| &mut column.title));
    let fields = || columns.iter().filter(|column| column.is_field());
    let asked: Vec<_> = match titles {
        Some(titles) => {
            titles.iter().map(|title| pick(fields(), title, |field| vec![&field.title])).collect::<Result<_>>()?
        }
        None => fields().collect(),
    };
    let is_shown = |column: &&Column| {
        ["state", "checked_in", "email"].contains(&&*column.id) || asked.iter().any(|field| field.id == column.id)
    };
    let shown: Vec<_> = columns.iter().filter(is_shown).collect();
    let ids: Vec<_> = shown.iter().map(|column| column.id.as_str()).chain(["tags_present"]).collect();
    let table = show(roll, state, &ids).await?.0.parse();

    // Columns are known only by their headings. Those that share one keep their order.
    let mut headings: Vec<_> = select(table.root_element(), "thead th")
        .into_iter()
        .map(|cell| cell.attr("data-sorter").map(|_| text_of(cell)))
        .collect();
    let mut place_of = |column: &Column| {
        headings.iter_mut().position(|heading| heading.take_if(|text| *text == column.heading).is_some())
    };
    let places: Vec<_> = shown.iter().map(|column| (*column, place_of(column))).collect();
    let registration = |(id, name, row): (_, String, ElementRef)| {
        let cells: Vec<_> = row.child_elements().collect();
        let cell = |id: &str| {
            let (column, place) = places.iter().find(|(column, _)| column.id == id)?;
            let cell = cells.get((*place)?)?;
            Some((*column, cell.attr("data-text").map_or_else(|| text_of(*cell), str::to_owned)))
        };
        let value = |id| cell(id).and_then(|(column, caption)| column.value_of(&caption));
        Some(Registration {
            id,
            name,
            email: cell("email")?.1,
            state: STATES.iter().find(|(_, known)| Some(*known) == value("state"))?.0,
            checked_in: value("checked_in")? == "1",
            tags: select(row, "span.ui.label").into_iter().map(text_of).collect(),
            answers: asked
                .iter()
                .map(|field| cell(&field.id).map(|(_, text)| field.answer(&text)))
                .collect::<Option<_>>()?,
        })
    };
    rows(&table)?.into_iter().map(registration).collect::<Option<_>>().ok_or_else(unknown_layout)
}
