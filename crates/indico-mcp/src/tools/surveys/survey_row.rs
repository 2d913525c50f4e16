//! A survey in a result.

use indico::surveys::{SurveyState, SurveySummary};

use crate::tools::prelude::*;

pub const UNREAD_WHILE_OFF: &str = "Surveys cannot be read while their feature is off. The call is refused if turning it \
                                    on would bring back another one that is open or scheduled.";

#[derive(Serialize)]
pub struct SurveyRow {
    survey_id: Option<SurveyId>,
    title: String,
    state: &'static str,
}

impl From<SurveySummary> for SurveyRow {
    fn from(SurveySummary { survey_id, title, state }: SurveySummary) -> Self {
        Self { survey_id, title, state: state_name(state) }
    }
}

pub fn state_name(state: SurveyState) -> &'static str {
    match state {
        SurveyState::NotOpen => "not_open",
        SurveyState::Open => "open",
        SurveyState::Closed => "closed",
        SurveyState::Answered => "answered",
    }
}
