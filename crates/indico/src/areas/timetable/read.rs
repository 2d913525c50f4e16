use std::collections::{BTreeSet, HashMap};

use futures::future::try_join_all;
use indico_model::ids::{EventId, SessionId};
use indico_model::time::Zone;
use indico_model::{Error, Result, if_allowed};

use super::wire::Days;
use super::{Entry, Timetable};
use crate::events::{self, Event, Ids, clocks};
use crate::export;
use crate::html::{json_after, numbers_after};
use crate::http::{Client, Route, draft_programme};

pub const READ: Route = Route::get("export/timetable/{event}.json").also(&[events::READ, MY_SESSIONS, READ_SESSION]);
pub const READ_SESSION: Route = Route::get("event/{event}/manage/timetable/session/{session}/").also(&[events::READ]);
pub const READ_FOR_EDITING: Route = Route::group(&[READ, clocks::ASK]);
pub const MY_SESSIONS: Route = Route::get("event/{event}/sessions/mine");

impl Timetable {
    /// All that the caller may see. In a draft, that is the sessions which they coordinate.
    ///
    /// Indico gives the wall clock alone, so this needs no offsets from it. The instants are then good only with the
    /// timetable's own zone; to compare them with others, use [`Self::read_in`] or [`Self::read_with_event`].
    pub async fn read(client: &Client, event: EventId) -> Result<Self> {
        let days = exported_days(client, event).await?;
        if let Some(zone) = days.zone_by_our_tables() {
            return Self::of(vec![days], zone, false);
        }
        // A missing event has no export, a draft has no days, and a forbidden one has empty days.
        let zone = Event::read(client, event).await?.zone;
        Self::complete(client, event, days, zone).await
    }

    /// With true instants, given the event's zone.
    pub async fn read_in(client: &Client, event: EventId, zone: &Zone) -> Result<Self> {
        Self::complete(client, event, exported_days(client, event).await?, zone.clone()).await
    }

    /// Those of many events, without any that is a draft or closed to the caller.
    pub async fn read_many(client: &Client, events: &[&Event]) -> Result<HashMap<EventId, Self>> {
        /// Indico builds them one after the other, so a few exports side by side are faster than one.
        const PER_REQUEST: usize = 15;
        let ids: Vec<_> = events.iter().map(|event| event.id).collect();
        let exports =
            ids.chunks(PER_REQUEST).map(|ids| export::fetch::<HashMap<String, Days>>(client, READ.at(&[&Ids(ids)])));
        let mut all: HashMap<_, _> = try_join_all(exports.collect::<Vec<_>>()).await?.into_iter().flatten().collect();
        let of_event = |event: &&Event| {
            let days = all.remove(&event.id.to_string()).filter(|days| !days.0.is_empty())?;
            Some(Self::of(vec![days], event.zone.clone(), false).map(|timetable| (event.id, timetable)))
        };
        events.iter().filter_map(of_event).collect()
    }

    /// The event and its timetable, read side by side.
    pub async fn read_with_event(client: &Client, id: EventId) -> Result<(Event, Self)> {
        Self::read_beside(client, id, Event::read(client, id)).await
    }

    /// The same, with a zone that also agrees with the site where nothing is scheduled yet.
    pub async fn read_for_editing(client: &Client, id: EventId) -> Result<(Event, Self)> {
        let event = async {
            let mut event = Event::read(client, id).await?;
            clocks::align_throughout(client, &mut event).await?;
            Ok(event)
        };
        Self::read_beside(client, id, event).await
    }

    async fn read_beside(
        client: &Client,
        id: EventId,
        event: impl Future<Output = Result<Event>>,
    ) -> Result<(Event, Self)> {
        let (event, days) = tokio::try_join!(event, exported_days(client, id))?;
        let timetable = Self::complete(client, id, days, event.zone.clone()).await?;
        Ok((event, timetable))
    }

    async fn complete(client: &Client, event: EventId, days: Days, zone: Zone) -> Result<Self> {
        if !days.0.is_empty() {
            return Self::of(vec![days], zone, false);
        }
        let mut sessions = Vec::new();
        for session in coordinated_sessions(client, event).await? {
            sessions.extend(if_allowed(session_days(client, event, session).await)?);
        }
        if sessions.is_empty() {
            return Err(draft_programme(event));
        }
        Self::of(sessions, zone, true)
    }

    /// One session's blocks with their contents, for those who manage or coordinate it. In a large event this
    /// costs a fraction of the whole.
    pub async fn read_session(client: &Client, event: EventId, session: SessionId) -> Result<Self> {
        let days = session_days(client, event, session).await?;
        let zone = match days.zone_by_our_tables() {
            Some(zone) => zone,
            None => Event::read(client, event).await?.zone,
        };
        Self::of(vec![days], zone, true)
    }

    /// The same with true instants, given the event's zone.
    pub async fn read_session_in(client: &Client, event: EventId, session: SessionId, zone: &Zone) -> Result<Self> {
        Self::of(vec![session_days(client, event, session).await?], zone.clone(), true)
    }

    pub(super) fn of(parts: Vec<Days>, zone: Zone, is_partial: bool) -> Result<Self> {
        let mut entries = Vec::new();
        parts.into_iter().try_for_each(|days| days.flatten_in(&zone, &mut entries))?;
        entries.sort_by_key(|entry: &Entry| {
            (entry.start, entry.parent.unwrap_or(entry.id), entry.parent.is_some(), entry.id)
        });
        // A block that runs past midnight is listed under both days.
        entries.dedup_by_key(|entry| entry.id);
        Ok(Self { zone, entries, is_partial })
    }
}

async fn exported_days(client: &Client, event: EventId) -> Result<Days> {
    let mut export: HashMap<String, Days> = export::fetch(client, READ.at(&[&event])).await?;
    Ok(export.remove(&event.to_string()).unwrap_or_default())
}

pub async fn coordinated_sessions(client: &Client, event: EventId) -> Result<BTreeSet<SessionId>> {
    let page = client.if_entitled(client.read(MY_SESSIONS.at(&[&event])).page()).await?.unwrap_or_default();
    Ok(numbers_after(&page, "/manage/timetable/session/").collect())
}

async fn session_days(client: &Client, event: EventId, session: SessionId) -> Result<Days> {
    let page = client.read(READ_SESSION.at(&[&event, &session])).page().await?;
    let arguments = page.split_once("var timetableArgs = [").map(|(_, arguments)| arguments);
    let days = arguments.and_then(|arguments| json_after(arguments, "null,"));
    days.ok_or_else(|| Error::unsupported("This Indico's session page does not hold the timetable where we expect it."))
}
