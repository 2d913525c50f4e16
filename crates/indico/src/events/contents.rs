//! Everything in an event that has words, minutes or material: the event, its sessions, talks and their parts.

use std::collections::{HashMap, HashSet};

use futures::future::try_join_all;
use serde::Deserialize;

use super::lookup::Ids;
use super::{Event, EventType, READ};
use crate::contributions::{self, Contribution};
use crate::http::{Client, REQUESTS_PER_TOKEN, Route};
use crate::ids::{ContributionId, EventId, SessionId, SubcontributionId};
use crate::material::{self, Folder};
use crate::minutes::{self, Note, exported_note};
use crate::people::ListedPerson;
use crate::sessions::{self, Session};
use crate::time::{ExportTime, Timestamp};
use crate::{Error, Owner, Result, export};

pub const CONTENTS: Route =
    Route::group(&[READ, contributions::LIST_FOR_MANAGERS, sessions::LIST, minutes::READ, material::LIST]);

#[derive(Deserialize)]
#[serde(from = "Wire")]
pub struct Contents {
    pub event: Event,
    /// The event itself, then the rest by start, with the unscheduled last.
    pub parts: Vec<Part>,
}

pub struct Part {
    pub owner: Owner,
    pub title: String,
    /// A subcontribution has its talk's.
    pub start: Option<Timestamp>,
    /// As stored: Markdown or HTML.
    pub description: String,
    pub speakers: Vec<ListedPerson>,
    pub note: Option<Note>,
    pub material: Vec<Folder>,
    pub url: String,
}

/// The level of export that has every talk but no session.
const TALKS: &str = "subcontributions";
/// This one has the sessions that have a block, and of their talks those that are in one.
const SESSIONS: &str = "sessions";

impl Contents {
    pub async fn read(client: &Client, event: EventId) -> Result<Self> {
        let (contents, rest) =
            tokio::try_join!(Event::read_as::<Self>(client, event, SESSIONS), Rest::read(client, event))?;
        contents.with(client, rest).await
    }

    async fn with(mut self, client: &Client, Rest { talks, sessions }: Rest) -> Result<Self> {
        let (event, exported) = (self.event.id, self.parts.iter().map(|part| part.owner).collect::<HashSet<_>>());
        let blockless = sessions.into_iter().filter(|session| !exported.contains(&Owner::Session(event, session.id)));
        self.parts.extend(try_join_all(blockless.map(|session| Part::of(client, event, session))).await?);
        self.parts.extend(talks);
        Ok(self.tidied())
    }

    /// Without the sessions, in one request.
    pub async fn read_talks(client: &Client, event: EventId) -> Result<Self> {
        Event::read_as(client, event, TALKS).await
    }

    /// The contents of these events, less any that have vanished, in as many exports as may run side by side.
    pub(super) async fn read_many(client: &Client, events: &[EventId]) -> Result<HashMap<EventId, Self>> {
        let export = |ids| export::fetch::<Vec<Self>>(client, READ.at(&[&Ids(ids)]).query("detail", SESSIONS));
        let exports = try_join_all(events.chunks(events.len().div_ceil(REQUESTS_PER_TOKEN).max(1)).map(export)).await?;
        // Only a conference shows talks and sessions that are not in its timetable.
        let complete = |contents: Self| async move {
            let id = contents.event.id;
            match contents.event.kind {
                EventType::Conference => Ok((id, contents.with(client, Rest::read(client, id).await?).await?)),
                _ => Ok::<_, Error>((id, contents)),
            }
        };
        Ok(try_join_all(exports.into_iter().flatten().map(complete)).await?.into_iter().collect())
    }

    /// Indico exports a draft programme to readers as an empty one.
    pub fn may_be_draft(&self) -> bool {
        self.event.kind == EventType::Conference && !self.event.can_manage && self.parts.len() == 1
    }

    fn tidied(mut self) -> Self {
        self.parts.sort_by_key(|part| {
            let (rank, id, child) = match part.owner {
                Owner::Event(_) => (0, 0, 0),
                Owner::Session(_, session) => (1, session.0, 0),
                Owner::Contribution(_, talk) => (2, talk.0, 0),
                Owner::Subcontribution(_, talk, child) => (2, talk.0, child.0),
            };
            (rank > 0, part.start.is_none(), part.start, rank, id, child)
        });
        let mut seen = HashSet::new();
        self.parts.retain(|part| seen.insert(part.owner));
        self
    }
}

