//! When contributions take place, as Indico's pages show it: a poster lasts as long as its block, whatever time it has
//! itself.

use std::collections::HashMap;

use indico_model::ids::{ContributionId, EventId, PublicId};
use indico_model::people::StoredPerson;
use indico_model::time::{LocalTime, SignedDuration, Zone};
use indico_model::{EventType, Place, Result};

use super::ContributionPage;
use crate::contributions::Contribution;
use crate::events::{Event, clocks};
use crate::http::{Client, Route};
use crate::timetable::{self, PublishedEntry};

pub const SLOTS: Route = Route::group(&[timetable::READ, SESSION_TYPES, super::PAGE]);
const SESSION_TYPES: Route = Route::get("event/{event}/manage/sessions/types/");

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
        Ok(Self::of(&PublishedEntry::all_in(client, events).await?))
    }

    pub fn of(timetable: &[PublishedEntry]) -> Self {
        let slot = |PublishedEntry { entry, start, end, timezone }: &PublishedEntry| {
            let (id, public_id) = entry.contribution?;
            let is_poster = entry.session.as_ref().is_some_and(|session| session.is_poster);
            Some((id, Slot { start: *start, end: *end, timezone: timezone.clone(), is_poster, public_id }))
        };
        Self(timetable.iter().filter_map(slot).collect())
    }

    pub fn only_posters(mut self) -> Self {
        self.0.retain(|_, slot| slot.is_poster);
        self
    }

    pub async fn of_posters(client: &Client, event: &Event) -> Result<Self> {
        Ok(Self::of(&timetable_with_posters(client, event).await?).only_posters())
    }

    /// An event and, if they are wanted, its posters: to be awaited beside a list of its contributions, which takes
    /// longer.
    pub async fn with_event(client: &Client, id: EventId, wants_posters: bool) -> Result<(Event, Self)> {
        let mut event = Event::read_unaligned(client, id).await?;
        let unaligned = event.clone();
        let posters =
            async { if wants_posters { Self::of_posters(client, &unaligned).await } else { Ok(Self::default()) } };
        // Slots are on the event's clock, so they need not wait for its zone.
        let ((), posters) = tokio::try_join!(biased; clocks::align_contents(client, [&mut event]), posters)?;
        Ok((event, posters))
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

/// Empty, and not read, where there can be no posters.
pub async fn timetable_with_posters(client: &Client, event: &Event) -> Result<Vec<PublishedEntry>> {
    if event.kind != EventType::Conference || (event.can_manage && has_no_session_types(client, event.id).await?) {
        return Ok(Vec::new());
    }
    PublishedEntry::all_in(client, &[event.id]).await
}

/// Only its type makes a poster session.
async fn has_no_session_types(client: &Client, event: EventId) -> Result<bool> {
    let dialog = client.if_entitled(client.read(SESSION_TYPES.at(&[&event])).page()).await?;
    Ok(dialog.is_some_and(|dialog| dialog.contains("js-new-type") && !dialog.contains("js-edit-type")))
}

impl Contribution {
    /// What a timetable tells of it, which is no track, type, keyword or author. [`Slots::apply_to`] adds its time.
    pub fn in_timetable(PublishedEntry { entry, .. }: PublishedEntry) -> Option<Self> {
        let (id, public_id) = entry.contribution?;
        let (session_id, session_title) = entry.session.map(|session| (session.id, session.title)).unzip();
        Some(Self {
            id,
            public_id,
            title: entry.title,
            description: entry.description,
            start: None,
            duration: SignedDuration::ZERO,
            session_id,
            session_title,
            block: entry.block,
            place: Place { venue_name: Some(entry.venue), room_name: Some(entry.room), address: None },
            people: entry.people.into_iter().map(|person| StoredPerson { speaker: Some(true), ..person }).collect(),
            track: None,
            track_id: None,
            kind: None,
            keywords: Vec::new(),
            code: entry.code,
            board_number: entry.board_number,
            custom_fields: Vec::new(),
            subcontributions: Vec::new(),
        })
    }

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
