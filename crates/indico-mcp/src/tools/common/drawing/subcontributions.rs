//! Reads subcontributions for the page alone. Only the export of a whole event has them.

use indico::events::Event;
use indico::{Client, contributions};
use indico_model::EventType;

use super::Drawing;
use super::card::{SubcontributionCard, names};

impl Drawing {
    /// Adds them unless the call has read them anyway. Where they cost too much or are refused, the page says so.
    pub async fn with_subcontributions(mut self, client: &Client, event: &Event) -> Self {
        if self.has_subcontributions || self.cards.iter().all(|card| card.contribution.is_none()) {
            return self;
        }
        let is_small = self
            .talk_count
            .map_or(event.kind != EventType::Conference, |count| count <= contributions::MOST_IN_A_QUICK_EXPORT);
        let exported = match is_small {
            true => contributions::subcontributions_in(&client.without_warnings(), event.id).await.ok(),
            false => None,
        };
        self.omits_subcontributions = exported.is_none();
        let mut parts = exported.unwrap_or_default();
        let part = |stored: contributions::Subcontribution| SubcontributionCard {
            minutes: stored.minutes.unwrap_or_default().into(),
            people: names(&stored.speakers),
            title: stored.title,
            change: None,
            assumed: Vec::new(),
        };
        for card in &mut self.cards {
            let stored = card.contribution.and_then(|id| parts.remove(&id));
            card.subcontributions = stored.into_iter().flatten().map(part).collect();
        }
        self
    }
}
