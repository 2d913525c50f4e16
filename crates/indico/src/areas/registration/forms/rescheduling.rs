//! Giving a form its dates back.

use indico_model::ids::{EventId, RegistrationFormId};
use indico_model::time::{LocalTime, Timestamp};
use indico_model::{Error, Result};
use serde::{Deserialize, Serialize};

use super::schedule::{DEADLINE, SCHEDULE};
use super::{FormSummary, LIST};
use crate::events::clocks;
use crate::events::features::unless_off_again;
use crate::form::{Dates, DatesEdit, ScheduleDialog};
use crate::http::{Client, Route, confirm};
use crate::registration::RegistrationForm;
use crate::undo::{Record, Reversal, Undoing, must_restore};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct FormScheduled {
    event: EventId,
    form: RegistrationFormId,
    pub(super) dates: DatesEdit,
    /// The old and new deadline for changing a registration, if that moved too.
    deadline: Option<(LocalTime, LocalTime)>,
}

impl FormScheduled {
    pub(super) fn intended(
        regform: &RegistrationForm,
        before: &FormSummary,
        [start, end]: [Option<Timestamp>; 2],
        deadline: Option<(LocalTime, LocalTime)>,
    ) -> Self {
        let dates = DatesEdit { before: before.period(), written: Dates { start, end }, is_confirmed: false };
        Self { event: regform.event, form: regform.id, dates, deadline }
    }

    pub(super) fn confirmed(self, stored: &FormSummary) -> Self {
        Self { dates: DatesEdit { written: stored.period(), is_confirmed: true, ..self.dates }, ..self }
    }

    async fn reversal(self, client: &Client) -> Result<Reversal> {
        let regform = RegistrationForm::new(client, self.event, self.form)?;
        let summary = regform.summary().await?;
        let (thing, present) = (summary.in_words(), summary.period());
        let mut dialog = ScheduleDialog::load(client, regform.at(SCHEDULE)).await?;
        let instants: Vec<_> = present.instants().chain(self.dates.before.instants()).collect();
        dialog.zone = clocks::at_instants(client, &dialog.zone, instants).await?;
        let restored = self.dates.taken_from(present, &thing, &dialog.zone)?;
        let mut changes = present.changes_to(restored, &dialog.zone);
        if let Some((before, written)) = self.deadline
            && must_restore(
                &thing,
                "modification_deadline",
                [&Some(before), &Some(written)],
                &dialog.form.time(DEADLINE),
            )?
        {
            changes.note("modification_deadline", written, before);
            dialog.form.set_time(DEADLINE, before)?;
        }
        if restored == present && changes.is_empty() {
            return Ok(Reversal::default());
        }
        let (deadline, end) = (dialog.form.time(DEADLINE), restored.end.map(|end| dialog.zone.local(end)));
        if let Some((deadline, end)) = deadline.zip(end).filter(|(deadline, end)| deadline < end) {
            return Err(Error::conflict(format!(
                "Indico does not let {thing} close at {end}, after its modification_deadline of {deadline}."
            )));
        }
        dialog.fill(restored, &thing)?;
        let opening = restored.opening_beyond(present, &dialog.zone);
        let opening = opening.map(|when| format!("Whoever can see {thing} could register {when}."));
        let reversal = Reversal::new(vec![(thing.clone(), changes)], async move |writer| {
            let sent = dialog.submit(&writer, &thing).await;
            confirm(sent, async { Ok((regform.summary().await?.period() == restored).then_some(())) }).await
        });
        Ok(reversal.opening(opening))
    }
}

impl Record for FormScheduled {
    const KIND: &'static str = "registration_form_scheduled";
    const ROUTES: Route = Route::group(&[LIST, SCHEDULE, clocks::ASK]);

    async fn reverse(self, undoing: &Undoing) -> Result<Reversal> {
        unless_off_again(undoing, self.reversal(&undoing.client).await)
    }
}
