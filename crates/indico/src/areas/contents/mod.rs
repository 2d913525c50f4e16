//! Everything in an event that has words, minutes or material: the event, its sessions, contributions and their parts.

mod wire;

use std::collections::{HashMap, HashSet};

use futures::future::try_join_all;
use indico_model::ids::{EventId, SessionId};
use indico_model::people::StoredPerson;
use indico_model::text::{html_to_markdown, stored_to_markdown};
use indico_model::time::Timestamp;
use indico_model::{Code, Error, EventType, Result, if_allowed};
use serde::Deserialize;

use crate::contributions::{self, Contribution, Slots, protected_among};
use crate::events::{Event, Ids, READ, clocks};
use crate::form::Fields;
use crate::http::{Client, REQUESTS_PER_TOKEN, Route};
use crate::material::{self, Folder};
use crate::minutes::{self, Note};
use crate::{Owner, export, sessions};

pub const CONTENTS: Route = Route::group(&[
    READ,
    contributions::LIST_FOR_MANAGERS,
    contributions::PROTECTED,
    sessions::LIST,
    CONTRIBUTION_FILTER,
    minutes::READ,
    material::LIST_ALL,
]);
/// The dialog that filters a conference's list of contributions: the one light page that names every session to a
/// reader.
const CONTRIBUTION_FILTER: Route = Route::get("event/{event}/contributions/customize");

#[derive(Deserialize)]
#[serde(from = "wire::Wire")]
pub struct Contents {
    pub event: Event,
    /// The event itself, then the rest by start, with the unscheduled last.
    pub parts: Vec<Part>,
}

pub struct Part {
    pub owner: Owner,
    pub title: String,
    /// A subcontribution has its contribution's, and a poster its block's.
    pub start: Option<Timestamp>,
    /// As stored: Markdown or HTML.
    description: String,
    pub speakers: Vec<StoredPerson>,
    pub note: Option<Note>,
    pub material: Vec<Folder>,
    has_unlisted_material: bool,
    pub url: String,
}

/// The level of export that has every contribution but no session.
const CONTRIBUTIONS: &str = "subcontributions";
/// This one has the sessions that have a block, and of their contributions those that are in one.
const SESSIONS: &str = "sessions";

impl Contents {
    pub async fn read(client: &Client, event: EventId) -> Result<Self> {
        let (contents, rest) = tokio::try_join!(Self::exported(client, event, SESSIONS), Rest::read(client, event))?;
        let mut contents = contents.with(client, rest).await?;
        drop_protected(client, std::slice::from_mut(&mut contents)).await?;
        Ok(contents)
    }

    async fn with(mut self, client: &Client, Rest { contributions, sessions }: Rest) -> Result<Self> {
        let (event, exported) = (self.event.id, self.parts.iter().map(|part| part.owner).collect::<HashSet<_>>());
        let sessions = match sessions {
            None if self.event.kind == EventType::Conference => sessions_in_filter(client, event).await?,
            sessions => sessions.unwrap_or_default(),
        };
        let blockless = sessions.into_iter().filter(|(id, _)| !exported.contains(&Owner::Session(event, *id)));
        let parts = blockless.map(|(id, title)| async move { if_allowed(Part::of(client, event, id, title).await) });
        self.parts.extend(try_join_all(parts).await?.into_iter().flatten());
        self.parts.extend(contributions);
        Ok(self.tidied())
    }

    /// Without the sessions, which spares an export.
    pub async fn read_contributions(client: &Client, event: EventId) -> Result<Self> {
        let mut contents = Self::exported(client, event, CONTRIBUTIONS).await?;
        let header = contents.event.clone();
        let (posters, ()) = tokio::try_join!(
            Slots::of_posters(client, &header),
            drop_protected(client, std::slice::from_mut(&mut contents))
        )?;
        for part in &mut contents.parts {
            if let Some(slot) = part.owner.contribution().and_then(|contribution| posters.get(contribution)) {
                part.start = Some(header.zone.stored(slot.start));
            }
        }
        Ok(contents.tidied())
    }

    async fn exported(client: &Client, event: EventId, detail: &str) -> Result<Self> {
        let mut contents: Self = Event::read_as(client, event, detail).await?;
        clocks::align_contents(client, [&mut contents.event]).await?;
        Ok(contents)
    }

