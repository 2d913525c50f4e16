//! Looking for talks, minutes and material: in events that were read whole, or in Indico's index.

use std::collections::{BTreeSet, HashMap};

use indico::events::{self, Contents, Event, Part};
use indico::ids::{AttachmentId, CategoryId, EventId};
use indico::search::{self, Hit, Kind};
use indico::text::{Words, shorten, stored_to_markdown};
use indico::time::{LocalTime, Timestamp, Window, Zone};
use indico::{Owner, Result};
use serde::Serialize;

use crate::registry::Call;
use crate::shapes::owner::Within;
use crate::shapes::rows::{MaterialRow, names};

/// Of ten rows each, for each kind.
const MOST_INDEX_PAGES: usize = 10;
const SNIPPET_WORDS: usize = 30;

pub struct Question {
    pub query: String,
    pub words: Words,
    pub speaker: Option<Words>,
    pub kinds: Vec<Kind>,
    pub window: Window,
}

#[derive(Serialize)]
pub struct Found {
    kind: Kind,
    title: String,
    event_id: EventId,
    event_title: String,
    #[serde(flatten)]
    within: Within,
    attachment_id: Option<AttachmentId>,
    /// The talk's, or else the event's.
    start: LocalTime,
    timezone: Zone,
    speakers: Vec<String>,
    snippet: String,
    material: Vec<MaterialRow>,
    url: String,
    #[serde(skip)]
    pub event_start: Timestamp,
}

impl Found {
    fn new(kind: Kind, event: &Event, within: Within, start: Option<Timestamp>) -> Self {
        Self {
            kind,
            title: String::new(),
            event_id: event.id,
            event_title: event.title.clone(),
            within,
            attachment_id: None,
            start: event.zone.local(start.unwrap_or(event.start)),
            timezone: event.zone.clone(),
            speakers: Vec::new(),
            snippet: String::new(),
            material: Vec::new(),
            url: String::new(),
            event_start: event.start,
        }
    }
}

impl Question {
    pub fn in_contents(&self, Contents { event, parts }: &Contents) -> Vec<Found> {
        let by_speaker = |part: &&Part| {
            self.speaker.as_ref().is_none_or(|words| part.speakers.iter().any(|person| words.all_in([person.name()])))
        };
        let in_window =
            |part: &&Part| self.in_window(event, part.start.filter(|_| part.owner != Owner::Event(event.id)));
        parts.iter().filter(by_speaker).filter(in_window).flat_map(|part| self.in_part(event, part)).collect()
    }

    fn in_window(&self, event: &Event, own_start: Option<Timestamp>) -> bool {
        self.window.overlaps(own_start.unwrap_or(event.start), own_start.unwrap_or(event.end), &event.zone)
    }

    fn in_part(&self, event: &Event, part: &Part) -> Vec<Found> {
        let speakers = names(&part.speakers);
        let base = |kind| Found {
            title: part.title.clone(),
            speakers: speakers.clone(),
            url: part.url.clone(),
            ..Found::new(kind, event, part.owner.into(), part.start)
        };
        let wants = |kind| self.kinds.contains(&kind);
        let mut found = Vec::new();
        // A lecture is its own talk.
        let is_talk =
            matches!(part.owner, Owner::Contribution(..) | Owner::Subcontribution(..)) || !speakers.is_empty();
        if wants(Kind::Contribution) && is_talk {
            let description = stored_to_markdown(&part.description);
            if self.words.all_in([&part.title, &description].into_iter().chain(&speakers)) {
                let material = MaterialRow::all(part.material.clone());
                found.push(Found { snippet: self.snippet(&description), material, ..base(Kind::Contribution) });
            }
        }
        if let Some(note) = part.note.as_ref().filter(|note| wants(Kind::Minutes) && self.words.all_in([&note.text])) {
            found.push(Found { snippet: self.snippet(&note.text), ..base(Kind::Minutes) });
        }
        for folder in part.material.iter().filter(|_| wants(Kind::Material)) {
            for attachment in &folder.attachments {
                // Slides are mostly called slides.pdf, so a search for material alone goes by the talk's title too.
                let talk = Some(&part.title).filter(|_| is_talk && !wants(Kind::Contribution));
                let texts = [Some(&attachment.title), attachment.filename.as_ref(), folder.title.as_ref(), talk];
                if self.words.all_in(texts.into_iter().flatten()) {
                    found.push(Found {
                        title: attachment.title.clone(),
                        attachment_id: Some(attachment.id),
                        snippet: part.title.clone(),
                        url: attachment.link_url.as_ref().unwrap_or(&attachment.download_url).clone(),
                        ..base(Kind::Material)
                    });
                }
            }
        }
        found
    }

