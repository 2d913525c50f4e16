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
    /// The name of one of the event's contribution types; empty for none.
    pub kind: Option<String>,
    pub keywords: Option<Vec<String>>,
}

impl ContributionEdit {
    pub async fn prepare(&self, client: &Client, event: EventId, talk: ContributionId) -> Result<Edit> {
        let mut form =
            Form::load(client, EDIT.at(&[&event, &talk])).await.map_err(|error| explain_missing(error, event, talk))?;
        // Sent back, a start in an hour that the clocks repeat would jump to its second pass. Left out, it stays.
        form.restate("start_dt", Vec::new());
        let is_old_html = form.field("description").is_some_and(|field| field.warning.is_some());
        let loses_styling = is_old_html && keep_old_html(&mut form, client, event, talk).await?;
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
        self.people.apply(form, "person_link_data", ListKind::Talk)
    }
}

/// Whether `text` is just what our readers show for the stored description.
fn is_shown_as(form: &Fields, text: &str) -> bool {
    stored_to_markdown(form.text("description")).trim_end() == text.trim_end()
}

/// Replaces the form's lossy conversion of an HTML description. Tells whether some styling is lost all the same.
async fn keep_old_html(form: &mut Fields, client: &Client, event: EventId, talk: ContributionId) -> Result<bool> {
    // A coordinator of a draft may edit a talk, yet not read its JSON. Left out, the stored text stays as it is.
    let source =
        if_allowed(Contribution::read(client, event, talk).await)?.map(|talk| as_markdown_source(&talk.description));
    form.restate("description", source.iter().map(|source| source.text.clone()).collect());
    Ok(source.is_some_and(|source| source.loses_styling))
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
