//! An event's sessions as parts of its contents.
//!
//! The export with sessions goes through all contributions once for each block, and so takes twice as long as the one
//! without in a large event. There each session is read by itself. So is one without a block, which no export has.

use std::collections::{HashMap, HashSet};

use futures::future::try_join_all;
use indico_model::ids::{EventId, SessionId};
use indico_model::{EventType, Result, if_allowed, if_visible};

use super::export::WITH_SESSIONS;
use super::{ContentItem, Contents, InSession};
use crate::contributions::{MOST_IN_A_QUICK_EXPORT, Slots};
use crate::events::Event;
use crate::form::Fields;
use crate::http::{Client, Route};
use crate::sessions::{self, Session};
use crate::timetable::{self, PublishedEntry};
use crate::{Owner, material, minutes};

pub(super) const SESSIONS: Route =
    Route::group(&[timetable::READ, sessions::LIST, CONTRIBUTION_FILTER, minutes::READ, material::LIST]);
/// The dialog that filters a conference's list of contributions: the one light page that names every session to a
/// reader.
const CONTRIBUTION_FILTER: Route = Route::get("event/{event}/contributions/customize");

/// The sessions that have a block.
pub(super) struct ScheduledSessions {
    /// From the export, they come with their contributions.
    parts: Vec<ContentItem>,
    /// Empty if the export has told all that it would.
    timetable: Vec<PublishedEntry>,
}

impl ScheduledSessions {
    pub async fn read(client: &Client, event: EventId) -> Result<Self> {
        let timetable = PublishedEntry::all_in(client, &[event]).await?;
        let entries = || timetable.iter().map(|published| &published.entry);
        let mut seen = HashSet::new();
        // A block comes before its contents, and has its session's description.
        let first_blocks = entries().filter_map(|block| Some((block.session.as_ref()?, block)));
        let first_blocks: Vec<_> = first_blocks.filter(|(session, _)| seen.insert(session.id)).collect();
        let contributions = entries().filter(|entry| entry.contribution.is_some()).count();
        if !first_blocks.is_empty() && contributions <= MOST_IN_A_QUICK_EXPORT {
            let Contents { parts, .. } = Event::read_as(client, event, WITH_SESSIONS).await?;
            return Ok(Self { parts, timetable: Vec::new() });
        }
        let mut reads = Vec::new();
        for (session, block) in first_blocks {
            reads.push(by_itself(client, event, session.id, session.title.clone(), block.description.clone()));
        }
        let parts = try_join_all(reads).await?.into_iter().flatten().collect();
        Ok(Self { parts, timetable })
    }

    /// `contents` has every contribution, and its event's zone agrees with the site.
    pub fn add_to(self, mut contents: Contents) -> Contents {
        let (event, zone) = (contents.event.id, &contents.event.zone);
        let (mut starts, mut sessions) = (HashMap::new(), HashMap::new());
        for PublishedEntry { entry, start, .. } in &self.timetable {
            let Some(session) = entry.session_id() else { continue };
            starts.entry(Owner::Session(event, session)).or_insert_with(|| zone.stored(*start));
            sessions.extend(entry.contribution_id().map(|id| (Owner::Contribution(event, id), session)));
        }
        contents.parts.splice(..0, self.parts);
        for part in &mut contents.parts {
            part.start = starts.get(&part.owner).copied().or(part.start);
            part.session = sessions.get(&part.owner).copied().map(InSession::Known).or(part.session.take());
        }
        contents.with_times_of(&Slots::of(&self.timetable).only_posters())
    }
}

/// `None` for anyone but a manager.
pub(super) async fn managed_sessions(client: &Client, event: EventId) -> Result<Option<Vec<Session>>> {
    client.if_entitled(sessions::list(client, event)).await
}

/// Adds the sessions that `contents` lacks for having no block.
pub(super) async fn add_blockless(
    client: &Client,
    mut contents: Contents,
    managed: Option<Vec<Session>>,
) -> Result<Contents> {
    let event = contents.event.id;
    let known: HashSet<_> = contents.parts.iter().map(|part| part.owner).collect();
    let all = match managed {
        None if contents.event.kind == EventType::Conference => sessions_in_filter(client, event).await?,
        managed => managed.into_iter().flatten().map(|session| (session.id, session.title)).collect(),
    };
    let blockless = all.into_iter().filter(|(id, _)| !known.contains(&Owner::Session(event, *id)));
    let parts = blockless.map(|(id, title)| by_itself(client, event, id, title, String::new()));
    contents.parts.extend(try_join_all(parts).await?.into_iter().flatten());
    Ok(contents.in_order())
}

/// None where the conference does not show its list of contributions.
async fn sessions_in_filter(client: &Client, event: EventId) -> Result<Vec<(SessionId, String)>> {
    let Some(dialog) = if_visible(client.read(CONTRIBUTION_FILTER.at(&[&event])).page().await)? else {
        return Ok(Vec::new());
    };
    let fields = Fields::read(&dialog);
    let choices = fields.field("field_session").into_iter().flat_map(|field| &field.choices);
    Ok(choices.filter_map(|choice| Some((choice.value.parse().ok()?, choice.label.clone()))).collect())
}

/// `None` if the caller may not see it.
async fn by_itself(
    client: &Client,
    event: EventId,
    id: SessionId,
    title: String,
    description: String,
) -> Result<Option<ContentItem>> {
    let (owner, url) = (Owner::Session(event, id), sessions::url(client, event, id));
    let read = tokio::try_join!(minutes::read_of_existing(client, owner), material::folders_of(client, owner));
    Ok(if_allowed(read)?.map(|(note, material)| ContentItem {
        owner,
        title,
        start: None,
        description,
        speakers: Vec::new(),
        session: None,
        note,
        material,
        has_unlisted_material: true,
        url,
    }))
}
