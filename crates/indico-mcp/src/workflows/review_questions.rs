//! Taking back a question for reviewers, which goes only while no review has answered it.

use indico::abstracts::{self, Usage};
use indico::events::features::unless_off_again;
use indico::reviewing::{AddedQuestion, CallSubject};
use indico::undo::{Record, Reversal, Undoing, added_under};
use indico::{Client, Route, papers};
use indico_model::Result;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
#[serde(transparent)]
pub struct QuestionAdded(AddedQuestion);

impl From<AddedQuestion> for QuestionAdded {
    fn from(question: AddedQuestion) -> Self {
        Self(question)
    }
}

impl QuestionAdded {
    async fn reversal(self, client: &Client) -> Result<Reversal> {
        let Self(question) = self;
        let Some(id) = question.find(client).await? else {
            return Ok(Reversal::default());
        };
        let ratings = match question.call {
            CallSubject::Abstracts => Usage::read(client, question.event).await?.of_question(id),
            CallSubject::Papers => {
                let rated = papers::rated_on(client, question.event, id).await?;
                rated.iter().map(|paper| format!("a rating of paper {paper}")).collect()
            }
        };
        added_under(question.name(), ratings)?;
        question.removal(client, id).await
    }
}

impl Record for QuestionAdded {
    const KIND: &'static str = "review_question_added";
    const ROUTES: Route = Route::group(&[AddedQuestion::ROUTES, abstracts::EXPORT, papers::LIST]);

    async fn reverse(self, undoing: &Undoing) -> Result<Reversal> {
        unless_off_again(undoing, self.reversal(&undoing.client).await)
    }
}
