//! Surveys: creating, changing, opening and answering them, and their results.

mod addition;
mod create;
mod edit;
mod feature;
mod list;
mod opening;
mod outline;
mod public;
mod questionnaire;
mod read;
mod removal;
mod rescheduling;
mod results;
mod settings;
mod submission;

use indico_model::ids::{EventId, SurveyId};
use indico_model::questions::Question;

pub use addition::SurveyQuestionsAdded;
pub use create::{CREATE, NewSurvey, SurveyValues};
pub use edit::{EDIT, RemovedQuestion, SurveyEdit, SurveyQuestionEdited, SurveyUpdate};
pub use list::{LIST, list};
pub use opening::{SET_OPEN, SurveyStateUpdate};
pub use read::READ;
pub use removal::SurveyCreated;
pub use rescheduling::SurveySwitched;
pub use results::{RESULTS, Results, Submission};
pub use settings::{SettingsEdit, SurveyEdited};
pub use submission::{NewSubmission, SUBMIT};

use crate::http::Client;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SurveyState {
    /// Not opened yet, or full.
    NotOpen,
    Open,
    Closed,
    /// By the caller, who is no manager.
    Answered,
}

#[derive(Debug, Clone)]
pub struct SurveySummary {
    /// Indico does not tell it to someone who has answered.
    pub survey_id: Option<SurveyId>,
    pub title: String,
    pub state: SurveyState,
}

#[derive(Debug)]
pub struct Survey {
    pub summary: SurveySummary,
    pub introduction: String,
    /// `None` if only `anonymity_notice` tells.
    pub anonymous: Option<bool>,
    /// What a page in another language than English says about it.
    pub anonymity_notice: Option<String>,
    pub private: bool,
    pub texts: Vec<TextBlock>,
    pub questions: Vec<Question>,
}

/// A section's description, or a block of text between questions.
#[derive(Debug)]
pub struct TextBlock {
    pub section: String,
    /// The number of the question above it.
    pub after_question: Option<usize>,
    pub text: String,
}

impl TextBlock {
    fn new(section: String, questions_above: usize, text: String) -> Option<Self> {
        let after_question = Some(questions_above).filter(|number| *number > 0);
        (!text.trim().is_empty()).then_some(Self { section, after_question, text })
    }
}

fn in_words(survey: SurveyId, title: &str) -> String {
    format!("survey {survey} {title:?}")
}

/// The address at which people answer it. For a private survey it lacks the token that opens it.
pub fn url(client: &Client, event: EventId, survey: SurveyId) -> String {
    client.link(format_args!("event/{event}/surveys/{survey}"))
}
