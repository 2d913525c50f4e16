//! The two shapes in which Indico serialises a contribution.

use indico_model::Place;
use indico_model::ids::{ContributionId, PublicId, SessionBlockId, SessionId, TrackId};
use indico_model::people::{AuthorType, StoredPerson};
use indico_model::time::{SignedDuration, Timestamp};
use serde::Deserialize;

use super::{Contribution, CustomField, Subcontribution};
use crate::export::ExportTime;

#[derive(Deserialize)]
pub(super) struct Named<Id> {
    pub id: Id,
    #[serde(alias = "name")]
    pub title: String,
}

/// A contribution's own JSON, which managers also get for all contributions at once.
#[derive(Deserialize)]
pub(super) struct Full {
    id: ContributionId,
    friendly_id: PublicId,
    title: String,
    description: String,
    start_dt: Option<Timestamp>,
    /// Seconds.
    duration: f64,
    session: Option<Named<SessionId>>,
    session_block: Option<Named<SessionBlockId>>,
    venue_name: Option<String>,
    room_name: Option<String>,
    address: Option<String>,
    persons: Vec<StoredPerson>,
    track: Option<Named<TrackId>>,
    r#type: Option<Named<u32>>,
    keywords: Vec<String>,
    code: String,
    board_number: String,
    custom_fields: Vec<CustomField>,
}

impl From<Full> for Contribution {
    fn from(contribution: Full) -> Self {
        let (session_id, session_title) = contribution.session.map(|session| (session.id, session.title)).unzip();
        Self {
            id: contribution.id,
            public_id: contribution.friendly_id,
            title: contribution.title,
            description: contribution.description,
            start: contribution.start_dt,
            duration: SignedDuration::try_from_secs_f64(contribution.duration).unwrap_or_default(),
            session_id,
            session_title,
            block: contribution.session_block.map(|block| block.id),
            place: Place {
                venue_name: contribution.venue_name,
                room_name: contribution.room_name,
                address: contribution.address,
            },
            people: contribution.persons,
            track_id: contribution.track.as_ref().map(|track| track.id),
            track: contribution.track.map(|track| track.title),
            kind: contribution.r#type.map(|kind| kind.title),
            keywords: contribution.keywords,
            code: contribution.code,
            board_number: contribution.board_number,
            custom_fields: contribution.custom_fields,
            subcontributions: Vec::new(),
        }
    }
}

/// A contribution in an event's export.
#[derive(Deserialize)]
pub(super) struct Exported {
    db_id: ContributionId,
    friendly_id: PublicId,
    title: String,
    description: String,
    #[serde(rename = "startDate")]
    start: Option<ExportTime>,
    #[serde(rename = "endDate")]
    end: Option<ExportTime>,
    /// Minutes, wrapping at a day.
    duration: u32,
    session: Option<String>,
    location: Option<String>,
    #[serde(rename = "roomFullname")]
    room: Option<String>,
    speakers: Vec<ExportedPerson>,
    primaryauthors: Vec<ExportedPerson>,
    coauthors: Vec<ExportedPerson>,
    track: Option<String>,
    r#type: Option<String>,
    keywords: Vec<String>,
    code: String,
    board_number: String,
    #[serde(default, rename = "subContributions")]
    subcontributions: Vec<Subcontribution>,
}

#[derive(Deserialize)]
struct ExportedPerson {
    db_id: u32,
    first_name: String,
    last_name: String,
    email: Option<String>,
    #[serde(rename = "emailHash")]
    email_hash: Option<String>,
    affiliation: String,
}

/// The export lists a person once for each role.
fn merge_roles(
    speakers: Vec<ExportedPerson>,
    primary: Vec<ExportedPerson>,
    secondary: Vec<ExportedPerson>,
) -> Vec<StoredPerson> {
    let mut people: Vec<(u32, StoredPerson)> = Vec::new();
    for (list, author_type) in
        [(speakers, AuthorType::None), (primary, AuthorType::Primary), (secondary, AuthorType::Secondary)]
    {
        for ExportedPerson { db_id, first_name, last_name, email, email_hash, affiliation } in list {
            let speaker = Some(author_type == AuthorType::None);
            match people.iter_mut().take_while(|(_, known)| known.speaker == Some(true)).find(|(id, _)| *id == db_id) {
                Some((_, known)) => known.author_type = author_type,
                None => people.push((
                    db_id,
                    StoredPerson { first_name, last_name, email, email_hash, affiliation, speaker, author_type },
                )),
            }
        }
    }
    people.into_iter().map(|(_, person)| person).collect()
}

impl From<Exported> for Contribution {
    fn from(contribution: Exported) -> Self {
        let [start, end] = [contribution.start, contribution.end].map(|time| time.map(|time| time.instant()));
        let length = start.zip(end).map(|(start, end)| end.duration_since(start));
        Self {
            id: contribution.db_id,
            public_id: contribution.friendly_id,
            title: contribution.title,
            description: contribution.description,
            start,
            duration: length.unwrap_or(SignedDuration::from_mins(contribution.duration.into())),
            session_id: None,
            session_title: contribution.session,
            block: None,
            place: Place { venue_name: contribution.location, room_name: contribution.room, address: None },
            people: merge_roles(contribution.speakers, contribution.primaryauthors, contribution.coauthors),
            track: contribution.track,
            track_id: None,
            kind: contribution.r#type,
            keywords: contribution.keywords,
            code: contribution.code,
            board_number: contribution.board_number,
            custom_fields: Vec::new(),
            subcontributions: contribution.subcontributions,
        }
    }
}
