use std::sync::Arc;

use indico::undo::Undoing;
use indico::users;
use indico_model::{Cause, Code, Warning};
use tokio::sync::OwnedMutexGuard;

use super::line::{cannot_undo, did};
use crate::store::{ChangeRow, OwnHistory, SavedChange, State};
use crate::tools::prelude::*;
use crate::workflows::undo;

pub fn tool() -> Tool {
    let description = "Take back a change, by the change_id of its result or of list_my_changes. It refuses rather \
        than destroy later work, so undo several changes newest first.";
    let effects = Effects {
        deletes: Deletes::Sometimes,
        mails: Mails::Sometimes,
        undo: Undo::Never("An undo cannot be undone."),
        ..Effects::EDITS
    };
    Tool::write("undo", effects, description, prepare).uses_history().routes(&[users::WHO, undo::ROUTES])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    change_id: String,
    /// Go ahead even if that lets more people see something, or opens a form or call again.
    #[serde(default)]
    reopen: bool,
}

#[derive(Serialize)]
struct Report {
    /// Its id. A preview has none.
    undone: Option<String>,
    tool: String,
    event_id: Option<EventId>,
    did: String,
    restored: Vec<Restored>,
    opens: Vec<String>,
    /// What of the change stays.
    not_undone: Option<String>,
}

#[derive(Serialize)]
struct Restored {
    what: String,
    changed: Changes,
}

struct Prepared {
    history: Arc<OwnHistory>,
    change: SavedChange,
    undo: undo::Undo,
    reopen: bool,
    _event_lock: Option<OwnedMutexGuard<()>>,
}

async fn prepare(call: Call, given: Parameters) -> Result<Prepared> {
    let history = Arc::new(call.history().await?);
    let mut change = history.take(&given.change_id.trim().to_lowercase())?;
    let row = &change.row;
    if row.is_undone {
        return Err(Error::conflict(format!("Change {} is undone already.", row.id)));
    }
    if !row.can_be_undone {
        let reason = cannot_undo(row).unwrap_or_default();
        return Err(Error::invalid_input(format!("Change {} cannot be undone.", row.id)).and(reason));
    }
    call.permit_toolset_of(&row.tool)?;
    if row.state != State::Done {
        refuse_if_repeated(&history, row)?;
    }
    if row.state == State::Unfinished {
        call.warn("The record of this change ends before its call did. It is undone as far as the record goes.");
    }
    let _event_lock = match row.events.first() {
        Some(event) => Some(call.client().site().lock_event(*event).await),
        None => None,
    };
    let (files, notes, id) = (history.clone(), history.clone(), row.id.clone());
    let undoing = Undoing {
        client: call.client().clone(),
        stored: std::mem::take(&mut change.records).into(),
        files: Arc::new(move |file| files.kept_file(file)),
        // An undo goes ahead without its note, as any write does without its record.
        notes: Arc::new(move |record| drop(notes.add_record(&id, &record))),
    };
    let undo = undo::Undo::prepare(undoing).await.map_err(|error| match error.code {
        Code::Conflict => error.and(
            "Nothing was undone. If that was a later change of yours, undo it first; otherwise edit what should go back.",
        ),
        _ => error,
    })?;
    if undo.changes().next().is_none() {
        call.warn("Indico has nothing of this change, so there is nothing to take back.");
    }
    Ok(Prepared { history, change, undo, reopen: given.reopen, _event_lock })
}

/// A call that ended badly may not know whether a write arrived, and would take a second try's work for its own.
fn refuse_if_repeated(history: &OwnHistory, change: &ChangeRow) -> Result<()> {
    let is_retry = |later: &ChangeRow| {
        later.can_be_undone && !later.is_undone && later.writes.iter().any(|write| change.writes.contains(write))
    };
    history.later_than(change)?.into_iter().find(is_retry).map_or(Ok(()), |retry| {
        Err(Error::conflict(format!(
            "Change {} did not end well, and change {} has repeated some of its writes since. Undo that one first.",
            change.id, retry.id
        )))
    })
}

impl Prepared {
    fn report(&self) -> Report {
        let (row, changes) = (&self.change.row, self.undo.changes().cloned());
        Report {
            undone: None,
            tool: row.tool.clone(),
            event_id: row.events.first().copied(),
            did: did(row),
            restored: changes.map(|(what, changed)| Restored { what, changed }).collect(),
            opens: self.undo.openings().cloned().collect(),
            not_undone: row.lasting.clone(),
        }
    }

    fn permit_openings(&self) -> Result<()> {
        if self.reopen { Ok(()) } else { undo::refuse_openings(self.undo.openings()) }
    }
}

impl Change for Prepared {
    async fn preview(&self, client: &Client) -> Result<Preview> {
        if let Err(refusal) = self.permit_openings() {
            let message = format!("The call itself would be refused. {}", refusal.message);
            client.warn(Warning { message, cause: Some(Cause::UndoOpens) });
        }
        Ok(Preview::itemised(self.report()))
    }

    async fn apply(self, writer: &Writer) -> Result<Receipt> {
        self.permit_openings().map_err(|refusal| refusal.and("Nothing was undone."))?;
        let report = Report { undone: Some(self.change.row.id.clone()), ..self.report() };
        self.undo.apply(writer, self.reopen).await.map_err(|error| match error.code {
            Code::UnknownOutcome => error.and(CAN_GO_ON),
            _ if !writer.written().is_empty() => error.and(CAN_GO_ON),
            _ => error,
        })?;
        if let Err(failure) = self.history.mark_undone(&self.change) {
            writer.warn(format!("It is undone, but is not marked so. {}", failure.message));
        }
        Ok(Receipt::new(report))
    }

    fn losses(&self) -> Losses {
        Losses { others: self.undo.deleted_wholes().cloned().collect(), ..Losses::default() }
    }
}

const CAN_GO_ON: &str = "The same undo can be called again, and does what is left.";
