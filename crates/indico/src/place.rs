//! Where something takes place.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::Result;
use crate::form::Fields;

// As input, a part that is left out stays as it is, and an empty one is cleared.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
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

    /// Adds to a form's view the place that it shows, which is the parent's if it is inherited.
    pub(crate) fn add_to_view(mut view: Value, form: &Fields) -> Result<Value> {
        let Self { venue_name, room_name, address } = form.json(FIELD)?;
        if let Some(view) = view.as_object_mut() {
            let parts = [("venue_name", venue_name), ("room_name", room_name), ("address", address)];
            view.extend(parts.map(|(key, part)| (key.to_owned(), part.unwrap_or_default().into())));
        }
        Ok(view)
    }

    /// Forgets the place that a creation form shows, which is that of the parent it was loaded for.
    pub(crate) fn inherit(form: &mut Fields) {
        form.restate(FIELD, vec![r#"{"inheriting":true}"#.to_owned()]);
    }

    /// Makes an inherited place the object's own, so that it no longer follows the parent's.
    pub(crate) fn own(form: &mut Fields) -> Result<()> {
        let mut location: Map<String, Value> = form.json(FIELD)?;
        location.insert("inheriting".to_owned(), false.into());
        form.set_json(FIELD, &location)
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
        form.set_json(FIELD, &location)?;
        Self::own(form)
    }
}
