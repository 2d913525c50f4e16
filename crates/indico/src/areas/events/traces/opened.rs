//! What of an event has been opened to more people since some moment, as far as its log tells.

use std::collections::BTreeMap;

use indico_model::events::LogRealm;
use indico_model::ids::{ContributionId, EventId};
use indico_model::time::Timestamp;
use indico_model::{Result, if_allowed};
use serde::Deserialize;
use serde_json::Value;

use crate::events::log::Log;
use crate::http::Client;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum OpenedScope {
    Event,
    /// It was a draft.
    Programme,
    Contribution(ContributionId),
}

#[derive(Deserialize)]
struct Entry {
    time: Timestamp,
    module: String,
    description: String,
    meta: Value,
    payload: Value,
}

impl Entry {
    /// The thing, with how open it was and is. The log has these words in English on every site.
    fn change(&self) -> Option<(OpenedScope, [usize; 2])> {
        let modes = || {
            let modes = self.payload.get("Changes")?.get("Protection mode")?;
            let rank = |side: usize| {
                ["Protected", "Inheriting", "Public"]
                    .iter()
                    .position(|it| modes.get(side).is_some_and(|mode| mode == it))
            };
            Some([rank(0)?, rank(1)?])
        };
        match (self.module.as_str(), self.description.as_str()) {
            ("Contributions", "Contributions published") => Some((OpenedScope::Programme, [0, 1])),
            ("Contributions", "Contributions unpublished") => Some((OpenedScope::Programme, [1, 0])),
            ("Contributions", _) => Some((
                OpenedScope::Contribution(Deserialize::deserialize(self.meta.get("contribution_id")?).ok()?),
                modes()?,
            )),
            ("Event", _) => Some((OpenedScope::Event, modes()?)),
            _ => None,
        }
    }
}

/// What has been closed again does not count. Empty for all but the event's managers, who alone may read the log.
pub async fn opened_since(client: &Client, event: EventId, moment: Timestamp) -> Result<Vec<OpenedScope>> {
    let log = Log::of_event(client, event, Some(LogRealm::Management), None);
    let entries = if_allowed(log.newest(move |entry: &Entry| entry.time > moment).await)?.unwrap_or_default();
    let mut openness = BTreeMap::new();
    for (thing, [from, to]) in entries.iter().filter_map(Entry::change) {
        openness.entry(thing).or_insert([from, to])[0] = from;
    }
    Ok(openness.into_iter().filter(|(_, [then, now])| now > then).map(|(thing, _)| thing).collect())
}
