//! Peer review of papers. A paper belongs to a contribution, and goes by that contribution's id.

mod assign;
mod assign_undo;
mod assignment_list;
mod comment;
mod file_types;
mod judge;
mod judge_undo;
mod layout;
mod list;
mod owed;
mod read;
mod review;
mod submit;
mod table;
mod teams;
mod wire;

use indico_model::ids::{ContributionId, EventId};

pub use assign::{ASSIGN, Assignee, AssignmentEdit, AssignmentUpdate};
pub use assign_undo::PapersAssigned;
pub use comment::{COMMENT, CommentAdded, NewComment};
pub use judge::{JUDGE, NewJudgment};
pub use judge_undo::{PaperJudged, PaperResetBegun};
pub use layout::{LayoutSwitched, SET_LAYOUT_REVIEWING, has_layout_reviewing, set_layout_reviewing};
pub use list::{LIST, list, rated_on};
pub use owed::{REVIEWERS, Reviewer, reviewers};
pub use read::{AssignedReview, Paper, PaperFile, READ, Revision};
pub use review::{REVIEW, ReviewEdit, ReviewEdited, ReviewUpdate};
pub use submit::{NewRevision, RevisionValues, SUBMIT};
pub use table::PaperSummary;
pub use teams::PaperRole;

use crate::Client;

/// The address of a paper's page.
pub fn url(client: &Client, event: EventId, contribution: ContributionId) -> String {
    client.link(format_args!("event/{event}/papers/{contribution}/"))
}
