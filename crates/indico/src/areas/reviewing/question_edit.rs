//! Rewording a question for reviewers, which keeps its ratings.

use futures::future::try_join_all;
use indico_model::Result;
use indico_model::ids::EventId;
use indico_model::questions::{Question, QuestionEdit};
use serde::{Deserialize, Serialize};

use super::call::{Call, CallFor, CallSubject};
use crate::form::FieldEdits;
use crate::http::{Client, Route};
use crate::questions::QuestionUpdate;
use crate::undo::{Record, Reversal, Undoing};

impl Call {
    /// The filled forms, and the titles that all questions have once those are saved.
    pub async fn edit_questions(
        self,
        client: &Client,
        edits: &[QuestionEdit],
    ) -> Result<(Vec<QuestionUpdate>, Vec<String>)> {
        let listed = self.questions(client).await?;
        let forms = try_join_all(Vec::from_iter(listed.iter().map(|it| self.question_form(client, it.id)))).await?;
        let questions = Vec::from_iter(forms.iter().zip(1..).map(|(form, number)| Question {
            number,
            title: form.text("title").to_owned(),
            description: form.text("description").to_owned(),
            required: form.is_ticked("is_required"),
            ..Question::default()
        }));
        let edited = QuestionEdit::apply_all(edits, &questions)?;
        let (event, call, mut updates, mut titles) = (self.event, self.kind.subject, Vec::new(), Vec::new());
        for ((listed, form), question) in listed.iter().zip(forms).zip(&questions) {
            let (id, edited) = (listed.id, edited.iter().find(|(before, _)| before.number == question.number));
            titles.push(edited.map_or(&listed.title, |(_, after)| &after.title).clone());
            if let Some((before, after)) = edited {
                let record = move |fields| ReviewQuestionEdited { event, call, id, fields };
                updates.push(QuestionUpdate::new(form, (before, after), record)?);
            }
        }
        Ok((updates, titles))
    }
}

#[derive(Serialize, Deserialize)]
pub struct ReviewQuestionEdited {
    event: EventId,
    call: CallSubject,
    id: u32,
    fields: FieldEdits,
}

impl Record for ReviewQuestionEdited {
    const KIND: &'static str = "review_question_edited";
    const ROUTES: Route = Route::group(&[CallFor::ABSTRACTS.question_form, CallFor::PAPERS.question_form]);

    async fn reverse(self, undoing: &Undoing) -> Result<Reversal> {
        QuestionUpdate::reversal(self.call.of(self.event).question_form(&undoing.client, self.id).await?, &self.fields)
    }
}
