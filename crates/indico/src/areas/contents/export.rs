//! An event's export with its contributions and sessions, flattened into parts.

use indico_model::EventType;
use indico_model::ids::{ContributionId, SessionId, SubcontributionId};
use indico_model::people::StoredPerson;
use serde::Deserialize;

use super::{ContentItem, Contents, InSession};
use crate::Owner;
use crate::events::Event;
use crate::export::ExportTime;
use crate::material::Folder;
use crate::minutes::{Note, exported_note};

pub(super) const WITHOUT_PROGRAMME: &str = "events";
/// The level of export that has every contribution but no session.
pub(super) const WITH_CONTRIBUTIONS: &str = "subcontributions";
/// This one has the sessions that have a block, and of their contributions those that are in one.
pub(super) const WITH_SESSIONS: &str = "sessions";

#[derive(Deserialize)]
pub(super) struct Wire {
    #[serde(flatten)]
    event: Event,
    #[serde(deserialize_with = "exported_note")]
    note: Option<Note>,
    material: Vec<LegacyFolder>,
    #[serde(default)]
    contributions: Vec<ExportedPart>,
    #[serde(default)]
    sessions: Vec<Block>,
}

#[derive(Deserialize)]
struct Block {
    session: ExportedPart,
    #[serde(rename = "startDate")]
    start: Option<ExportTime>,
    /// The session's.
    #[serde(deserialize_with = "exported_note")]
    note: Option<Note>,
    contributions: Vec<ExportedPart>,
}

/// A session, contribution or subcontribution.
#[derive(Deserialize)]
struct ExportedPart {
    db_id: u32,
    title: String,
    #[serde(rename = "startDate")]
    start: Option<ExportTime>,
    #[serde(default)]
    description: String,
    #[serde(default)]
    speakers: Vec<StoredPerson>,
    #[serde(default, deserialize_with = "exported_note")]
    note: Option<Note>,
    #[serde(rename = "session")]
    session_title: Option<String>,
    #[serde(skip)]
    session: Option<SessionId>,
    folders: Vec<Folder>,
    material: Vec<LegacyFolder>,
    #[serde(default, rename = "isPoster")]
    is_poster: bool,
    #[serde(default)]
    url: String,
    #[serde(default, rename = "subContributions")]
    children: Vec<ExportedPart>,
}

/// The export's older list of folders. It has the hidden ones too, but no ids for their links.
#[derive(Deserialize)]
struct LegacyFolder {
    /// A word for the minutes, which count as a folder here.
    id: String,
}

fn has_unlisted(all: &[LegacyFolder], listed: &[Folder]) -> bool {
    all.iter().filter_map(|folder| folder.id.parse().ok()).any(|id| listed.iter().all(|folder| folder.id != id))
}

impl ExportedPart {
    fn into_part(self, owner: Owner) -> ContentItem {
        let Self { title, start, description, speakers, note, session_title, session, folders, material, url, .. } =
            self;
        ContentItem {
            owner,
            title,
            start: start.map(|start| start.instant()),
            description,
            speakers,
            session: session.map(InSession::Known).or(session_title.map(InSession::Titled)),
            note,
            has_unlisted_material: has_unlisted(&material, &folders),
            material: folders,
            url,
        }
    }
}

impl From<Wire> for Contents {
    fn from(Wire { event, note, material, mut contributions, sessions }: Wire) -> Self {
        let mut parts = vec![ContentItem {
            owner: Owner::Event(event.id),
            title: event.title.clone(),
            start: Some(event.start),
            description: event.description_html.clone(),
            speakers: if event.kind == EventType::Lecture { event.chairs.clone() } else { Vec::new() },
            session: None,
            note,
            has_unlisted_material: has_unlisted(&material, &event.material),
            material: event.material.clone(),
            url: event.url.clone(),
        }];
        for Block { session, start, note, contributions: mut in_block } in sessions {
            if session.is_poster {
                in_block.iter_mut().for_each(|poster| poster.start.clone_from(&start));
            }
            in_block.iter_mut().for_each(|contribution| contribution.session = Some(SessionId(session.db_id)));
            let owner = Owner::Session(event.id, SessionId(session.db_id));
            parts.push(ContentItem { note, ..session.into_part(owner) });
            contributions.extend(in_block);
        }
        for mut contribution in contributions {
            let id = ContributionId(contribution.db_id);
            for child in std::mem::take(&mut contribution.children) {
                let owner = Owner::Subcontribution(event.id, id, SubcontributionId(child.db_id));
                let url = format!("{}subcontributions/{}", contribution.url, child.db_id);
                parts.push(ExportedPart { start: contribution.start.clone(), url, ..child }.into_part(owner));
            }
            parts.push(contribution.into_part(Owner::Contribution(event.id, id)));
        }
        Self { event, parts }.in_order()
    }
}
