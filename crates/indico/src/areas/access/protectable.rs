//! The things that have an access list, and what they inherit from.

use std::fmt;

use indico_model::ids::CategoryId;
use indico_model::{Cause, Error, Result};
use serde::{Deserialize, Serialize};

use crate::categories::{self, Category};
use crate::contributions::{self, Contribution};
use crate::events::{self, Event};
use crate::http::{Client, Route, Segment, Target};
use crate::{Owner, sessions};

const FIELDS: &[&str] = &["protection_mode", "permissions"];
const CATEGORY: Route = Route::form("category/{category}/manage/protection", FIELDS);
const EVENT: Route = Route::form("event/{event}/manage/protection", FIELDS);
const SESSION: Route = Route::form(
    "event/{event}/manage/sessions/{session}/protection",
    &["session-protection-protection_mode", "session-protection-permissions"],
);
pub(super) const CONTRIBUTION: Route = Route::form(
    "event/{event}/manage/contributions/{contribution}/protection",
    &["contribution-protection-protection_mode", "contribution-protection-permissions"],
);
pub const FORMS: Route = Route::group(&[CATEGORY, EVENT, SESSION, CONTRIBUTION]);
pub const PARENT: Route = Route::group(&[categories::READ, events::READ, contributions::READ]);

/// Its JSON is a part of stored records.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Protectable {
    Category(CategoryId),
    #[serde(untagged)]
    InEvent(Owner),
}

impl From<Owner> for Protectable {
    fn from(owner: Owner) -> Self {
        Self::InEvent(owner)
    }
}

impl Protectable {
    /// The protection form, and the prefix of its fields.
    pub(super) fn form(self) -> Result<(Target, &'static str)> {
        match self {
            Self::Category(category) => Ok((CATEGORY.at(&[&category]), "")),
            Self::InEvent(Owner::Event(event)) => Ok((EVENT.at(&[&event]), "")),
            Self::InEvent(Owner::Session(event, id)) => Ok((SESSION.at(&[&event, &id]), "session-protection-")),
            Self::InEvent(Owner::Contribution(event, id)) => {
                Ok((CONTRIBUTION.at(&[&event, &id]), "contribution-protection-"))
            }
            Self::InEvent(Owner::Subcontribution(..)) => {
                Err(Error::invalid_input("A subcontribution has no access list of its own; it follows its talk.")
                    .because(Cause::SubcontributionHasNoList))
            }
        }
    }

    pub fn url(self, client: &Client) -> String {
        match self {
            Self::Category(category) => categories::url(client, category),
            Self::InEvent(Owner::Session(event, session)) => sessions::url(client, event, session),
            Self::InEvent(owner) => client.link(format_args!("event/{}{}/", owner.event(), owner.in_event().in_url())),
        }
    }

    /// The thing whose managers also manage this one.
    pub async fn parent(self, client: &Client) -> Result<Option<Self>> {
        Ok(match self {
            Self::Category(category) => Category::read(client, category).await?.parent().map(Self::Category),
            Self::InEvent(Owner::Event(event)) => {
                Event::read(client, event).await?.category.map(|(category, _)| Self::Category(category))
            }
            Self::InEvent(Owner::Contribution(event, contribution)) => {
                let session = Contribution::read(client, event, contribution).await?.session_id;
                Some(Self::InEvent(session.map_or(Owner::Event(event), |session| Owner::Session(event, session))))
            }
            Self::InEvent(owner) => Some(Self::InEvent(Owner::Event(owner.event()))),
        })
    }
}

impl fmt::Display for Protectable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Category(category) => write!(f, "category {category}"),
            Self::InEvent(Owner::Event(event)) => write!(f, "event {event}"),
            Self::InEvent(Owner::Session(_, session)) => write!(f, "session {session}"),
            Self::InEvent(Owner::Contribution(_, contribution) | Owner::Subcontribution(_, contribution, _)) => {
                write!(f, "talk {contribution}")
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use indico_model::ids::{ContributionId, EventId};

    use super::*;

    #[test]
    fn it_is_stored_under_the_name_of_its_kind() {
        for (protectable, json) in [
            (Protectable::Category(CategoryId(4)), r#"{"category":4}"#),
            (Owner::Event(EventId(7)).into(), r#"{"event":7}"#),
            (Owner::Contribution(EventId(7), ContributionId(12)).into(), r#"{"contribution":[7,12]}"#),
        ] {
            assert_eq!(serde_json::to_string(&protectable).unwrap(), json);
            assert_eq!(serde_json::from_str::<Protectable>(json).unwrap(), protectable);
        }
    }
}
