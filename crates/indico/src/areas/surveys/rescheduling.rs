//! Taking back the opening or closing of a survey.

use indico_model::ids::{EventId, SurveyId};
use indico_model::time::Timestamp;
use indico_model::{Error, Result};
use serde::{Deserialize, Serialize};

use super::list::{MANAGED, find};
use super::{SurveyState, in_words};
use crate::events::features::unless_off_again;
use crate::form::{Dates, DatesEdit, ScheduleDialog};
use crate::http::{Client, Route, confirm};
use crate::undo::{Record, Reversal, Undoing};

pub(super) const SCHEDULE: Route = Route::form("event/{event}/manage/surveys/{survey}/schedule", &["end_dt"]);

/// The dialog has it only once the opening has been announced.
const ANNOUNCE_AGAIN: &str = "resend_start_notification";

pub(super) async fn dialog(client: &Client, event: EventId, survey: SurveyId) -> Result<ScheduleDialog> {
    ScheduleDialog::load(client, SCHEDULE.at(&[&event, &survey])).await
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct SurveySwitched {
    event: EventId,
    survey: SurveyId,
    /// Only the one that changes, as the dialog hides the start of a survey that is being answered.
    pub(super) dates: DatesEdit,
    /// Whether it was opened, and Indico had not announced it before.
    was_unannounced: bool,
}

impl SurveySwitched {
    /// `before` is `None` for a new survey.
    pub(super) fn intended(
        (event, survey): (EventId, SurveyId),
        (state, open): (SurveyState, bool),
        before: Option<&ScheduleDialog>,
    ) -> Self {
        let (Dates { start, end }, now) =
            (before.map(ScheduleDialog::dates).unwrap_or_default(), Some(Timestamp::now()));
        let [before_dates, written] = match (open, state) {
            (true, SurveyState::Closed) => [end, None].map(|end| Dates { start: None, end }),
            (true, _) => [start, now].map(|start| Dates { start, end: None }),
            (false, _) => [end, now].map(|end| Dates { start: None, end }),
        };
        let was_unannounced = open && !before.is_some_and(|dialog| dialog.form.has(ANNOUNCE_AGAIN));
        Self { event, survey, dates: DatesEdit { before: before_dates, written, is_confirmed: false }, was_unannounced }
    }

    /// With the time as Indico's clock had it. Reopening sets none.
    pub(super) async fn confirmed(self, client: &Client) -> Result<Self> {
        let Dates { start, end } = self.dates.written;
        let stored = match start.or(end) {
            Some(_) => dialog(client, self.event, self.survey).await?.dates(),
            None => Dates::default(),
        };
        let written = Dates { start: start.and(stored.start).or(start), end: end.and(stored.end) };
        Ok(Self { dates: DatesEdit { written, is_confirmed: true, ..self.dates }, ..self })
    }

    async fn reversal(self, client: &Client) -> Result<Reversal> {
        let Self { event, survey, dates, was_unannounced } = self;
        let thing = in_words(survey, &find(client, event, survey).await?.title);
        let mut schedule = dialog(client, event, survey).await?;
        if dates.before.start != dates.written.start && !schedule.form.has("start_dt") {
            return Err(Error::conflict(format!("People have answered {thing} since, so it can only be closed.")));
        }
        let present = schedule.dates();
        let restored = dates.taken_from(present, &thing, &schedule.zone)?;
        if restored == present {
            return Ok(Reversal::default());
        }
        schedule.fill(restored, &thing)?;
        let opening = restored.opening_beyond(present, &schedule.zone);
        let opening = opening.map(|when| format!("Whoever can see {thing} could answer it {when}."));
        if was_unannounced && schedule.form.has(ANNOUNCE_AGAIN) {
            schedule.form.tick(ANNOUNCE_AGAIN, true)?;
            let is_planned = restored.start.is_some_and(|start| start > Timestamp::now());
            client.warn_of(is_planned.then_some("As planned before, Indico will mail its recipients when it opens."));
        }
        let changes = vec![(thing.clone(), present.changes_to(restored, &schedule.zone))];
        let reversal = Reversal::new(changes, async move |writer| {
            let sent = schedule.submit(&writer, &thing).await;
            // The dialog may hide the start now, or show one that it hid.
            let has_landed = |now: Dates| {
                now.end == restored.end && (restored.start == present.start || now.start == restored.start)
            };
            confirm(sent, async { Ok(has_landed(dialog(&writer, event, survey).await?.dates()).then_some(())) }).await
        });
        Ok(reversal.opening(opening))
    }
}

impl Record for SurveySwitched {
    const KIND: &'static str = "survey_switched";
    const ROUTES: Route = Route::group(&[MANAGED, SCHEDULE]);

    async fn reverse(self, undoing: &Undoing) -> Result<Reversal> {
        unless_off_again(undoing, self.reversal(&undoing.client).await)
    }
}
