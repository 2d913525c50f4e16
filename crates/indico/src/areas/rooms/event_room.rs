//! The room and venue that an event had before a booked room took their place.

use indico_model::Result;
use indico_model::ids::{EventId, RoomId};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::events::LOCATION;
use crate::form::{Fields, Form};
use crate::http::Client;
use crate::undo::{Reversal, changed_since};

const FIELD: &str = "location_data";
/// What a booking sets. The address stays.
const PARTS: [&str; 4] = ["room_id", "room_name", "venue_id", "venue_name"];

#[derive(Serialize, Deserialize)]
pub(super) struct EventRoom {
    event: EventId,
    /// As the event's form has them.
    before: Map<String, Value>,
}

impl EventRoom {
    pub async fn read(client: &Client, event: EventId) -> Result<Self> {
        let form = Form::load(client, LOCATION.at(&[&event])).await?;
        Ok(Self { event, before: parts_of(&form)?.0 })
    }

    pub async fn reversal(&self, client: &Client, booked: RoomId) -> Result<Reversal> {
        let (form, thing) = (Form::load(client, LOCATION.at(&[&self.event])).await?, format!("event {}", self.event));
        let (now, mut place) = parts_of(&form)?;
        if now == self.before {
            return Ok(Reversal::default());
        }
        if now.get("room_id") != Some(&json!(booked)) {
            return Err(changed_since(thing, "room_name", now.get("room_name")));
        }
        place.extend(self.before.clone());
        form.reversal(thing, |form| form.with_place(json!({})), |form| form.set_json(FIELD, &place))
    }
}

/// Those that a booking sets, and the rest.
fn parts_of(form: &Fields) -> Result<(Map<String, Value>, Map<String, Value>)> {
    Ok(form.json::<Map<_, _>>(FIELD)?.into_iter().partition(|(part, _)| PARTS.contains(&part.as_str())))
}
