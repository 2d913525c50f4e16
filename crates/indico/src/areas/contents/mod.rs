//! Everything in an event that has words, minutes or material: the event, its sessions, contributions and their parts.

mod export;
mod protected;
mod read;
mod selection;
mod sessions;

use std::collections::HashSet;

use indico_model::EventType;
use indico_model::ids::SessionId;
use indico_model::people::StoredPerson;
use indico_model::text::{comma_list, html_to_markdown, stored_to_markdown};
use indico_model::time::Timestamp;
use serde::Deserialize;

pub use read::{READ, READ_ONE};
pub use selection::{SELECT, Selection};

use crate::Owner;
use crate::events::Event;
use crate::http::Client;
use crate::material::Folder;
use crate::minutes::Note;

#[derive(Deserialize)]
#[serde(from = "export::Wire")]
pub struct Contents {
    pub event: Event,
    /// The event itself, then the rest by start, with the unscheduled last.
    pub parts: Vec<ContentItem>,
}

pub struct ContentItem {
    pub owner: Owner,
    pub title: String,
    /// A subcontribution has its contribution's, and a poster its block's.
    pub start: Option<Timestamp>,
    /// As stored: Markdown or HTML.
    description: String,
    pub speakers: Vec<StoredPerson>,
    /// A contribution's.
    pub session: Option<InSession>,
    pub note: Option<Note>,
    pub material: Vec<Folder>,
    has_unlisted_material: bool,
    pub url: String,
}

pub enum InSession {
    Known(SessionId),
    /// All that the export says of a contribution that is in no block.
    Titled(String),
}

impl Contents {
    /// Indico exports a draft programme to readers as an empty one.
    pub fn warn_of_drafts<'a>(client: &Client, all: impl IntoIterator<Item = &'a Self>) {
        let is_exported = |part: &ContentItem| part.owner.contribution().is_some() || part.start.is_some();
        let may_be_draft = |Self { event, parts }: &&Self| {
            event.kind == EventType::Conference && !event.can_manage && !parts.iter().skip(1).any(is_exported)
        };
        let events = match &all.into_iter().filter(may_be_draft).map(|it| it.event.id).collect::<Vec<_>>()[..] {
            [] => return,
            [event] => format!("Event {event}"),
            several => format!("Each of the events {}", comma_list(several, 20)),
        };
        client.warn(format!("{events} shows no talks; its programme may be an unpublished draft."));
    }

    /// Of a part that came twice, the first stays: only the export with sessions has a poster's time.
    fn in_order(mut self) -> Self {
        let mut seen = HashSet::new();
        self.parts.retain(|part| seen.insert(part.owner));
        self.parts.sort_by_key(|part| {
            let (rank, id, child) = match part.owner {
                Owner::Event(_) => (0, 0, 0),
                Owner::Session(_, session) => (1, session.0, 0),
                Owner::Contribution(_, contribution) => (2, contribution.0, 0),
                Owner::Subcontribution(_, contribution, child) => (2, contribution.0, child.0),
            };
            (rank > 0, part.start.is_none(), part.start, rank, id, child)
        });
        self
    }
}

impl ContentItem {
    /// As Markdown.
    pub fn description(&self) -> String {
        match self.owner {
            Owner::Event(_) => html_to_markdown(&self.description),
            _ => stored_to_markdown(&self.description),
        }
    }
}
