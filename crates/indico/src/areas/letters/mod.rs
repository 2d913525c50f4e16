//! Mail to an event's own people: its speakers, authors, conveners, chairs and reviewers.
//!
//! Indico has two kinds of route. Those by role know each talk or abstract, but write to all who have a role in it. The
//! one by person writes to anyone, but knows neither. The first are taken where they give just the mails that are wanted;
//! for the second we fill in the rest.
//!
//! - `template`: the checked subject and text, and their placeholders
//! - `batches`: which request carries which letter
//! - `sample`: one letter as it will arrive
//! - `send`: sending and confirming them

mod batches;
mod sample;
mod send;
mod template;

use indico_model::ids::{AbstractId, ContributionId, PublicId, SessionId, SubcontributionId};
use indico_model::people::StoredPerson;
use indico_model::time::LocalTime;
use serde::Serialize;

use crate::abstracts::ExportedAbstract;

pub use batches::Batches;
pub use sample::Sample;
pub use send::{LogMark, SEND};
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

/// What a letter is about.
#[derive(Clone, Copy)]
pub enum Topic<'a> {
    Talk(&'a Talk),
    Abstract(&'a ExportedAbstract),
}

impl<'a> Topic<'a> {
    pub fn talk(self) -> Option<&'a Talk> {
        if let Self::Talk(talk) = self { Some(talk) } else { None }
    }

    fn people(self) -> &'a [StoredPerson] {
        match self {
            Self::Talk(talk) => &talk.people,
            Self::Abstract(it) => &it.persons,
        }
    }

    fn key(self) -> (TopicId, Option<SubcontributionId>) {
        match self {
            Self::Talk(talk) => (TopicId::Contribution(talk.contribution), talk.subcontribution),
            Self::Abstract(it) => (TopicId::Abstract(it.heading.id), None),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(untagged)]
enum TopicId {
    Contribution(ContributionId),
    Abstract(AbstractId),
}

/// An abstract or a paper that awaits someone's review.
pub struct OwedReview<'a> {
    pub title: &'a str,
    pub url: String,
}

/// One mail.
pub struct Letter<'a> {
    pub to: &'a StoredPerson,
    pub address: &'a str,
    /// Indico's identifier of their account, for those who may be on none of the event's lists.
    pub account: Option<&'a str>,
    /// Only if the text speaks of one.
    pub topic: Option<Topic<'a>>,
    pub owed_abstracts: Vec<OwedReview<'a>>,
    pub owed_papers: Vec<OwedReview<'a>>,
}
