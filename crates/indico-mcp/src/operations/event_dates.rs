//! Moving an event.

use indico::events::{self, Dates, DatesForm};
use indico::ids::EventId;
use indico::time::{LocalTime, Zone};
use indico::{Changes, Result, Route};
use serde_json::json;

use crate::registry::Call;

pub const ROUTES: Route = Route::group(&[events::DATES]);

/// New dates that are checked but not yet sent.
pub struct Move {
    form: DatesForm,
    from: Dates,
    to: Dates,
    move_timetable: bool,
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
        let form = DatesForm::load(call.client(), event).await?;
        let from = form.dates()?;
        let start = start.unwrap_or(from.start);
        let end = end.unwrap_or(from.end.shifted(start.since(from.start)));
        let to = Dates { start, end, timezone: timezone.unwrap_or(from.timezone.clone()) };
        to.checked()?;
        Ok(Some(Self { form, from, to, move_timetable }))
    }

    pub async fn save(mut self) -> Result<Changes> {
        self.form.save(&self.to, self.move_timetable).await?;
        Ok(Changes::between(&json!(self.from), &json!(self.form.dates()?)))
    }
}
