//! The parameters that choose among an event's people, in a list and in a mail alike.

use indico_model::people::Role;

use crate::tools::prelude::*;
use crate::workflows::people::Choice;

// Tools flatten it into their parameters. All that is given must hold.
#[derive(Deserialize, JsonSchema)]
pub struct PeopleFilter {
    /// On any form, by account or email.
    registered: Option<bool>,
    /// Whose talk has no file or link.
    without_material: Option<bool>,
    /// Of abstracts or papers.
    owes_reviews: Option<bool>,
}

impl PeopleFilter {
    /// Those whom it can be about.
    pub fn usual_roles(&self) -> Vec<Role> {
        match (self.without_material, self.owes_reviews) {
            (Some(_), _) => vec![Role::Speakers],
            (_, Some(_)) => vec![Role::Reviewers],
            _ => Role::ALL.into(),
        }
    }

    pub fn of(&self, roles: Vec<Role>) -> Choice {
        let Self { registered, without_material, owes_reviews } = *self;
        Choice { roles, registered, without_material, owes_reviews, ..Choice::default() }
    }
}
