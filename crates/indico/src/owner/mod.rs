//! The things in an event that can have material, minutes and an access list.

pub(crate) mod old_links;

use indico_model::Result;
use indico_model::ids::{ContributionId, EventId, SessionId, SubcontributionId};
use serde::{Deserialize, Serialize};
use url::Url;

use crate::http::{Client, Segment};

/// Its JSON is a part of stored records: `{"event": 7}`, `{"contribution": [7, 12]}`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Owner {
    Event(EventId),
    Session(EventId, SessionId),
    Contribution(EventId, ContributionId),
    Subcontribution(EventId, ContributionId, SubcontributionId),
}

impl Owner {
    pub fn event(self) -> EventId {
        let (Self::Event(event)
        | Self::Session(event, _)
        | Self::Contribution(event, _)
        | Self::Subcontribution(event, ..)) = self;
        event
    }

    /// The contribution that this is, or is a part of.
    pub fn contribution(self) -> Option<ContributionId> {
        match self {
            Self::Contribution(_, contribution) | Self::Subcontribution(_, contribution, _) => Some(contribution),
            Self::Event(_) | Self::Session(..) => None,
        }
    }

    /// What a link into `event` points to, also where it is an old one.
    async fn linked(client: &Client, link: &Url, event: EventId) -> Result<Self> {
        Ok(Self::in_path(event, &old_links::present_path(client, link).await?))
    }

    /// Whether a link points to a subcontribution that may be one of this contribution's. On a meeting's page it
    /// does so by an anchor, which has only numbers.
    pub async fn links_to_part_of(client: &Client, link: &Url, event: EventId, whole: ContributionId) -> Result<bool> {
        let is_anchor = link.fragment().is_some_and(|anchor| anchor.starts_with("sc-"));
        Ok(is_anchor
            || matches!(Self::linked(client, link, event).await?, Self::Subcontribution(_, it, _) if it == whole))
    }

    /// The contribution, subcontribution or session that the path of a page or export of `event` names, or else the
    /// event.
    pub(crate) fn in_path(event: EventId, path: &str) -> Self {
        if let Some(export) = path.strip_prefix("export/") {
            return Self::in_export_path(event, export).unwrap_or(Self::Event(event));
        }
        // A shortcut could be any word.
        let path = path.splitn(3, '/').nth(2).unwrap_or_default();
        let id_after = |name: &str| path.split('/').skip_while(|segment| *segment != name).nth(1)?.parse().ok();
        match (id_after("contributions").map(ContributionId), id_after("subcontributions"), id_after("sessions")) {
            (Some(contribution), Some(part), _) => Self::Subcontribution(event, contribution, SubcontributionId(part)),
            (Some(contribution), None, _) => Self::Contribution(event, contribution),
            (None, _, Some(session)) => Self::Session(event, SessionId(session)),
            (None, _, None) => Self::Event(event),
        }
    }

    fn in_export_path(event: EventId, path: &str) -> Option<Self> {
        match path.rsplit_once('.')?.0.split('/').skip(2).collect::<Vec<_>>()[..] {
            ["session", session] => Some(Self::Session(event, session.parse().ok()?)),
            ["contribution", contribution] => Some(Self::Contribution(event, contribution.parse().ok()?)),
            ["contribution", contribution, part] => {
                Some(Self::Subcontribution(event, contribution.parse().ok()?, part.parse().ok()?))
            }
            _ => None,
        }
    }

    /// `7/contribution/12`, for `{owner}` in export routes.
    pub(crate) fn in_exports(self) -> OwnerPath {
        OwnerPath(match self {
            Self::Event(event) => event.to_string(),
            Self::Session(event, session) => format!("{event}/session/{session}"),
            Self::Contribution(event, contribution) => format!("{event}/contribution/{contribution}"),
            Self::Subcontribution(event, contribution, part) => format!("{event}/contribution/{contribution}/{part}"),
        })
    }

    /// `/contributions/12`, or nothing for the event, for `{/owner}` in other routes.
    pub(crate) fn in_event(self) -> OwnerPath {
        OwnerPath(match self {
            Self::Event(_) => String::new(),
            Self::Session(_, session) => format!("/sessions/{session}"),
            Self::Contribution(_, contribution) => format!("/contributions/{contribution}"),
            Self::Subcontribution(_, contribution, part) => {
                format!("/contributions/{contribution}/subcontributions/{part}")
            }
        })
    }
}

impl std::fmt::Display for Owner {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Event(event) => write!(f, "event {event}"),
            Self::Session(_, session) => write!(f, "session {session}"),
            Self::Contribution(_, contribution) => write!(f, "contribution {contribution}"),
            Self::Subcontribution(_, _, part) => write!(f, "subcontribution {part}"),
        }
    }
}

pub(crate) struct OwnerPath(String);

impl Segment for OwnerPath {
    fn in_url(&self) -> String {
        self.0.clone()
    }
}
