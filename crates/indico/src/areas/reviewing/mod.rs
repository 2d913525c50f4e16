//! What the reviewing of abstracts and of papers have in common: the call, reviews and comments.

mod added_question;
mod call;
mod call_edit;
mod call_undo;
mod comment;
mod comment_undo;
mod own;
mod question_edit;
mod review_edits;

use indico_model::ids::AbstractId;
use indico_model::time::Timestamp;
use serde_json::{Map, Value};

pub use added_question::AddedQuestion;
pub use call::{CallFor, CallState, CallSubject};
pub use call_edit::{CallEdit, CallUpdate, EnabledCallUpdate};
pub use call_undo::CallScheduled;
pub(crate) use comment::CheckedComment;
pub use comment::{Comment, CommentValues};
pub(crate) use comment_undo::OwnComment;
pub use own::{IS_REVIEWER, is_reviewer};
pub use question_edit::ReviewQuestionEdited;
pub(crate) use review_edits::{FIRST_REVIEW_STAYS, ReviewEdits, ReviewValues};

#[derive(Debug, Clone)]
pub struct Review {
    pub(crate) id: u32,
    pub reviewer: String,
    pub created: Timestamp,
    /// An abstract's track, or a paper's `content` or `layout`.
    pub reviewed_for: String,
    /// What the reviewer proposes.
    pub action: String,
    pub details: ProposalDetails,
    /// The mean of its ratings.
    pub score: Option<f64>,
    /// By question title.
    pub answers: Map<String, Value>,
    pub comment: String,
}

/// What goes with the action that an abstract's reviewer proposes.
#[derive(Debug, Clone, Default)]
pub struct ProposalDetails {
    pub contribution_type: String,
    pub tracks: Vec<String>,
    /// To merge it into, or of which it is a duplicate.
    pub other_abstract: Option<AbstractId>,
}
