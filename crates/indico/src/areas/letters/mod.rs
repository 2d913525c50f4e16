//! Mail to an event's own people: its speakers, authors, conveners, chairs and reviewers.
//!
//! Indico has two routes. One knows each talk, but writes to all who have a role in it. The other writes to anyone, but
//! knows no talk. The first is taken where it gives just the mails that are wanted; for the second we fill in the talk.
//!
//! - `template`: the checked subject and text, and their placeholders
//! - `batches`: which request carries which letter
//! - `send`: sending and confirming them

mod batches;
mod send;
mod template;

use indico_model::ids::{ContributionId, PublicId, SessionId, SubcontributionId};
use indico_model::people::StoredPerson;
use indico_model::time::LocalTime;

pub use batches::Batches;
pub use send::SEND;
pub use template::Template;

/// A contribution or a subcontribution, which has its contribution's number, time and session.
#[derive(Debug)]
pub struct Talk {
    pub contribution: ContributionId,
    pub subcontribution: Option<SubcontributionId>,
    pub public_id: PublicId,
    pub title: String,
    pub code: String,
    pub board_number: String,
    /// On the event's clock.
    pub start: Option<LocalTime>,
    pub minutes: Option<i64>,
    /// A poster has its block's times here, and others in Indico's mails.
    pub is_poster: bool,
    pub session: Option<SessionId>,
    pub people: Vec<StoredPerson>,
    pub url: String,
}

/// One mail.
pub struct Letter<'a> {
    pub to: &'a StoredPerson,
    pub address: &'a str,
    /// Indico's identifier of their account, for those who may be on none of the event's lists.
    pub account: Option<&'a str>,
    /// Only if the text speaks of one.
    pub talk: Option<&'a Talk>,
}
