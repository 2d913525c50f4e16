//! When something in an event takes place, as far as the caller may know.

use indico::contributions::Slot;
use indico::events::Event;
use indico_model::time::{LocalTime, Timestamp, Zone};

#[derive(Clone)]
pub enum Timing {
    Starts(LocalTime, Zone),
    /// It has no time of its own.
    EventStarts(LocalTime, Zone),
    Unknown,
}

impl Timing {
    /// `event` is `None` where the caller may see the thing but not its event.
    pub fn new(start: Option<Timestamp>, event: Option<&Event>) -> Self {
        let zone = event.map_or(Zone::UTC, |event| event.zone.clone());
        match (start, event) {
            (Some(start), _) => Self::Starts(zone.local(start), zone),
            (None, Some(event)) => Self::EventStarts(zone.local(event.start), zone),
            (None, None) => Self::Unknown,
        }
    }

    pub fn of(slot: &Slot) -> Self {
        Self::Starts(slot.start, slot.timezone.clone())
    }

    pub fn start(&self) -> Option<LocalTime> {
        if let Self::Starts(start, _) = self { Some(*start) } else { None }
    }
}
