//! The two shapes in which Indico serialises a talk.

use serde::Deserialize;

use super::{Contribution, CustomField, Subcontribution};
use crate::Place;
use crate::ids::{ContributionId, PublicId, SessionBlockId, SessionId};
use crate::people::{AuthorType, ListedPerson};
use crate::time::{ExportTime, SignedDuration, Timestamp};

#[derive(Deserialize)]
struct Named<Id> {
    id: Id,
    #[serde(alias = "name")]
    title: String,
}

/// A talk's own JSON, which managers also get for all talks at once.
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
    persons: Vec<ListedPerson>,
    track: Option<Named<u32>>,
    r#type: Option<Named<u32>>,
    keywords: Vec<String>,
    code: String,
    board_number: String,
    custom_fields: Vec<CustomField>,
}

impl From<Full> for Contribution {
    fn from(talk: Full) -> Self {
        let (session_id, session_title) = talk.session.map(|session| (session.id, session.title)).unzip();
        Self {
            id: talk.id,
            public_id: talk.friendly_id,
            title: talk.title,
            description: talk.description,
            start: talk.start_dt,
            duration: SignedDuration::try_from_secs_f64(talk.duration).unwrap_or_default(),
            session_id,
            session_title,
            block: talk.session_block.map(|block| block.id),
            place: Place { venue_name: talk.venue_name, room_name: talk.room_name, address: talk.address },
            people: talk.persons,
            track: talk.track.map(|track| track.title),
            kind: talk.r#type.map(|kind| kind.title),
            keywords: talk.keywords,
            code: talk.code,
            board_number: talk.board_number,
            custom_fields: talk.custom_fields,
            subcontributions: Vec::new(),
        }
    }
}

/// A talk in an event's export.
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
    affiliation: String,
}

/// The export lists a person once for each role.
fn merge_roles(
    speakers: Vec<ExportedPerson>,
    primary: Vec<ExportedPerson>,
    secondary: Vec<ExportedPerson>,
) -> Vec<ListedPerson> {
    let mut people: Vec<(u32, ListedPerson)> = Vec::new();
    for (list, author_type) in
        [(speakers, AuthorType::None), (primary, AuthorType::Primary), (secondary, AuthorType::Secondary)]
    {
        for ExportedPerson { db_id, first_name, last_name, email, affiliation } in list {
            let speaker = Some(author_type == AuthorType::None);
            match people.iter_mut().take_while(|(_, known)| known.speaker == Some(true)).find(|(id, _)| *id == db_id) {
                Some((_, known)) => known.author_type = author_type,
                None => people
                    .push((db_id, ListedPerson { first_name, last_name, email, affiliation, speaker, author_type })),
            }
        }
    }
    people.into_iter().map(|(_, person)| person).collect()
}

impl From<Exported> for Contribution {
    fn from(talk: Exported) -> Self {
        let [start, end] = [talk.start, talk.end].map(|time| time.map(|time| time.instant()));
        let length = start.zip(end).map(|(start, end)| end.duration_since(start));
        Self {
            id: talk.db_id,
            public_id: talk.friendly_id,
            title: talk.title,
            description: talk.description,
            start,
            duration: length.unwrap_or(SignedDuration::from_mins(talk.duration.into())),
            session_id: None,
            session_title: talk.session,
            block: None,
            place: Place { venue_name: talk.location, room_name: talk.room, address: None },
            people: merge_roles(talk.speakers, talk.primaryauthors, talk.coauthors),
            track: talk.track,
            kind: talk.r#type,
            keywords: talk.keywords,
            code: talk.code,
            board_number: talk.board_number,
            custom_fields: Vec::new(),
            subcontributions: talk.subcontributions,
        }
    }
}
