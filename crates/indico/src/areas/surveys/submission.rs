//! Answering a survey.

use indico_model::ids::{EventId, SurveyId};
use indico_model::questions::Answer;
use indico_model::{Changes, Error, Result};
use scraper::Html;
use serde_json::json;

use super::Survey;
use super::public::{self, Landing, Visit};
use crate::form::Form;
use crate::html::has;
use crate::http::{Client, Route, Target, WebSession, Writer, confirm};
use crate::questions;

pub const SUBMIT: Route = public::ROUTES;

/// The caller's answers, checked but not yet submitted.
pub struct NewSubmission {
    pub event: EventId,
    pub id: SurveyId,
    pub survey: Survey,
    target: Target,
    form: Form,
    session: Option<WebSession>,
}

impl NewSubmission {
    pub async fn prepare(
        client: &Client,
        event: EventId,
        id: SurveyId,
        link_token: Option<&str>,
        answers: &[Answer],
    ) -> Result<Self> {
        if answers.is_empty() {
            return Err(Error::invalid_input("answers is empty, and a survey can be answered only once."));
        }
        let (survey, mut fields, session) = public::load(client, event, id, link_token).await?;
        questions::fill(&mut fields, &survey.questions, answers)?;
        let target = public::target(event, id, link_token);
        let mut form = Form::with_fields(target.clone(), fields);
        form.use_session(session.clone());
        Ok(Self { event, id, survey, target, form, session })
    }

    pub fn changes(&self) -> Changes {
        Changes::creating(json!({"answers": questions::answers_in(&self.form, &self.survey.questions)}))
    }

    pub async fn submit(self, writer: &Writer) -> Result<()> {
        let Self { event, id, target, mut form, session, .. } = self;
        let sent = form.submit_for_redirect(writer, format!("answering survey {id}")).await;
        let look = async {
            let is_stored = match public::visit(writer, event, target, session).await? {
                (Visit::Form(_), _) => false,
                (Visit::Answered, _) => true,
                // The answer that takes the last place closes the survey.
                (Visit::Closed, session) => has_thanked(writer, event, session.as_ref()).await?,
            };
            Ok(is_stored.then_some(()))
        };
        confirm(sent, look).await
    }
}

/// Whether Indico has left a message of success in the web session, as it does for an answer that it stores.
async fn has_thanked(client: &Client, event: EventId, session: Option<&WebSession>) -> Result<bool> {
    let browser = client.as_browser();
    let markup = match public::landing(&browser, event, session).await? {
        Landing::List(markup) => markup,
        Landing::Only(other) => browser.read(public::FORM.at(&[&event, &other])).session(session).page().await?,
    };
    Ok(has(Html::parse_document(&markup).root_element(), ".flashed-messages .success-message-box"))
}
