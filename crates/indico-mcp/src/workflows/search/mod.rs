//! Looking for contributions, minutes and material: in events that are read whole, or in Indico's index.

mod batches;
mod bookmark;
mod contents;
mod index;
mod inside;
mod sweep;

use std::cmp::Reverse;

use indico::events::Event;
use indico::material::{DOWNLOAD, Folder};
use indico::{Owner, Route, contributions, search};
use indico_model::ContentKind;
use indico_model::ids::{AttachmentId, EventId};
use indico_model::text::{Words, shorten};
use indico_model::time::{LocalTime, Timestamp, Window};

pub use batches::Scope;
pub use bookmark::Bookmark;
pub use inside::{FileText, TextSource, blocking};
pub use sweep::{Sweep, Swept};

use super::scan;
use super::speaker::Speaker;
use super::timing::Timing;

pub const SEARCH: Route = Route::group(&[scan::IN_CONTENTS, search::SEARCH, contributions::SLOTS, DOWNLOAD]);

const SNIPPET_WORDS: usize = 30;
const LONGEST_SNIPPET: usize = 400;

pub struct Search {
    pub query: String,
    /// Those of the query.
    pub words: Words,
    pub speaker: Option<Speaker>,
    pub kinds: Vec<ContentKind>,
    pub window: Window,
    /// Only what was added or changed then or later.
    pub changed_since: Option<Timestamp>,
}

#[derive(Clone)]
pub struct Match {
    pub kind: ContentKind,
    pub owner: Owner,
    pub title: String,
    pub event_title: String,
    pub attachment: Option<AttachmentId>,
    /// Material in a folder that Indico's pages do not show.
    pub is_hidden: bool,
    /// Of the contribution, subcontribution or session that has the material.
    pub owner_title: Option<String>,
    /// For a match inside a file.
    pub page: Option<usize>,
    pub more_pages: Vec<usize>,
    pub modified: Option<Timestamp>,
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
            owner_title: None,
            page: None,
            more_pages: Vec::new(),
            modified: None,
            timing: Timing::new(start, event),
            speakers: Vec::new(),
            snippet: String::new(),
            material: Vec::new(),
            url: String::new(),
            event_start: event.map(|event| event.start).or(start).unwrap_or(Timestamp::MIN),
            unconfirmed: None,
        }
    }

    /// The newest event first, and in it the unscheduled last.
    fn place_in_programme(&self) -> (Reverse<(Timestamp, EventId)>, bool, Option<LocalTime>) {
        (Reverse((self.event_start, self.owner.event())), self.timing.start().is_none(), self.timing.start())
    }
}

impl Search {
    fn wants(&self, kind: ContentKind) -> bool {
        self.kinds.contains(&kind)
    }

    fn has_in_window(&self, event: &Event, own_start: Option<Timestamp>) -> bool {
        self.window.overlaps(own_start.unwrap_or(event.start), own_start.unwrap_or(event.end), &event.zone)
    }

    fn is_new(&self, modified: Option<Timestamp>) -> bool {
        self.changed_since.is_none_or(|since| modified >= Some(since))
    }
}

/// The words around the best match, or else the first words.
fn snippet(query: &Words, text: &str) -> String {
    let words: Vec<_> = text.split_whitespace().collect();
    let first = query.passage_in(&words).saturating_sub(SNIPPET_WORDS / 3);
    let shown: Vec<_> = words.iter().skip(first).take(SNIPPET_WORDS).copied().collect();
    let (before, after) = (if first > 0 { "…" } else { "" }, if first + shown.len() < words.len() { "…" } else { "" });
    shorten(&format!("{before}{}{after}", shown.join(" ")), LONGEST_SNIPPET)
}
