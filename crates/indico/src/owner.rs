//! The things in an event that can have material, minutes and an access list.

use crate::http::Segment;
use crate::ids::{ContributionId, EventId, SessionId, SubcontributionId};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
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

    /// The talk, subcontribution or session that the path of a page in `event` names, or else the event itself.
    pub(crate) fn in_path(event: EventId, path: &str) -> Self {
        let id_after = |name: &str| path.split('/').skip_while(|segment| *segment != name).nth(1)?.parse().ok();
        match (id_after("contributions").map(ContributionId), id_after("subcontributions"), id_after("sessions")) {
            (Some(talk), Some(part), _) => Self::Subcontribution(event, talk, SubcontributionId(part)),
            (Some(talk), None, _) => Self::Contribution(event, talk),
            (None, _, Some(session)) => Self::Session(event, SessionId(session)),
            (None, _, None) => Self::Event(event),
        }
    }

    /// `7/contribution/12`, for `{owner}` in export routes.
    pub(crate) fn in_exports(self) -> OwnerPath {
        OwnerPath(match self {
            Self::Event(event) => event.to_string(),
            Self::Session(event, session) => format!("{event}/session/{session}"),
            Self::Contribution(event, talk) => format!("{event}/contribution/{talk}"),
            Self::Subcontribution(event, talk, part) => format!("{event}/contribution/{talk}/{part}"),
        })
    }

    /// `/contributions/12`, or nothing for the event, for `{/owner}` in other routes.
    pub(crate) fn in_event(self) -> OwnerPath {
        OwnerPath(match self {
            Self::Event(_) => String::new(),
            Self::Session(_, session) => format!("/sessions/{session}"),
            Self::Contribution(_, talk) => format!("/contributions/{talk}"),
            Self::Subcontribution(_, talk, part) => format!("/contributions/{talk}/subcontributions/{part}"),
        })
    }
}

pub(crate) struct OwnerPath(String);

impl Segment for OwnerPath {
    fn in_url(&self) -> String {
        self.0.clone()
    }
}
