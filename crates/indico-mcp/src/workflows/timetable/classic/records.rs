//! What single steps leave in the history, and the checks of it that need the dialogs.

use futures::future::try_join_all;
use indico::timetable_dialogs::{Dialogs, EntryEdited, EntryValues, NewConveners};
use indico::undo::{Record, Reversal, Undoing, as_conflict};
use indico::{Client, Route};
use indico_agenda::{Creation, Key, Plan, Programme, Step, Trail};
use indico_model::Result;
use indico_model::ids::EventId;
use serde::{Deserialize, Serialize};

use super::forms::known;
use crate::workflows::timetable::{LiveProgramme, session_id};

/// How far a plan, or an undo of it, got. A line for each spares rewriting the plan's large record at every step.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Progress {
    Created {
        creation: Creation,
        /// Of a block or a break.
        values: Option<EntryValues>,
    },
    Undoing(Trail),
}

impl Record for Progress {
    const KIND: &'static str = "timetable_progress";
    const ROUTES: Route = Route::group(&[]);

    /// It changes nothing of its own: the plan's record, which every change with one of these has, includes it.
    async fn reverse(self, _: &Undoing) -> Result<Reversal> {
        Ok(Reversal::default())
    }
}

/// The form's own record is all that such a plan needs.
pub fn only_edits_one(plan: &Plan) -> bool {
    matches!(plan.steps.as_slice(), [Step::Edit(_)])
}

/// Whether a poster gets or loses a slot of its own, and does not merely follow its block.
pub fn slots_a_poster(plan: &Plan) -> bool {
    let mut keys = plan.steps.iter().filter(|step| step.changes_slot()).filter_map(Step::key);
    keys.any(|key| plan.after.is_poster(key))
}

fn dialogs_of(event: EventId, programme: &Programme, key: Key) -> Dialogs {
    Dialogs { event, session: session_id(programme, key) }
}

pub async fn entry_reversal(
    client: &Client,
    event: EventId,
    programme: &Programme,
    key: Key,
    edited: &EntryEdited,
) -> Result<Reversal> {
    edited.reversal(client, dialogs_of(event, programme, key), programme.title(key), &programme[key].description).await
}

/// Whether new blocks and breaks still have the values that they were made with.
pub async fn require_unchanged(live: &LiveProgramme, made: Vec<(Key, EntryValues)>) -> Result<NewConveners> {
    let check = async |(key, values): (Key, EntryValues)| {
        let (programme, thing) = (&live.programme, live.programme.name(key));
        let (dialogs, entry) = (dialogs_of(live.event.id, programme, key), known(programme[key].entry_id)?);
        values.require_unchanged(&live.client, dialogs, entry, &thing).await.map_err(|error| as_conflict(thing, error))
    };
    Ok(try_join_all(made.into_iter().map(check).collect::<Vec<_>>()).await?.into_iter().collect())
}
