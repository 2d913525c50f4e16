//! Looking for contributions, minutes and material: in events that are read whole, or in Indico's index.

mod contents;
mod index;

use indico::events::Event;
use indico::material::Folder;
use indico::{Owner, Route, contributions, search};
use indico_model::ContentKind;
use indico_model::ids::AttachmentId;
use indico_model::text::{Words, shorten};
use indico_model::time::{Timestamp, Window};

use super::scan;
use super::timing::Timing;

pub const SEARCH: Route = Route::group(&[scan::IN_CONTENTS, search::SEARCH, contributions::SLOTS]);

const SNIPPET_WORDS: usize = 30;
const LONGEST_SNIPPET: usize = 400;

pub struct Search {
    pub query: String,
    /// Those of the query.
    pub words: Words,
    pub speaker: Option<Words>,
    pub kinds: Vec<ContentKind>,
    pub window: Window,
}

pub struct Match {
    pub kind: ContentKind,
    pub owner: Owner,
    pub title: String,
    pub event_title: String,
    pub attachment: Option<AttachmentId>,
    /// Material in a folder that Indico's pages do not show.
    pub is_hidden: bool,
    pub timing: Timing,
    pub speakers: Vec<String>,
    pub snippet: String,
    /// A contribution's own.
    pub material: Vec<Folder>,
    pub url: String,
    event_start: Timestamp,
    unconfirmed: Option<index::UnconfirmedTime>,
}

impl Match {
    fn new(kind: ContentKind, owner: Owner, event: Option<&Event>, start: Option<Timestamp>) -> Self {
        Self {
            kind,
            owner,
            title: String::new(),
            event_title: event.map(|event| event.title.clone()).unwrap_or_default(),
            attachment: None,
            is_hidden: false,
            timing: Timing::new(start, event),
            speakers: Vec::new(),
            snippet: String::new(),
            material: Vec::new(),
            url: String::new(),
            event_start: event.map(|event| event.start).or(start).unwrap_or(Timestamp::MIN),
            unconfirmed: None,
        }
    }
}

impl Search {
    fn wants(&self, kind: ContentKind) -> bool {
        self.kinds.contains(&kind)
    }

    fn has_in_window(&self, event: &Event, own_start: Option<Timestamp>) -> bool {
        self.window.overlaps(own_start.unwrap_or(event.start), own_start.unwrap_or(event.end), &event.zone)
    }

    fn accepts_speakers(&self, names: &[String]) -> bool {
        self.speaker.as_ref().is_none_or(|words| names.iter().any(|name| words.all_in([name])))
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
