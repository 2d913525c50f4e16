//! The columns that the managers' table can show, and finding one by its title.

use indico_model::questions::number_repeats;
use indico_model::text::{fold, pick};
use indico_model::{Result, if_allowed};
use scraper::ElementRef;

use super::table::HtmlReply;
use crate::html::{first, select, text_of};
use crate::http::Route;
use crate::registration::RegistrationForm;
use crate::registration::layout::{self, Choice, PERSONAL, personal_name};

pub(super) const COLUMNS: Route = Route::get("event/{event}/manage/registration/{form}/registrations/customize");

pub(super) struct Column {
    /// A name, or the number of a field that the organisers added.
    pub id: String,
    pub heading: String,
    /// The heading, made unique among the form's fields.
    pub title: String,
    /// Their captions are in the user's language, like the cells.
    pub choices: Vec<Choice>,
    /// The request parameter that filters by one of the choices.
    pub filter: String,
    /// Known if it matters, the field is enabled, and the caller may see the form.
    pub input_type: Option<String>,
}

/// What a column's choices tell of its field.
#[derive(PartialEq)]
pub(super) enum ColumnKind {
    YesOrNo,
    Country,
    Sessions,
    Choices,
    Other,
}

impl Column {
    fn read(group: ElementRef) -> Option<Self> {
        let heading = text_of(first(group, ".title")?);
        let choice = |item: ElementRef| Some(Choice::new(first(item, "input")?.attr("value")?, text_of(item)));
        Some(Self {
            id: first(group, "[data-id]")?.attr("data-id")?.to_owned(),
            title: heading.clone(),
            heading,
            choices: select(group, "li").into_iter().filter_map(choice).collect(),
            filter: first(group, "input").and_then(|input| input.attr("name")).unwrap_or_default().to_owned(),
            input_type: None,
        })
    }

    pub fn number(&self) -> Option<u32> {
        self.id.parse().ok()
    }

    fn is_field(&self) -> bool {
        self.number().is_some() || PERSONAL.iter().any(|(name, _)| *name == self.id)
    }

    pub fn kind(&self) -> ColumnKind {
        match self.choices.first().map(|choice| choice.id.as_str()) {
            None => ColumnKind::Other,
            Some("true" | "false") => ColumnKind::YesOrNo,
            Some(id) if id.parse::<u32>().is_ok() => ColumnKind::Sessions,
            Some(id) if id.len() == 2 => ColumnKind::Country,
            Some(_) => ColumnKind::Choices,
        }
    }

    pub fn captioned(&self, caption: &str) -> Option<&Choice> {
        self.choices.iter().find(|choice| choice.caption == caption)
    }
}

pub(super) struct Columns(Vec<Column>);

impl Columns {
    pub async fn read(regform: &RegistrationForm) -> Result<Self> {
        let dialog: HtmlReply = regform.client.read(regform.at(COLUMNS)).json().await?;
        let groups = dialog.parse();
        let mut columns =
            Self(select(groups.root_element(), ".list-column").into_iter().filter_map(Column::read).collect());
        columns.number_titles();
        Ok(columns)
    }

    /// With what it takes to find the fields that have these `titles`, or else all, and to read their cells.
    pub async fn read_for(regform: &RegistrationForm, titles: Option<&[&str]>) -> Result<Self> {
        let mut columns = Self::read(regform).await?;
        let needs_types = columns.titled(titles)?.into_iter().any(|column| {
            let shares_title = |other: &Column| other.id != column.id && fold(&other.heading) == fold(&column.heading);
            columns.fields().any(shares_title)
                || (column.id == "country" && column.choices.is_empty())
                || (column.number().is_some() && matches!(column.kind(), ColumnKind::YesOrNo | ColumnKind::Other))
        });
        if needs_types {
            let mut items = if_allowed(layout::items(regform).await)?.unwrap_or_default();
            for column in &mut columns.0 {
                let Some(item) = items.remove(&column.id) else { continue };
                // Older releases have no filter for countries.
                if item.input_type == "country" {
                    column.choices = item.choices;
                }
                column.input_type = Some(item.input_type);
            }
            columns.number_titles();
        }
        Ok(columns)
    }

    /// Disabled fields come last: a new form has a disabled "Country", which must not hide one that was added. Without
    /// the types, those that a new form has disabled do.
    fn number_titles(&mut self) {
        let mut fields: Vec<_> = self.0.iter_mut().filter(|column| column.is_field()).collect();
        let starts_disabled = |field: &Column| {
            field.number().is_none() && !["first_name", "last_name", "email", "affiliation"].contains(&&*field.id)
        };
        fields.sort_by_key(|field| field.input_type.is_none().then(|| starts_disabled(field)));
        number_repeats(fields.into_iter().map(|field| {
            field.title.clone_from(&field.heading);
            &mut field.title
        }));
    }

    pub fn fields(&self) -> impl Iterator<Item = &Column> {
        self.0.iter().filter(|column| column.is_field())
    }

    pub fn with_id(&self, id: &str) -> Option<&Column> {
        self.0.iter().find(|column| column.id == id)
    }

    /// The fields that have these titles, or else all.
    pub fn titled(&self, titles: Option<&[&str]>) -> Result<Vec<&Column>> {
        let find = |title: &&str| {
            pick(self.fields(), title, |field| vec![&field.title])
                .or_else(|error| personal_name(title).and_then(|name| self.with_id(name)).ok_or(error))
        };
        titles.map_or_else(|| Ok(self.fields().collect()), |titles| titles.iter().map(find).collect())
    }

    /// The captions of all session blocks, if a field offers them.
    pub fn blocks(&self) -> impl Iterator<Item = &Choice> {
        self.fields().filter(|field| field.kind() == ColumnKind::Sessions).flat_map(|field| &field.choices)
    }
}
