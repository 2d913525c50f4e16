//! The field that says where something takes place.

use indico_model::{Place, Result};
use serde_json::{Map, Value};

use super::Fields;

const FIELD: &str = "location_data";

impl Fields {
    /// Adds to a form's view the place that it shows, which is the parent's if it is inherited.
    pub fn with_place(&self, mut view: Value) -> Result<Value> {
        let Place { venue_name, room_name, address } = self.json(FIELD)?;
        if let Some(view) = view.as_object_mut() {
            let parts = [("venue_name", venue_name), ("room_name", room_name), ("address", address)];
            view.extend(parts.map(|(key, part)| (key.to_owned(), part.unwrap_or_default().into())));
        }
        Ok(view)
    }

    /// `None` if it is inherited, or the form has no place.
    pub fn place_of_its_own(&self) -> Result<Option<Place>> {
        let location: Map<String, Value> = self.json(FIELD)?;
        let is_inherited = location.is_empty() || location.get("inheriting").is_some_and(|it| it == true);
        if is_inherited { Ok(None) } else { self.json(FIELD).map(Some) }
    }

    /// Forgets the place that a creation form shows, which is that of the parent it was loaded for.
    pub fn inherit_place(&mut self) {
        self.restate(FIELD, vec![r#"{"inheriting":true}"#.to_owned()]);
    }

    /// Makes an inherited place the object's own, so that it no longer follows the parent's.
    pub fn own_place(&mut self) -> Result<()> {
        let mut location: Map<String, Value> = self.json(FIELD)?;
        location.insert("inheriting".to_owned(), false.into());
        self.set_json(FIELD, &location)
    }

    /// Changes the given parts in a form. An inherited place becomes the object's own, and keeps its other parts.
    pub fn set_place(&mut self, place: &Place) -> Result<()> {
        let mut location: Map<String, Value> = self.json(FIELD)?;
        // Indico prefers the ids of a known room or venue to any text, and a known room decides its venue.
        let parts: [(&str, &Option<String>, &[&str]); 3] = [
            ("venue_name", &place.venue_name, &["venue_id", "room_id"]),
            ("room_name", &place.room_name, &["room_id"]),
            ("address", &place.address, &[]),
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
        self.set_json(FIELD, &location)?;
        self.own_place()
    }
}
