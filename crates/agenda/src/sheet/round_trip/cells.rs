//! The rows of an export.

use std::fmt;

use indico_model::time::{Date, LocalTime, SignedDuration};
use jiff::civil::Time;

use super::checksum::{Checksum, Ids};
use crate::sheet::columns::Column;
use crate::sheet::people;
use crate::{Key, Programme};

/// Each column with its header and width. There is no end, which would contradict an edited start or duration.
pub const COLUMNS: [(Column, &str, u8); 16] = [
    (Column::Date, "Date", 11),
    (Column::Start, "Start", 7),
    (Column::Duration, "Duration", 9),
    (Column::Kind, "Type", 15),
    (Column::Title, "Title", 50),
    (Column::Speakers, "Speakers", 40),
    (Column::Session, "Session", 24),
    (Column::Room, "Room", 16),
    (Column::Description, "Abstract", 50),
    (Column::ContributionId, "Contribution ID", 15),
    (Column::EntryId, "Entry ID", 10),
    (Column::SubcontributionId, "Subcontribution ID", 18),
    (Column::Track, "Track", 20),
    (Column::ContributionType, "Contribution type", 17),
    (Column::BoardNumber, "Board number", 13),
    (Column::Checksum, "Export checksum", 16),
];
/// Excel's limit. A longer text is left out, which changes nothing.
const LONGEST_CELL: usize = 32_767;

pub enum Cell {
    Text(String),
    Number(u32),
    Date(Date),
    Time(Time),
    Decimal(f64),
    Moment(LocalTime),
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => text.fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::Date(date) => date.fmt(f),
            Self::Time(time) => time.strftime("%H:%M").fmt(f),
            Self::Decimal(number) => number.fmt(f),
            Self::Moment(time) => time.to_string().replace('T', " ").fmt(f),
        }
    }
}

/// What a row is about: an activity, or the subcontribution at a place in its list.
#[derive(Clone, Copy)]
pub struct RowSubject<'a> {
    pub programme: &'a Programme,
    pub key: Key,
    pub part: Option<usize>,
}

/// The scheduled activities in start order and then the others. A block's contents follow it, as do a talk's parts.
pub fn rows(programme: &Programme) -> impl Iterator<Item = [Cell; 16]> {
    let mut keys: Vec<_> = programme.activities().map(|(key, _)| key).collect();
    keys.sort_by_key(|key| {
        let top = programme[*key].parent.unwrap_or(*key);
        (programme[top].start.is_none(), programme[top].start, top, top != *key, programme[*key].start)
    });
    let subjects = keys.into_iter().flat_map(move |key| {
        let parts = (0..programme[key].subcontributions.len()).map(Some);
        [None].into_iter().chain(parts).map(move |part| RowSubject { programme, key, part })
    });
    subjects.map(RowSubject::row)
}

impl RowSubject<'_> {
    fn row(self) -> [Cell; 16] {
        let mut cells = COLUMNS.map(|(column, ..)| self.cell(column));
        let text = |wanted: Column| {
            let found = COLUMNS.iter().zip(&cells).find(|((column, ..), _)| *column == wanted);
            found.map(|(_, cell)| cell.to_string()).unwrap_or_default()
        };
        let checksum = Checksum::of(self.programme, &Ids::in_cells(text), text);
        let [.., last] = &mut cells;
        *last = Cell::Text(checksum.to_string());
        cells
    }

    pub fn text(self, column: Column) -> String {
        self.cell(column).to_string()
    }

    fn cell(self, column: Column) -> Cell {
        let (programme, key, activity) = (self.programme, self.key, &self.programme[self.key]);
        let part = self.part.and_then(|position| activity.subcontributions.get(position));
        let text = |text: &str| Cell::Text(if text.encode_utf16().count() < LONGEST_CELL { text } else { "" }.into());
        let number = |number: Option<u32>| number.map_or_else(|| text(""), Cell::Number);
        match (column, part) {
            (Column::Kind, Some(_)) => text("subcontribution"),
            (Column::Duration, Some(part)) => number(whole_minutes(part.length).filter(|minutes| *minutes > 0)),
            (Column::Title, Some(part)) => text(&part.title),
            (Column::Speakers, Some(part)) => text(&people::write(&part.people)),
            (Column::Description, Some(part)) => text(&part.description),
            (Column::SubcontributionId, Some(part)) => number(part.id.map(|id| id.0)),
            (_, Some(_)) => text(""),
            (Column::Date, _) => activity.start.map_or_else(|| text(""), |start| Cell::Date(programme.day(start))),
            (Column::Start, _) => self.start().map_or_else(|| text(""), |start| Cell::Time(start.0.time())),
            (Column::Duration, _) => number(whole_minutes(activity.length)),
            (Column::Kind, _) => text(activity.kind_in_words()),
            (Column::Title, _) => text(programme.title(key)),
            (Column::Speakers, _) => text(&people::write(&activity.people)),
            (Column::Session, _) => text(activity.session.map_or("", |session| &programme[session].title)),
            (Column::Room, _) => text(programme.room_of(key)),
            (Column::Description, _) => text(&activity.description),
            (Column::ContributionId, _) => number(activity.contribution_id.map(|id| id.0)),
            (Column::EntryId, _) => number(activity.entry_id.filter(|_| !activity.is_contribution()).map(|id| id.0)),
            (Column::Track, _) => text(&activity.labels.track),
            (Column::ContributionType, _) => text(&activity.labels.kind),
            (Column::BoardNumber, _) => text(&activity.labels.board_number),
            _ => text(""),
        }
    }

    /// What could not be read back exactly is left blank, which changes nothing.
    pub fn start(self) -> Option<LocalTime> {
        let zone = &self.programme.zone;
        let local = zone.local(self.programme[self.key].start.filter(|_| self.part.is_none())?);
        Some(local).filter(|local| local.0.second() == 0 && zone.instant(*local).is_ok())
    }
}

pub fn whole_minutes(length: SignedDuration) -> Option<u32> {
    let seconds = u32::try_from(length.as_secs()).ok().filter(|it| it % 60 == 0 && (0..=86_400).contains(it));
    seconds.map(|seconds| seconds / 60)
}
