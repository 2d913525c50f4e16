//! Where something takes place.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::Result;
use crate::form::Fields;

/// As input, a part that is left out stays as it is, and an empty one is cleared.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(description = "")]
pub struct Place {
    pub venue_name: Option<String>,
    pub room_name: Option<String>,
    pub address: Option<String>,
}

const FIELD: &str = "location_data";

impl Place {
    pub fn is_given(&self) -> bool {
        *self != Self::default()
    }

    /// The place that a form shows, which is the parent's if it is inherited.
    pub(crate) fn in_form(form: &Fields) -> Result<Self> {
        let place: Self = form.json(FIELD)?;
        let shown = |part: Option<String>| Some(part.unwrap_or_default());
        Ok(Self {
            venue_name: shown(place.venue_name),
            room_name: shown(place.room_name),
            address: shown(place.address),
        })
    }

    /// Changes the given parts in a form. An inherited place becomes the object's own, and keeps its other parts.
    pub(crate) fn apply(&self, form: &mut Fields) -> Result<()> {
        let mut location: Map<String, Value> = form.json(FIELD)?;
        // Indico prefers the ids of a known room or venue to any text, and a known room decides its venue.
        let parts: [(&str, &Option<String>, &[&str]); 3] = [
            ("venue_name", &self.venue_name, &["venue_id", "room_id"]),
            ("room_name", &self.room_name, &["room_id"]),
            ("address", &self.address, &[]),
        ];
        let mut is_changed = false;
        for (key, wanted, stale_ids) in parts {
            let current = location.get(key).and_then(Value::as_str).unwrap_or_default();
            if let Some(wanted) = wanted.as_deref().map(str::trim).filter(|wanted| *wanted != current) {
                location.insert(key.to_owned(), wanted.into());
                location.retain(|key, _| !stale_ids.contains(&key.as_str()));
                is_changed = true;
            }
        }
        if !is_changed {
            return Ok(());
        }
        location.insert("inheriting".to_owned(), false.into());
        form.set_json(FIELD, &location)
    }
}
