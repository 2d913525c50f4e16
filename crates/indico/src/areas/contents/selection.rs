//! A few contributions and subcontributions from each of several events.

use std::collections::HashSet;

use futures::future::try_join_all;
use indico_model::Result;
use indico_model::ids::EventId;

use super::export::WITH_CONTRIBUTIONS;
use super::protected::drop_protected;
use super::{ContentItem, Contents};
use crate::contributions::{self, Slots};
use crate::events::{self, Event, Ids, clocks};
use crate::http::{Client, Route};
use crate::{export, material};

pub const SELECT: Route = Route::group(&[events::READ, contributions::PROTECTED, material::LIST_ALL]);

const EVENTS_PER_REQUEST: usize = 15;

pub struct Selection {
    pub event: Event,
    pub parts: Vec<ContentItem>,
    /// Whether the export had no contribution at all, as that of a draft has none.
    pub looks_empty: bool,
}

impl Selection {
    /// Only what `is_wanted` costs anything beyond the export.
    pub async fn read(
        client: &Client,
        events: &[EventId],
        is_wanted: &(dyn Fn(&ContentItem) -> bool + Sync),
    ) -> Result<Vec<Self>> {
        let export = |ids| {
            export::fetch::<Vec<Contents>>(client, events::READ.at(&[&Ids(ids)]).query("detail", WITH_CONTRIBUTIONS))
        };
        let exports = try_join_all(events.chunks(EVENTS_PER_REQUEST).map(export)).await?;
        let mut all: Vec<_> = exports.into_iter().flatten().collect();
        let mut without_contributions = HashSet::new();
        for Contents { event, parts } in &mut all {
            without_contributions.extend(parts.iter().all(|it| it.owner.contribution().is_none()).then_some(event.id));
            // Whether a subcontribution may be seen goes by its contribution.
            let wanted: HashSet<_> =
                parts.iter().filter(|it| is_wanted(it)).map(|it| it.owner.contribution()).collect();
            parts.retain(|part| wanted.contains(&part.owner.contribution()));
        }
        let mut headers: Vec<_> = all.iter().map(|contents| contents.event.clone()).collect();
        tokio::try_join!(clocks::align_contents(client, &mut headers), drop_protected(client, &mut all))?;
        let selections = all.into_iter().zip(headers).map(|(contents, event)| {
            let looks_empty = without_contributions.contains(&event.id);
            Self::of(client, Contents { event, ..contents }, is_wanted, looks_empty)
        });
        try_join_all(selections.collect::<Vec<_>>()).await
    }

    async fn of(
        client: &Client,
        mut contents: Contents,
        is_wanted: &(dyn Fn(&ContentItem) -> bool + Sync),
        looks_empty: bool,
    ) -> Result<Self> {
        contents.parts.retain(is_wanted);
        if !contents.parts.is_empty() {
            let posters = Slots::of_posters(client, &contents.event).await?;
            contents = contents.with_times_of(&posters);
        }
        Ok(Self { event: contents.event, parts: contents.parts, looks_empty })
    }
}

impl ContentItem {
    /// As [`material::has_any`], mostly with no request.
    pub async fn has_material(&self, client: &Client) -> Result<Option<bool>> {
        if self.has_unlisted_material || self.material.is_empty() {
            return Ok(Some(self.has_unlisted_material));
        }
        material::has_any_beside(client, self.owner, &self.material).await
    }
}
