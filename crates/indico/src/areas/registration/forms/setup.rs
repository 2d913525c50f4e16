//! A field's settings as Indico's designer sends them. Indico resets whatever is left out, so all are kept, known or not.

use indico_model::text::Format;
use indico_model::{Changes, Price};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

/// Indico gives a choice with such an id a lasting one.
const NEW_ID: &str = "new:";

/// Those of a field, or of one of its choices.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Settings(pub Map<String, Value>);

/// It is a part of stored records.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Setup {
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub choices: Vec<Settings>,
    #[serde(flatten)]
    pub own: Settings,
}

impl Settings {
    pub fn of(object: Value) -> Self {
        let mut settings = Self::default();
        object.as_object().into_iter().flatten().for_each(|(key, value)| settings.set(key, value));
        settings
    }

    /// Null for nothing, however Indico spells it.
    pub fn get(&self, key: &str) -> Value {
        match self.0.get(key) {
            Some(Value::Number(_)) => json!(Some(self.number(key)).filter(|number| *number != 0.0)),
            Some(value) if value != false && value != "" => value.clone(),
            _ => Value::Null,
        }
    }

    pub fn text(&self, key: &str) -> &str {
        self.0.get(key).and_then(Value::as_str).unwrap_or_default()
    }

    /// Old forms store some as text.
    pub fn number(&self, key: &str) -> f64 {
        self.0.get(key).and_then(Value::as_f64).or_else(|| self.text(key).parse().ok()).unwrap_or_default()
    }

    pub fn is_on(&self, key: &str) -> bool {
        self.get(key) == true
    }

    /// Indico refuses a null for most settings.
    pub fn set(&mut self, key: &str, value: impl Serialize) {
        match json!(value) {
            Value::Null => self.0.remove(key),
            value => self.0.insert(key.to_owned(), value),
        };
    }

    pub fn set_given(&mut self, key: &str, value: Option<impl Serialize>) {
        value.into_iter().for_each(|value| self.set(key, value));
    }

    pub fn keys_differing_from<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a str> {
        let keys = self.0.keys().chain(other.0.keys().filter(|key| !self.0.contains_key(*key)));
        keys.map(String::as_str).filter(|key| *key != "id" && self.get(key) != other.get(key))
    }

    /// Of two choices. One that has no lasting id yet goes by its caption.
    pub fn is_same_choice(&self, other: &Self) -> bool {
        let has_ids = [self, other].iter().all(|choice| !choice.text("id").starts_with(NEW_ID));
        let key = if has_ids { "id" } else { "caption" };
        self.text(key) == other.text(key)
    }

    /// Under the names that callers use.
    fn shown(&self, currency: &str) -> [(&'static str, Value); 10] {
        let limit = |key| json!(Some(self.number(key) as u64).filter(|limit| *limit > 0));
        [
            ("title", self.get("title")),
            ("description", json!(Format::Markdown.read(self.text("description")))),
            ("required", json!(self.is_on("isRequired"))),
            ("price", json!(Price::new(self.number("price"), currency).if_any())),
            ("places", limit("placesLimit")),
            ("guests", limit("maxExtraSlots")),
            ("guests_pay", json!(self.is_on("extraSlotsPay"))),
            ("max", limit("maxPersons")),
            ("count_against_capacity", json!(self.is_on("personsCountAgainstLimit"))),
            ("disabled", json!(self.0.get("isEnabled").is_some_and(|enabled| enabled == false))),
        ]
    }

    fn note_changes(&self, after: &Self, name: &str, currency: &str, changes: &mut Changes) {
        for ((key, from), (_, to)) in self.shown(currency).into_iter().zip(after.shown(currency)) {
            changes.note(&format!("{name}: {key}"), from, to);
        }
    }
}

impl Setup {
    pub fn title(&self) -> &str {
        self.own.text("title")
    }

    pub fn input_type(&self) -> &str {
        self.own.text("inputType")
    }

    pub fn add_choice(&mut self, caption: &str) {
        let id = format!("{NEW_ID}{}", self.choices.len());
        self.choices.push(Settings::of(json!({"id": id, "caption": caption, "isEnabled": true})));
    }

    fn choice_like(&self, choice: &Settings) -> Option<&Settings> {
        let by_id = self.choices.iter().find(|own| own.text("id") == choice.text("id"));
        by_id.or_else(|| self.choices.iter().rfind(|own| own.is_same_choice(choice)))
    }

    /// As `Tour: title` and `Tour / Boat: price`, where `name` is Tour.
    pub fn changes_to(&self, after: &Self, name: &str, currency: &str) -> Changes {
        let mut changes = Changes::default();
        self.own.note_changes(&after.own, name, currency, &mut changes);
        changes.note(&format!("{name}: choices"), self.captions(), after.captions());
        if self.own.get("defaultItem") != after.own.get("defaultItem") {
            changes.note(&format!("{name}: default"), self.default_choice(), after.default_choice());
        }
        for choice in &after.choices {
            let before = self.choices.iter().find(|own| own.text("id") == choice.text("id")).cloned();
            let name = format!("{name} / {}", choice.text("caption"));
            before.unwrap_or_default().note_changes(choice, &name, currency, &mut changes);
        }
        changes
    }

    /// Whether both have the same settings, and the same choices in the same order.
    pub fn is_like(&self, other: &Self) -> bool {
        let are_alike = |(one, other): (&Settings, &Settings)| one.shown("") == other.shown("");
        are_alike((&self.own, &other.own))
            && self.captions() == other.captions()
            && self.choices.iter().zip(&other.choices).all(are_alike)
    }

    /// Each price that `after` changes, in words.
    pub fn prices_replaced_by(&self, after: &Self, currency: &str) -> Vec<String> {
        let choices = self.choices.iter().filter_map(|old| Some((old.text("caption"), old, after.choice_like(old)?)));
        let all = [(self.title(), &self.own, &after.own)].into_iter().chain(choices);
        let replaced =
            all.filter(|(_, old, new)| ["price", "extraSlotsPay"].iter().any(|key| old.get(key) != new.get(key)));
        replaced.map(|(name, old, _)| format!("{} for {name:?}", Price::new(old.number("price"), currency))).collect()
    }

    fn captions(&self) -> Vec<&str> {
        self.choices.iter().map(|choice| choice.text("caption")).collect()
    }

    fn default_choice(&self) -> Option<&str> {
        let default = self.choices.iter().find(|choice| choice.text("id") == self.own.text("defaultItem"));
        default.map(|choice| choice.text("caption"))
    }
}
