//! What callers say of registrations and their forms.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::text::Words;
use crate::{Email, Title};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum RegistrationState {
    Complete,
    Pending,
    Rejected,
    Withdrawn,
    Unpaid,
}

crate::value::display_as_json!(RegistrationState);

// Who sees a form's list of participants.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ListVisibility {
    #[default]
    Hidden,
    Participants,
    Public,
}

// Someone to invite or to register.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Registrant {
    pub first_name: Title,
    pub last_name: Title,
    pub email: Email,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub affiliation: Option<String>,
}

impl fmt::Display for Registrant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} <{}>", self.first_name, self.last_name, self.email)
    }
}

// Tools flatten it into their parameters. All that is given must hold.
#[derive(Default, Deserialize, JsonSchema)]
pub struct RegistrationFilter {
    #[serde(default)]
    pub state: Vec<RegistrationState>,
    pub checked_in: Option<bool>,
    /// Words of a name or email.
    pub query: Option<String>,
    /// Whole answers, in any letter case. field is a title, such as Affiliation.
    #[serde(default)]
    pub r#where: Vec<AnswerCondition>,
}

#[derive(Deserialize, JsonSchema)]
pub struct AnswerCondition {
    /// A field's title, like Affiliation.
    pub field: String,
    /// The whole answer, or one chosen option.
    pub equals: String,
    /// Leave these out instead.
    #[serde(default)]
    pub exclude: bool,
}

impl RegistrationFilter {
    /// Whether everyone passes.
    pub fn is_empty(&self) -> bool {
        let has_words = !Words::new(self.query.as_deref()).is_empty();
        self.state.is_empty() && self.checked_in.is_none() && !has_words && self.r#where.is_empty()
    }
}
