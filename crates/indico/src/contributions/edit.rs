//! A talk's form.

use serde_json::{Value, json};

use super::read::explain_missing;
use super::{Contribution, READ};
use crate::form::{Edit, Fields, Form, as_markdown_source};
use crate::http::{Client, Route};
use crate::ids::{ContributionId, EventId};
use crate::people::{ListKind, PeopleEdit, described};
use crate::text::stored_to_markdown;
use crate::{Error, Minutes, Place, Result, Title, if_allowed};

pub(super) const FIELDS: &[&str] =
    &["title", "description", "duration", "person_link_data", "location_data", "keywords"];
/// Without `standalone`, the reply renders every talk of the event.
pub const EDIT: Route =
    Route::form("event/{event}/manage/contributions/{contribution}/edit?standalone=1", FIELDS).also(&[READ]);

/// What to put into a talk's form. `None` leaves a field as it is.
#[derive(Debug, Clone, Default)]
pub struct ContributionEdit {
    pub title: Option<Title>,
    /// Markdown.
    pub description: Option<String>,
    pub duration: Option<Minutes>,
    pub people: PeopleEdit,
    pub place: Place,
    /// Stops inheriting the place, even if it stays the same.
    pub owns_place: bool,
    /// The name of one of the event's contribution types; empty for none.
    pub kind: Option<String>,
    pub keywords: Option<Vec<String>>,
}

impl ContributionEdit {
    pub async fn prepare(&self, client: &Client, event: EventId, talk: ContributionId) -> Result<Edit> {
        let (form, stored) =
            tokio::join!(Form::load(client, EDIT.at(&[&event, &talk])), Contribution::read(client, event, talk));
        let mut form = form.map_err(|error| explain_missing(error, event, talk))?;
        // Sent back, a start in an hour that the clocks repeat would jump to its second pass. Left out, it stays.
        form.restate("start_dt", Vec::new());
        // A coordinator of a draft may edit a talk, yet not read its JSON.
        let loses_styling = keep_description(&mut form, if_allowed(stored)?.map(|talk| talk.description).as_deref());
        let keeps_description = self.description.as_ref().is_none_or(|text| is_shown_as(&form, text));
        let mut edit = form.edit(format!("editing talk {talk}"), view, |form| self.fill(form))?;
        if loses_styling && keeps_description && edit.has_changes() {
            edit.warnings.push(
                "The description was old HTML with colours, fonts or alignment. Indico stores Markdown on every save, so \
                 those are gone; its text, links and structure are kept."
                    .to_owned(),
            );
        }
        Ok(edit)
    }

    pub(crate) fn fill(&self, form: &mut Fields) -> Result<()> {
        form.set_given("title", self.title.as_deref())?;
        form.set_markdown("description", self.description.as_deref().filter(|text| !is_shown_as(form, text)))?;
        if let Some(duration) = self.duration {
            form.set_duration("duration", duration.duration())?;
        }
        if let Some(keywords) = &self.keywords {
            form.set_keywords(keywords)?;
        }
        match &self.kind {
            Some(kind) if form.has("type") => form.choose("type", kind)?,
            Some(kind) if !kind.trim().is_empty() && form.has("duration") => {
                return Err(Error::invalid_input(
                    "type: this event has no contribution types. Define them in Indico first.",
                ));
            }
            Some(kind) if !kind.trim().is_empty() => return Err(form.lacks("type")),
            _ => {}
        }
        self.place.apply(form)?;
        if self.owns_place {
            Place::own(form)?;
        }
        self.people.apply(form, "person_link_data", ListKind::Talk)
    }
}

/// Whether `text` is just what our readers show for the stored description.
fn is_shown_as(form: &Fields, text: &str) -> bool {
    stored_to_markdown(form.text("description")).trim_end() == text.trim_end()
}

/// The form shows a description stripped, and old HTML converted with losses. This puts back what looks like the
/// `stored` one, and tells whether some styling is lost all the same.
fn keep_description(form: &mut Fields, stored: Option<&str>) -> bool {
    let is_old_html = form.field("description").is_some_and(|field| field.warning.is_some());
    if !is_old_html {
        form.keep_indent("description", stored.unwrap_or_default());
        return false;
    }
    // With no source to go by, the field is left out, and Indico keeps the text that it has.
    let source = stored.map(as_markdown_source);
    form.restate("description", source.iter().map(|source| source.text.clone()).collect());
    source.is_some_and(|source| source.loses_styling)
}

fn view(form: &Fields) -> Result<Value> {
    let view = json!({
        "title": form.text("title"),
        "description": stored_to_markdown(form.text("description")),
        "duration_minutes": form.minutes("duration"),
        "persons": described(form, "person_link_data", ListKind::Talk)?,
        "type": form.chosen("type"),
        "keywords": form.keywords()?,
    });
    Place::add_to_view(view, form)
}
