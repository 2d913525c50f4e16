//! When something in an event takes place, as far as the caller may know.

use indico::contributions::Slot;
use indico::events::Event;
use indico::events::clocks::Span;
use indico_model::time::{LocalTime, Timestamp, Zone};

#[derive(Clone)]
pub enum Timing {
    Starts(Moment),
    /// It has no time of its own.
    EventStarts(Moment),
    Unknown,
}

#[derive(Clone)]
pub struct Moment {
    pub local: LocalTime,
    pub zone: Zone,
    pub instant: Timestamp,
    /// Its event, by which the site can show this time in another zone.
    pub event: Option<Span>,
}

impl Timing {
    /// `event` is `None` where the caller may see the thing but not its event.
    pub fn new(start: Option<Timestamp>, event: Option<&Event>) -> Self {
        let zone = event.map_or(Zone::UTC, |event| event.zone.clone());
        let at = |instant| Moment { local: zone.local(instant), zone, instant, event: event.map(Span::of) };
        match (start, event) {
            (Some(start), _) => Self::Starts(at(start)),
            (None, Some(event)) => Self::EventStarts(at(event.start)),
            (None, None) => Self::Unknown,
        }
    }

    pub fn of(slot: &Slot) -> Self {
        let (local, zone) = (slot.start, slot.timezone.clone());
        Self::Starts(Moment { local, instant: zone.stored(local), zone, event: None })
    }

    pub fn start(&self) -> Option<LocalTime> {
        if let Self::Starts(moment) = self { Some(moment.local) } else { None }
    }

    pub fn moment(&self) -> Option<&Moment> {
        if let Self::Starts(moment) | Self::EventStarts(moment) = self { Some(moment) } else { None }
    }
}
