//! Creating an event, or a series of lectures.

use std::collections::BTreeSet;

use indico_model::ids::{CategoryId, EventId};
use indico_model::time::LocalTime;
use indico_model::{Error, EventType, Place, ProtectionMode, Result, Title, if_allowed};
use serde::Deserialize;
use serde_json::json;

use super::lookup::Ids;
use super::newcomers::{Newcomers, read_new};
use super::{Dates, Event, READ, SCAN};
use crate::categories::{self, Category};
use crate::events::clocks;
use crate::export;
use crate::form::Form;
use crate::http::{Client, Route};

const FIELDS: &[&str] = &[
    "event-creation-category",
    "event-creation-title",
    "event-creation-start_dt",
    "event-creation-end_dt",
    "event-creation-timezone",
    "event-creation-location_data",
    "event-creation-protection_mode",
];
pub const CREATE: Route =
    Route::form("event/create/{type}", FIELDS).also(&[READ, categories::READ, SCAN, SERIES_OF, SERIES, clocks::ASK]);
const SERIES_OF: Route = Route::get("event/{event}/api/info-for-series");
const SERIES: Route = Route::get("event-series/{series}");

#[derive(Debug, Clone)]
pub struct NewEvent {
    pub kind: EventType,
    /// `None` keeps it unlisted.
    pub category: Option<CategoryId>,
    pub title: Title,
    pub dates: Dates,
    /// Further starts of a lecture, each of the same length.
    pub occurrences: Vec<LocalTime>,
    pub place: Place,
    pub protection: ProtectionMode,
}

impl NewEvent {
    /// The new events, in start order.
    pub async fn create(&self, client: &Client) -> Result<Vec<Event>> {
        if self.kind != EventType::Lecture && !self.occurrences.is_empty() {
            return Err(Error::invalid_input("Only a lecture has occurrences. Repeat other events with clone_event."));
        }
        if self.category.is_none() && self.protection != ProtectionMode::Inheriting {
            return Err(Error::invalid_input("An unlisted event is always private, so it takes no protection_mode."));
        }
        let kind = json!(self.kind);
        let target = CREATE.at(&[&kind.as_str().unwrap_or_default()]);
        let (mut form, newcomers, ()) = tokio::try_join!(
            Form::load(client, target),
            Newcomers::watch(client, self.category, &self.dates),
            require_creation_right(client, self.category),
        )?;
        form.use_prefix("event-creation-");
        form.set_zone(&self.dates.timezone)?;
        let dates = self.dates_on_site(client).await?;
        self.fill(&mut form, &dates)?;
        let sent = form.old_submit_for_redirect(format!("creating the event {:?}", &*self.title)).await;
        let first = newcomers.identify(client, sent, &self.title).await?;
        let first = read_new(client, first, self.dates.start).await?;
        let is_series = self.occurrences.iter().any(|start| *start != self.dates.start);
        if is_series { series_of(client, first.id).await } else { Ok(vec![first]) }
    }

    /// The form takes the wall clock, so the site's offsets matter only where they may change.
    async fn dates_on_site(&self, client: &Client) -> Result<Dates> {
        let all = [self.dates.start].into_iter().chain(self.occurrences.iter().copied());
        let at_night = all.map(|start| self.dates.starting_at(start)).filter(Dates::touch_a_night);
        let spans: Vec<_> = at_night.map(|dates| (dates.start, dates.end)).collect();
        Ok(Dates { timezone: clocks::around(client, &self.dates.timezone, &spans).await?, ..self.dates.clone() })
    }

    fn fill(&self, form: &mut Form, dates: &Dates) -> Result<()> {
        let (start, end) = dates.checked()?;
        let minutes = end.duration_since(start).as_mins();
        // Where the field is missing, Indico ignores it and lists the event.
        if self.category.is_none() && !form.has("listing") {
            return Err(Error::disabled(
                "This Indico does not offer unlisted events to this user, so nothing was created. Leave listed out, \
                 and use protection_mode: protected to keep the event private.",
            ));
        }
        form.add("listing", &self.category.is_some().to_string());
        form.add("create_booking", "false");
        form.set_json("category", &self.category.map_or(json!({}), |id| json!({"id": id})))?;
        form.set("title", &self.title)?;
        form.set("protection_mode", self.protection.name())?;
        form.set_place(&self.place)?;
        if self.kind != EventType::Lecture {
            form.set_time("start_dt", self.dates.start)?;
            return form.set_time("end_dt", self.dates.end);
        }
        let occurrence = |start: &LocalTime| {
            dates.timezone.instant(*start).map_err(|error| error.about("occurrences"))?;
            let [date, time] = start.for_forms();
            Ok(json!({"date": date, "time": time, "duration": minutes}))
        };
        let starts: BTreeSet<_> = std::iter::once(&self.dates.start).chain(&self.occurrences).collect();
        if starts.first() != Some(&&self.dates.start) {
            return Err(Error::invalid_input("occurrences must be later than start."));
        }
        form.set_json("occurrences", &starts.into_iter().map(occurrence).collect::<Result<Vec<_>>>()?)
    }
}

async fn require_creation_right(client: &Client, category: Option<CategoryId>) -> Result<()> {
    let Some(category) = category else { return Ok(()) };
    // One may be allowed to create events in a category that one cannot read; then the form decides.
    if_allowed(Category::read(client, category).await)?.map_or(Ok(()), |category| category.require_creation_right())
}

async fn series_of(client: &Client, first: EventId) -> Result<Vec<Event>> {
    #[derive(Deserialize)]
    struct Member {
        id: EventId,
        series_id: Option<u32>,
    }
    #[derive(Deserialize)]
    struct Series {
        events: Vec<Member>,
    }

    let series = client.read(SERIES_OF.at(&[&first])).json::<Member>().await?.series_id;
    let series =
        series.ok_or_else(|| Error::unsupported(format!("Indico created event {first}, but not as a series.")))?;
    let members = client.read(SERIES.at(&[&series.to_string()])).json::<Series>().await?.events;
    let ids: Vec<_> = members.iter().map(|member| member.id).collect();
    let mut events: Vec<Event> = export::fetch(client, READ.at(&[&Ids(&ids)]).query("order", "start")).await?;
    clocks::align_bounds(client, &mut events).await?;
    Ok(events)
}
