//! Removing a survey that a call made, if nothing has been done to it since.

use std::collections::BTreeMap;

use indico_model::ids::{EventId, SurveyId};
use indico_model::text::is_same_text;
use indico_model::{Changes, Error, Result};
use scraper::Html;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::list::{MANAGED, has_title, managed};
use super::opening::OVERVIEW;
use super::read::SETTINGS;
use super::rescheduling::{self, SCHEDULE};
use super::{SurveySummary, SurveySwitched, in_words, questionnaire};
use crate::events::features::unless_off_again;
use crate::form::{DatesEdit, Form};
use crate::html::has;
use crate::http::{Route, Verb, Writer, confirm};
use crate::undo::{Record, Reversal, Undoing, added_under, changed_since};

const DELETE: Route = Route::new(Verb::Post, "event/{event}/manage/surveys/{survey}/delete");

#[derive(Clone, Serialize, Deserialize)]
pub struct SurveyCreated {
    pub(super) event: EventId,
    pub(super) survey: Option<SurveyId>,
    pub(super) title: String,
    /// By the names of the form's fields.
    pub(super) settings: BTreeMap<String, String>,
    /// The file that was sent, and then the one that Indico exports.
    pub(super) questionnaire: Value,
}

impl Record for SurveyCreated {
    const KIND: &'static str = "survey_created";
    const ROUTES: Route = Route::group(&[DELETE, MANAGED, SETTINGS, OVERVIEW, SCHEDULE, questionnaire::EXPORT]);
    const INCLUDES: &'static [&'static str] = &[SurveySwitched::KIND];

    async fn reverse(self, undoing: &Undoing) -> Result<Reversal> {
        unless_off_again(undoing, self.reversal(undoing).await)
    }
}

impl SurveyCreated {
    async fn reversal(&self, undoing: &Undoing) -> Result<Reversal> {
        let (client, event) = (&undoing.client, self.event);
        let is_ours =
            |it: &SurveySummary| self.survey.map_or(has_title(it, &self.title), |id| it.survey_id == Some(id));
        let Some(survey) = managed(client, event).await?.into_iter().find(is_ours).and_then(|it| it.survey_id) else {
            return Ok(Reversal::default());
        };
        let thing = in_words(survey, &self.title);
        let (overview, settings, questions, schedule) = tokio::try_join!(
            client.read(OVERVIEW.at(&[&event, &survey])).page(),
            Form::load(client, SETTINGS.at(&[&event, &survey])),
            questionnaire::export(client, event, survey),
            rescheduling::dialog(client, event, survey),
        )?;
        let is_answered = has(Html::parse_document(&overview).root_element(), ".submission-row");
        added_under(&thing, Vec::from_iter(is_answered.then(|| "answers".to_owned())))?;
        let is_changed = |(field, now): &(String, String)| self.settings.get(field).is_some_and(|ours| ours != now);
        if let Some((field, now)) = settings_of(&settings).into_iter().find(is_changed) {
            return Err(changed_since(thing, &field, now));
        }
        if !is_blank(&questions) && !holds(&questions, &self.questionnaire) {
            return Err(Error::conflict(format!("The questions of {thing} have been changed since.")));
        }
        let opened = undoing.records::<SurveySwitched>()?.pop().map(|switched| switched.dates);
        DatesEdit::require_no_other(opened, schedule.dates(), &thing, &schedule.zone)?;
        let removal = vec![(thing, Changes::removing(json!({"title": self.title})))];
        Ok(Reversal::new(removal, async move |writer| delete(&writer, event, survey).await))
    }
}

/// Every field of a survey's form.
pub(super) fn settings_of(form: &Form) -> BTreeMap<String, String> {
    let names = form.names().filter(|name| *name != "csrf_token");
    names.map(|name| (name.to_owned(), form.values(name).join(" ").trim().replace("\r\n", "\n"))).collect()
}

/// As a new survey's questionnaire is.
fn is_blank(questionnaire: &Value) -> bool {
    holds(questionnaire, &json!({"sections": [{"display_as_section": false, "content": []}]}))
}

/// Whether `stored` has all that was `sent`. Indico adds the settings that a file leaves out.
fn holds(stored: &Value, sent: &Value) -> bool {
    match (stored, sent) {
        (_, Value::Object(parts)) => {
            parts.iter().all(|(key, part)| holds(stored.get(key).unwrap_or(&Value::Null), part))
        }
        (Value::Array(stored), Value::Array(sent)) => {
            stored.len() == sent.len() && stored.iter().zip(sent).all(|(stored, sent)| holds(stored, sent))
        }
        (Value::String(stored), Value::String(sent)) => is_same_text(stored, sent),
        _ => stored == sent,
    }
}

async fn delete(writer: &Writer, event: EventId, survey: SurveyId) -> Result<()> {
    let request = writer.write(DELETE.at(&[&event, &survey]), format!("deleting survey {survey}"));
    let look = async { Ok(managed(writer, event).await?.iter().all(|it| it.survey_id != Some(survey)).then_some(())) };
    confirm(request.expect_redirect().done().await, look).await
}
