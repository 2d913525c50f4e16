//! Giving an event new dates.

use indico::Route;
use indico::events::{self, Dates, DatesForm, clocks};
use indico::timetable::Timetable;
use indico_model::ids::EventId;
use indico_model::time::{LocalTime, Zone};
use indico_model::{Changes, Code, Result};
use serde_json::{Value, json};

use super::drift::{self, Drift};
use crate::runtime::Call;

pub const ROUTES: Route = Route::group(&[events::DATES, clocks::ASK, drift::ROUTES]);

/// New dates that are checked but not yet sent.
pub struct Move {
    event: EventId,
    form: DatesForm,
    before: Value,
    to: Dates,
    move_timetable: bool,
    drift: Option<Drift>,
}

impl Move {
    /// `None` if no date is given. A start alone keeps the length, and a timezone alone keeps the wall-clock times.
    pub async fn prepare(
        call: &Call,
        event: EventId,
        (start, end, timezone): (Option<LocalTime>, Option<LocalTime>, Option<Zone>),
        move_timetable: bool,
    ) -> Result<Option<Self>> {
        if start.is_none() && end.is_none() && timezone.is_none() {
            return Ok(None);
        }
        let client = call.client();
        // A save that has begun is read back even if the caller has gone, since a repair may have to follow.
        let mut form = DatesForm::load(&client.old_uncancellable(), event).await?;
        let (mut from, before) = (form.dates()?, view(&form)?);
        let mut to = from.starting_at(start.unwrap_or(from.start));
        to.end = end.unwrap_or(to.end);
        to.timezone = timezone.unwrap_or(to.timezone);
        form.set_zone(&to.timezone)?;
        let moves_entries = move_timetable && form.has_timetable() && Drift::is_possible(&from, &to);
        if moves_entries {
            (from, to) = tokio::try_join!(from.on_site(client), to.on_site(client))?;
        } else if to.touch_a_night() {
            to = to.on_site(client).await?;
        }
        to.checked()?;
        if move_timetable {
            form.shift_displayed_dates(to.start.since(from.start))?;
        }
        let drift = if moves_entries { Drift::between(&from, &to)? } else { None };
        if let Some(drift) = &drift {
            drift.check(&Timetable::read_in(client, event, &from.timezone).await?)?;
        }
        Ok(Some(Self { event, form, before, to, move_timetable, drift }))
    }

    pub async fn save(mut self, call: &Call) -> Result<Changes> {
        call.client().require_uncancelled()?;
        let Some(drift) = &self.drift else {
            self.form.save(&self.to, self.move_timetable).await?;
            return Ok(Changes::between(&self.before, &view(&self.form)?));
        };
        if let Err(error) = self.form.save(&drift.with_room_to_spare(), true).await {
            if !matches!(error.code, Code::Unavailable | Code::UnknownOutcome) {
                return Err(error);
            }
            // The save may have arrived although its answer, or that of its read-back, did not.
            match DatesForm::load(&call.client().old_uncancellable(), self.event).await.and_then(|form| form.dates()) {
                Ok(now) if (now.start, &now.timezone) == (self.to.start, &self.to.timezone) => {}
                Ok(_) => return Err(error),
                Err(_) => return Err(error.and(drift::unfinished(self.event))),
            }
        }
        Ok(Changes::between(&self.before, &view(&drift.repair(call, self.event).await?)?))
    }
}

fn view(form: &DatesForm) -> Result<Value> {
    let (Dates { start, end, timezone }, [displayed_start, displayed_end]) = (form.dates()?, form.displayed_dates());
    Ok(json!({
        "start": start,
        "end": end,
        "timezone": timezone,
        "displayed_start": displayed_start,
        "displayed_end": displayed_end,
    }))
}
