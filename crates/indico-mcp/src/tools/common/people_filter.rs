//! The parameters that choose among an event's people, in a list and in a mail alike.

use indico_model::people::Role;
use indico_model::reviewing::AbstractState;

use crate::tools::prelude::*;
use crate::workflows::people::PeopleChoice;

// Tools flatten it into their parameters. All that is given must hold.
#[derive(Deserialize, JsonSchema)]
pub struct PeopleFilter {
    /// On any form, by account or email.
    registered: Option<bool>,
    /// Whose talk has no file or link.
    without_material: Option<bool>,
    /// Of abstracts or papers.
    owes_reviews: Option<bool>,
    /// Take authors and speakers from such abstracts, not from talks.
    abstract_state: Option<AbstractState>,
}

impl PeopleFilter {
    /// Those whom it can be about.
    pub fn usual_roles(&self) -> Vec<Role> {
        match (self.without_material, self.owes_reviews) {
            _ if self.abstract_state.is_some() => vec![Role::Speakers, Role::Authors],
            (Some(_), _) => vec![Role::Speakers],
            (_, Some(_)) => vec![Role::Reviewers],
            _ => Role::ALL.into(),
        }
    }

    pub fn of(&self, roles: Vec<Role>) -> PeopleChoice {
        let Self { registered, without_material, owes_reviews, abstract_state } = *self;
        PeopleChoice { roles, registered, without_material, owes_reviews, abstract_state, ..PeopleChoice::default() }
    }
}
