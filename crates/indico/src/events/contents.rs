//! Everything in an event that has words, minutes or material: the event, its sessions, talks and their parts.

use std::collections::HashSet;

use serde::Deserialize;

use super::{Event, EventType, Exported};
use crate::http::Client;
use crate::ids::{ContributionId, SubcontributionId};
use crate::ids::{EventId, SessionId};
use crate::material::Folder;
use crate::minutes::{Note, exported_note};
use crate::people::ListedPerson;
use crate::time::{ExportTime, Timestamp};
use crate::{Owner, Result};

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

/// This level has every talk but no session.
const TALKS: &str = "subcontributions";

impl Exported for Contents {
    /// It has the sessions, but only those of their talks that are in a block.
    const DETAIL: &'static str = "sessions";

    fn event(&self) -> &Event {
        &self.event
    }
}

impl Contents {
    pub async fn read(client: &Client, event: EventId) -> Result<Self> {
        let (sessions, talks) =
            tokio::try_join!(Event::read_as::<Self>(client, event, Self::DETAIL), Self::read_talks(client, event))?;
        Ok(sessions.joined_with(talks))
    }

    /// Without the sessions, for half the work.
    pub async fn read_talks(client: &Client, event: EventId) -> Result<Self> {
        Event::read_as(client, event, TALKS).await
    }

    /// Adds what a category's export leaves out. Only a conference has unscheduled talks.
    pub async fn completed(self, client: &Client) -> Result<Self> {
        if self.event.kind != EventType::Conference {
            return Ok(self);
        }
        let talks = Self::read_talks(client, self.event.id).await?;
        Ok(self.joined_with(talks))
    }

    /// Indico exports a draft programme to readers as an empty one.
    pub fn may_be_draft(&self) -> bool {
        self.event.kind == EventType::Conference && !self.event.can_manage && self.parts.len() == 1
    }

    fn joined_with(mut self, other: Self) -> Self {
        self.parts.extend(other.parts);
        self.tidied()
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
