//! One row of the index's answer.

use std::collections::BTreeMap;

use indico_model::ids::{AttachmentId, ContributionId, EventId, SubcontributionId};
use indico_model::time::Timestamp;
use serde::Deserialize;

use crate::Owner;
use crate::http::Client;

#[derive(Deserialize)]
pub struct Hit {
    pub event_id: EventId,
    contribution_id: Option<ContributionId>,
    subcontribution_id: Option<SubcontributionId>,
    pub attachment_id: Option<AttachmentId>,
    pub title: String,
    #[serde(default, alias = "description", alias = "content")]
    pub text: String,
    #[serde(rename = "start_dt")]
    pub start: Option<Timestamp>,
    /// A contribution's own, in minutes.
    pub duration: Option<f64>,
    /// The passages that match, by field. Only a plugin gives them.
    #[serde(default)]
    highlight: BTreeMap<String, Vec<String>>,
    /// The event, then the contribution.
    #[serde(default)]
    event_path: Vec<Titled>,
    #[serde(default)]
    persons: Vec<Named>,
    /// From the root of the host.
    url: String,
}

#[derive(Deserialize)]
struct Named {
    name: String,
}

#[derive(Deserialize)]
struct Titled {
    title: String,
}

impl Hit {
    /// The index names no session, so what is a session's counts as its event's.
    pub fn owner(&self) -> Owner {
        match (self.contribution_id, self.subcontribution_id) {
            (Some(contribution), Some(part)) => Owner::Subcontribution(self.event_id, contribution, part),
            (Some(contribution), None) => Owner::Contribution(self.event_id, contribution),
            (None, _) => Owner::Event(self.event_id),
        }
    }

    pub fn event_title(&self) -> Option<&str> {
        self.event_path.first().map(|event| event.title.as_str())
    }

    pub fn highlight(&self) -> Option<String> {
        let passages: Vec<_> = self.highlight.values().flatten().map(String::as_str).collect();
        (!passages.is_empty()).then(|| passages.join(" … ").replace("<em>", "").replace("</em>", ""))
    }

    /// Speakers and authors, whom the index does not tell apart.
    pub fn people(&self) -> Vec<String> {
        self.persons.iter().map(|person| person.name.clone()).collect()
    }

    pub fn url(&self, client: &Client) -> String {
        client.site().base().join(&self.url).map(String::from).unwrap_or_default()
    }
}
