//! Taking back the dates that a call was given.

use indico_model::Result;
use indico_model::ids::EventId;
use indico_model::time::{LocalTime, Timestamp, Zone};
use serde::{Deserialize, Serialize};

use super::call::{Call, CallFor, CallState, CallSubject};
use crate::events::features::unless_off_again;
use crate::form::{Dates, DatesEdit, ScheduleDialog};
use crate::http::{Client, Route, confirm};
use crate::undo::{Record, Reversal, Undoing};

const LAST_EDIT: &str = "modification_end_dt";

/// Scheduling, opening or closing. One record covers them all, as they set the same dates one after the other.
#[derive(Serialize, Deserialize)]
pub struct CallScheduled {
    event: EventId,
    call: CallSubject,
    dates: DatesEdit,
    /// Only its end: until when authors may edit what they submitted.
    editing: DatesEdit,
    /// Whether a start that lay ahead is taken away before the call is opened.
    pub(super) passes_without_start: bool,
}

impl CallScheduled {
    pub(super) fn new(call: Call, zone: &Zone, [before, written]: [&CallState; 2], is_confirmed: bool) -> Self {
        // As the dialog's times will be read, without what the site has told of its clocks.
        let zone = Zone::named_by_site(zone.name());
        let edit = |of: fn(&CallState) -> [Option<LocalTime>; 2]| {
            let [before, written] = [before, written].map(|state| {
                let [start, end] = of(state).map(|time| time.map(|time| zone.stored(time)));
                Dates { start, end }
            });
            DatesEdit { before, written, is_confirmed }
        };
        let (dates, editing) = (edit(|state| [state.start, state.end]), edit(|state| [None, state.modification_end]));
        Self { event: call.event, call: call.kind.subject, dates, editing, passes_without_start: false }
    }

    async fn reversal(mut self, client: &Client) -> Result<Reversal> {
        let call = self.call.of(self.event);
        let (mut dialog, subject) = (call.dialog(client).await?, call.subject());
        let (thing, zone, [present, editing]) =
            (format!("the call for {subject}"), dialog.zone.clone(), dates_in(&dialog));
        if self.passes_without_start && present.start.is_none() {
            self.dates.written.start = None;
        }
        let wanted = [
            self.dates.taken_from(present, &thing, &zone)?,
            self.editing.taken_from(editing, &format!("the editing of {subject}"), &zone)?,
        ];
        if wanted == [present, editing] {
            return Ok(Reversal::default());
        }
        let ([dates, Dates { end: last_edit, .. }], local) =
            (wanted, |time: Option<Timestamp>| time.map(|it| zone.local(it)));
        dialog.fill(dates, &thing)?;
        if last_edit != editing.end {
            dialog.form.restate(LAST_EDIT, local(last_edit).map(LocalTime::for_forms).unwrap_or_default().into());
        }
        let mut changes = present.changes_to(dates, &zone);
        changes.note("modification_end", local(editing.end), local(last_edit));
        let opening =
            dates.opening_beyond(present, &zone).map(|when| format!("The call for {subject} would be open {when}."));
        let longer = local(last_edit).filter(|_| last_edit > editing.end.max(Some(Timestamp::now())));
        let longer = longer.map(|last_edit| format!("Authors could edit their {subject} until {last_edit}."));
        let reversal = Reversal::new(vec![(thing.clone(), changes)], async move |writer| {
            let sent = dialog.submit(&writer, &thing).await;
            confirm(sent, async { Ok((dates_in(&call.dialog(&writer).await?) == wanted).then_some(())) }).await
        });
        Ok(reversal.opening(opening.or(longer)))
    }
}

/// Those of the call, and those of editing.
fn dates_in(dialog: &ScheduleDialog) -> [Dates; 2] {
    [dialog.dates(), Dates { start: None, end: dialog.form.time(LAST_EDIT).map(|time| dialog.zone.stored(time)) }]
}

impl Record for CallScheduled {
    const KIND: &'static str = "call_scheduled";
    const ROUTES: Route = Route::group(&[CallFor::ABSTRACTS.schedule, CallFor::PAPERS.schedule]);

    async fn reverse(self, undoing: &Undoing) -> Result<Reversal> {
        unless_off_again(undoing, self.reversal(&undoing.client).await)
    }
}
