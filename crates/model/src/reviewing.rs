//! The states and choices in the reviewing of abstracts and papers. Their names are Indico's.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Email;
use crate::ids::TrackId;

/// Enumerations that are written alike in JSON, in forms and in messages.
macro_rules! named {
    ($($name:ident { $($variant:ident),* })*) => {$(
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
        #[serde(rename_all = "snake_case")]
        pub enum $name {
            $($variant),*
        }

        crate::value::display_as_json!($name);
    )*};
}

named! {
    AbstractState { Submitted, Accepted, Rejected, Withdrawn, Merged, Duplicate, Invited }
    // What a reviewer can propose.
    AbstractProposal { Accept, Reject, ChangeTracks, MarkAsDuplicate, Merge }
    // What a judge can decide.
    AbstractAction { Accept, Reject, MarkAsDuplicate, Merge }
    TrackRole { Reviewer, Convener }

    // `Missing` is for a contribution without a paper.
    PaperState { Submitted, ToBeCorrected, Accepted, Rejected, Missing }
    // What a reviewer can propose, and a judge decide.
    PaperAction { Accept, Reject, ToBeCorrected }
    ReviewType { Content, Layout }

    // The widest circle that may read a comment; each includes those before it.
    CommentVisibility { Judges, Conveners, Reviewers, Contributors, Users }
}

impl AbstractAction {
    /// The state that it leads to.
    pub fn state(self) -> AbstractState {
        match self {
            Self::Accept => AbstractState::Accepted,
            Self::Reject => AbstractState::Rejected,
            Self::MarkAsDuplicate => AbstractState::Duplicate,
            Self::Merge => AbstractState::Merged,
        }
    }
}

impl PaperAction {
    /// The state that it leads to.
    pub fn state(self) -> PaperState {
        match self {
            Self::Accept => PaperState::Accepted,
            Self::Reject => PaperState::Rejected,
            Self::ToBeCorrected => PaperState::ToBeCorrected,
        }
    }
}

// Someone who reviews or convenes abstracts.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub struct TrackMember {
    /// Of an Indico account.
    pub email: Email,
    /// By default, every track.
    pub track_id: Option<TrackId>,
    /// By default reviewer. A convener sees all reviews.
    role: Option<TrackRole>,
}

impl TrackMember {
    pub fn of_every_track(email: Email, role: TrackRole) -> Self {
        Self { email, track_id: None, role: Some(role) }
    }

    pub fn role(&self) -> TrackRole {
        self.role.unwrap_or(TrackRole::Reviewer)
    }
}

impl fmt::Display for TrackMember {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.track_id {
            Some(track) => write!(f, "{} {} of track {track}", self.role(), self.email),
            None => write!(f, "{} {} of every track", self.role(), self.email),
        }
    }
}
