//! All that someone needs to know to answer a form's fields.

use indico_model::Price;
use indico_model::text::Format;

use super::SubmissionForm;
use super::field::Field;
use crate::registration::FieldAnswer;
use crate::registration::layout::Choice;

pub struct FieldDescription {
    pub number: usize,
    pub title: String,
    pub description: Option<String>,
    pub input_type: String,
    pub is_required: bool,
    /// The title of the field that it depends on, and the answers that make it appear.
    pub only_if: Option<(String, Vec<String>)>,
    pub default: Option<String>,
    pub price_unit: PriceUnit,
    /// Of the field itself, which counts if it has no `choices`.
    pub offer: Offer,
    /// By caption. Countries and affiliations are too many to list.
    pub choices: Vec<(String, Offer)>,
}

pub struct Offer {
    pub price: Option<Price>,
    /// `None` if there is no limit.
    pub places_left: Option<u64>,
}

#[derive(Clone, Copy)]
pub enum PriceUnit {
    Once,
    Night,
    Piece,
}

impl SubmissionForm {
    pub fn describe(&self) -> Vec<FieldDescription> {
        self.fields.iter().map(|field| self.describe_field(field)).collect()
    }

    fn describe_field(&self, field: &Field) -> FieldDescription {
        let offer = |choice: Option<&Choice>| Offer {
            price: Price::new(choice.map_or(field.price, |choice| choice.price), &self.fee.currency).if_any(),
            places_left: field.places_left(choice),
        };
        let only_if = self.condition_of(field).map(|other| {
            let in_words = |value| FieldAnswer::of("", value, &other.choices).text;
            (other.title.clone(), field.show_if_field_values.iter().flatten().map(in_words).collect())
        });
        let listed = field.offered().filter(|_| !["country", "affiliation"].contains(&field.input_type.as_str()));
        FieldDescription {
            number: field.number,
            title: field.title.clone(),
            description: field.description.as_deref().map(|text| Format::Markdown.read(text)),
            input_type: field.input_type.clone(),
            is_required: field.is_required,
            only_if,
            default: self.initial.get(&field.html_name).and_then(|value| field.preset(value)),
            price_unit: match field.input_type.as_str() {
                "accommodation" => PriceUnit::Night,
                "number" | "accompanying_persons" => PriceUnit::Piece,
                _ => PriceUnit::Once,
            },
            offer: offer(None),
            choices: listed.map(|choice| (choice.caption.clone(), offer(Some(choice)))).collect(),
        }
    }
}
