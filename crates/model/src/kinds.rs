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

/// What a link on a site points to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LinkKind {
    Site,
    Category,
    Event,
    /// One of a conference's own.
    Page,
    Session,
    SessionBlock,
    Contribution,
    Subcontribution,
    File,
    Other,
}

impl std::fmt::Display for LinkKind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Site => "the site's home page",
            Self::Category => "a category",
            Self::Event => "an event",
            Self::Page => "a conference's page",
            Self::Session => "a session",
            Self::SessionBlock => "a session's block",
            Self::Contribution => "a talk",
            Self::Subcontribution => "a subcontribution",
            Self::File => "a file",
            Self::Other => "a page outside events and categories",
        })
    }
}
