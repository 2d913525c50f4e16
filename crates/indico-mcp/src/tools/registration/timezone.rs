//! The timezone in which registrations' times are shown.

use indico::Client;
use indico::events::Event;
use indico_model::ids::EventId;
use indico_model::time::Zone;
use indico_model::{Result, if_allowed};

/// The event's timezone; UTC for a token that is only for registrations.
pub async fn zone_of(client: &Client, event: EventId) -> Result<Zone> {
    Ok(if_allowed(Event::read(client, event).await)?.map_or(Zone::UTC, |event| event.zone))
}
