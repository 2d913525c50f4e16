//! An event's speakers, authors, conveners, chairs and reviewers, and choosing among them.
//!
//! - `parts`: who has which part
//! - `choice`: which of those a call means
//! - `registered`: who has registered
//! - `moved`: whose slot a change has moved

mod choice;
mod moved;
mod parts;
mod registered;

use std::sync::Arc;

use indico::abstracts::{self, ExportedAbstract};
use indico::letters::{OwedReview, Talk};
use indico::{Client, papers};
use indico_model::ids::{AbstractId, ContributionId, EntryId, EventId, SessionId};
use indico_model::people::{Role, StoredPerson};

pub use choice::{ChosenPeople, PeopleChoice, ROUTES};
pub use moved::MovedSlots;

/// One thing that someone does in an event.
pub struct Participation {
    pub who: StoredPerson,
    /// Indico's identifier of a reviewer's account.
    pub account: Option<String>,
    /// `None` for someone who was named by their address, and has no role.
    pub role: Option<Role>,
    pub duty: Duty,
}

pub enum Duty {
    /// In the event as a whole.
    General,
    Talk(Arc<Talk>),
    Abstract(Arc<ExportedAbstract>),
    Block {
        entry: EntryId,
        session: SessionId,
        title: String,
    },
    OwedAbstract(AbstractId, String),
    OwedPaper(ContributionId, String),
}

/// Someone with those of their parts that were asked for.
pub struct Person {
    pub who: StoredPerson,
    pub account: Option<String>,
    pub roles: Vec<Role>,
    pub duties: Vec<Duty>,
    /// `None` where it cannot be told, or was not asked.
    pub registered: Option<bool>,
}

impl Person {
    pub fn address(&self) -> Option<&str> {
        self.who.known_email()
    }

    pub fn talks(&self) -> impl Iterator<Item = &Talk> {
        self.duties.iter().filter_map(Duty::talk)
    }

    pub fn abstracts(&self) -> impl Iterator<Item = &ExportedAbstract> {
        self.duties.iter().filter_map(Duty::own_abstract)
    }

    /// The abstracts and the papers that await their review.
    pub fn owed(&self, client: &Client, event: EventId) -> (Vec<OwedReview<'_>>, Vec<OwedReview<'_>>) {
        let (mut of_abstracts, mut of_papers) = (Vec::new(), Vec::new());
        for duty in &self.duties {
            match duty {
                Duty::OwedAbstract(id, title) => {
                    of_abstracts.push(OwedReview { title, url: abstracts::url(client, event, *id) })
                }
                Duty::OwedPaper(id, title) => {
                    of_papers.push(OwedReview { title, url: papers::url(client, event, *id) })
                }
                _ => {}
            }
        }
        (of_abstracts, of_papers)
    }
}

impl Duty {
    fn talk(&self) -> Option<&Talk> {
        if let Self::Talk(talk) = self { Some(talk) } else { None }
    }

    fn own_abstract(&self) -> Option<&ExportedAbstract> {
        if let Self::Abstract(it) = self { Some(it) } else { None }
    }

    fn contribution(&self) -> Option<ContributionId> {
        if let Self::OwedPaper(id, _) = self { Some(*id) } else { Some(self.talk()?.contribution) }
    }

    fn session(&self) -> Option<SessionId> {
        if let Self::Block { session, .. } = self { Some(*session) } else { self.talk()?.session }
    }

    fn is_owed_review(&self) -> bool {
        matches!(self, Self::OwedAbstract(..) | Self::OwedPaper(..))
    }

    /// Someone may both speak and be an author, or review both content and layout.
    fn repeats(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Talk(one), Self::Talk(other)) => Arc::ptr_eq(one, other),
            (Self::Abstract(one), Self::Abstract(other)) => Arc::ptr_eq(one, other),
            (Self::OwedPaper(one, _), Self::OwedPaper(other, _)) => one == other,
            _ => false,
        }
    }
}