    /// The words around the first that matches, or else the first words.
    fn snippet(&self, text: &str) -> String {
        let words: Vec<_> = text.split_whitespace().collect();
        let first =
            words.iter().position(|word| self.words.any_in(word)).unwrap_or(0).saturating_sub(SNIPPET_WORDS / 3);
        let shown: Vec<_> = words.iter().skip(first).take(SNIPPET_WORDS).copied().collect();
        let (before, after) =
            (if first > 0 { "…" } else { "" }, if first + shown.len() < words.len() { "…" } else { "" });
        shorten(&format!("{before}{}{after}", shown.join(" ")), 400)
    }

    /// Newest event first.
    pub async fn in_index(&self, call: &Call, category: Option<CategoryId>) -> Result<Vec<Found>> {
        let client = call.client();
        let searches =
            self.kinds.iter().map(|kind| search::find(client, &self.query, *kind, category, MOST_INDEX_PAGES));
        let mut hits = Vec::new();
        for (kind, (found, has_more)) in self.kinds.iter().zip(futures::future::try_join_all(searches).await?) {
            if has_more {
                call.warn(format!(
                    "Not complete: only the {} most recently added matches of each kind were taken from Indico's \
                     index. Add words, or give event_id, category_id or dates.",
                    found.len()
                ));
            }
            hits.extend(found.into_iter().map(|hit| (*kind, hit)));
        }
        // The index drops punctuation, so it offers any word with a C for "C++".
        let punctuated = self.query.split_whitespace().filter(|word| word.contains(['+', '#', '/']));
        let punctuated = Words::new(Some(&punctuated.collect::<Vec<_>>().join(" ")));
        hits.retain(|(_, hit)| punctuated.all_in([&hit.title, &hit.text]));
        let ids: Vec<_> = hits.iter().map(|(_, hit)| hit.event_id).collect::<BTreeSet<_>>().into_iter().collect();
        let events: HashMap<_, _> =
            events::read_many(client, &ids, self.window).await?.into_iter().map(|event| (event.id, event)).collect();
        let row = |(kind, hit): (Kind, Hit)| {
            let event = events.get(&hit.event_id).filter(|event| self.in_window(event, hit.start))?;
            let speakers = hit.people();
            let within = Within {
                contribution_id: hit.contribution_id,
                subcontribution_id: hit.subcontribution_id,
                session_id: None,
            };
            self.speaker.as_ref().is_none_or(|words| speakers.iter().any(|name| words.all_in([name]))).then(|| Found {
                attachment_id: hit.attachment_id,
                speakers,
                snippet: self.snippet(&hit.text),
                url: hit.url(client),
                title: hit.title,
                ..Found::new(kind, event, within, hit.start)
            })
        };
        let mut found: Vec<_> = hits.into_iter().filter_map(row).collect();
        found.sort_by_key(|found| (std::cmp::Reverse((found.event_start, found.event_id)), found.start));
        Ok(found)
    }
}

/// Warns if the caller may be seeing an event without its programme.
pub fn warn_of_draft(call: &Call, contents: &Contents) {
    if contents.may_be_draft() {
        call.warn(format!("Event {} shows no talks; its programme may be an unpublished draft.", contents.event.id));
    }
}
