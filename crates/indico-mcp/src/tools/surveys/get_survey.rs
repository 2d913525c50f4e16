use indico::surveys::{self, Survey, TextBlock};
use indico_model::questions::Question;

use super::survey_row::SurveyRow;
use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Read a survey's questions and their choices.";
    Tool::read("get_survey", description, run).routes(&[surveys::READ])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    survey_id: SurveyId,
    /// What follows token= in a private survey's link.
    link_token: Option<String>,
}

#[derive(Serialize)]
struct SurveyDetails {
    event_id: EventId,
    url: String,
    #[serde(flatten)]
    survey: SurveyRow,
    introduction: String,
    anonymous: Option<bool>,
    anonymity_notice: Option<String>,
    private: bool,
    texts: Vec<Text>,
    questions: Vec<Question>,
}

#[derive(Serialize)]
struct Text {
    section: String,
    after_question: Option<usize>,
    text: String,
}

async fn run(call: Call, Parameters { event_id, survey_id, link_token }: Parameters) -> Result<SurveyDetails> {
    let Survey { summary, introduction, anonymous, anonymity_notice, private, texts, questions } =
        Survey::read(call.client(), event_id, survey_id, link_token.as_deref()).await?;
    let text = |TextBlock { section, after_question, text }| Text { section, after_question, text };
    Ok(SurveyDetails {
        event_id,
        url: surveys::url(call.client(), event_id, survey_id),
        survey: summary.into(),
        introduction,
        anonymous,
        anonymity_notice,
        private,
        texts: texts.into_iter().map(text).collect(),
        questions,
    })
}
