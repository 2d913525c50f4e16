//! Rows of events.

use indico::events::Event;
use indico_model::ids::{CategoryId, EventId};
use indico_model::time::{LocalTime, Timestamp, Zone};
use indico_model::{EventType, Result};
use serde::Serialize;

use super::rows_of;
use crate::runtime::Call;
use crate::tools::common::days::UserClock;
use crate::workflows::scan::ListStart;

#[derive(Debug, Serialize)]
pub struct EventList {
    #[serde(flatten)]
    clock: UserClock,
    events: Vec<EventRow>,
}

impl EventList {
    pub async fn new(call: &Call, mut clock: UserClock, list: ListStart<Event>) -> Result<Self> {
        let events: Vec<Event> = rows_of(call, list);
        clock.align_at_events(call.client(), events.iter().collect()).await?;
        Ok(Self { events: events.iter().map(|event| EventRow::seen_by(&clock, event)).collect(), clock })
    }
}

/// When an event takes place.
#[derive(Debug, Serialize)]
pub struct EventPeriod {
    start: LocalTime,
    end: LocalTime,
    timezone: Zone,
    /// The same on the user's clock, where that shows other times.
    user_start: Option<LocalTime>,
    user_end: Option<LocalTime>,
}

impl EventPeriod {
    pub fn new(start: Timestamp, end: Timestamp, zone: &Zone, clock: &UserClock) -> Self {
        let users = clock.beside(zone, start).zip(clock.beside(zone, end));
        let (start, end) = (zone.local(start), zone.local(end));
        let (user_start, user_end) = users.filter(|users| *users != (start, end)).unzip();
        Self { start, end, timezone: zone.clone(), user_start, user_end }
    }
}

#[derive(Debug, Serialize)]
pub struct EventRow {
    pub event_id: EventId,
    title: String,
    event_type: EventType,
    #[serde(flatten)]
    period: EventPeriod,
    category_id: Option<CategoryId>,
    room: Option<String>,
    /// Only when true, as is `cancelled`.
    protected: Option<bool>,
    cancelled: Option<bool>,
    label: Option<String>,
    url: String,
}

impl EventRow {
    pub fn new(event: &Event) -> Self {
        Self::seen_by(&UserClock::default(), event)
    }

    pub fn seen_by(clock: &UserClock, event: &Event) -> Self {
        Self {
            event_id: event.id,
            title: event.title.clone(),
            event_type: event.kind,
            period: EventPeriod::new(event.start, event.end, &event.zone, clock),
            category_id: event.category.as_ref().map(|(id, _)| *id),
            room: event.place.room_name.clone(),
            protected: event.is_protected.then_some(true),
            cancelled: event.label.as_ref().is_some_and(|label| label.not_happening).then_some(true),
            label: event.label.as_ref().map(|label| label.title.clone()),
            url: event.url.clone(),
        }
    }
}
