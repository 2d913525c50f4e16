//! The settings of a survey that exists.

use indico_model::ids::{EventId, SurveyId};
use indico_model::text::Format;
use indico_model::{Result, Title};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::in_words;
use super::list::find;
use super::read::SETTINGS;
use crate::form::{Edit, FieldEdits, Fields, Form};
use crate::http::{Client, Route};
use crate::markdown;
use crate::undo::{Record, Reversal, Undoing};

/// `None` leaves a value as it is.
pub struct SettingsEdit {
    pub title: Option<Title>,
    /// Markdown.
    pub introduction: Option<String>,
    pub anonymous: Option<bool>,
    pub private: Option<bool>,
}

impl SettingsEdit {
    pub(super) async fn prepare(&self, client: &Client, event: EventId, survey: SurveyId) -> Result<Edit> {
        let form = match Form::load(client, SETTINGS.at(&[&event, &survey])).await {
            Ok(form) => form,
            Err(error) => return find(client, event, survey).await.and(Err(error)),
        };
        let edit = form.edit(format!("editing survey {survey}"), view, |form| {
            form.set_given("title", self.title.as_deref())?;
            if let Some(text) = &self.introduction {
                form.set("introduction", &markdown::to_store_over("introduction", text, form.text("introduction"))?)?;
            }
            self.private.map_or(Ok(()), |private| form.tick("private", private))?;
            self.anonymous.map_or(Ok(()), |anonymous| form.tick("anonymous", anonymous))?;
            // Indico does so by itself, and the record must have it.
            if self.anonymous == Some(false) { form.tick("require_user", true) } else { Ok(()) }
        })?;
        Ok(edit.recorded_as(move |fields| SurveyEdited { event, survey, fields }))
    }
}

fn view(form: &Fields) -> Result<Value> {
    Ok(json!({
        "title": form.text("title"),
        "introduction": Format::Markdown.read(form.text("introduction")),
        "anonymous": form.is_ticked("anonymous"),
        "needs_sign_in": form.is_ticked("require_user"),
        "private": form.is_ticked("private"),
    }))
}

#[derive(Serialize, Deserialize)]
pub struct SurveyEdited {
    event: EventId,
    survey: SurveyId,
    fields: FieldEdits,
}

impl Record for SurveyEdited {
    const KIND: &'static str = "survey_edited";
    const ROUTES: Route = SETTINGS;

    async fn reverse(self, undoing: &Undoing) -> Result<Reversal> {
        let form = Form::load(&undoing.client, SETTINGS.at(&[&self.event, &self.survey])).await?;
        let (thing, mut openings) = (in_words(self.survey, form.text("title")), Vec::new());
        let reversal = form.reversal(thing.clone(), view, |form| {
            self.fields.restore(form, &thing, view)?;
            let barriers = [("private", "its secret link"), ("require_user", "signing in")];
            let lifted = barriers.into_iter().filter(|(field, _)| form.is_changed(field) && !form.is_ticked(field));
            openings.extend(lifted.map(|(_, barrier)| format!("People could answer {thing} without {barrier} again.")));
            Ok(())
        })?;
        Ok(reversal.opening(openings))
    }
}
