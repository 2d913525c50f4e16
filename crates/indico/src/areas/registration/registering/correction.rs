//! Changing some answers of a registration, and all that follows from it.

use std::collections::BTreeMap;

use indico_model::questions::{Answer, pair_with_questions};
use indico_model::{Error, Price, Result, all_or_refusals};
use serde_json::{Map, Value, json};

use super::SubmissionForm;
use super::field::Field;
use super::stored::StoredAnswers;
use crate::undo::{changed_since, must_restore};

pub(crate) struct AnswerEdit {
    pub name: String,
    pub title: String,
    /// Old and new, as are `words`.
    pub values: [Value; 2],
    pub words: [String; 2],
    /// Otherwise the form no longer asks it, and Indico deletes the answer by itself.
    pub is_sent: bool,
    pub extra_cost: Price,
    pub old_is_offered: bool,
    pub old_has_other_price: bool,
}

impl SubmissionForm {
    /// Indico's name for the field that has this title or number.
    pub fn field_called(&self, called: &str) -> Result<String> {
        let (questions, answers) = (self.questions(), [Answer::new(called, "")]);
        Ok(pair_with_questions(&questions, &answers)?.iter().map(|(question, _)| question.field.as_str()).collect())
    }

    /// `name` is one that [`Self::field_called`] gave.
    pub fn asks_for_date(&self, name: &str) -> bool {
        self.fields.iter().any(|field| field.html_name == name && field.input_type == "date")
    }

    /// The places that it takes are then gone for the next person.
    pub(crate) fn corrected(&mut self, stored: &StoredAnswers, answers: &[Answer]) -> Result<Vec<AnswerEdit>> {
        let questions = self.questions();
        let pairs = pair_with_questions(&questions, answers)?.into_iter();
        let given = all_or_refusals(pairs.filter_map(|(question, answer)| {
            let field = self.field_of(question)?;
            // An exported sheet also has the answers that could not be given anew.
            if answer.text().is_ok_and(|text| text == stored.words(field, stored.value(field))) {
                return None;
            }
            let value = field.value_of(question, answer, true).and_then(|value| match value {
                Some(mut value) if !field.is_required || field.is_answered_by(&value) => {
                    field.keep_companions(stored.value(field), &mut value);
                    Ok((field.html_name.clone(), value))
                }
                Some(_) => Err(Error::invalid_input("the form requires it.")),
                None => Err(Error::unsupported("it can be cleared only in the browser.")),
            });
            Some(value.map_err(|error| error.about(&field.title)))
        }))?;
        self.edits(stored, &given.into_iter().collect())
    }

    /// Takes back the edits whose old and new values are `recorded` by name.
    pub(crate) fn restored(
        &mut self,
        stored: &StoredAnswers,
        recorded: &BTreeMap<String, [Value; 2]>,
        thing: &str,
    ) -> Result<Vec<AnswerEdit>> {
        let mut given = Map::new();
        for (name, [before, written]) in recorded {
            let field = self.fields.iter().find(|field| field.html_name == *name && field.still_offers(before));
            let field = field.ok_or_else(|| Error::conflict(format!("The form no longer offers what {thing} had.")))?;
            let [old, new, now] = [before, written, stored.value(field)].map(|value| stored.words(field, value));
            if must_restore(thing, &field.title, [&old, &new], &now)? {
                given.insert(name.clone(), before.clone());
            }
        }
        if given.is_empty() {
            return Ok(Vec::new());
        }
        let edits = self.edits(stored, &given).map_err(|error| Error::conflict(error.message).about(thing))?;
        match edits.iter().find(|edit| !recorded.contains_key(&edit.name)) {
            Some(AnswerEdit { title, words: [now, _], .. }) => Err(changed_since(thing, title, now)),
            None => Ok(edits),
        }
    }

