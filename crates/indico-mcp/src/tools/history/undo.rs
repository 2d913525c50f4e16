use std::sync::Arc;

use indico::undo::Undoing;
use indico::users;
use indico_model::text::comma_list;
use indico_model::{Cause, Code, Warning};
use tokio::sync::OwnedMutexGuard;

use super::wording::{cannot_undo, did};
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
    removed: Option<bool>,
    changed: Changes,
}

struct PreparedUndo {
    history: Arc<OwnHistory>,
    change: SavedChange,
    undo: undo::Undo,
    reopen: bool,
    _event_locks: Vec<OwnedMutexGuard<()>>,
}

async fn prepare(call: Call, given: Parameters) -> Result<PreparedUndo> {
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
    let _event_locks = call.client().site().lock_events(row.events.clone()).await;
    let (files, notes, id) = (history.clone(), history.clone(), row.id.clone());
    let undoing = Undoing {
        client: call.client().clone(),
        stored: std::mem::take(&mut change.records).into(),
        undone_since: history.undone_since(&change.row)?.into(),
        files: Arc::new(move |file| files.kept_file(file)),
        // An undo goes ahead without its note, as any write does without its record.
        notes: Arc::new(move |record| drop(notes.add_record(&id, &record))),
    };
    let row = &change.row;
    let undo = undo::Undo::prepare(undoing, &row.events, row.time).await;
    let undo =
        undo.map_err(|error| if error.code == Code::Conflict { with_ways_on(error, &history, row) } else { error })?;
    if undo.changes().next().is_none() {
        call.warn("All is as it was before this change already, so there is nothing to take back.");
    }
    Ok(PreparedUndo { history, change, undo, reopen: given.reopen, _event_locks })
}

fn with_ways_on(conflict: Error, history: &OwnHistory, change: &ChangeRow) -> Error {
    let later = history.later_than(change).unwrap_or_default().into_iter();
    let later = later.filter(|later| {
        later.can_be_undone && !later.is_undone && later.events.iter().any(|event| change.events.contains(event))
    });
    let later: Vec<_> = later.map(|later| format!("{} ({})", later.id, later.tool)).collect();
    let refusal = conflict.and(
        "Nothing was undone. The undo works once that later work is taken back. To keep it, correct the rest with the \
         tools that edit and delete.",
    );
    match later.is_empty() {
        true => refusal,
        false => refusal.and(format_args!("Your later changes in this event, newest first: {}.", comma_list(later, 5))),
    }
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

impl PreparedUndo {
    fn report(&self) -> Report {
        let (row, changes) = (&self.change.row, self.undo.changes().cloned());
        Report {
            undone: None,
            tool: row.tool.clone(),
            event_id: row.events.first().copied(),
            did: did(row),
            restored: changes
                .map(|(what, changed)| Restored { what, removed: changed.is_removal().then_some(true), changed })
                .collect(),
            opens: self.undo.openings().cloned().collect(),
            not_undone: row.lasting.clone(),
        }
    }

    fn permit_openings(&self) -> Result<()> {
        if self.reopen { Ok(()) } else { undo::refuse_openings(self.undo.openings()) }
    }
}

impl Change for PreparedUndo {
    async fn preview(&self, client: &Client) -> Result<Preview> {
        if let Err(refusal) = self.permit_openings() {
            let message = format!("The call itself would be refused. {}", refusal.message);
            client.warn(Warning::because(Cause::UndoOpens, message));
        }
        Ok(Preview::without_changed(self.report()))
    }

    async fn apply(self, writer: &Writer) -> Result<Receipt> {
        self.permit_openings().map_err(|refusal| refusal.and("Nothing was undone."))?;
        let report = Report { undone: Some(self.change.row.id.clone()), ..self.report() };
        // Only the list of changes shows this mark, so the undo goes ahead without it.
        _ = self.history.mark_undo_begun(&self.change, true);
        if let Err(error) = self.undo.apply(writer, self.reopen).await {
            if error.code == Code::UnknownOutcome || !writer.written().is_empty() {
                return Err(error.and("The same undo can be called again, and does what is left."));
            }
            _ = self.history.mark_undo_begun(&self.change, self.change.row.is_undo_begun);
            return Err(error);
        }
        if let Err(failure) = self.history.mark_undone(&self.change) {
            writer.warn(format!("It is undone, but is not marked so. {}", failure.message));
        }
        Ok(Receipt::new(report))
    }

    fn losses(&self) -> Losses {
        Losses { others: self.undo.deleted_wholes().cloned().collect(), ..Losses::default() }
    }
}
