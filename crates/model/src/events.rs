//! What can be asked for in copying an event and in reading its log.

use schemars::JsonSchema;
use serde::Deserialize;

/// What a copy gets only on request.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum CloneExtra {
    Minutes,
    Files,
    RegistrationForms,
    Registrants,
    Surveys,
    AbstractSettings,
    CallDates,
    Reminders,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum LogRealm {
    Event,
    Management,
    Participants,
    Reviewing,
    Emails,
}
