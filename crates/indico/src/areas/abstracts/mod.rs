//! The call for abstracts: its teams and mails, and submitting, reviewing and judging abstracts.
//!
//! Managers get abstracts as JSON. Authors, reviewers and conveners have only an abstract's page.

mod accepted;
mod choices;
mod comment;
mod edit;
mod edit_undo;
mod judge_many;
mod judge_one;
mod judgment;
mod list;
mod markup;
pub mod notifications;
mod owed;
mod page;
mod persons;
mod read;
mod reset;
mod review;
mod review_undo;
mod standard_mails;
mod submit;
mod submit_undo;
mod talk_history;
pub mod teams;
mod teams_undo;
mod timeline;
mod usage;
mod withdraw;

use indico_model::ids::{AbstractId, EventId};
use indico_model::{Cause, Error, IdKind};

pub use accepted::{COMPARE_PEOPLE, FIND_CONTRIBUTIONS, MadeContribution, find_contributions, require_same_people};
pub use comment::{COMMENT, CommentAdded, NewComment};
pub use edit::{AbstractEdit, EDIT};
pub use edit_undo::{AbstractEdited, ReviewingTracksChanged};
pub use judge_many::{BulkJudgment, JUDGE_MANY};
pub use judge_one::{JUDGE_ONE, SingleJudgment};
pub use judgment::Judgment;
pub use list::{EXPORT, EXPORT_SOME, ExportedAbstract, Heading, VISIBLE, export, export_some, numbered, visible};
pub use owed::{REVIEWERS, Reviewers};
pub use read::{Abstract, READ, READ_WITH_EXPORT};
pub use reset::{RESET, Verdict, reset, verdicts};
pub use review::{REVIEW, REVIEW_QUESTIONS, ReviewEdit, ReviewUpdate, review_questions};
pub use review_undo::ReviewEdited;
pub use standard_mails::{ADD_STANDARD_MAILS, StandardMailsAdded, add_standard_mails};
pub use submit::{AbstractValues, NewAbstract, SUBMIT};
pub use submit_undo::AbstractSubmitted;
pub use talk_history::TalkHistory;
pub use teams_undo::TeamsChanged;
pub use usage::{Usage, titles_with_type};
pub use withdraw::{AbstractWithdrawn, WITHDRAW, Withdrawal};

use crate::Client;

/// The address of an abstract's page.
pub fn url(client: &Client, event: EventId, id: AbstractId) -> String {
    client.link(format_args!("event/{event}/abstracts/{id}/"))
}

pub fn missing(event: EventId, ids: impl std::fmt::Display) -> Error {
    Error::not_found(format!("Event {event} has no abstract with abstract_id {ids}."))
        .because(Cause::Unknown(IdKind::Abstract))
}
