//! Peer review of papers. A paper belongs to a contribution, and goes by that contribution's id.

mod assign;
mod assignment_list;
mod comment;
mod file_types;
mod judge;
mod list;
mod read;
mod review;
mod submit;
mod table;
mod teams;
mod wire;

use indico_model::ids::{ContributionId, EventId};

pub use assign::{ASSIGN, Assignee, AssignmentEdit, AssignmentUpdate};
pub use comment::{COMMENT, NewComment};
pub use judge::{JUDGE, NewJudgment};
pub use list::{LIST, list};
pub use read::{AssignedReview, Paper, PaperFile, READ, Revision};
pub use review::{REVIEW, ReviewEdit, ReviewUpdate};
pub use submit::{NewRevision, RevisionValues, SUBMIT};
pub use table::PaperSummary;
pub use teams::{PaperRole, SET_LAYOUT_REVIEWING, has_layout_reviewing, set_layout_reviewing};

use crate::Client;

/// The address of a paper's page.
pub fn url(client: &Client, event: EventId, contribution: ContributionId) -> String {
    client.link(format_args!("event/{event}/papers/{contribution}/"))
}
