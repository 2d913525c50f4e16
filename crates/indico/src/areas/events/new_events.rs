//! Finding the event that a write has made.

use indico_model::ids::{CategoryId, EventId, UserId};
use indico_model::time::{LocalTime, SignedDuration, Timestamp};
use indico_model::{Cause, Error, Result};
use serde::{Deserialize, Serialize};

use super::series::{READ_SERIES, series_of};
use super::{Dates, Event, SCAN};
use crate::export::{self, ExportTime};
use crate::html::numbers_after;
use crate::http::{Client, Route, confirm, only_new};
use crate::users;
use crate::wire::WithId;

/// The site's timezone tables may put the start this far from where ours do.
const MARGIN: SignedDuration = SignedDuration::from_hours(2);
/// How far Indico's time of a creation may be from ours.
const DELAY: SignedDuration = SignedDuration::from_mins(2);

pub const FIND_AWAITED: Route = Route::group(&[SCAN, READ_SERIES, users::WHO]);

/// An event that is about to be made, noted so that it can be found even if the reply is lost. It is a part of stored
/// records.
#[derive(Clone, Serialize, Deserialize)]
pub struct NewEventWatch {
    pub(super) category: Option<CategoryId>,
    title: String,
    start: Timestamp,
    /// The newest event around that start so far.
    after: Option<EventId>,
    noted: Timestamp,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Candidate {
    id: EventId,
    title: String,
    start_date: ExportTime,
    creation_date: ExportTime,
    creator: WithId<UserId>,
}

impl NewEventWatch {
    pub async fn begin(client: &Client, category: Option<CategoryId>, title: &str, dates: &Dates) -> Result<Self> {
        let start = dates.timezone.stored(dates.start);
        let watch = Self { category, title: title.to_owned(), start, after: None, noted: Timestamp::now() };
        Ok(Self { after: watch.newest(client).await?.iter().map(|event| event.id).max(), ..watch })
    }

    async fn newest(&self, client: &Client) -> Result<Vec<Candidate>> {
        let Some(category) = self.category else { return Ok(Vec::new()) };
        let (from, to) = (self.start.checked_sub(MARGIN).ok(), self.start.checked_add(MARGIN).ok());
        let target = export::between(SCAN.at(&[&category]), from, to).query("order", "id");
        export::fetch(client, target.query("descending", "yes").query("limit", 10)).await
    }

    async fn appeared(&self, client: &Client) -> Result<Vec<Candidate>> {
        let mut events = self.newest(client).await?;
        events.retain(|event| {
            let is_at_its_time = event.start_date.instant().duration_since(self.start).abs() <= MARGIN;
            Some(event.id) > self.after && event.title == self.title && is_at_its_time
        });
        Ok(events)
    }

    /// The event that a creating write made: the one that it redirects to, or else the one that appeared.
    pub(super) async fn identify(&self, client: &Client, sent: Result<Option<String>>) -> Result<EventId> {
        let named = sent.as_ref().ok().and_then(|redirect| numbers_after(redirect.as_deref()?, "/event/").next());
        let look = async {
            if named.is_some() {
                return Ok(named);
            }
            only_new(self.appeared(client).await?.iter().map(|event| event.id).collect())
        };
        confirm(sent, look).await
    }

    /// What the write made, long after it: nothing, an event, or a series with its first event first.
    pub async fn find(&self, client: &Client, is_series: bool) -> Result<Vec<EventId>> {
        let doubt =
            |why: &str| Error::conflict(format!("Which event {:?} the call made cannot be told: {why}.", self.title));
        if self.category.is_none() {
            return Err(doubt("it would be unlisted"));
        }
        let (mut events, caller) = tokio::try_join!(self.appeared(client), users::who_if_in_scope(client))?;
        events.retain(|event| caller.as_ref().is_none_or(|caller| caller.user_id == event.creator.id));
        events.sort_by_key(|event| event.id);
        let Some(first) = events.first() else { return Ok(Vec::new()) };
        if caller.is_none() || first.creation_date.instant().duration_since(self.noted).abs() > DELAY {
            return Err(doubt(&format!("event {} is like it, but may come from another call", first.id)));
        }
        let mut ids = vec![first.id];
        if is_series {
            let series = series_of(client, first.id).await?.into_iter();
            ids.extend(series.filter(|it| it.id > first.id && it.title == self.title).map(|it| it.id));
        }
        match events.iter().find(|event| !ids.contains(&event.id)) {
            Some(twin) => Err(doubt(&format!("events {} and {} are alike", first.id, twin.id))),
            None => Ok(ids),
        }
    }
}

/// Reads a new event, and sees that it starts when it should.
pub async fn read_new(client: &Client, id: EventId, start: LocalTime) -> Result<Event> {
    let event = Event::read(client, id).await.map_err(|error| {
        error
            .about("Reading the result back failed")
            .and(format_args!("Indico had accepted the new event, as event {id}."))
    })?;
    match event.dates().start {
        stored if stored == start => Ok(event),
        stored => Err(Error::unsupported(format!("Indico created event {id}, but starting at {stored}."))
            .because(Cause::EventUnfinished)),
    }
}
