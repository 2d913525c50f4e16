//! One survey with its settings and questions.

use indico_model::ids::{EventId, SurveyId};
use indico_model::text::Format;
use indico_model::{Result, if_allowed};

use super::list::{MANAGED, find};
use super::{Survey, public, questionnaire};
use crate::form::Form;
use crate::http::{Client, Route};

pub(super) const SETTINGS: Route =
    Route::form("event/{event}/manage/surveys/{survey}/edit", &["title", "introduction"]);
pub const READ: Route = Route::group(&[MANAGED, SETTINGS, questionnaire::EXPORT, public::ROUTES]);

impl Survey {
    /// Those who do not manage it can read it only while they can answer it.
    pub async fn read(client: &Client, event: EventId, survey: SurveyId, link_token: Option<&str>) -> Result<Self> {
        let (summary, settings, questions) = tokio::join!(
            find(client, event, survey),
            Form::load(client, SETTINGS.at(&[&event, &survey])),
            questionnaire::read(client, event, survey)
        );
        let Some(summary) = if_allowed(summary)? else {
            return public::read(client, event, survey, link_token).await;
        };
        let (settings, (questions, texts)) = (settings?, questions?);
        let introduction = Format::Markdown.read(settings.text("introduction"));
        let (anonymous, private) = (Some(settings.is_ticked("anonymous")), settings.is_ticked("private"));
        Ok(Self { summary, introduction, anonymous, anonymity_notice: None, private, texts, questions })
    }
}
