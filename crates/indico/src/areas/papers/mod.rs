//! Peer review of papers. A paper belongs to a talk, and goes by that talk's id.

mod assign;
mod desk;
mod list;
mod read;
mod review;
mod submit;
mod table;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use assign::{ASSIGN, Assigned, Assignment, LAYOUT_REVIEWING, set_layout_reviewing};
pub use list::{LIST, Listed, list};
pub use read::{Paper, READ, Revision};
pub use review::{COMMENT, JUDGE, REVIEW, ReviewEdit, Verdict, comment, judge};
pub use submit::{SUBMIT, submit};

use crate::Client;
use indico_model::ids::{ContributionId, EventId};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Submitted,
    ToBeCorrected,
    Accepted,
    Rejected,
    // A talk without a paper.
    Missing,
}

/// The address of a paper's page.
pub fn url(client: &Client, event: EventId, contribution: ContributionId) -> String {
    client.link(format_args!("event/{event}/papers/{contribution}/"))
}
