//! The files that conference systems write, whose columns have fixed meanings.

use indico_model::Result;
use indico_model::people::Person;
use indico_model::text::fold;

use super::clock;
use super::columns::{self, Column, all_letters};
use super::grid::{Grid, Row};
use super::name::Findings;
use super::name_lists::{Commas, NameLists};
use crate::Programme;

/// The columns of a file for Indico's own import, which has no header.
pub(super) const IMPORT_COLUMNS: [Column; 7] = [
    Column::Start,
    Column::Duration,
    Column::Title,
    Column::FirstName,
    Column::LastName,
    Column::Affiliation,
    Column::Email,
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Export {
    /// The list of contributions. Its Id is the number that people see, which another event gives to another talk.
    Indico,
    ForIndicosImport,
    Pretalx,
    Sessionize,
}

impl Export {
    pub(super) fn with_header(cells: &Row) -> Option<Self> {
        let has = |name: &str| cells.values().any(|text| all_letters(text) == name);
        if has("id") && has("presenters") && (has("programcode") || has("presentersaffiliation")) {
            Some(Self::Indico)
        } else if has("proposaltitle") && has("id") {
            Some(Self::Pretalx)
        } else {
            (has("sessionid") && (has("scheduledat") || has("owner"))).then_some(Self::Sessionize)
        }
    }

    /// Like [`columns::named`]. Organisers add questions of their own, whose headers mean nothing to us.
    pub(super) fn column(self, header: &str) -> Option<(Column, usize)> {
        let known: &[(Column, &str)] = match self {
            Self::Indico => &[
                (Column::Title, "title"),
                (Column::Description, "description"),
                (Column::Start, "date"),
                (Column::Duration, "duration"),
                (Column::ContributionType, "type"),
                (Column::Session, "session"),
                (Column::Track, "track"),
                (Column::Speakers, "presentersaffiliation presenters"),
                (Column::Email, "presentersemail"),
                (Column::BoardNumber, "boardnumber"),
                (Column::Room, "room"),
            ],
            Self::Pretalx => &[
                (Column::Title, "proposaltitle"),
                (Column::State, "proposalstate"),
                (Column::ContributionType, "sessiontype"),
                (Column::Track, "track"),
                (Column::Description, "abstract description"),
                (Column::Duration, "duration"),
                (Column::Speakers, "speakernames"),
                (Column::Room, "room"),
                (Column::Date, "startdate date"),
                (Column::Start, "start starttime"),
                (Column::End, "end endtime"),
            ],
            Self::Sessionize => &[
                (Column::Key, "sessionid"),
                (Column::Title, "title"),
                (Column::Description, "description"),
                (Column::State, "status"),
                (Column::ContributionType, "sessionformat"),
                (Column::Track, "track"),
                (Column::Room, "room"),
                (Column::Start, "scheduledat"),
                (Column::Duration, "scheduledduration"),
                (Column::Speakers, "speakers owner"),
                (Column::FirstName, "firstname"),
                (Column::LastName, "lastname"),
                (Column::Email, "email"),
            ],
            Self::ForIndicosImport => &[],
        };
        columns::among(known, &all_letters(header))
    }
}

pub(super) fn is_for_indicos_import(grid: &Grid) -> bool {
    let is_start = |text: &String| !clock::split_date(text).0.is_empty();
    let fits = |cells: &Row| {
        cells.get(&0).is_none_or(is_start)
            && cells.get(&1).is_none_or(|minutes| minutes.parse::<u32>().is_ok())
            && cells.contains_key(&2)
            && cells.get(&6).is_none_or(|email| email.contains('@'))
    };
    !grid.widths.is_empty()
        && grid.widths.values().all(|width| *width == IMPORT_COLUMNS.len())
        && grid.rows.values().all(fits)
        && grid.rows.values().any(|cells| cells.contains_key(&0) || cells.contains_key(&6))
}

/// Indico lists `Ada Example <ada@example.org>` for just those presenters who have an email.
pub(super) fn add_emails(people: &mut [Person], cell: &str) -> Result<()> {
    let lists = NameLists { commas: Some(Commas::BetweenPeople), is_exact: true, ..NameLists::default() };
    for owner in lists.read(&cell.replace("\\\"", "").replace('\\', ""), &mut Findings::default())? {
        let words = |person: &Person| all_letters(&person.name());
        let is_owner = |person: &&mut Person| person.email.is_none() && words(person) == words(&owner);
        let person = people.iter_mut().find(is_owner).ok_or_else(|| {
            indico_model::Error::invalid_input(format!("{} is not among the presenters.", owner.name()))
        })?;
        person.email = owner.email;
    }
    Ok(())
}

/// Indico's CSV has spaces for line breaks, and lacks a first sign that would start a formula. Such a text must not
/// replace the one that it was made from.
pub(super) fn is_flattened(description: &str, title: &str, event: &Programme) -> bool {
    let bare = |text: &str| fold(text.trim_start_matches(['=', '+', '@', '-']));
    event.activities().any(|(_, talk)| talk.title == title && bare(&talk.description) == bare(description))
}
