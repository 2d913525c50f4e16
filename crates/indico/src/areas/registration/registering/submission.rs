//! Filling in a registration form, and what that costs and presumes.

use indico_model::questions::{Answer, pair_with_questions, unanswered};
use indico_model::{Error, Price, Result, all_or_refusals};
use serde_json::{Map, Value};

use super::SubmissionForm;
use super::field::Field;

/// A form that is ready to be sent, with all that the answers did not say themselves.
#[derive(Default)]
pub struct Submission {
    /// By the fields' names.
    pub(super) values: Map<String, Value>,
    /// What was answered, in words, by the fields' titles.
    pub answers: Vec<(String, String)>,
    /// What the form filled in, by the fields' titles.
    pub defaults: Vec<(String, String)>,
    /// The titles of the questions that the form answered with yes.
    pub presumed_consents: Vec<String>,
    /// What there is to pay for.
    pub charges: Vec<(String, Price)>,
    pub price: Option<Price>,
    /// The titles of the required fields that need a browser, which a manager may leave empty.
    pub left_empty: Vec<String>,
    /// The accompanying persons who count against the form's capacity.
    pub counted_companions: u64,
    /// Whether Indico counts places for it, which it does without a lock.
    pub takes_limited_places: bool,
}

impl SubmissionForm {
    /// An empty answer clears the field's default.
    fn values_of(&self, answers: &[Answer]) -> Result<Map<String, Value>> {
        let questions = self.questions();
        let value = |(question, answer)| -> Result<Option<(String, Value)>> {
            let Some(field) = self.field_of(question) else { return Ok(None) };
            let value = field.value_of(question, answer, self.is_for_others).map_err(|e| e.about(&field.title))?;
            Ok(value.map(|value| (field.html_name.clone(), value)))
        };
        Ok(all_or_refusals(pair_with_questions(&questions, answers)?.into_iter().map(value))?
            .into_iter()
            .flatten()
            .collect())
    }

    /// Each answer by itself, for someone who cannot be registered anyway.
    pub fn check(&self, answers: &[Answer]) -> Result<()> {
        self.values_of(answers).map(drop)
    }

    pub fn fill(&self, answers: &[Answer]) -> Result<Submission> {
        let (given, mut submission, mut missing) = (self.values_of(answers)?, Submission::default(), Vec::new());
        submission.charges.extend(self.fee.clone().if_any().map(|fee| ("Registration fee".to_owned(), fee)));
        for field in &self.fields {
            let stated = given.get(&field.html_name);
            match (self.is_shown(field, &given, self.fields.len()), self.value(field, &given)) {
                (true, Some(value)) => self.enter(&mut submission, field, value, stated.is_none())?,
                (true, None) if !field.is_required => {
                    submission.values.extend(stated.map(|blank| (field.html_name.clone(), blank.clone())));
                }
                (true, None) if self.is_for_others && field.needs_browser() => {
                    submission.left_empty.push(field.title.clone())
                }
                (true, None) if field.needs_browser() => {
                    return Err(Error::unsupported(format!(
                        "The form needs {:?} ({}), which only the browser can fill.",
                        field.title, field.input_type
                    )));
                }
                (true, None) => missing.push(field.question()),
                (false, Some(_)) if stated.is_some() => {
                    return Err(Error::invalid_input(format!(
                        "With the other answers, the form does not ask {:?}.",
                        field.title
                    )));
                }
                (false, _) => {}
            }
        }
        unanswered(&missing)?;
        // Every registrant takes a seat that a companion could have.
        submission.takes_limited_places |= self.fields.iter().any(|field| field.available_places.is_some());
        let price = Price::new(submission.charges.iter().map(|(_, price)| price.amount).sum(), &self.fee.currency);
        Ok(Submission { price: price.if_any(), ..submission })
    }

    fn enter(&self, submission: &mut Submission, field: &Field, value: &Value, is_default: bool) -> Result<()> {
        if let Some(shortage) = field.shortage(value) {
            return Err(Error::conflict(shortage).about(&field.title));
        }
        let companions = field.companions_in(value);
        field.require_room(field.available_places, companions).map_err(|error| error.about(&field.title))?;
        submission.counted_companions += field.available_places.map_or(0, |_| companions);
        submission.takes_limited_places |= field.takes_limited_places(value);
        if !is_default {
            submission.answers.push((field.title.clone(), field.in_words(value)));
        } else if !field.is_locked() {
            submission.defaults.extend(field.preset(value).map(|words| (field.title.clone(), words)));
            submission.presumed_consents.extend((value == true).then(|| field.title.clone()));
        }
        let cost = Price::new(field.cost_of(value), &self.fee.currency).if_any().filter(|_| !field.is_locked());
        submission.charges.extend(cost.map(|cost| (field.title.clone(), cost)));
        submission.values.insert(field.html_name.clone(), value.clone());
        Ok(())
    }

    /// So that the next person of a batch finds them taken.
    pub fn take_places(&mut self, submission: &Submission) {
        for field in &mut self.fields {
            field.seats_taken += 1 + submission.counted_companions;
            if let Some(value) = submission.values.get(&field.html_name) {
                field.take_places(value);
            }
        }
    }

    fn value<'a>(&'a self, field: &Field, given: &'a Map<String, Value>) -> Option<&'a Value> {
        let value = given.get(&field.html_name).or(self.initial.get(&field.html_name));
        value.filter(|value| field.is_answered_by(value))
    }

    /// `depth` ends a circle of conditions.
    pub(super) fn is_shown(&self, field: &Field, given: &Map<String, Value>, depth: usize) -> bool {
        field.show_if_field_id.is_none()
            || self.condition_of(field).is_some_and(|other| {
                self.value(other, given).is_some_and(|value| field.is_shown_by(value))
                    && depth > 0
                    && self.is_shown(other, given, depth - 1)
            })
    }

    /// The address that `submission` has in place of the profile's.
    pub fn other_address<'a>(&self, submission: &'a Submission) -> Option<&'a str> {
        submission.values.get("email").filter(|given| self.initial.get("email") != Some(given))?.as_str()
    }
}
