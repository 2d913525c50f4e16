//! The timetable as Indico serialises it, in its export, its pages and its dialogs' replies.

use std::collections::HashMap;

use indico_model::ids::{ContributionId, EntryId, PublicId, SessionBlockId, SessionId};
use indico_model::people::StoredPerson;
use indico_model::time::{SignedDuration, Timestamp, Zone};
use indico_model::{EntryKind, Error, Result};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::{Entry, SessionRef};
use crate::export::ExportTime;

/// Entries by day and key.
#[derive(Default, Deserialize)]
pub(super) struct Days(pub HashMap<String, HashMap<String, WireEntry>>);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct WireEntry {
    /// A letter for the kind, then the entry id.
    id: String,
    title: String,
    slot_title: Option<String>,
    start_date: ExportTime,
    end_date: ExportTime,
    /// Minutes, wrapping at a day.
    duration: f64,
    session_id: Option<SessionId>,
    session_code: Option<String>,
    session_slot_id: Option<SessionBlockId>,
    #[serde(default)]
    is_poster: bool,
    contrib_duration: Option<f64>,
    contribution_id: Option<ContributionId>,
    friendly_id: Option<PublicId>,
    location: Option<String>,
    room: Option<String>,
    inherit_loc: bool,
    #[serde(default, alias = "conveners")]
    presenters: Vec<StoredPerson>,
    description: Option<String>,
    attachments: Option<Attachments>,
    #[serde(rename = "board_number")]
    board_number: Option<String>,
    code: Option<String>,
    #[serde(default)]
    entries: HashMap<String, WireEntry>,
}

#[derive(Deserialize)]
struct Attachments {
    /// Null when there is no material at all.
    files: Option<IgnoredAny>,
}

impl Days {
    fn top_level(&self) -> impl Iterator<Item = &WireEntry> {
        self.0.values().flat_map(HashMap::values)
    }

    /// Of the zone that the entries are given in, which is the event's.
    pub fn zone_name(&self) -> Option<&str> {
        Some(&self.top_level().next()?.start_date.tz)
    }

    /// That zone, if our own tables reproduce all their times.
    pub fn zone_by_our_tables(&self) -> Option<Zone> {
        let zone: Zone = self.zone_name()?.parse().ok()?;
        self.top_level().all(|entry| entry.fits(&zone)).then_some(zone)
    }

    pub fn flatten_in(self, zone: &Zone, entries: &mut Vec<Entry>) -> Result<()> {
        let mut top_level = self.0.into_values().flat_map(HashMap::into_values);
        top_level.try_for_each(|entry| entry.flatten_in(None, zone, entries))
    }
}

fn minutes(minutes: f64) -> SignedDuration {
    SignedDuration::try_from_secs_f64((minutes * 60.0).round()).unwrap_or_default()
}

impl WireEntry {
    fn span(&self, zone: &Zone) -> (Timestamp, Timestamp) {
        self.start_date.span(&self.end_date, minutes(self.duration), zone)
    }

    /// Whether the zone's clocks change during the entry just as the site's do.
    fn fits(&self, zone: &Zone) -> bool {
        const DAY: i64 = 24 * 60 * 60;
        let (start, end) = self.span(zone);
        (zone.local(start), zone.local(end)) == (self.start_date.local(), self.end_date.local())
            && (end.duration_since(start) - minutes(self.duration)).as_secs() % DAY == 0
    }

    pub fn flatten_in(self, parent: Option<&Entry>, zone: &Zone, entries: &mut Vec<Entry>) -> Result<()> {
        let unknown =
            || Error::unsupported(format!("The timetable has an entry of a kind that we do not know: {:?}.", self.id));
        let (kind, id) = match self.id.split_at_checked(1).ok_or_else(unknown)? {
            ("s", id) => (EntryKind::SessionBlock, id),
            ("c", id) => (EntryKind::Contribution, id),
            ("b", id) => (EntryKind::Break, id),
            _ => return Err(unknown()),
        };
        let id: EntryId = id.parse().map_err(|_| unknown())?;
        let (start, end) = self.span(zone);
        let (title, session) = match (kind, self.session_id) {
            (EntryKind::SessionBlock, Some(id)) => {
                let session = SessionRef {
                    id,
                    title: self.title,
                    code: self.session_code.unwrap_or_default(),
                    is_poster: self.is_poster,
                    contribution_length: minutes(self.contrib_duration.unwrap_or_default()),
                };
                (self.slot_title.unwrap_or_default(), Some(session))
            }
            _ => (self.title, parent.and_then(|parent| parent.session.clone())),
        };
        let entry = Entry {
            id,
            kind,
            title,
            start,
            end,
            parent: parent.map(|parent| parent.id),
            session,
            block: self.session_slot_id,
            contribution: self.contribution_id.zip(self.friendly_id),
            venue: self.location.unwrap_or_default(),
            room: self.room.unwrap_or_default(),
            inherits_place: self.inherit_loc,
            people: self.presenters,
            description: self.description.unwrap_or_default(),
            has_material: self.attachments.is_some_and(|attachments| attachments.files.is_some()),
            board_number: self.board_number.unwrap_or_default(),
            code: self.code.unwrap_or_default(),
        };
        self.entries.into_values().try_for_each(|child| child.flatten_in(Some(&entry), zone, entries))?;
        entries.push(entry);
        Ok(())
    }
}
