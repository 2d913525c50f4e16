//! What a preview tells of the form.

use indico::registration::registering::{FieldDescription, Offer, PriceUnit, SubmissionForm};
use indico_model::Price;
use serde_json::Value;

use crate::tools::prelude::*;

#[derive(Serialize)]
pub(super) struct Offered {
    fee: Option<Price>,
    fields: Vec<Field>,
}

#[derive(Serialize)]
struct Field {
    number: usize,
    field: String,
    description: Option<String>,
    r#type: String,
    required: Option<bool>,
    only_if: Option<Value>,
    choices: Vec<String>,
    default: Option<String>,
    /// By caption if there are choices, as is `places_left`.
    price: Value,
    places_left: Value,
}

impl Offered {
    pub fn on(form: &SubmissionForm) -> Self {
        Self { fee: form.fee.clone().if_any(), fields: form.describe().into_iter().map(Field::from).collect() }
    }
}

impl From<FieldDescription> for Field {
    fn from(field: FieldDescription) -> Self {
        let unit = match field.price_unit {
            PriceUnit::Once => "",
            PriceUnit::Night => " a night",
            PriceUnit::Piece => " each",
        };
        let by_choice = |of: &dyn Fn(&Offer) -> Value| match field.choices.as_slice() {
            [] => of(&field.offer),
            choices => choices.iter().map(|(caption, offer)| (caption, of(offer))).collect(),
        };
        Self {
            price: by_choice(&|offer| json!(offer.price.as_ref().map(|price| format!("{price}{unit}")))),
            places_left: by_choice(&|offer| json!(offer.places_left)),
            number: field.number,
            field: field.title,
            description: field.description,
            r#type: field.input_type,
            required: field.is_required.then_some(true),
            only_if: field.only_if.map(|(title, answers)| json!({"field": title, "is": answers})),
            choices: field.choices.into_iter().map(|(caption, _)| caption).collect(),
            default: field.default,
        }
    }
}
