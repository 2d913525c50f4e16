//! Finding a question for reviewers that a call gained, to delete it.

use indico_model::ids::EventId;
use indico_model::{Changes, Error, Result};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::call::{CallFor, CallSubject};
use crate::http::{Client, Route};
use crate::undo::{Reversal, changed_since};

/// A part of stored records. Whether reviews have answered it is not known here.
#[derive(Clone, Serialize, Deserialize)]
pub struct AddedQuestion {
    pub event: EventId,
    pub call: CallSubject,
    pub(super) title: String,
    /// Of the questions that there were.
    pub(super) highest_id: u32,
    pub(super) id: Option<u32>,
}

impl AddedQuestion {
    pub const ROUTES: Route = Route::group(&[CallFor::ABSTRACTS.remove_question, CallFor::PAPERS.remove_question]);

    /// Its id, unless it is gone.
    pub async fn find(&self, client: &Client) -> Result<Option<u32>> {
        let mut questions = self.call.of(self.event).questions(client).await?;
        match self.id {
            Some(id) => questions.retain(|question| question.id == id),
            None => questions.retain(|question| question.id > self.highest_id && question.is_titled(&self.title)),
        }
        match questions.as_slice() {
            [_, _, ..] => Err(Error::conflict(format!("Several are now titled like {}.", self.name()))),
            one => Ok(one.first().map(|question| question.id)),
        }
    }

    pub fn name(&self) -> String {
        format!("the review question {:?}", self.title)
    }

    /// Refuses if it has been edited.
    pub async fn removal(&self, client: &Client, id: u32) -> Result<Reversal> {
        let (call, thing) = (self.call.of(self.event), self.name());
        let form = call.question_form(client, id).await?;
        for (field, written) in [("title", &*self.title), ("description", ""), ("is_required", ""), ("no_score", "")] {
            match form.text(field) {
                now if now.trim() == written => {}
                _ if field == "is_required" || field == "no_score" => return Err(changed_since(thing, field, true)),
                now => return Err(changed_since(thing, field, now)),
            }
        }
        let changes = vec![(thing, Changes::removing(json!({"title": self.title})))];
        Ok(Reversal::new(changes, async move |writer| call.delete_question(&writer, id).await))
    }
}
