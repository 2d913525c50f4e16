//! What only a registration form has: prices, limited places, accompanying persons, and questions that are not asked.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::{Error, Result, Title, schema_as};

/// Of money, in whole cents, as Indico stores a fee.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(try_from = "f64")]
pub struct Amount(f64);

schema_as!(Amount, {"type": "number", "minimum": 0, "maximum": 999_999_999});

impl Amount {
    pub fn get(self) -> f64 {
        self.0
    }
}

impl TryFrom<f64> for Amount {
    type Error = Error;

    fn try_from(amount: f64) -> Result<Self> {
        match amount >= 0.0 && format!("{amount:.2}").parse() == Ok(amount) {
            true => Ok(Self(amount.abs())),
            false => Err(Error::invalid_input(format!("{amount} is not an amount like 120 or 99.50."))),
        }
    }
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub struct Offer {
    /// Its title.
    pub question: String,
    /// For a question that has choices.
    pub choice: Option<String>,
    /// Of the choice, of a tick or a yes, or for each of a number.
    pub price: Option<Amount>,
    /// 0 is no limit.
    #[schemars(range(max = 1_000_000))]
    pub places: Option<u32>,
    /// How many others one may bring to the choice.
    #[schemars(range(max = 99))]
    pub guests: Option<u32>,
    /// Each guest costs the price too.
    pub guests_pay: Option<bool>,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub struct AccompanyingPersons {
    pub title: Option<Title>,
    /// For each registrant. 0 is no limit.
    #[schemars(range(max = 1000))]
    pub max: Option<u32>,
    /// For each person.
    pub price: Option<Amount>,
    pub count_against_capacity: Option<bool>,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub struct QuestionOrChoice {
    /// Its title or number.
    pub question: String,
    /// Only this choice of it.
    pub choice: Option<String>,
}
