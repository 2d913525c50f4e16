//! What an edit replaced in a review, and putting it back.

use std::collections::{BTreeMap, BTreeSet};

use indico_model::Result;
use indico_model::questions::Question;
use indico_model::text::comma_list;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::http::Client;
use crate::undo::must_restore;

/// A review's values by Indico's field, without the blank ones.
pub(crate) type ReviewValues = Map<String, Value>;

pub(crate) const FIRST_REVIEW_STAYS: &str = "Indico has no way to delete a review, only to change it.";

/// It is a part of stored records.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct ReviewEdits(BTreeMap<String, FieldEdit>);

#[derive(Clone, Serialize, Deserialize)]
struct FieldEdit {
    before: Value,
    written: Value,
}

impl ReviewEdits {
    /// Leaves out a first answer to one of the `unclearable` questions, and says that it stays.
    pub fn between<'a>(
        client: &Client,
        [before, written]: [&ReviewValues; 2],
        unclearable: impl Iterator<Item = &'a Question>,
    ) -> Self {
        let fields: BTreeSet<_> = before.keys().chain(written.keys()).collect();
        let edit = |field: &String| {
            let [before, written] = [before, written].map(|values| values.get(field).cloned().unwrap_or_default());
            (before != written).then(|| (field.clone(), FieldEdit { before, written }))
        };
        let mut edits: BTreeMap<_, _> = fields.into_iter().filter_map(edit).collect();
        let unanswered = unclearable.filter(|question| !before.contains_key(&question.field));
        let lasting: Vec<_> = unanswered.filter(|question| edits.remove(&question.field).is_some()).collect();
        if !lasting.is_empty() {
            let titles = comma_list(lasting.iter().map(|question| format!("{:?}", question.title)), 10);
            client.cannot_undo_part(format!("The answer to {titles} stays, as Indico does not let it be blank again."));
        }
        Self(edits)
    }

    /// Takes the written values as Indico has stored them.
    pub fn confirm(&mut self, stored: &ReviewValues) {
        for (field, edit) in &mut self.0 {
            edit.written = stored.get(field).cloned().unwrap_or_default();
        }
    }

    /// The fields that must get their old values back, with those; null for a blank.
    pub fn to_restore(&self, thing: &str, now: &ReviewValues, questions: &[Question]) -> Result<Vec<(&str, &Value)>> {
        let mut due = Vec::new();
        for (field, FieldEdit { before, written }) in &self.0 {
            let name = match questions.iter().find(|question| question.field == *field) {
                Some(question) => format!("The answer to {:?}", question.title),
                // The question has been deleted.
                None if field.starts_with("question_") => continue,
                None => name_for_callers(field).to_owned(),
            };
            if must_restore(thing, &name, [before, written], now.get(field).unwrap_or(&Value::Null))? {
                due.push((field.as_str(), before));
            }
        }
        Ok(due)
    }
}

fn name_for_callers(field: &str) -> &str {
    match field {
        "proposed_action" => "action",
        "proposed_contribution_type" => "proposed_type",
        "proposed_related_abstract" => "other_abstract_id",
        other => other,
    }
}
