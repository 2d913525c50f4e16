//! Sending the registrations of many people, in as few requests as store each exactly.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use indico::registration::registering::{self, ImportRow, Submission};
use indico_model::registration::Registrant;
use tokio::sync::Mutex;

use super::Draft;
use crate::tools::prelude::*;

pub(super) struct Newcomer {
    pub who: Registrant,
    pub submission: Submission,
    /// Indico counts places, and looks for an account's registration, without a lock. Friendly ids it draws atomically.
    pub must_take_turns: bool,
}

/// Someone, and whether they were added once that is known.
type Pending<'a> = (&'a Newcomer, &'a OnceLock<bool>);

struct Sending<'a> {
    writer: &'a Writer,
    draft: &'a Draft,
    notify: bool,
    deadline: Option<Instant>,
    /// They are sent however late it is, so that each call gets somewhere.
    first: Option<&'a Newcomer>,
    /// It holds whether a write in turn has failed, after which those that wait are not sent.
    turn: Mutex<bool>,
}

/// Whether each was added. `None` for those who were not begun within the time.
pub(super) async fn send(
    writer: &Writer,
    draft: &Draft,
    people: &[Newcomer],
    notify: bool,
    time_budget: Option<Duration>,
) -> Result<Vec<Option<bool>>> {
    let outcomes: Vec<_> = people.iter().map(|_| OnceLock::new()).collect();
    let deadline = time_budget.map(|budget| Instant::now() + budget);
    let sending = Sending { writer, draft, notify, deadline, first: people.first(), turn: Mutex::new(false) };
    let (mut importable, mut groups) = (Vec::new(), Vec::new());
    for (new, outcome) in people.iter().zip(&outcomes) {
        match draft.form.import_row(&new.who.email, &new.submission).filter(|_| !new.must_take_turns) {
            Some(row) => importable.push(((new, outcome), row)),
            None => groups.push((vec![(new, outcome)], Vec::new())),
        }
    }
    let (imports, rest) = registering::split_into_imports(&importable);
    groups.extend(imports.into_iter().map(|import| import.iter().map(|(person, row)| (*person, row)).unzip()));
    groups.extend(rest.iter().map(|(person, _)| (vec![*person], Vec::new())));
    let writes: Vec<_> = groups.iter().map(|(people, rows)| sending.together(people, rows)).collect();
    let sent = writer.side_by_side("Registering", writes).await;
    let outcomes: Vec<_> = outcomes.iter().map(|outcome| outcome.get().copied()).collect();
    match (sent, outcomes.iter().filter(|outcome| **outcome == Some(true)).count()) {
        (Ok(()), _) => Ok(outcomes),
        (Err(error), 0) => Err(error),
        (Err(error), done) => Err(error.and(format_args!(
            "{done} of {} are registered. The same call again registers only the rest.",
            outcomes.len()
        ))),
    }
}

impl Sending<'_> {
    fn has_time_for(&self, new: &Newcomer) -> bool {
        self.deadline.is_none_or(|deadline| Instant::now() < deadline)
            || self.first.is_some_and(|first| first.who.email == new.who.email)
    }

    /// By their `rows`, if they have any and Indico takes those, and otherwise by the form.
    async fn together(&self, people: &[Pending<'_>], rows: &[&ImportRow]) -> Result<()> {
        let Draft { regform, form, .. } = self.draft;
        let is_due = people.iter().any(|(new, _)| self.has_time_for(new));
        let is_imported = is_due && registering::import(self.writer, regform, form, rows, self.notify).await?;
        for (new, outcome) in people {
            let is_added = if is_imported { Some(true) } else { self.by_form(new).await? };
            is_added.into_iter().for_each(|is_added| _ = outcome.set(is_added));
        }
        Ok(())
    }

    async fn by_form(&self, new: &Newcomer) -> Result<Option<bool>> {
        let mut turn = if new.must_take_turns { Some(self.turn.lock().await) } else { None };
        if !self.has_time_for(new) || turn.as_deref() == Some(&true) {
            return Ok(None);
        }
        let Draft { regform, form, .. } = self.draft;
        let sent =
            registering::register_other(self.writer, regform, form, &new.who.email, &new.submission, self.notify).await;
        if let Some(has_failed) = turn.as_deref_mut() {
            *has_failed = sent.is_err();
        }
        sent.map(Some)
    }
}
