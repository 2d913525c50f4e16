//! Prices, places and what is on offer, in a field's settings.

use indico_model::questions::{AccompanyingPersons, Amount, Offer};
use indico_model::{Error, Result};
use serde_json::json;

use super::setup::{Settings, Setup};

pub(super) const ACCOMPANYING: &str = "accompanying_persons";

impl Setup {
    pub fn for_accompanying_persons(title: &str) -> Self {
        let own = Settings::of(json!({"inputType": ACCOMPANYING, "title": title, "isRequired": false}));
        Self { own, choices: Vec::new() }
    }

    pub fn accompany(&mut self, persons: &AccompanyingPersons) {
        self.own.set_given("title", persons.title.as_deref());
        self.own.set_given("maxPersons", persons.max);
        self.own.set_given("price", persons.price.map(Amount::get));
        self.own.set_given("personsCountAgainstLimit", persons.count_against_capacity);
    }

    /// `choice` is the place of the one that the offer names.
    pub fn offer(&mut self, offer: &Offer, choice: Option<usize>) -> Result<()> {
        let Offer { price, places, guests, guests_pay, .. } = *offer;
        let has_guests = guests.is_some() || guests_pay.is_some();
        let complaint = match self.input_type() {
            _ if price.is_none() && places.is_none() && !has_guests => Some("give its price, places or guests."),
            _ if choice.is_none() && !self.choices.is_empty() => Some("say which choice the price or limit is for."),
            "single_choice" | "multi_choice" => None,
            _ if has_guests => Some("only the choices of single_choice and multiple_choice take guests."),
            "checkbox" | "bool" | "accommodation" => None,
            "number" | ACCOMPANYING => places.map(|_| "only a choice, a checkbox or yes_no has places."),
            _ => Some("only a choice, a checkbox, yes_no or a number has a price."),
        };
        if let Some(complaint) = complaint {
            return Err(Error::invalid_input(complaint));
        }
        self.own.set_given("withExtraSlots", guests.filter(|guests| *guests > 0).map(|_| true));
        let settings = choice.and_then(|place| self.choices.get_mut(place)).unwrap_or(&mut self.own);
        settings.set_given("price", price.map(Amount::get));
        settings.set_given("placesLimit", places);
        settings.set_given("maxExtraSlots", guests);
        settings.set_given("extraSlotsPay", guests_pay);
        Ok(())
    }

    /// Those who picked a choice keep it while it is disabled.
    pub fn switch_choice(&mut self, place: usize, enable: bool) {
        let Some(choice) = self.choices.get_mut(place) else { return };
        choice.set("isEnabled", enable);
        // Indico would go on giving it to everyone who picks nothing.
        if !enable && self.own.text("defaultItem") == choice.text("id") {
            self.own.0.remove("defaultItem");
        }
    }

    pub fn has_only_disabled_choices(&self) -> bool {
        !self.choices.is_empty() && !self.choices.iter().any(|choice| choice.is_on("isEnabled"))
    }
}
