//! A call for abstracts or papers.

use indico::reviewing::{CallEdit, CallFor, CallState, CallUpdate};
use indico_model::questions::QuestionEdit;
use indico_model::time::{LocalTime, Zone};
use indico_model::{Cause, Title, Warning};

use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct CallForParameters {
    /// Open or close it now.
    open: Option<bool>,
    /// When it opens, local to the event: 2026-10-05T14:30.
    start: Option<LocalTime>,
    /// The deadline.
    end: Option<LocalTime>,
    /// Questions for reviewers to rate, added unless they exist. Ratings make the score.
    rating_questions: Option<Vec<Title>>,
    /// Questions for reviewers to reword. They keep their ratings.
    #[serde(default)]
    change_questions: Vec<QuestionEdit>,
}

impl CallForParameters {
    pub async fn prepare(self, client: &Client, kind: &'static CallFor, event: EventId) -> Result<CallUpdate> {
        let Self { open, start, end, rating_questions, change_questions } = self;
        if open == Some(true) && start.is_some() {
            return Err(Error::invalid_input("Give open to open the call now, or start to schedule it, but not both."));
        }
        if open == Some(false) && start.or(end).is_some() {
            return Err(Error::invalid_input("open: false closes the call now; give no times."));
        }
        let rating_questions = rating_questions.unwrap_or_default();
        CallEdit { open, start, end, rating_questions, change_questions }.prepare(client, kind, event).await
    }
}

/// `more` are the changes besides those to the call itself.
pub fn preview(client: &Client, event_id: EventId, call: &CallUpdate, more: Changes) -> Result<Preview> {
    if call.is_feature_off() {
        client.warn("While the feature is off, Indico shows no old values, and some of the input cannot be checked.");
    }
    if call.must_not_revive_a_call() {
        let refusal = "If the event still holds an open or scheduled call, this will be refused.";
        client.warn(Warning::because(Cause::EarlierCall, refusal));
    }
    if let Some(time) = call.set_to_now() {
        client.warn(format!("Its {time} becomes the present moment."));
    }
    let mut changes = call.changes()?;
    changes.merge(more);
    Ok(Preview::new(json!({"event_id": event_id, "timezone": call.zone()}), changes))
}

#[derive(Serialize)]
pub struct CallForResult {
    event_id: EventId,
    open: bool,
    start: Option<LocalTime>,
    end: Option<LocalTime>,
    modification_end: Option<LocalTime>,
    timezone: Zone,
    review_questions: Vec<String>,
}

impl CallForResult {
    pub fn new(event_id: EventId, call: CallState, timezone: Zone) -> Self {
        let CallState { open, start, end, modification_end, review_questions, .. } = call;
        Self { event_id, open, start, end, modification_end, timezone, review_questions }
    }
}