    /// The contents of these events, less any that have vanished, in as many exports as may run side by side.
    pub(super) async fn read_many(client: &Client, events: &[EventId]) -> Result<HashMap<EventId, Self>> {
        let export = |ids| export::fetch::<Vec<Self>>(client, READ.at(&[&Ids(ids)]).query("detail", SESSIONS));
        let exports = try_join_all(events.chunks(events.len().div_ceil(REQUESTS_PER_TOKEN).max(1)).map(export)).await?;
        // Only a conference shows contributions and sessions that are not in its timetable.
        let complete = |contents: Self| async move {
            let id = contents.event.id;
            match contents.event.kind {
                EventType::Conference => contents.with(client, Rest::read(client, id).await?).await,
                _ => Ok::<_, Error>(contents),
            }
        };
        let mut all = try_join_all(exports.into_iter().flatten().map(complete)).await?;
        clocks::align_contents(client, all.iter_mut().map(|contents| &mut contents.event).collect::<Vec<_>>()).await?;
        drop_protected(client, &mut all).await?;
        Ok(all.into_iter().map(|contents| (contents.event.id, contents)).collect())
    }

    /// Adds the folders that only those who manage the material get to see.
    pub async fn add_hidden_material(&mut self, client: &Client) -> Result<()> {
        let parts = self.parts.iter_mut().filter(|part| part.has_unlisted_material);
        try_join_all(parts.map(|part| material::add_unlisted(client, part.owner, &mut part.material))).await.map(drop)
    }

    /// Indico exports a draft programme to readers as an empty one.
    pub fn may_be_draft(&self) -> bool {
        let is_exported = |part: &Part| part.owner.contribution().is_some() || part.start.is_some();
        self.event.kind == EventType::Conference
            && !self.event.can_manage
            && !self.parts.iter().skip(1).any(is_exported)
    }

    /// Of a part that came twice, the first stays: only the export with sessions has a poster's time.
    fn tidied(mut self) -> Self {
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

async fn drop_protected(client: &Client, events: &mut [Contents]) -> Result<()> {
    // Every release filters folders, so whatever has one may be seen. A session gives away nothing but its minutes.
    let is_doubtful = |part: &&Part| match part.owner {
        Owner::Contribution(..) => part.material.is_empty(),
        Owner::Session(..) => part.material.is_empty() && part.note.is_some(),
        Owner::Event(_) | Owner::Subcontribution(..) => false,
    };
    let parts = events.iter().filter(|contents| !contents.event.can_manage).flat_map(|contents| &contents.parts);
    let protected = protected_among(client, parts.filter(is_doubtful).map(|part| part.owner).collect()).await?;
    for Contents { event, parts } in events {
        let guard = |owner: Owner| {
            owner.contribution().map_or(owner, |contribution| Owner::Contribution(event.id, contribution))
        };
        parts.retain(|part| !protected.contains(&guard(part.owner)));
    }
    Ok(())
}

/// What an export with sessions may lack.
struct Rest {
    contributions: Vec<Part>,
    /// With their titles. Only managers get them.
    sessions: Option<Vec<(SessionId, String)>>,
}

impl Rest {
    async fn read(client: &Client, event: EventId) -> Result<Self> {
        // The managers' list shows, at a tenth of the cost, whether a second export would add anything.
        let contributions = async {
            let is_missed =
                |contribution: &Contribution| contribution.session_id.is_some() && contribution.block.is_none();
            match contributions::list_for_managers(client, event).await? {
                Some(contributions) if !contributions.iter().any(is_missed) => Ok(Vec::new()),
                _ => Ok(Event::read_as::<Contents>(client, event, CONTRIBUTIONS).await?.parts),
            }
        };
        let (contributions, sessions) =
            tokio::try_join!(contributions, client.if_entitled(sessions::list(client, event)))?;
        let sessions = sessions.map(|all| all.into_iter().map(|session| (session.id, session.title)).collect());
        Ok(Self { contributions, sessions })
    }
}

/// None where the conference does not show its list of contributions.
async fn sessions_in_filter(client: &Client, event: EventId) -> Result<Vec<(SessionId, String)>> {
    let dialog = match client.read(CONTRIBUTION_FILTER.at(&[&event])).page().await {
        // A draft's is a 404.
        Err(error) if error.is_denial() || error.code == Code::NotFound => return Ok(Vec::new()),
        dialog => dialog?,
    };
    let fields = Fields::read(&dialog);
    let choices = fields.field("field_session").into_iter().flat_map(|field| &field.choices);
    Ok(choices.filter_map(|choice| Some((choice.value.parse().ok()?, choice.label.clone()))).collect())
}

impl Part {
    /// A session without a block, which no export of the event has.
    async fn of(client: &Client, event: EventId, id: SessionId, title: String) -> Result<Self> {
        let (owner, url) = (Owner::Session(event, id), sessions::url(client, event, id));
        let (note, material) =
            tokio::try_join!(minutes::of_existing(client, owner), material::folders_of(client, owner))?;
        let (start, description, speakers) = Default::default();
        Ok(Self { owner, title, start, description, speakers, note, material, has_unlisted_material: true, url })
    }

    /// As Markdown.
    pub fn description(&self) -> String {
        match self.owner {
            Owner::Event(_) => html_to_markdown(&self.description),
            _ => stored_to_markdown(&self.description),
        }
    }
}
