//! When a registration form takes registrations.

use crate::form::Form;
use crate::http::{Route, Verb, confirm};
use crate::registration::{self, RegistrationForm, Roll};
use crate::time::LocalTime;
use crate::{Error, Result};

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
    let request = roll.client.write(OPEN.at(&[&roll.event, &roll.form, &action]), format!("{doing} form {}", form.id));
    let sent = request.expect_redirect().done().await;
    let landed = |now: &RegistrationForm| now.is_open == Some(open) && (open || now.end_dt != form.end_dt);
    confirm(sent, async { Ok(Some(read_form(roll).await?).filter(landed)) }).await
}

/// Sets when a form opens and closes, in the event's timezone.
pub async fn schedule(roll: Roll<'_>, start: Option<LocalTime>, end: Option<LocalTime>) -> Result<RegistrationForm> {
    let mut form = Form::load(roll.client, SCHEDULE.at(&[&roll.event, &roll.form])).await?;
    for (name, time) in [("start_dt", start), ("end_dt", end)] {
        time.map_or(Ok(()), |time| form.set_time(name, time))?;
    }
    form.save(format!("scheduling form {}", roll.form)).await?;
    read_form(roll).await
}
