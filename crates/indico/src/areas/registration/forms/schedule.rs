//! When a registration form takes registrations.

use indico_model::Result;
use indico_model::time::{LocalTime, Timestamp};

use super::{FormScheduled, FormSummary, LIST};
use crate::form::Form;
use crate::http::{Route, Verb, Writer, confirm};
use crate::registration::RegistrationForm;

pub(super) const DEADLINE: &str = "modification_end_dt";
pub(super) const SCHEDULE: Route =
    Route::form("event/{event}/manage/registration/{form}/schedule", &["start_dt", "end_dt"]);
pub const OPEN: Route =
    Route::new(Verb::Post, "event/{event}/manage/registration/{form}/{action}").also(&[LIST, SCHEDULE]);

/// Opening or closing a form now.
pub struct FormStateUpdate {
    pub before: FormSummary,
    pub open: bool,
}

impl FormStateUpdate {
    /// Doing either again would overwrite the time of the first, so that is not sent.
    fn is_needless(&self, now: Timestamp) -> bool {
        let will_open = self.before.start_dt.is_some_and(|start| start > now);
        self.before.is_open == Some(self.open) && (self.open || !will_open)
    }

    /// The form's start and end once Indico has switched it at `now`.
    pub fn dates_after(&self, now: Timestamp) -> [Option<Timestamp>; 2] {
        let FormSummary { start_dt: start, end_dt: end, .. } = self.before;
        match self.open {
            _ if self.is_needless(now) => [start, end],
            true if end.is_some_and(|end| end <= now) => [start, None],
            true => [Some(now), end],
            false => [start.filter(|start| *start <= now).or(Some(now)), Some(now)],
        }
    }

    pub async fn save(self, writer: &Writer, regform: &RegistrationForm) -> Result<FormSummary> {
        if self.is_needless(Timestamp::now()) {
            return Ok(self.before);
        }
        let record = FormScheduled::intended(regform, &self.before, self.dates_after(Timestamp::now()), None);
        let (writer, Self { before, open }) = (&writer.recording(&record), self);
        let (action, doing) = if open { ("open", "opening") } else { ("close", "closing") };
        let request =
            writer.write(OPEN.at(&[&regform.event, &regform.id, &action]), format!("{doing} form {}", regform.id));
        let sent = request.expect_redirect().done().await;
        let has_landed = |now: &FormSummary| now.is_open == Some(open) && (open || now.end_dt != before.end_dt);
        let stored = confirm(sent, async { Ok(Some(regform.summary().await?).filter(has_landed)) }).await?;
        writer.amend(&record.confirmed(&stored));
        Ok(stored)
    }
}

/// When a form opens and closes, in the event's timezone.
pub struct ScheduleEdit {
    /// `None` leaves it.
    pub start: Option<LocalTime>,
    /// `Some(None)` removes it.
    pub end: Option<Option<LocalTime>>,
}

pub struct ScheduleUpdate {
    form: Form,
    /// Indico lets people change their registration for at least as long as they can register, so an earlier deadline
    /// for that follows the end. This is its old and new time, if it does.
    pub moved_deadline: Option<(LocalTime, LocalTime)>,
}

impl ScheduleEdit {
    pub async fn prepare(self, regform: &RegistrationForm) -> Result<ScheduleUpdate> {
        let (mut form, end) = (Form::load(&regform.client, regform.at(SCHEDULE)).await?, self.end.flatten());
        let moved_deadline = form.time(DEADLINE).zip(end).filter(|(deadline, end)| deadline < end);
        for (name, time) in [("start_dt", self.start), ("end_dt", end), (DEADLINE, moved_deadline.and(end))] {
            time.map_or(Ok(()), |time| form.set_time(name, time))?;
        }
        if self.end == Some(None) {
            form.set_all("end_dt", vec![String::new(); 2])?;
        }
        Ok(ScheduleUpdate { form, moved_deadline })
    }
}

impl ScheduleUpdate {
    /// `expected` is the form as it should be afterwards.
    pub async fn save(
        mut self,
        writer: &Writer,
        regform: &RegistrationForm,
        [before, expected]: [&FormSummary; 2],
    ) -> Result<FormSummary> {
        let record =
            FormScheduled::intended(regform, before, [expected.start_dt, expected.end_dt], self.moved_deadline);
        let writer = &writer.recording(&record);
        self.form.save(writer, format!("scheduling form {}", regform.id)).await?;
        let stored = regform.summary().await?;
        writer.amend(&record.confirmed(&stored));
        Ok(stored)
    }
}
