//! Reading the contents of one event or of many.

use std::collections::HashMap;

use futures::future::try_join_all;
use indico_model::ids::{ContributionId, EventId};
use indico_model::{EventType, Result};

use super::export::{WITH_CONTRIBUTIONS, WITH_SESSIONS, WITHOUT_PROGRAMME};
use super::protected::drop_protected;
use super::sessions::{SESSIONS, ScheduledSessions, add_blockless, managed_sessions};
use super::{ContentItem, Contents, InSession};
use crate::contributions::{self, Contribution, ContributionPage, Slots};
use crate::events::{self, Event, Ids, clocks};
use crate::http::{Client, REQUESTS_PER_TOKEN, Route};
use crate::{Owner, export, material};

pub const READ: Route = Route::group(&[
    events::READ,
    SESSIONS,
    contributions::LIST_FOR_MANAGERS,
    contributions::PROTECTED,
    material::LIST_ALL,
]);
pub const READ_ONE: Route = Route::group(&[events::READ, contributions::READ, contributions::SLOTS, material::LIST]);

impl Contents {
    pub async fn read(client: &Client, event: EventId) -> Result<Self> {
        let (contents, scheduled, managed) = tokio::try_join!(
            Self::exported(client, event),
            ScheduledSessions::read(client, event),
            managed_sessions(client, event)
        )?;
        let mut contents = add_blockless(client, scheduled.add_to(contents), managed).await?;
        drop_protected(client, std::slice::from_mut(&mut contents)).await?;
        Ok(contents)
    }

    /// Without the sessions, which spares an export.
    pub async fn read_contributions(client: &Client, event: EventId) -> Result<Self> {
        let mut contents = Self::exported(client, event).await?;
        let header = contents.event.clone();
        let (posters, ()) = tokio::try_join!(
            Slots::of_posters(client, &header),
            drop_protected(client, std::slice::from_mut(&mut contents))
        )?;
        Ok(contents.with_times_of(&posters))
    }

    /// The event and one contribution with its material but no minutes, at a cost that does not grow with the event.
    /// `None` in a meeting and for a contribution with parts, of which only an export tells enough.
    pub async fn read_one(client: &Client, event: EventId, id: ContributionId) -> Result<Option<Self>> {
        let Some(page) = ContributionPage::read(client, event, id).await?.filter(|page| page.parts.is_empty()) else {
            return Ok(None);
        };
        let owner = Owner::Contribution(event, id);
        let (mut contents, contribution, material): (Self, _, _) = tokio::try_join!(
            Self::exported_as(client, event, WITHOUT_PROGRAMME),
            Contribution::read(client, event, id),
            material::folders_of(client, owner)
        )?;
        let slot = contribution.slot(client, event, Some(&contents.event), async { Ok(Some(page)) }).await?;
        let poster_start = slot.filter(|slot| slot.is_poster).map(|slot| contents.event.zone.stored(slot.start));
        contents.parts.push(ContentItem {
            owner,
            start: poster_start.or(contribution.start),
            speakers: contribution.speakers().cloned().collect(),
            title: contribution.title,
            description: contribution.description,
            session: contribution.session_id.map(InSession::Known),
            note: None,
            material,
            has_unlisted_material: true,
            url: contributions::url(client, event, id),
        });
        Ok(Some(contents))
    }

    pub(super) fn with_times_of(mut self, posters: &Slots) -> Self {
        for part in &mut self.parts {
            if let Some(slot) = part.owner.contribution().and_then(|contribution| posters.get(contribution)) {
                part.start = Some(self.event.zone.stored(slot.start));
            }
        }
        self.in_order()
    }

    /// In the order given, less any events that have vanished. It takes as many exports as may run side by side.
    pub async fn read_many(client: &Client, ids: &[EventId]) -> Result<Vec<Self>> {
        let export =
            |ids| export::fetch::<Vec<Self>>(client, events::READ.at(&[&Ids(ids)]).query("detail", WITH_SESSIONS));
        let exports = try_join_all(ids.chunks(ids.len().div_ceil(REQUESTS_PER_TOKEN).max(1)).map(export)).await?;
        let complete = |contents: Self| contents.with_unscheduled(client);
        let mut all = try_join_all(exports.into_iter().flatten().map(complete)).await?;
        clocks::align_contents(client, all.iter_mut().map(|contents| &mut contents.event).collect::<Vec<_>>()).await?;
        drop_protected(client, &mut all).await?;
        let mut by_id: HashMap<_, _> = all.into_iter().map(|contents| (contents.event.id, contents)).collect();
        Ok(ids.iter().filter_map(|id| by_id.remove(id)).collect())
    }

    /// Adds to an export with sessions what is in no block. Only a conference shows such things.
    async fn with_unscheduled(mut self, client: &Client) -> Result<Self> {
        let event = self.event.id;
        if self.event.kind != EventType::Conference {
            return Ok(self);
        }
        // The managers' list shows, at a tenth of the cost, whether a second export would add anything.
        let omitted = async {
            let is_omitted = |it: &Contribution| it.session_id.is_some() && it.block.is_none();
            match contributions::list_for_managers(client, event).await? {
                Some(contributions) if !contributions.iter().any(is_omitted) => Ok(Vec::new()),
                _ => Event::read_as(client, event, WITH_CONTRIBUTIONS).await.map(|all: Self| all.parts),
            }
        };
        let (omitted, managed) = tokio::try_join!(omitted, managed_sessions(client, event))?;
        self.parts.extend(omitted);
        add_blockless(client, self, managed).await
    }

    /// Adds the folders that only those who manage the material get to see.
    pub async fn add_hidden_material(&mut self, client: &Client) -> Result<()> {
        let parts = self.parts.iter_mut().filter(|part| part.has_unlisted_material);
        try_join_all(parts.map(|part| material::add_unlisted(client, part.owner, &mut part.material))).await.map(drop)
    }

    async fn exported(client: &Client, event: EventId) -> Result<Self> {
        Self::exported_as(client, event, WITH_CONTRIBUTIONS).await
    }

    async fn exported_as(client: &Client, event: EventId, detail: &str) -> Result<Self> {
        let mut contents: Self = Event::read_as(client, event, detail).await?;
        clocks::align_contents(client, [&mut contents.event]).await?;
        Ok(contents)
    }
}
