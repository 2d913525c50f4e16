//! Moving many meetings with a few exports of them all, in place of two forms and a timetable for each.

use std::collections::HashMap;
use std::sync::Arc;

use indico::Client;
use indico::events::{self, Dates, DatesForm, Event};
use indico::timetable::Timetable;
use indico_model::ids::EventId;
use indico_model::time::Window;
use indico_model::{EventType, Result};
use tokio::sync::{OnceCell, OwnedRwLockReadGuard, RwLock};

/// One event's part of the exports. All must be saved side by side, as each waits for the others to be sent or dropped.
pub struct Exported {
    event: EventId,
    is_lecture: bool,
    pub(super) dates: Dates,
    pub(super) timetable: Timetable,
    unsent: OwnedRwLockReadGuard<()>,
    afterwards: Arc<Afterwards>,
}

/// The one read that confirms all saves.
struct Afterwards {
    ids: Vec<EventId>,
    /// Free once none is left to send.
    unsent: Arc<RwLock<()>>,
    events: OnceCell<Result<Vec<Event>>>,
}

impl Exported {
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
        let ids = events.iter().map(|event| event.id).collect();
        let afterwards = Arc::new(Afterwards { ids, unsent: Arc::default(), events: OnceCell::new() });
        let mut all = HashMap::new();
        for event in events {
            let Some(timetable) = timetables.remove(&event.id) else { continue };
            let exported = Self {
                event: event.id,
                is_lecture: event.kind == EventType::Lecture,
                dates: event.dates(),
                timetable,
                unsent: afterwards.unsent.clone().read_owned().await,
                afterwards: afterwards.clone(),
            };
            all.insert(event.id, exported);
        }
        Ok(all)
    }

    pub(super) fn form(&self) -> DatesForm {
        DatesForm::unloaded(self.event, &self.dates, !self.is_lecture && !self.timetable.entries.is_empty())
    }

    /// The look that confirms a save.
    pub(super) async fn shows(self, client: &Client, dates: &Dates) -> Result<Option<()>> {
        let Self { event, unsent, afterwards, .. } = self;
        drop(unsent);
        let read = async || {
            drop(afterwards.unsent.write().await);
            events::read_many(client, &afterwards.ids, Window::default()).await
        };
        let events = afterwards.events.get_or_init(read).await.as_ref().map_err(Clone::clone)?;
        Ok(events.iter().any(|stored| stored.id == event && stored.dates() == *dates).then_some(()))
    }
}
