//! From the times that a caller or an event gives to a slot in the site's timezone.

use indico::Client;
use indico::events::Event;
use indico::rooms::{self, Slot};
use indico_model::ids::EventId;
use indico_model::time::{Day, LocalTime, Recurrence};
use indico_model::{Cause, Error, Result};

use super::zones::Zones;

pub struct Period {
    /// Gives the timezone of `start` and `end`, and stands in for either.
    pub event: Option<EventId>,
    pub start: Option<LocalTime>,
    pub end: Option<LocalTime>,
    pub recurrence: Option<Recurrence>,
}

/// A slot in the site's timezone, and where it came from.
pub struct SitePeriod {
    pub slot: Slot,
    pub zones: Zones,
    pub event: Option<Event>,
}

impl Period {
    pub fn is_given(&self) -> bool {
        self.event.is_some() || self.start.or(self.end).is_some() || self.recurrence.is_some()
    }

    pub async fn on_site(&self, client: &Client) -> Result<SitePeriod> {
        let event = async {
            match self.event {
                Some(event) => Event::read(client, event).await.map(Some),
                None => Ok(None),
            }
        };
        let (site_zone, mut event) = tokio::try_join!(rooms::site_zone(client), event)?;
        let mut zones = Zones::at(client, site_zone, event.as_mut()).await?;
        let given: Vec<_> = self.start.into_iter().chain(self.end).collect();
        // Within one zone, the tables matter only where they refuse a time.
        if zones.differ() || given.iter().any(|time| zones.callers.instant(*time).is_err()) {
            let instants = given.iter().map(|time| zones.callers.stored(*time)).map(|at| (at, at)).collect();
            zones.align(client, instants).await?;
        }
        let Zones { site: site_zone, callers: zone, .. } = &zones;
        let instant = |given: Option<LocalTime>, events| match given {
            Some(time) => zone.instant(time),
            None => Option::ok_or_else(events, || {
                Error::invalid_input("A booking needs a start and an end.").because(Cause::NeedsPeriod)
            }),
        };
        let start = instant(self.start, event.as_ref().map(|event| event.start))?;
        let end = instant(self.end, event.as_ref().map(|event| event.end))?;
        if end <= start {
            return Err(Error::invalid_input(format!("end ({}) must be after start.", zone.local(end))));
        }
        let (site_start, site_end) = (site_zone.local(start), site_zone.local(end));
        let slot = Slot::between(site_start, site_end).ok_or_else(|| {
            let midnight = site_zone.instant(LocalTime(site_end.date().into())).unwrap_or(end);
            Error::invalid_input(format!(
                "In {site_zone}, where the rooms are, that is {site_start} to {site_end}, and a booking has the same \
                 hours on each of its days and cannot run past midnight. The last midnight there is {} in {zone}.",
                zone.local(midnight)
            ))
            .because(Cause::PastMidnight)
        })?;
        // The site's calendar may be a day ahead of the event's, or behind.
        let on_site = |day: Day| day.date_in(zone).saturating_add(slot.first_day - zone.local(start).date());
        let slot = self.recurrence.map_or(Ok(slot), |recurrence| slot.repeated(recurrence, on_site))?.within_limit()?;
        rooms::refuse_past(client, slot, site_zone).await?;
        Ok(SitePeriod { slot, zones, event })
    }
}