    /// The first of the `edits` that is not stored.
    pub(crate) fn unstored<'a>(&self, stored: &StoredAnswers, edits: &'a [AnswerEdit]) -> Option<&'a AnswerEdit> {
        edits.iter().find(|AnswerEdit { name, words: [_, new], .. }| {
            let field = self.fields.iter().find(|field| field.html_name == *name);
            field.is_none_or(|field| stored.words(field, stored.value(field)) != *new)
        })
    }

    fn edits(&mut self, stored: &StoredAnswers, given: &Map<String, Value>) -> Result<Vec<AnswerEdit>> {
        let mut values = stored.values.clone();
        values.extend(given.clone());
        let asked: Vec<_> = self.fields.iter().map(|field| self.is_shown(field, &values, self.fields.len())).collect();
        let edits = all_or_refusals(self.fields.iter_mut().zip(asked).map(|(field, is_asked)| {
            let edit = field.edit(stored, given.get(&field.html_name), is_asked, &self.fee.currency);
            edit.map_err(|error| error.about(&field.title))
        }))?;
        let edits: Vec<_> = edits.into_iter().flatten().collect();
        // Indico deletes what it no longer asks only when something is saved.
        Ok(if edits.iter().any(|edit| edit.is_sent) { edits } else { Vec::new() })
    }
}

impl Field {
    fn edit(
        &mut self,
        stored: &StoredAnswers,
        given: Option<&Value>,
        is_asked: bool,
        currency: &str,
    ) -> Result<Option<AnswerEdit>> {
        let (own, blank) = (stored.own(self), self.blank_value().unwrap_or_default());
        let from = Some(stored.value(self)).filter(|value| self.is_answered_by(value)).unwrap_or(&blank);
        let to = match given {
            Some(to) if is_asked => to,
            Some(to) if self.preset(to).is_some() => {
                return Err(Error::invalid_input("with the other answers, the form does not ask it."));
            }
            _ if is_asked || own.is_locked() => return Ok(None),
            _ => &blank,
        };
        let words = [from, to].map(|value| stored.words(self, value));
        if words.first() == words.last() {
            return Ok(None);
        }
        if own.is_locked() {
            return Err(Error::conflict("Indico has locked it."));
        }
        if self.needs_browser() {
            return Err(Error::unsupported("Indico would delete this answer, which only the browser can give again."));
        }
        let places = further_places(from, to);
        if let Some(shortage) = self.shortage(&places) {
            return Err(Error::conflict(shortage));
        }
        let further_companions = self.companions_in(to).saturating_sub(self.companions_in(from));
        if further_companions > 0 {
            self.require_room(own.available_places, self.companions_in(to))?;
        }
        // Of several choices, those that stay keep the price that they had.
        let cost = if self.input_type == "multi_choice" { own.cost_of(to) } else { self.cost_of(to) };
        let edit = AnswerEdit {
            name: self.html_name.clone(),
            title: self.title.clone(),
            values: [from.clone(), to.clone()],
            words,
            is_sent: is_asked,
            extra_cost: Price::new(cost - own.cost_of(from), currency),
            old_is_offered: self.still_offers(from),
            old_has_other_price: own.cost_of(from) != self.cost_of(from),
        };
        self.take_places(&places);
        self.seats_taken += further_companions;
        Ok(Some(edit))
    }

    fn still_offers(&self, value: &Value) -> bool {
        match (self.input_type.as_str(), value.as_object()) {
            ("accommodation", Some(stay)) => self.offered().any(|it| stay.get("choice") == Some(&json!(it.id))),
            ("single_choice" | "multi_choice", Some(chosen)) => {
                chosen.keys().all(|id| self.choices.iter().any(|choice| choice.id == *id))
            }
            _ => true,
        }
    }
}

/// What `to` takes beyond the places that `from` holds, as a value of the same field.
fn further_places(from: &Value, to: &Value) -> Value {
    match (to.get("choice"), to.as_object()) {
        (Some(lodging), _) if from.get("choice") == Some(lodging) => Value::Null,
        (None, Some(chosen)) => {
            let held = |id: &str| from.get(id).and_then(Value::as_u64).unwrap_or_default();
            chosen
                .iter()
                .filter_map(|(id, places)| Some((id, json!(places.as_u64()?.saturating_sub(held(id))))))
                .collect()
        }
        _ => to.clone(),
    }
}
