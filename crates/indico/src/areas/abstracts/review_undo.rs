//! Taking back an edit of an abstract's review.

use indico_model::ids::{AbstractId, EventId};
use indico_model::{Changes, Error, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::review::ReviewForm;
use super::{Abstract, REVIEW};
use crate::form::Fields;
use crate::http::Route;
use crate::reviewing::ReviewEdits;
use crate::undo::{Record, Reversal, Undoing};

#[derive(Serialize, Deserialize)]
pub struct ReviewEdited {
    pub(super) event: EventId,
    pub(super) abstract_id: AbstractId,
    pub(super) review: u32,
    pub(super) fields: ReviewEdits,
}

impl Record for ReviewEdited {
    const KIND: &'static str = "abstract_review_edited";
    const ROUTES: Route = REVIEW;

    async fn reverse(self, undoing: &Undoing) -> Result<Reversal> {
        let (client, event, id) = (&undoing.client, self.event, self.abstract_id);
        let (shown, thing) = (Abstract::read(client, event, id).await?, format!("your review of abstract {id}"));
        let Some(slot) = shown.review_slots.iter().find(|slot| slot.review == Some(self.review)) else {
            return Err(shown.why_not(Error::conflict(format!("Indico no longer lets you change {thing}."))));
        };
        let mut review = ReviewForm::load(client, event, id, *slot).await?;
        let (present, due) = (review.view(), self.fields.to_restore(&thing, &review.values(), &review.questions)?);
        for (field, before) in due {
            set(&mut review.form, field, before).map_err(|lack| Error::conflict(lack.message))?;
        }
        if !review.form.has_changes() {
            return Ok(Reversal::default());
        }
        let changes = vec![(thing.clone(), Changes::between(&present, &review.view()))];
        Ok(Reversal::new(changes, async move |writer| review.form.save(&writer, format!("restoring {thing}")).await))
    }
}

fn set(form: &mut Fields, field: &str, value: &Value) -> Result<()> {
    let values = match value {
        Value::String(text) => vec![text.clone()],
        Value::Array(values) => values.iter().filter_map(Value::as_str).map(str::to_owned).collect(),
        _ if field == "proposed_contribution_type" => return form.choose(field, ""),
        _ if field == "proposed_tracks" => Vec::new(),
        _ => vec![String::new()],
    };
    let choices = form.field(field).map_or(&[][..], |field| &field.choices);
    match values.iter().find(|value| !choices.is_empty() && choices.iter().all(|choice| choice.value != **value)) {
        Some(gone) => Err(Error::conflict(format!("The review had {gone} for {field}, which is no longer on offer."))),
        None => form.set_all(field, values),
    }
}
