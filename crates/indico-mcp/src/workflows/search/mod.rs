//! Looking for contributions, minutes and material: in events that were read whole, or in Indico's index.

mod index;

use indico::Owner;
use indico::contents::{Contents, Part};
use indico::events::Event;
use indico::search::Kind;
use indico_model::ids::{AttachmentId, EventId};
use indico_model::text::{Words, shorten};
use indico_model::time::{Timestamp, Window};
use serde::Serialize;

pub use index::confirm_times;

use crate::runtime::Call;
use crate::tools::common::owner::Within;
use crate::tools::common::rows::{MaterialRow, When, names};

const SNIPPET_WORDS: usize = 30;
const LONGEST_SNIPPET: usize = 400;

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
    /// Only when true: Indico's pages do not show its folder.
    hidden: Option<bool>,
    #[serde(flatten)]
    when: When,
    speakers: Vec<String>,
    snippet: String,
    material: Vec<MaterialRow>,
    url: String,
    #[serde(skip)]
    pub event_start: Timestamp,
    #[serde(skip)]
    doubt: Option<index::Doubt>,
}

impl Found {
    fn new(kind: Kind, event_id: EventId, event: Option<&Event>, within: Within, start: Option<Timestamp>) -> Self {
        Self {
            kind,
            title: String::new(),
            event_id,
            event_title: event.map(|event| event.title.clone()).unwrap_or_default(),
            within,
            attachment_id: None,
            hidden: None,
            when: When::new(start, event),
            speakers: Vec::new(),
            snippet: String::new(),
            material: Vec::new(),
            url: String::new(),
            event_start: event.map(|event| event.start).or(start).unwrap_or(Timestamp::MIN),
            doubt: None,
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
            ..Found::new(kind, event.id, Some(event), part.owner.into(), part.start)
        };
        let wants = |kind| self.kinds.contains(&kind);
        let mut found = Vec::new();
        // A lecture is its own contribution.
        let is_contribution =
            matches!(part.owner, Owner::Contribution(..) | Owner::Subcontribution(..)) || !speakers.is_empty();
        if wants(Kind::Contribution) && is_contribution {
            let description = part.description();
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
                // Slides are mostly called slides.pdf, so a search for material alone goes by the contribution's title
                // too.
                let contribution = Some(&part.title).filter(|_| is_contribution && !wants(Kind::Contribution));
                let texts =
                    [Some(&attachment.title), attachment.filename.as_ref(), folder.title.as_ref(), contribution];
                if self.words.all_in(texts.into_iter().flatten()) {
                    found.push(Found {
                        title: attachment.title.clone(),
                        attachment_id: Some(attachment.id),
                        hidden: folder.is_hidden.then_some(true),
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
        shorten(&format!("{before}{}{after}", shown.join(" ")), LONGEST_SNIPPET)
    }
}

/// Warns if the caller may be seeing an event without its programme.
pub fn warn_of_draft(call: &Call, contents: &Contents) {
    if contents.may_be_draft() {
        call.warn(format!("Event {} shows no talks; its programme may be an unpublished draft.", contents.event.id));
    }
}
