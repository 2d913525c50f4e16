//! When a registration form takes registrations.

use indico_model::time::LocalTime;
use indico_model::{Error, Result};

use crate::form::Form;
use crate::http::{Route, Verb, confirm};
use crate::registration::{self, RegistrationForm, Roll};

const SCHEDULE: Route = Route::form("event/{event}/manage/registration/{form}/schedule", &["start_dt", "end_dt"]);
pub const OPEN: Route =
    Route::new(Verb::Post, "event/{event}/manage/registration/{form}/{action}").also(&[registration::FORMS, SCHEDULE]);

pub async fn read_form(roll: Roll<'_>) -> Result<RegistrationForm> {
    let form = registration::forms(roll.client, roll.event).await?.into_iter().find(|form| form.id == roll.form);
    form.ok_or_else(|| roll.explain(Error::not_found("")))
}

/// Opens or closes a form now. Doing either again would overwrite the time of the first, so that is not sent.
pub async fn set_open(roll: Roll<'_>, form: RegistrationForm, open: bool) -> Result<RegistrationForm> {
    let will_open = form.start_dt.is_some_and(|start| start > jiff::Timestamp::now());
    if form.is_open == Some(open) && (open || !will_open) {
        return Ok(form);
    }
    let (action, doing) = if open { ("open", "opening") } else { ("close", "closing") };
    let request = roll
        .client
        .old_writer()
        .write(OPEN.at(&[&roll.event, &roll.form, &action]), format!("{doing} form {}", form.id));
    let sent = request.expect_redirect().done().await;
    let landed = |now: &RegistrationForm| now.is_open == Some(open) && (open || now.end_dt != form.end_dt);
    confirm(sent, async { Ok(Some(read_form(roll).await?).filter(landed)) }).await
}

/// When a form opens and closes, in the event's timezone.
pub struct Schedule {
    /// `None` leaves it.
    pub start: Option<LocalTime>,
    /// `Some(None)` removes it.
    pub end: Option<Option<LocalTime>>,
}

/// Indico lets people change their registration for at least as long as they can register, so an earlier deadline for
/// that follows the end. Gives that deadline as it was, if it moved.
pub async fn schedule(roll: Roll<'_>, Schedule { start, end }: Schedule) -> Result<Option<LocalTime>> {
    let mut form = Form::load(roll.client, SCHEDULE.at(&[&roll.event, &roll.form])).await?;
    let overtaken = form.time("modification_end_dt").filter(|deadline| Some(*deadline) < end.flatten());
    for (name, time) in
        [("start_dt", start), ("end_dt", end.flatten()), ("modification_end_dt", overtaken.and(end.flatten()))]
    {
        time.map_or(Ok(()), |time| form.set_time(name, time))?;
    }
    if end == Some(None) {
        form.set_all("end_dt", vec![String::new(); 2])?;
    }
    form.old_save(format!("scheduling form {}", roll.form)).await?;
    Ok(overtaken)
}
