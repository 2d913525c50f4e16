//! Finding the event that a write has made.

use std::collections::HashSet;

use indico_model::ids::{CategoryId, EventId};
use indico_model::time::{LocalTime, SignedDuration, Timestamp};
use indico_model::{Cause, Error, Result};

use super::{Dates, Event, SCAN};
use crate::export;
use crate::html::numbers_after;
use crate::http::{Client, confirm, only_new};

/// The site's timezone tables may put the start this far from where ours do.
const MARGIN: SignedDuration = SignedDuration::from_hours(2);

/// The newest events of a category around one start, noted before a write so that its event can be found even if
/// the reply is lost.
pub(super) struct NewEventWatch {
    category: Option<CategoryId>,
    start: Timestamp,
    known: HashSet<EventId>,
}

impl NewEventWatch {
    pub async fn begin(client: &Client, category: Option<CategoryId>, dates: &Dates) -> Result<Self> {
        let mut watch = Self { category, start: dates.timezone.stored(dates.start), known: HashSet::new() };
        watch.known = watch.appeared(client).await?.iter().map(|event| event.id).collect();
        Ok(watch)
    }

    async fn appeared(&self, client: &Client) -> Result<Vec<Event>> {
        let Some(category) = self.category else { return Ok(Vec::new()) };
        let (from, to) = (self.start.checked_sub(MARGIN).ok(), self.start.checked_add(MARGIN).ok());
        let target = export::between(SCAN.at(&[&category]), from, to).query("order", "id");
        let mut events: Vec<Event> =
            export::fetch(client, target.query("descending", "yes").query("limit", 10)).await?;
        events
            .retain(|event| event.start.duration_since(self.start).abs() <= MARGIN && !self.known.contains(&event.id));
        Ok(events)
    }

    /// The event that a creating write made: the one that it redirects to, or else the one that appeared.
    pub async fn identify(&self, client: &Client, sent: Result<Option<String>>, title: &str) -> Result<EventId> {
        let named = sent.as_ref().ok().and_then(|redirect| numbers_after(redirect.as_deref()?, "/event/").next());
        let look = async {
            if named.is_some() {
                return Ok(named);
            }
            let appeared = self.appeared(client).await?;
            only_new(appeared.iter().filter(|event| event.title == title).map(|event| event.id).collect())
        };
        confirm(sent, look).await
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
