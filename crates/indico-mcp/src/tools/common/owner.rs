use indico::Owner;
use indico_model::ids::{ContributionId, EventId, SessionId, SubcontributionId};
use indico_model::{Error, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

// The ids that, beside `event_id`, name something within an event. Tools flatten it into parameters and results.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
pub struct Within {
    pub contribution_id: Option<ContributionId>,
    pub session_id: Option<SessionId>,
    pub subcontribution_id: Option<SubcontributionId>,
}

impl Within {
    pub fn is_given(self) -> bool {
        self.contribution_id.is_some() || self.session_id.is_some() || self.subcontribution_id.is_some()
    }

    pub fn owner(self, event: EventId) -> Result<Owner> {
        match (self.session_id, self.contribution_id, self.subcontribution_id) {
            (None, None, None) => Ok(Owner::Event(event)),
            (Some(session), None, None) => Ok(Owner::Session(event, session)),
            (None, Some(contribution), None) => Ok(Owner::Contribution(event, contribution)),
            (None, Some(contribution), Some(part)) => Ok(Owner::Subcontribution(event, contribution, part)),
            (Some(_), Some(_), _) => Err(Error::invalid_input("Give contribution_id or session_id, not both.")),
            (_, None, Some(_)) => {
                Err(Error::invalid_input("subcontribution_id needs the contribution_id of its talk."))
            }
        }
    }
}

impl From<Owner> for Within {
    fn from(owner: Owner) -> Self {
        let (session_id, contribution_id, subcontribution_id) = match owner {
            Owner::Event(_) => (None, None, None),
            Owner::Session(_, session) => (Some(session), None, None),
            Owner::Contribution(_, contribution) => (None, Some(contribution), None),
            Owner::Subcontribution(_, contribution, part) => (None, Some(contribution), Some(part)),
        };
        Self { contribution_id, session_id, subcontribution_id }
    }
}
