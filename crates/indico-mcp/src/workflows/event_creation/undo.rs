//! Deleting the events that a call made.

use std::collections::BTreeMap;

use futures::future::try_join_all;
use indico::access::AccessEdited;
use indico::events::{self, Event, EventEdited, NewEventWatch, PublicationSet};
use indico::people::SubmittersJoined;
use indico::undo::{Record, Reversal, Undoing, as_conflict};
use indico::{Client, Route};
use indico_model::ids::EventId;
use indico_model::{Changes, Result, if_found};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::untouched::{self, Inspection};

#[derive(Default, Serialize, Deserialize)]
pub struct EventsCreated {
    /// What they are copies of.
    pub(super) original: Option<EventId>,
    pub(super) events: Vec<MadeEvent>,
    /// One that was asked for, and whose id is not known yet.
    pub(super) awaited: Option<NewEventWatch>,
    /// Whether one request makes them all.
    pub(super) is_series: bool,
    /// The last entry that the call left in their logs, if it got to its end.
    pub(super) log_mark: Option<u64>,
    /// Digests of a copy's contents and of its timetable.
    pub(super) programme: Option<[String; 2]>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct MadeEvent {
    pub id: EventId,
    /// Digests of its values, once the call has finished it.
    pub fields: BTreeMap<String, String>,
}

impl MadeEvent {
    pub fn new(id: EventId) -> Self {
        Self { id, fields: BTreeMap::new() }
    }
}

impl Record for EventsCreated {
    const KIND: &'static str = "events_created";
    const ROUTES: Route = Route::group(&[events::DELETE, events::FIND_AWAITED, untouched::CHECK]);
    /// They go with the events.
    const INCLUDES: &'static [&'static str] =
        &[AccessEdited::KIND, EventEdited::KIND, PublicationSet::KIND, SubmittersJoined::KIND];

    async fn reverse(mut self, undoing: &Undoing) -> Result<Reversal> {
        let client = &undoing.client;
        if let Some(awaited) = self.awaited.take() {
            self.events.extend(awaited.find(client, self.is_series).await?.into_iter().map(MadeEvent::new));
        }
        let inspection = Inspection::new(client, &self);
        let checks: Vec<_> = self.events.iter().map(|made| if_left(client, &inspection, made)).collect();
        let events: Vec<_> = try_join_all(checks).await?.into_iter().flatten().collect();
        if events.is_empty() {
            return Ok(Reversal::default());
        }
        let ids: Vec<_> = events.iter().map(|event| event.id).collect();
        let reversal = Reversal::new(events.iter().map(removal).collect(), async move |writer| {
            // An unfinished record finds a series by its first event.
            for id in ids.into_iter().rev() {
                events::delete(&writer, id).await?;
            }
            Ok(())
        });
        Ok(events.into_iter().fold(reversal, |reversal, event| reversal.deleting_whole(event.title)))
    }
}

/// `None` if it is gone already.
async fn if_left(client: &Client, inspection: &Inspection<'_>, made: &MadeEvent) -> Result<Option<Event>> {
    let checked = async {
        let Some(event) = if_found(Event::read(client, made.id).await)? else { return Ok(None) };
        inspection.require_untouched(&event, made).await.map(|()| Some(event))
    };
    checked.await.map_err(|error| as_conflict(format_args!("event {}", made.id), error))
}

fn removal(event: &Event) -> (String, Changes) {
    let dates = event.dates();
    let values = json!({"title": event.title, "start": dates.start, "end": dates.end, "timezone": dates.timezone});
    (format!("event {} {:?}", event.id, event.title), Changes::removing(values))
}
