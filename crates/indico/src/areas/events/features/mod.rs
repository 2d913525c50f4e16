//! The parts of Indico that an event has to turn on before it can use them.
//!
//! Turning one on brings back whatever was open when it was turned off, which Indico does not show until then.

mod holdings;
mod undo;

use std::collections::HashMap;

use indico_model::ids::EventId;
use indico_model::{Changes, Error, Result, if_allowed};
use serde::{Deserialize, Serialize};

pub(super) use holdings::Holdings;
pub use undo::{FeatureEnabled, unless_off_again};

use crate::html::select;
use crate::http::{Client, Route, Verb, Writer, confirm};

const FEATURES: Route = Route::get("event/{event}/manage/features/");
const DISABLE: Route = Route::new(Verb::Delete, "event/{event}/manage/features/{feature}");
pub(super) const READ: Route = Route::group(&[FEATURES, holdings::READ]);
pub const ENABLE: Route = Route::new(Verb::Put, "event/{event}/manage/features/{feature}").also(&[READ]);
/// For [`DisabledFeature::enable_checked`].
pub const ENABLE_CHECKED: Route = Route::group(&[ENABLE, DISABLE]);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Feature {
    Abstracts,
    Papers,
    Payment,
    Registration,
    Surveys,
}

/// A feature that is off, and that the caller may turn on. Until then, none of its pages can be read.
#[derive(Debug, Clone, Copy)]
pub struct DisabledFeature {
    feature: Feature,
    event: EventId,
}

impl Feature {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Abstracts => "abstracts",
            Self::Papers => "papers",
            Self::Payment => "payment",
            Self::Registration => "registration",
            Self::Surveys => "surveys",
        }
    }

    /// `None` if it is on. Someone who manages only that part of the event may not see the switch, and gets `None`
    /// too; their next request then tells them if it is off.
    pub async fn if_disabled(self, client: &Client, event: EventId) -> Result<Option<DisabledFeature>> {
        let is_off = if_allowed(self.is_on(client, event).await)? == Some(false);
        Ok(is_off.then_some(DisabledFeature { feature: self, event }))
    }

    async fn is_on(self, client: &Client, event: EventId) -> Result<bool> {
        let name = self.name();
        switches(client, event).await?.remove(name).ok_or_else(|| {
            Error::disabled(format!("Indico does not offer the {name} feature for this event; it needs a conference."))
        })
    }
}

/// The switches that the event has, by name, and whether each is on.
async fn switches(client: &Client, event: EventId) -> Result<HashMap<String, bool>> {
    let page = client.read(FEATURES.at(&[&event])).document().await?;
    let inputs = select(page.root_element(), "#features-container input").into_iter();
    Ok(inputs.filter_map(|input| Some((input.attr("name")?.to_owned(), input.attr("checked").is_some()))).collect())
}

pub(super) async fn enabled(client: &Client, event: EventId) -> Result<Vec<Feature>> {
    let switches = switches(client, event).await?;
    let all = [Feature::Abstracts, Feature::Papers, Feature::Registration, Feature::Surveys];
    Ok(all.into_iter().filter(|feature| switches.get(feature.name()) == Some(&true)).collect())
}

impl DisabledFeature {
    pub fn changes(self) -> Changes {
        let mut changes = Changes::default();
        changes.note(&format!("{}_feature", self.feature.name()), "off", "on");
        changes
    }

    pub async fn enable(self, writer: &Writer) -> Result<()> {
        let (Self { feature, event }, name) = (self, self.feature.name());
        let recording = writer.recording(&FeatureEnabled { event, feature, held: None });
        let sent = recording.write(ENABLE.at(&[&event, &name]), format!("turning on the {name} feature")).done().await;
        confirm(sent, async { Ok(feature.is_on(writer, event).await?.then_some(())) }).await?;
        if writer.keeps_records() {
            recording.amend(&FeatureEnabled {
                event,
                feature,
                held: Holdings::read(writer, event, feature).await.ok(),
            });
        }
        Ok(())
    }

    async fn disable(self, writer: &Writer) -> Result<()> {
        let name = self.feature.name();
        writer.write(DISABLE.at(&[&self.event, &name]), format!("turning the {name} feature off again")).done().await
    }

    /// Turns it on and runs `check` on what came back with it. If that fails, it is turned off again. A cancellation
    /// does not part these steps, provided that `check` uses the writer that it is handed.
    pub async fn enable_checked<T, F>(self, writer: &Writer, check: impl FnOnce(Writer) -> F) -> Result<T>
    where
        F: Future<Output = Result<T>>,
    {
        writer.require_uncancelled()?;
        let writer = writer.uncancellable();
        self.enable(&writer).await?;
        let refusal = match check(writer.clone()).await {
            Ok(found) => return Ok(found),
            Err(refusal) => refusal,
        };
        Err(match self.disable(&writer).await {
            Ok(()) => refusal,
            Err(error) => refusal.and(format_args!("The feature may still be on: {}", error.message)),
        })
    }
}
