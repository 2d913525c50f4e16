//! The form of a subcontribution that exists.

use indico_model::ids::{ContributionId, EventId, SubcontributionId};
use indico_model::people::PeopleEdit;
use indico_model::text::Format;
use indico_model::time::SignedDuration;
use indico_model::{Cause, Error, IdKind, Result};

use super::description::Description;
use super::subcontribution_forms::{PEOPLE, fill, view};
use super::subcontribution_page::{SHOWN, indented_opening};
use super::{ContributionEdit, SubcontributionEdited, SubcontributionForms};
use crate::form::{Edit, FieldEdits, Form};
use crate::http::{Client, Route};
use crate::people::{LOOK_UP, NewList};

pub const EDIT_SUBCONTRIBUTION: Route = Route::form(
    "event/{event}/manage/contributions/{contribution}/subcontributions/{subcontribution}/edit?standalone=1",
    &["title", "description", "duration", "speakers"],
)
.also(&[SHOWN, LOOK_UP]);

impl SubcontributionForms<'_> {
    /// Of `edit` it takes the title, description, people and code.
    pub async fn prepare(
        &self,
        client: &Client,
        subcontribution: SubcontributionId,
        edit: &ContributionEdit,
        length: Option<SignedDuration>,
    ) -> Result<Edit> {
        let (form, people, description) = self.load_to_save(client, subcontribution, &edit.people).await?;
        if (length.is_some() || edit.code.is_some()) && form.has("title") && !form.has("duration") {
            return Err(Error::forbidden(
                "A talk's submitters may change the title, description and people of its subcontributions. The rest \
                 is for its managers.",
            ));
        }
        let (list, had_no_length) = (people.recorder(), form.minutes("duration") == Some(0));
        let edit = form.edit(format!("editing subcontribution {subcontribution}"), view, |form| {
            fill(form, edit, length)?;
            description.change(form, edit.description.as_ref())?;
            people.put(form)?;
            if form.has_changes() && form.minutes("duration") == Some(0) {
                return Err(Error::invalid_input("Indico saves a subcontribution only with a length. Give it one."));
            }
            description.guard(form, edit.drop_formatting)
        })?;
        description.declare_losses(client, &edit);
        if had_no_length && edit.has_changes() {
            client.cannot_undo_part("A subcontribution that has no length keeps the one that it gets.");
        }
        let (event, contribution) = (self.event, self.contribution);
        Ok(edit.recorded_as(move |mut fields: FieldEdits| {
            if had_no_length {
                fields.take("duration");
            }
            SubcontributionEdited { event, contribution, subcontribution, people: list.take(&mut fields), fields }
        }))
    }

    /// The form, set up so that saving it changes nothing by itself, and what `people` make of its list.
    pub(super) async fn load_to_save(
        &self,
        client: &Client,
        id: SubcontributionId,
        people: &PeopleEdit,
    ) -> Result<(Form, NewList, Description)> {
        let Self { event, contribution, directory } = self;
        let load = async || {
            let loaded = directory.load(client, EDIT_SUBCONTRIBUTION.at(&[event, contribution, &id]), PEOPLE, people);
            loaded.await.map_err(|error| explain_missing(error, *event, *contribution, id))
        };
        let (mut form, mut list) = load().await?;
        let mut opening = None;
        if !form.text("description").is_empty() {
            // A meeting's page is slow, so the form is loaded again after it.
            opening = indented_opening(client, *event, *contribution, id).await?;
            (form, list) = load().await?;
        }
        let description = Description::restore(&mut form, None);
        if !description.is_html() {
            form.keep_indent(&opening.unwrap_or_default());
        }
        Ok((form, list, description))
    }

    /// No export has it.
    pub async fn description(&self, client: &Client, subcontribution: SubcontributionId) -> Result<String> {
        let form = load_form(client, self.event, self.contribution, subcontribution).await?;
        Ok(Format::Markdown.read(form.text("description")))
    }
}

/// For those who may edit it.
pub async fn subcontribution_title(
    client: &Client,
    event: EventId,
    contribution: ContributionId,
    id: SubcontributionId,
) -> Result<String> {
    Ok(load_form(client, event, contribution, id).await?.text("title").to_owned())
}

pub(super) async fn load_form(
    client: &Client,
    event: EventId,
    contribution: ContributionId,
    id: SubcontributionId,
) -> Result<Form> {
    let form = Form::load(client, EDIT_SUBCONTRIBUTION.at(&[&event, &contribution, &id])).await;
    form.map_err(|error| explain_missing(error, event, contribution, id))
}

fn explain_missing(error: Error, event: EventId, contribution: ContributionId, id: SubcontributionId) -> Error {
    let missing = Error::not_found(format!("Event {event} has no talk {contribution} with a subcontribution {id}."));
    error.or_missing(missing.because(Cause::Unknown(IdKind::Subcontribution)))
}
