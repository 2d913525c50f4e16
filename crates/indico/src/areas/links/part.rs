//! The thing in an event that a link means. Its ids are looked up only when they are asked for.

use indico_model::ids::{AttachmentId, ContributionId, EntryId, EventId, PublicId, SessionBlockId, SubcontributionId};
use indico_model::{EntryKind, Error, LinkKind, Result};
use serde::Deserialize;
use url::Url;

use super::anchor;
use crate::events::Event;
use crate::http::{Client, Route};
use crate::material::{self, Addressed};
use crate::owner::old_links::present_path;
use crate::timetable::{Entry, Timetable};
use crate::{Owner, contributions};

/// Redirects to where the minutes are shown. It fails with a 500 for an id that never existed, which no link from
/// Indico has.
const MINUTES: Route = Route::get("event/{event}/note/{note}");

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LinkedPart {
    /// Also the event itself.
    Owner(Owner),
    File(Option<Owner>, AttachmentId),
    NumberedContribution(PublicId),
    /// With its number within its contribution.
    NumberedSubcontribution(PublicId, u32),
    Block(SessionBlockId),
    BlockEntry(EntryId),
    /// An anchor that seems to name something, in a spelling that we do not know.
    Unknown,
}

impl LinkedPart {
    /// Only an old address, and a link to minutes that has no anchor, cost a request.
    pub async fn in_link(client: &Client, link: &Url, event: EventId) -> Result<Self> {
        let path = present_path(client, link).await?;
        if let Some(part) = anchor::part_in(&path, link) {
            return Ok(part);
        }
        if let Some(note) = minutes_in(&path, link) {
            return Self::with_minutes(client, event, note).await;
        }
        let owner = Owner::in_path(event, &path);
        Ok(match Addressed::at(client, &path) {
            Ok(Addressed::Attachment(_, file)) => Self::File(Some(owner), file),
            _ => Self::Owner(owner),
        })
    }

    async fn with_minutes(client: &Client, event: EventId, note: u32) -> Result<Self> {
        let missing = || Error::not_found(format!("Event {event} does not have the minutes that the link names."));
        let request = client.read(MINUTES.at(&[&event, &note.to_string()])).expect_redirect();
        let led = request.parse(|reply| Ok(reply.redirect.clone().zip(reply.location.clone()))).await;
        let led = led.map_err(|error| error.or_missing(missing()))?;
        let (path, link) = led.filter(|(path, _)| path.starts_with(&format!("event/{event}/"))).ok_or_else(missing)?;
        Ok(anchor::part_in(&path, &link).unwrap_or(Self::Owner(Owner::in_path(event, &path))))
    }

    pub fn kind(self) -> LinkKind {
        match self {
            Self::Owner(Owner::Event(_)) | Self::Unknown => LinkKind::Event,
            Self::Owner(Owner::Session(..)) => LinkKind::Session,
            Self::Block(_) | Self::BlockEntry(_) => LinkKind::SessionBlock,
            Self::Owner(Owner::Contribution(..)) | Self::NumberedContribution(_) => LinkKind::Contribution,
            Self::Owner(Owner::Subcontribution(..)) | Self::NumberedSubcontribution(..) => LinkKind::Subcontribution,
            Self::File(..) => LinkKind::File,
        }
    }

    /// Itself, or what it belongs to: a block's session, or what a file is attached to.
    pub async fn owner(self, client: &Client, event: EventId) -> Result<Owner> {
        match self {
            Self::Owner(owner) | Self::File(Some(owner), _) => Ok(owner),
            Self::File(None, file) => material::owner_of(client, event, file).await,
            Self::NumberedContribution(number) => {
                Ok(Owner::Contribution(event, contributions::numbered(client, event, number).await?))
            }
            Self::NumberedSubcontribution(talk, number) => subcontribution(client, event, talk, number).await,
            Self::Block(_) | Self::BlockEntry(_) => {
                let session = self.entry(client, event).await?.session_id();
                Ok(Owner::Session(event, session.ok_or_else(|| self.not_in_timetable(event))?))
            }
            Self::Unknown => Ok(Owner::Event(event)),
        }
    }

    /// The slot of a contribution or a block.
    pub async fn entry(self, client: &Client, event: EventId) -> Result<Entry> {
        let is_it = |entry: &Entry| match self {
            Self::Owner(Owner::Contribution(_, id)) => entry.contribution_id() == Some(id),
            Self::NumberedContribution(number) => entry.contribution.is_some_and(|(_, it)| it == number),
            Self::Block(id) => entry.kind == EntryKind::SessionBlock && entry.block == Some(id),
            Self::BlockEntry(id) => entry.kind == EntryKind::SessionBlock && entry.id == id,
            _ => false,
        };
        Timetable::read(client, event)
            .await?
            .entries
            .into_iter()
            .find(is_it)
            .ok_or_else(|| self.not_in_timetable(event))
    }

    fn not_in_timetable(self, event: EventId) -> Error {
        Error::not_found(format!("The link is that of {} which is not in the timetable of event {event}.", self.kind()))
    }
}

fn minutes_in(path: &str, link: &Url) -> Option<u32> {
    match path.split('/').collect::<Vec<_>>()[..] {
        ["event", _, "note", note] => note.parse().ok(),
        _ if anchor::shows_programme(path) => link.query_pairs().find(|(name, _)| name == "note")?.1.parse().ok(),
        _ => None,
    }
}

/// Only the export has the numbers of subcontributions.
async fn subcontribution(client: &Client, event: EventId, talk: PublicId, number: u32) -> Result<Owner> {
    #[derive(Deserialize)]
    struct Programme {
        contributions: Vec<Talk>,
    }
    #[derive(Deserialize)]
    struct Talk {
        db_id: ContributionId,
        friendly_id: PublicId,
        #[serde(default, rename = "subContributions")]
        parts: Vec<TalkPart>,
    }
    #[derive(Deserialize)]
    struct TalkPart {
        db_id: SubcontributionId,
        friendly_id: u32,
    }

    let Programme { contributions } = Event::read_as(client, event, "subcontributions").await?;
    let found = contributions.iter().find(|it| it.friendly_id == talk).and_then(|talk| {
        let part = talk.parts.iter().find(|part| part.friendly_id == number)?;
        Some(Owner::Subcontribution(event, talk.db_id, part.db_id))
    });
    found.ok_or_else(|| {
        Error::not_found(format!(
            "Event {event} has no subcontribution {number} of talk number {talk} that you may see."
        ))
    })
}
