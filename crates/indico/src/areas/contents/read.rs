//! Reading the contents of one event or of many.

use std::collections::HashMap;

use futures::future::try_join_all;
use indico_model::ids::EventId;
use indico_model::{EventType, Result};

use super::Contents;
use super::export::{WITH_CONTRIBUTIONS, WITH_SESSIONS};
use super::omitted::{OMITTED, Omitted};
use super::protected::drop_protected;
use crate::contributions::{self, Slots};
use crate::events::{self, Event, Ids, clocks};
use crate::http::{Client, REQUESTS_PER_TOKEN, Route};
use crate::{export, material};

pub const READ: Route = Route::group(&[events::READ, OMITTED, contributions::PROTECTED, material::LIST_ALL]);

impl Contents {
    pub async fn read(client: &Client, event: EventId) -> Result<Self> {
        let (contents, omitted) =
            tokio::try_join!(Self::exported(client, event, WITH_SESSIONS), Omitted::read(client, event))?;
        let mut contents = omitted.add_to(client, contents).await?;
        drop_protected(client, std::slice::from_mut(&mut contents)).await?;
        Ok(contents)
    }

    /// Without the sessions, which spares an export.
    pub async fn read_contributions(client: &Client, event: EventId) -> Result<Self> {
        let mut contents = Self::exported(client, event, WITH_CONTRIBUTIONS).await?;
        let header = contents.event.clone();
        let (posters, ()) = tokio::try_join!(
            Slots::of_posters(client, &header),
            drop_protected(client, std::slice::from_mut(&mut contents))
        )?;
        Ok(contents.with_times_of(&posters))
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
        // Only a conference shows contributions and sessions that are not in its timetable.
        let complete = |contents: Self| async move {
            match contents.event.kind {
                EventType::Conference => Omitted::read(client, contents.event.id).await?.add_to(client, contents).await,
                _ => Ok(contents),
            }
        };
        let mut all = try_join_all(exports.into_iter().flatten().map(complete)).await?;
        clocks::align_contents(client, all.iter_mut().map(|contents| &mut contents.event).collect::<Vec<_>>()).await?;
        drop_protected(client, &mut all).await?;
        let mut by_id: HashMap<_, _> = all.into_iter().map(|contents| (contents.event.id, contents)).collect();
        Ok(ids.iter().filter_map(|id| by_id.remove(id)).collect())
    }

    /// Adds the folders that only those who manage the material get to see.
    pub async fn add_hidden_material(&mut self, client: &Client) -> Result<()> {
        let parts = self.parts.iter_mut().filter(|part| part.has_unlisted_material);
        try_join_all(parts.map(|part| material::add_unlisted(client, part.owner, &mut part.material))).await.map(drop)
    }

    async fn exported(client: &Client, event: EventId, detail: &str) -> Result<Self> {
        let mut contents: Self = Event::read_as(client, event, detail).await?;
        clocks::align_contents(client, [&mut contents.event]).await?;
        Ok(contents)
    }
}
