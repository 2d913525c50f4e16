//! Undoing a change: all of its records are checked before the first is reversed, and the newest goes first.

mod exposure;
mod kinds;

use std::collections::HashSet;

use futures::future::{join_all, try_join_all};
use indico::undo::{Reversal, StoredRecord, Undoing};
use indico::{Route, Writer};
use indico_model::ids::EventId;
use indico_model::time::Timestamp;
use indico_model::{Cause, Changes, Code, Error, Result};

pub use kinds::{KINDS, Kind};

pub const ROUTES: Route = Route::group(&[kinds::ROUTES, exposure::ROUTES]);

pub struct Undo {
    undoing: Undoing,
    /// Newest first, and only those that have something to do.
    reversals: Vec<(StoredRecord, Reversal)>,
    exposures: Vec<String>,
}

impl Undo {
    /// `ended` is when the change did, in these events.
    pub async fn prepare(undoing: Undoing, events: &[EventId], ended: Timestamp) -> Result<Self> {
        let kinds = undoing.stored.iter().map(|stored| Kind::named(&stored.kind)).collect::<Result<Vec<_>>>()?;
        let included: HashSet<_> = kinds.iter().flat_map(|kind| kind.includes).copied().collect();
        let own = undoing.stored.iter().rev().filter(|stored| !included.contains(stored.kind.as_str()));
        let checks = own.map(async |stored| Ok((stored.clone(), reverse(stored, &undoing).await?)));
        let checks: Vec<_> = checks.collect();
        let mut reversals = all_or_every_conflict(join_all(checks).await)?;
        reversals.retain(|(_, reversal)| !reversal.is_empty());
        let changes: Vec<_> = reversals.iter().flat_map(|(_, reversal)| &reversal.changes).collect();
        let exposures = events.iter().map(|event| exposure::of_old_texts(&undoing, &changes, (*event, ended)));
        let exposures = try_join_all(exposures.collect::<Vec<_>>()).await?.into_iter().flatten().collect();
        Ok(Self { undoing, reversals, exposures })
    }

    pub fn changes(&self) -> impl Iterator<Item = &(String, Changes)> {
        self.reversals.iter().flat_map(|(_, reversal)| &reversal.changes)
    }

    pub fn openings(&self) -> impl Iterator<Item = &String> {
        self.reversals.iter().flat_map(|(_, reversal)| &reversal.openings).chain(&self.exposures)
    }

    pub fn deleted_wholes(&self) -> impl Iterator<Item = &String> {
        self.reversals.iter().flat_map(|(_, reversal)| &reversal.deleted_wholes)
    }

    /// One that is stopped halfway can be prepared again, and then does the rest.
    pub async fn apply(self, writer: &Writer, may_open: bool) -> Result<()> {
        for (position, (stored, checked)) in self.reversals.into_iter().enumerate() {
            // A form that was loaded before an earlier reversal would put back what that one changed.
            let reversal = if position == 0 { checked } else { reverse(&stored, &self.undoing).await? };
            if !may_open {
                refuse_openings(&reversal.openings)?;
            }
            reversal.apply(writer).await?;
        }
        Ok(())
    }
}

pub fn refuse_openings<'a>(openings: impl IntoIterator<Item = &'a String>) -> Result<()> {
    let openings: Vec<_> = openings.into_iter().map(String::as_str).collect();
    if openings.is_empty() {
        return Ok(());
    }
    Err(Error::conflict(format!("Undoing this opens something again. {}", openings.join(" ")))
        .because(Cause::UndoOpens))
}

/// That the thing of a record is gone is later work too.
async fn reverse(stored: &StoredRecord, undoing: &Undoing) -> Result<Reversal> {
    let reversal = (Kind::named(&stored.kind)?.reverse)(&stored.data, undoing).await;
    reversal.map_err(|error| match error.code {
        Code::NotFound => Error::conflict(error.message).and("It has been deleted since."),
        _ => error,
    })
}

fn all_or_every_conflict<T>(checks: Vec<Result<T>>) -> Result<Vec<T>> {
    let conflicts = checks.iter().filter_map(|check| check.as_ref().err()).filter(|error| error.code == Code::Conflict);
    match conflicts
        .cloned()
        .reduce(|all, next| if all.message.contains(&next.message) { all } else { all.and(next.message) })
    {
        Some(conflicts) => Err(conflicts),
        None => checks.into_iter().collect(),
    }
}
