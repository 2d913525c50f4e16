//! What every result about one abstract has.

use indico::abstracts;
use indico_model::time::Zone;

use crate::tools::prelude::*;

pub(super) const MAIL_RULES_UNSEEN: &str =
    "Indico mails the authors if the event has a rule for it, which only managers can see.";

#[derive(Serialize)]
pub(super) struct AboutAbstract<T = ()> {
    event_id: EventId,
    abstract_id: AbstractId,
    #[serde(flatten)]
    details: T,
    pub timezone: Zone,
    url: String,
}

impl AboutAbstract {
    pub fn new(client: &Client, event_id: EventId, abstract_id: AbstractId, timezone: Zone) -> Self {
        Self { event_id, abstract_id, details: (), timezone, url: abstracts::url(client, event_id, abstract_id) }
    }

    pub fn with<T>(&self, details: T) -> AboutAbstract<T> {
        let Self { event_id, abstract_id, .. } = *self;
        AboutAbstract { event_id, abstract_id, details, timezone: self.timezone.clone(), url: self.url.clone() }
    }
}
