//! What a caller says that columns hold: `Was=title`, `C=speakers`.

use indico_model::text::{fold, shorten};
use indico_model::{Error, Result};

use super::columns::{self, Column, index_of, label, letters};
use super::grid::Row;
use super::name_lists::Commas;
use super::{calendar, kinds, people, refusal};

const CHOICES: &str = "title, date, start, end, duration, hours, type, speakers, first_name, last_name, email, affiliation, \
    session, room, abstract, track, contribution_type, board_number, state, contribution_id, subcontribution_id, \
    entry_id and ignore; for speakers with commas, last_first, name_affiliation and name_list";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Holds(Column),
    Speakers(Commas),
    Ignored,
}

impl Role {
    pub(super) fn column(self) -> Option<Column> {
        match self {
            Self::Holds(column) => Some(column),
            Self::Speakers(_) => Some(Column::Speakers),
            Self::Ignored => None,
        }
    }

    fn named(name: &str) -> Option<Self> {
        let commas = Commas::ALL.into_iter().find(|commas| letters(commas.role()) == letters(name));
        let ignored = ["ignore", "ignored", "skip", "none"].contains(&letters(name).as_str()).then_some(Self::Ignored);
        commas.map(Self::Speakers).or(ignored).or_else(|| Some(Self::Holds(columns::named(name)?.0)))
    }
}

#[derive(Default)]
pub(super) struct Roles {
    /// Each under a header or a column's letter.
    given: Vec<(String, Role)>,
    /// From `14 June=date`, for a sheet that has no dates.
    pub(super) day: Option<String>,
    /// The role of the lengths, if it names their unit.
    pub(super) duration: Option<String>,
    /// From `TBD=start`.
    pub(super) has_open_starts: bool,
    /// From `R=rejected`, folded.
    pub(super) called_off: Vec<String>,
}

/// A column that the caller has spoken of.
#[derive(Clone, Copy)]
pub(super) struct GivenColumn {
    pub(super) index: usize,
    pub(super) role: Role,
    pub(super) is_by_header: bool,
}

impl Roles {
    pub(super) fn parse(entries: &[String]) -> Result<Self> {
        let mut roles = Self::default();
        for entry in entries {
            let fault = |what: &str| {
                Error::invalid_input(format!("columns: {:?} {what}. The roles are {CHOICES}.", shorten(entry, 80)))
            };
            let parts = entry.rsplit_once('=').map(|(name, role)| (name.trim(), role));
            let (name, role) = (parts.filter(|(name, _)| !name.is_empty()))
                .ok_or_else(|| fault("is not of the form \"Header=role\" or \"C=role\""))?;
            if kinds::is_called_off(role) {
                roles.called_off.push(fold(name));
                continue;
            }
            if columns::named(role).is_some_and(|(column, _)| column == Column::Duration) && columns::names_unit(role) {
                roles.duration = Some(role.to_owned());
            }
            match Role::named(role).ok_or_else(|| fault("does not end in a role"))? {
                Role::Holds(Column::Date) if calendar::is_like_a_date(name) => roles.day = Some(name.to_owned()),
                Role::Holds(Column::Start) if people::is_placeholder(name) => roles.has_open_starts = true,
                role => roles.given.push((name.to_owned(), role)),
            }
        }
        Ok(roles)
    }

    /// The columns that are meant, were this row the header. A header goes before a letter that is spelled like it.
    pub(super) fn in_row(&self, cells: &Row) -> impl Iterator<Item = Result<GivenColumn, String>> {
        let headers = cells.iter().filter(|_| !self.given.is_empty());
        let headers: Vec<_> = headers.map(|(index, text)| (*index, fold(text))).collect();
        self.given.iter().map(move |(name, role)| {
            let (folded, role, shown) = (fold(name), *role, shorten(name, 80));
            let mut found = headers.iter().filter(|(_, text)| *text == folded).map(|(index, _)| *index);
            match (found.next(), found.next(), index_of(name)) {
                (Some(index), None, _) => Ok(GivenColumn { index, role, is_by_header: true }),
                (Some(one), Some(other), _) => Err(format!(
                    "columns: both {} and {} are called {shown:?}. Give the letter of the one that is meant.",
                    label(one),
                    label(other)
                )),
                (None, _, Some(index)) => Ok(GivenColumn { index, role, is_by_header: false }),
                (None, _, None) => Err(format!("columns: no column is called {shown:?}.")),
            }
        })
    }

    /// The same for the row that is the header, where every entry must name a column that has something in it.
    pub(super) fn resolve(&self, grid: &super::Grid, header_row: usize) -> Result<Vec<GivenColumn>> {
        let no_cells = Row::new();
        let is_filled = |told: GivenColumn| match grid.rows.values().any(|cells| cells.contains_key(&told.index)) {
            false if told.role != Role::Ignored => Err(format!("columns: column {} is empty.", label(told.index))),
            _ => Ok(told),
        };
        let told = self.in_row(grid.rows.get(&header_row).unwrap_or(&no_cells)).map(|told| told.and_then(is_filled));
        told.collect::<Result<_, _>>().map_err(|message| refusal::unclear(message, grid, header_row))
    }
}
