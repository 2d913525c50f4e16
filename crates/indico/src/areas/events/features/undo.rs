//! Turning a feature off again, unless that would hide later work. It then stays on, which is no conflict.

use indico_model::ids::EventId;
use indico_model::{Changes, Code, Result};
use serde::{Deserialize, Serialize};

use super::{DisabledFeature, ENABLE_CHECKED, Feature, Holdings};
use crate::events::log::{self, Log};
use crate::http::{Client, Route, confirm};
use crate::undo::{Record, Reversal, Undoing};

#[derive(Serialize, Deserialize)]
pub struct FeatureEnabled {
    pub(super) event: EventId,
    pub(super) feature: Feature,
    /// What came back with it, which cannot be read until it is on.
    pub(super) held: Option<Holdings>,
}

impl Record for FeatureEnabled {
    const KIND: &'static str = "feature_enabled";
    const ROUTES: Route = Route::group(&[ENABLE_CHECKED, log::READ]);

    async fn reverse(self, undoing: &Undoing) -> Result<Reversal> {
        let (client, Self { event, feature, .. }) = (&undoing.client, &self);
        let (event, feature) = (*event, *feature);
        // What the rest of the change put there is still in place, and cannot be told from later work until it is gone.
        let is_alone = undoing.stored.len() == 1;
        if !feature.is_on(client, event).await? || (is_alone && self.stays_on(client).await?) {
            return Ok(Reversal::default());
        }
        let mut changes = Changes::default();
        let to = if is_alone { "off" } else { "off, unless it holds later work" };
        changes.note(&format!("{}_feature", feature.name()), "on", to);
        Ok(Reversal::new(vec![(format!("event {event}"), changes)], async move |writer| {
            if !is_alone && self.stays_on(&writer).await? {
                return Ok(());
            }
            let sent = DisabledFeature { feature, event }.disable(&writer).await;
            confirm(sent, async { Ok((!feature.is_on(&writer, event).await?).then_some(())) }).await
        }))
    }
}

impl FeatureEnabled {
    /// Also tells the caller why.
    async fn stays_on(&self, client: &Client) -> Result<bool> {
        let Some(gain) = self.held.clone().unwrap_or_default().gained(client, self.event, self.feature).await? else {
            return Ok(false);
        };
        if self.held.is_none() && self.is_last_in_the_log(client).await? {
            return Ok(false);
        }
        client.warn(format!("The {} feature stays on, as turning it off would hide {gain}.", self.feature.name()));
        Ok(true)
    }

    /// Indico does not translate the names of modules.
    async fn is_last_in_the_log(&self, client: &Client) -> Result<bool> {
        let newest = Log::of_event(client, self.event, None, None).page(1).await?.entries;
        Ok(newest.first().is_some_and(|entry| entry.module == "Features"))
    }
}

/// An undo turns the feature off last, so one that is called again has nothing left to do behind it.
pub fn unless_off_again(undoing: &Undoing, reversal: Result<Reversal>) -> Result<Reversal> {
    match reversal {
        Err(error) if error.code == Code::Disabled && !undoing.records::<FeatureEnabled>()?.is_empty() => {
            Ok(Reversal::default())
        }
        other => other,
    }
}
