//! Giving an event new dates.

use indico::events::{self, Dates, DatesForm, clocks};
use indico::timetable::Timetable;
use indico::{Client, Route, Writer};
use indico_model::ids::EventId;
use indico_model::time::{LocalTime, Timestamp, Zone};
use indico_model::{Changes, Error, Result};
use serde_json::Value;

use super::drift::{self, Drift};

pub const ROUTES: Route = Route::group(&[events::DATES, clocks::ASK, drift::ROUTES]);

/// A start alone keeps the length, and a timezone alone keeps the wall-clock times.
pub struct NewDates {
    pub start: Option<LocalTime>,
    pub end: Option<LocalTime>,
    pub timezone: Option<Zone>,
    pub move_timetable: bool,
}

/// New dates that are checked but not yet sent.
pub struct DatesEdit {
    event: EventId,
    form: DatesForm,
    before: Value,
    to: Dates,
    move_timetable: bool,
    drift: Option<Drift>,
}

impl NewDates {
    pub fn is_given(&self) -> bool {
        self.start.is_some() || self.end.is_some() || self.timezone.is_some()
    }

    pub async fn prepare(self, client: &Client, event: EventId) -> Result<DatesEdit> {
        let Self { start, end, timezone, move_timetable } = self;
        let mut form = DatesForm::load(client, event).await?;
        let (mut from, before) = (form.dates()?, form.values()?);
        let mut to = from.starting_at(start.unwrap_or(from.start));
        to.end = end.unwrap_or(to.end);
        to.timezone = timezone.unwrap_or(to.timezone);
        form.set_zone(&to.timezone)?;
        let may_drift = move_timetable && form.has_timetable() && Drift::is_possible(&from, &to);
        if may_drift {
            (from, to) = tokio::try_join!(from.on_site(client), to.on_site(client))?;
        } else if to.touch_a_night() {
            to = to.on_site(client).await?;
        }
        to.checked()?;
        if move_timetable {
            form.shift_displayed_dates(to.start.since(from.start))?;
        }
        let drift = if may_drift { Drift::between(&from, &to)? } else { None };
        if let Some(drift) = &drift {
            drift.check(&Timetable::read_in(client, event, &from.timezone).await?)?;
        }
        Ok(DatesEdit { event, form, before, to, move_timetable, drift })
    }
}

impl DatesEdit {
    /// What saving would change. It reads the timetable, which a save leaves to Indico.
    pub async fn preview(&self, client: &Client) -> Result<Changes> {
        let changes = Changes::between(&self.before, &self.form.values_with(&self.to));
        if changes.has("start") || changes.has("timezone") {
            client.warn("Room bookings stay where they are, as do the dates of calls, registration forms and surveys.");
        }
        if self.form.has_timetable() && !changes.is_empty() {
            self.require_timetable_to_fit(client).await?;
        }
        Ok(changes)
    }

    async fn require_timetable_to_fit(&self, client: &Client) -> Result<()> {
        let (event, timetable) = Timetable::read_with_event(client, self.event).await?;
        let (from, to) = (event.dates(), &self.to);
        let keeps_zone = from.timezone == to.timezone;
        let new_time = |at: Timestamp| match self.move_timetable {
            true => from.timezone.local(at).shifted(to.start.since(from.start)),
            false if keeps_zone => from.timezone.local(at),
            false => to.timezone.local(at),
        };
        let outside = timetable.entries.iter().find(|it| new_time(it.start) < to.start || new_time(it.end) > to.end);
        // A drift has had its own check.
        if let Some(entry) = outside.filter(|_| self.drift.is_none()) {
            let (title, start, end) = (entry.shown_title(), new_time(entry.start), new_time(entry.end));
            return Err(Error::rejected(format!(
                "Indico would reject these dates: {title:?}, from {start} to {end}, would lie outside the event."
            )));
        }
        if self.move_timetable && (from.start != to.start || !keeps_zone) {
            client.warn(format!("Timetable entries that move along: {}.", timetable.entries.len()));
        }
        Ok(())
    }

    pub async fn save(mut self, writer: &Writer) -> Result<Changes> {
        writer.require_uncancelled()?;
        // A save that has begun is read back even if the caller has gone, since a repair may have to follow.
        let writer = &writer.uncancellable();
        let Some(drift) = &self.drift else {
            self.form.save(writer, &self.to, self.move_timetable).await?;
            return Ok(Changes::between(&self.before, &self.form.values()?));
        };
        if let Err(error) = self.form.save(writer, &drift.with_room_to_spare(), true).await {
            if !drift::is_out_of_reach(&error) {
                return Err(error);
            }
            // The save may have arrived although its answer, or that of its read-back, did not.
            match DatesForm::load(writer, self.event).await.and_then(|form| form.dates()) {
                Ok(now) if (now.start, &now.timezone) == (self.to.start, &self.to.timezone) => {}
                Ok(_) => return Err(error),
                Err(_) => return Err(drift::unrepaired(error, self.event)),
            }
        }
        Ok(Changes::between(&self.before, &drift.repair(writer, self.event).await?.values()?))
    }
}
