//! A registration in a result.

use indico::registration::Registration;
use indico_model::Price;
use indico_model::ids::RegistrationId;
use indico_model::registration::RegistrationState;
use serde::Serialize;
use serde_json::{Map, Value};

#[derive(Serialize)]
pub struct RegistrationRow {
    registration_id: RegistrationId,
    name: String,
    email: String,
    state: RegistrationState,
    checked_in: bool,
    tags: Vec<String>,
    /// Only if there is something to pay, as is `paid`.
    price: Option<Price>,
    paid: Option<bool>,
    answers: Map<String, Value>,
}

impl From<Registration> for RegistrationRow {
    fn from(Registration { id, name, email, state, checked_in, tags, price, is_paid, answers }: Registration) -> Self {
        let answers = answers.into_iter().map(|answer| (answer.field, answer.text.into())).collect();
        Self {
            registration_id: id,
            name,
            email,
            state,
            checked_in,
            tags,
            paid: price.as_ref().map(|_| is_paid),
            price,
            answers,
        }
    }
}
