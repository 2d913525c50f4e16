//! When contributions take place, as Indico's pages show it: a poster lasts as long as its block, whatever time it has
//! itself.

use std::collections::HashMap;

use futures::future::try_join_all;
use indico_model::ids::{ContributionId, EventId, PublicId};
use indico_model::time::{LocalTime, SignedDuration, Zone};
use indico_model::{EventType, Result};
use serde::Deserialize;

use super::ContributionPage;
use crate::contributions::Contribution;
use crate::events::{Event, clocks};
use crate::export::{self, ExportTime};
use crate::http::{Client, Route};
use crate::timetable;

pub const SLOTS: Route = Route::group(&[timetable::READ, SESSION_TYPES, super::PAGE]);
const SESSION_TYPES: Route = Route::get("event/{event}/manage/sessions/types/");

const EVENTS_PER_REQUEST: usize = 25;

#[derive(Debug, Clone)]
pub struct Slot {
    pub start: LocalTime,
    pub end: LocalTime,
    pub timezone: Zone,
    pub is_poster: bool,
    public_id: PublicId,
}

impl Slot {
    pub fn length_in(&self, zone: &Zone) -> SignedDuration {
        zone.stored(self.end).duration_since(zone.stored(self.start))
    }
}

/// The scheduled contributions that the caller may see, even where they may not see the event. A draft has none.
#[derive(Default)]
pub struct Slots(HashMap<ContributionId, Slot>);

impl Slots {
    pub async fn read(client: &Client, events: &[EventId]) -> Result<Self> {
        type Days = HashMap<String, HashMap<String, Entry>>;

        let export = |events: &[EventId]| {
            let ids = events.iter().map(EventId::to_string).collect::<Vec<_>>().join("-");
            export::fetch::<HashMap<String, Days>>(client, timetable::READ.at(&[&ids]))
        };
        let exports = try_join_all(events.chunks(EVENTS_PER_REQUEST).map(export)).await?;
        let days = exports.into_iter().flat_map(HashMap::into_values).flat_map(HashMap::into_values);
        let mut slots = Self::default();
        days.flat_map(HashMap::into_values).for_each(|entry| slots.add(entry, false));
        Ok(slots)
    }

    /// The posters alone. The timetable is not read where there can be none.
    pub async fn of_posters(client: &Client, event: &Event) -> Result<Self> {
        Self::posters_in(client, event.id, event.kind, event.can_manage).await
    }

    async fn posters_in(client: &Client, event: EventId, kind: EventType, can_manage: bool) -> Result<Self> {
        if kind != EventType::Conference || (can_manage && has_no_session_types(client, event).await?) {
            return Ok(Self::default());
        }
        let mut slots = Self::read(client, &[event]).await?;
        slots.0.retain(|_, slot| slot.is_poster);
        Ok(slots)
    }

    /// An event and, if they are wanted, its posters: to be awaited beside a list of its contributions, which takes
    /// longer.
    pub async fn with_event(client: &Client, id: EventId, wants_posters: bool) -> Result<(Event, Self)> {
        let mut event: Event = Event::read_as(client, id, "events").await?;
        let posters = Self::posters_in(client, id, event.kind, event.can_manage);
        let posters = async move { if wants_posters { posters.await } else { Ok(Self::default()) } };
        // Slots are on the event's clock, so they need not wait for its zone.
        let ((), posters) = tokio::try_join!(biased; clocks::align_contents(client, [&mut event]), posters)?;
        Ok((event, posters))
    }

    fn add(&mut self, entry: Entry, is_poster: bool) {
        if let Some((id, public_id)) = entry.contribution_id.zip(entry.friendly_id) {
            let (start, end) = (entry.start_date.local(), entry.end_date.local());
            let timezone = Zone::named_by_site(&entry.start_date.tz);
            self.0.insert(id, Slot { start, end, timezone, is_poster, public_id });
        }
        entry.entries.into_values().for_each(|inner| self.add(inner, entry.is_poster));
    }

    pub fn get(&self, contribution: ContributionId) -> Option<&Slot> {
        self.0.get(&contribution)
    }

    pub fn numbered(&self, wanted: PublicId) -> Option<ContributionId> {
        self.0.iter().find(|(_, slot)| slot.public_id == wanted).map(|(id, _)| *id)
    }

    /// Gives the contributions these times in place of their own. `zone` is the event's.
    pub fn apply_to(&self, contributions: &mut [Contribution], zone: &Zone) {
        for contribution in contributions {
            if let Some(slot) = self.get(contribution.id) {
                (contribution.start, contribution.duration) = (Some(zone.stored(slot.start)), slot.length_in(zone));
            }
        }
    }
}

/// Only its type makes a poster session.
async fn has_no_session_types(client: &Client, event: EventId) -> Result<bool> {
    let dialog = client.if_entitled(client.read(SESSION_TYPES.at(&[&event])).page()).await?;
    Ok(dialog.is_some_and(|dialog| dialog.contains("js-new-type") && !dialog.contains("js-edit-type")))
}

impl Contribution {
    /// `None` while it is unscheduled. `header` is `None` for a caller who may see the contribution but not its event.
    /// `page` is awaited only if it may spare reading the timetable.
    pub async fn slot(
        &self,
        client: &Client,
        event: EventId,
        header: Option<&Event>,
        page: impl Future<Output = Result<Option<ContributionPage>>>,
    ) -> Result<Option<Slot>> {
        let Some((start, end)) = self.start.zip(self.end()) else { return Ok(None) };
        let timezone = header.map_or(Zone::UTC, |header| header.zone.clone());
        let (start, end) = (timezone.local(start), timezone.local(end));
        let own = Slot { start, end, timezone, is_poster: false, public_id: self.public_id };
        if let Some(header) = header
            && (header.kind != EventType::Conference
                || self.session_title.is_none()
                || page.await?.is_some_and(|page| page.shows_length(self.duration)))
        {
            return Ok(Some(own));
        }
        Ok(Some(Slots::read(client, &[event]).await?.0.remove(&self.id).unwrap_or(own)))
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entry {
    /// In the event's zone, by Indico's own tables.
    start_date: ExportTime,
    end_date: ExportTime,
    contribution_id: Option<ContributionId>,
    friendly_id: Option<PublicId>,
    #[serde(default)]
    is_poster: bool,
    #[serde(default)]
    entries: HashMap<String, Entry>,
}
