//! Moving an event back. A protection that it was given for the move has a record of its own.

use indico::access::Access;
use indico::events::{self, Event};
use indico::undo::{Record, Reversal, Undoing, as_conflict, must_restore};
use indico::{Owner, Route, Writer};
use indico_model::ids::{CategoryId, EventId};
use indico_model::{Changes, Error, Result};
use serde::{Deserialize, Serialize};

use super::CategoryMove;

#[derive(Serialize, Deserialize)]
pub struct EventRefiled {
    pub(super) event: EventId,
    pub(super) from: CategoryId,
    pub(super) to: CategoryId,
}

impl Record for EventRefiled {
    const KIND: &'static str = "event_refiled";
    const ROUTES: Route = super::ROUTES;

    async fn reverse(self, undoing: &Undoing) -> Result<Reversal> {
        let (client, Self { event, from, to }) = (&undoing.client, self);
        let (thing, now) = (format!("event {event}"), Event::read(client, event).await?.category.map(|(id, _)| id));
        if !must_restore(&thing, "category_id", [&Some(from), &Some(to)], &now)? {
            return Ok(Reversal::default());
        }
        let read = tokio::try_join!(CategoryMove::between(client, to, from), Access::load(client, Owner::Event(event)));
        let (back, access) = read.map_err(|error| as_conflict(&thing, error))?;
        if !back.to.can_create_events {
            return Err(Error::conflict(format!("The token's user may no longer put events into category {from}.")));
        }
        let opening = back.opens(&access).then(|| format!("All who may open category {from} can open {thing} again."));
        let mut changes = Changes::default();
        changes.note("category_id", to, from);
        let move_back = async move |writer: Writer| events::move_to(&writer, event, from).await.map(drop);
        Ok(Reversal::new(vec![(thing, changes)], move_back).opening(opening))
    }
}
