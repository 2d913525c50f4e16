//! Moving many meetings with a few exports of them all, in place of two forms and a timetable for each.

use std::collections::HashMap;

use indico::Client;
use indico::events::{self, Dates, DatesForm, Event};
use indico::timetable::Timetable;
use indico_model::ids::EventId;
use indico_model::time::Window;
use indico_model::{EventType, Result};

/// One event's part of the exports.
pub struct ExportedEvent {
    event: EventId,
    is_lecture: bool,
    pub(super) dates: Dates,
    pub(super) timetable: Timetable,
}

impl ExportedEvent {
    /// For those of the events, just read, of which an export tells all that their form does. It lacks a conference's
    /// displayed dates, and what the clocks do within a night.
    pub async fn of(client: &Client, events: &[Event]) -> Result<HashMap<EventId, Self>> {
        let is_told = |event: &&Event| {
            let dates = event.dates();
            let is_in_minutes = dates.start.0.second() == 0 && dates.end.0.second() == 0;
            event.kind != EventType::Conference && is_in_minutes && !dates.touch_a_night()
        };
        let events: Vec<_> = events.iter().filter(is_told).collect();
        let mut timetables = Timetable::read_many(client, &events).await?;
        let exported = |event: &Event| {
            let (is_lecture, timetable) = (event.kind == EventType::Lecture, timetables.remove(&event.id)?);
            Some((event.id, Self { event: event.id, is_lecture, dates: event.dates(), timetable }))
        };
        Ok(events.into_iter().filter_map(exported).collect())
    }

    pub(super) fn form(&self) -> DatesForm {
        DatesForm::unloaded(self.event, &self.dates, !self.is_lecture && !self.timetable.entries.is_empty())
    }
}

/// One read that confirms many saves.
pub struct StoredDates(Result<Vec<Event>>);

impl StoredDates {
    pub async fn read(client: &Client, events: &[EventId]) -> Self {
        Self(events::read_many(client, events, Window::default()).await)
    }

    /// The look that confirms one of them.
    pub fn include(&self, event: EventId, dates: &Dates) -> Result<Option<()>> {
        let events = self.0.as_ref().map_err(Clone::clone)?;
        Ok(events.iter().any(|stored| stored.id == event && stored.dates() == *dates).then_some(()))
    }
}
