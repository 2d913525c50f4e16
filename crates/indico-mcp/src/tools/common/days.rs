//! Which days a list of several events covers, and whose days they are.

use indico::events::clocks::{self, Span};
use indico::events::{self, Event};
use indico::{Route, users};
use indico_model::time::{Day, LocalTime, Timestamp, Window, Zone};

use crate::tools::prelude::*;
use crate::workflows::timing::Timing;

pub const ROUTES: Route = Route::group(&[users::USUAL_ZONE, events::READ]);

#[derive(Deserialize, JsonSchema)]
pub struct Days {
    pub from_date: Option<Day>,
    pub to_date: Option<Day>,
    /// Whose days are meant, like Asia/Tokyo.
    pub timezone: Option<Zone>,
}

impl Days {
    pub fn or_from_today(self) -> Self {
        Self { from_date: self.from_date.or(Some(Day::TODAY)), ..self }
    }

    /// For a list that came out empty, as a newcomer takes that for all there is.
    pub fn hint_at_the_past(&self) -> Option<&'static str> {
        self.from_date.is_none().then_some("The list begins today. For earlier events give from_date, such as -90d.")
    }

    pub fn is_given(&self) -> bool {
        self.from_date.is_some() || self.to_date.is_some()
    }

    /// Without `timezone`, only `today` and offsets are the user's days; a written date is each event's own.
    pub async fn resolve(self, call: &Call) -> Result<(Window, UserClock)> {
        let Self { from_date, to_date, timezone } = self;
        let is_named = timezone.is_some();
        let mut clock = UserClock { timezone };
        let window = match is_named || from_date.into_iter().chain(to_date).any(Day::is_relative) {
            true => Window::of_user(from_date, to_date, clock.zone(call).await?, is_named)?,
            false => Window::new(from_date, to_date)?,
        };
        Ok((window, clock))
    }
}

/// The user's zone, if the call has used it. Flattened into a result, it names that zone.
#[derive(Debug, Clone, Default, Serialize)]
pub struct UserClock {
    timezone: Option<Zone>,
}

impl UserClock {
    /// When a day begins for the user.
    pub async fn start_of(&mut self, call: &Call, day: Day) -> Result<Timestamp> {
        Ok(day.start_in(self.zone(call).await?))
    }

    async fn zone(&mut self, call: &Call) -> Result<&Zone> {
        let machines = || if call.is_remote() { None } else { Zone::of_this_machine() };
        let zone = match self.timezone.take().or_else(machines) {
            Some(zone) => zone,
            None => users::usual_zone(call.client()).await?.ok_or_else(|| {
                Error::invalid_input("Indico does not show which timezone the user is in. Give timezone.")
            })?,
        };
        Ok(self.timezone.insert(zone))
    }

    /// Makes it agree with the site at these times, before they are shown.
    pub async fn align_at<'a>(&mut self, client: &Client, times: impl IntoIterator<Item = &'a Timing>) -> Result<()> {
        let mut spans = Vec::new();
        for moment in times.into_iter().filter_map(Timing::moment) {
            spans.extend(moment.event.filter(|_| self.other_than(&moment.zone).is_some()));
        }
        self.align(client, spans).await
    }

    pub async fn align_at_events(&mut self, client: &Client, events: Vec<&Event>) -> Result<()> {
        let spans = events.into_iter().filter(|event| self.other_than(&event.zone).is_some()).map(Span::of).collect();
        self.align(client, spans).await
    }

    async fn align(&mut self, client: &Client, spans: Vec<Span>) -> Result<()> {
        if let Some(zone) = &mut self.timezone {
            *zone = clocks::at_events(client, zone, spans).await?;
        }
        Ok(())
    }

    /// The user's time, unless `own` is their zone.
    pub fn beside(&self, own: &Zone, instant: Timestamp) -> Option<LocalTime> {
        Some(self.other_than(own)?.local(instant))
    }

    /// The user's time, unless `own` shows the same.
    pub fn if_other(&self, own: &Zone, instant: Timestamp) -> Option<LocalTime> {
        self.beside(own, instant).filter(|time| *time != own.local(instant))
    }

    fn other_than(&self, own: &Zone) -> Option<&Zone> {
        self.timezone.as_ref().filter(|zone| *zone != own)
    }
}
