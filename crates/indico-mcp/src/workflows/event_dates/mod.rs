//! Giving an event new dates.

mod exported;
mod undo;

use indico::events::{self, Dates, DatesForm, clocks};
use indico::timetable::{Entry, Timetable};
use indico::{Client, Route, Writer, confirm};
use indico_model::ids::EventId;
use indico_model::time::{LocalTime, Timestamp, Zone};
use indico_model::{Changes, Error, Result};
use serde_json::Value;

pub use exported::{ExportedEvent, StoredDates};
pub use undo::EventMoved;

use super::drift::{self, Drift};
use undo::{MovedEntry, ShownDates};

pub const ROUTES: Route = Route::group(&[events::DATES, clocks::ASK, drift::ROUTES]);

/// A start alone keeps the length, and a timezone alone keeps the wall-clock times.
#[derive(Clone)]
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
    carries_entries: bool,
    record: EventMoved,
    exported: Option<ExportedEvent>,
}

impl NewDates {
    pub fn is_given(&self) -> bool {
        self.start.is_some() || self.end.is_some() || self.timezone.is_some()
    }

    /// For another event, whose start and end move on its own wall clock by as much as those of `first` do.
    pub fn carried_over(&self, first: &Dates, other: &Dates) -> Self {
        Self {
            start: self.start.map(|start| other.start.shifted(start.since(first.start))),
            end: self.end.map(|end| other.end.shifted(end.since(first.end))),
            ..self.clone()
        }
    }

    pub async fn prepare(self, client: &Client, event: EventId, exported: Option<ExportedEvent>) -> Result<DatesEdit> {
        let Self { start, end, timezone, move_timetable } = self;
        let mut form = match &exported {
            Some(exported) => exported.form(),
            None => DatesForm::load(client, event).await?,
        };
        let (mut from, before) = (form.dates()?, form.values()?);
        let shown_before = ShownDates::new(&from, &form);
        let mut to = from.starting_at(start.unwrap_or(from.start));
        to.end = end.unwrap_or(to.end);
        to.timezone = timezone.unwrap_or(to.timezone);
        form.set_zone(&to.timezone)?;
        let carries_entries =
            move_timetable && form.has_timetable() && (from.start, &from.timezone) != (to.start, &to.timezone);
        let may_drift = carries_entries && Drift::is_possible(&from, &to);
        if may_drift {
            (from, to) = tokio::try_join!(from.on_site(client), to.on_site(client))?;
        } else if to.touch_a_night() {
            to = to.on_site(client).await?;
        }
        to.checked()?;
        if move_timetable {
            let by = to.start.since(from.start);
            form.set_displayed_dates(form.displayed_dates().map(|time| Some(time?.shifted(by))))?;
        }
        let drift = if may_drift { Drift::between(&from, &to)? } else { None };
        let mut record = EventMoved {
            event,
            before: shown_before,
            written: ShownDates::new(&to, &form),
            entries: Vec::new(),
            drifts: drift.is_some(),
            is_finished: false,
        };
        if let Some(drift) = &drift {
            let timetable = Timetable::read_in(client, event, &from.timezone).await?;
            drift.check(&timetable)?;
            record.entries = MovedEntry::all_of(&timetable);
            for title in drift.one_way(&timetable).map(Entry::shown_title) {
                client.cannot_undo_part(format!(
                    "{title:?} lies at a clock change, and may come back an hour off or longer."
                ));
            }
        }
        Ok(DatesEdit { event, form, before, to, move_timetable, drift, carries_entries, record, exported })
    }
}

impl DatesEdit {
    /// Whether the site's form lets other events go without a load of theirs.
    pub fn has_stock_form(&self) -> bool {
        self.form.is_stock()
    }

    /// The dates that a save does not read back, as the caller finds those of all exported events in [`StoredDates`].
    pub fn left_to_confirm(&self) -> Option<&Dates> {
        let moves_by_export = self.exported.as_ref().is_some_and(|exported| exported.dates != self.to);
        (moves_by_export && self.drift.is_none()).then_some(&self.to)
    }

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
        let (from, timetable) = match &self.exported {
            Some(exported) => (exported.dates.clone(), exported.timetable.clone()),
            None => Timetable::read_with_event(client, self.event).await.map(|(event, it)| (event.dates(), it))?,
        };
        let to = &self.to;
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
        let Self { event, move_timetable, .. } = self;
        if self.carries_entries && self.record.entries.is_empty() && writer.keeps_records() {
            self.record.entries = match &self.exported {
                Some(exported) => MovedEntry::all_of(&exported.timetable),
                None => MovedEntry::all_of(&Timetable::read(writer, event).await?),
            };
        }
        writer.require_uncancelled()?;
        // A save that has begun is read back even if the caller has gone.
        let writer = writer.uncancellable().recording(&self.record);
        let is_confirmed_later = self.left_to_confirm().is_some();
        let form = match &self.drift {
            Some(drift) => drift.move_event(&writer, event, self.form).await?,
            None if is_confirmed_later => {
                if let lost @ Err(_) = self.form.send(&writer, &self.to, move_timetable).await {
                    let look = async { StoredDates::read(&writer, &[event]).await.include(event, &self.to) };
                    confirm(lost, Box::pin(look)).await?;
                }
                self.form
            }
            None => self.form.save(&writer, &self.to, move_timetable).await.map(|()| self.form)?,
        };
        writer.amend(&EventMoved { written: ShownDates::new(&form.dates()?, &form), is_finished: true, ..self.record });
        Ok(Changes::between(&self.before, &form.values()?))
    }
}
