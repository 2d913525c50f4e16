//! Indico's kinds of events, protection and timetable entries.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum EventType {
    #[default]
    Meeting,
    Conference,
    #[serde(alias = "simple_event")]
    Lecture,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ProtectionMode {
    #[default]
    Inheriting,
    Public,
    Protected,
}

impl ProtectionMode {
    pub fn name(self) -> &'static str {
        match self {
            Self::Inheriting => "inheriting",
            Self::Public => "public",
            Self::Protected => "protected",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EntryKind {
    SessionBlock,
    Contribution,
    Break,
}