/// What an export with sessions may lack.
struct Rest {
    talks: Vec<Part>,
    /// Only managers get them.
    sessions: Vec<Session>,
}

impl Rest {
    async fn read(client: &Client, event: EventId) -> Result<Self> {
        // The managers' list shows, at a tenth of the cost, whether a second export would add anything.
        let talks = async {
            let is_missed = |talk: &Contribution| talk.session_id.is_some() && talk.block.is_none();
            match contributions::list_for_managers(client, event).await? {
                Some(talks) if !talks.iter().any(is_missed) => Ok(Vec::new()),
                _ => Ok(Contents::read_talks(client, event).await?.parts),
            }
        };
        let (talks, sessions) = tokio::try_join!(talks, client.if_entitled(sessions::list(client, event)))?;
        Ok(Self { talks, sessions: sessions.unwrap_or_default() })
    }
}

impl Part {
    /// A session without a block, which no export of the event has.
    async fn of(client: &Client, event: EventId, Session { id, title, .. }: Session) -> Result<Self> {
        let owner = Owner::Session(event, id);
        let (note, material) = tokio::try_join!(minutes::read(client, owner), material::folders_of(client, owner))?;
        let (start, description, speakers) = Default::default();
        Ok(Self { owner, title, start, description, speakers, note, material, url: sessions::url(client, event, id) })
    }
}

#[derive(Deserialize)]
struct Wire {
    #[serde(flatten)]
    event: Event,
    #[serde(deserialize_with = "exported_note")]
    note: Option<Note>,
    contributions: Vec<Item>,
    #[serde(default)]
    sessions: Vec<Block>,
}

#[derive(Deserialize)]
struct Block {
    session: Item,
    /// The session's.
    #[serde(deserialize_with = "exported_note")]
    note: Option<Note>,
    contributions: Vec<Item>,
}

/// A session, talk or subcontribution.
#[derive(Deserialize)]
struct Item {
    db_id: u32,
    title: String,
    #[serde(rename = "startDate")]
    start: Option<ExportTime>,
    #[serde(default)]
    description: String,
    #[serde(default)]
    speakers: Vec<ListedPerson>,
    #[serde(default, deserialize_with = "exported_note")]
    note: Option<Note>,
    folders: Vec<Folder>,
    #[serde(default)]
    url: String,
    #[serde(default, rename = "subContributions")]
    children: Vec<Item>,
}

impl Item {
    fn into_part(self, owner: Owner) -> Part {
        let Self { title, start, description, speakers, note, folders, url, .. } = self;
        Part {
            owner,
            title,
            start: start.map(|start| start.instant()),
            description,
            speakers,
            note,
            material: folders,
            url,
        }
    }
}

impl From<Wire> for Contents {
    fn from(Wire { event, note, contributions: mut talks, sessions }: Wire) -> Self {
        let mut parts = vec![Part {
            owner: Owner::Event(event.id),
            title: event.title.clone(),
            start: Some(event.start),
            description: event.description_html.clone(),
            speakers: if event.kind == EventType::Lecture { event.chairs.clone() } else { Vec::new() },
            note,
            material: event.material.clone(),
            url: event.url.clone(),
        }];
        for Block { session, note, contributions } in sessions {
            let owner = Owner::Session(event.id, SessionId(session.db_id));
            parts.push(Part { note, ..session.into_part(owner) });
            talks.extend(contributions);
        }
        for mut talk in talks {
            let id = ContributionId(talk.db_id);
            for child in std::mem::take(&mut talk.children) {
                let owner = Owner::Subcontribution(event.id, id, SubcontributionId(child.db_id));
                let url = format!("{}subcontributions/{}", talk.url, child.db_id);
                parts.push(Item { start: talk.start.clone(), url, ..child }.into_part(owner));
            }
            parts.push(talk.into_part(Owner::Contribution(event.id, id)));
        }
        Self { event, parts }.tidied()
    }
}
