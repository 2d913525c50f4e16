//! Registering the caller.

use indico::registration::RegistrationForm;
use indico::registration::registering::{self, OwnRegistration, Submission, SubmissionForm};
use indico_model::Price;
use indico_model::registration::RegistrationState;
use serde_json::Value;

use super::{Draft, Parameters, Registering, Who};
use crate::tools::prelude::*;

/// Empty if the answers are refused.
pub(super) struct Oneself(Submission);

#[derive(Serialize)]
struct Outcome {
    state: Option<RegistrationState>,
    /// In Indico's words.
    status: Option<String>,
    price: Option<Price>,
    charges: Value,
}

impl Oneself {
    pub async fn prepare(client: &Client, regform: RegistrationForm, given: &Parameters) -> Result<Registering> {
        client.cannot_undo("Indico mails a registration at once, and only the organisers can delete it.");
        let mut form = SubmissionForm::for_oneself(&regform).await?;
        form.load_choices(&regform, &[&given.answers]).await?;
        let mut draft = Draft::new(regform, form);
        let filled = draft.fill(&given.answers);
        let submission = draft.refusals.unless_refused(None, filled);
        if let Some(submission) = &submission {
            draft.refusals.unless_refused(None, given.agrees_to(submission, draft.form.needs_privacy_agreement));
            if let Some(email) = draft.form.other_address(submission) {
                let is_own = registering::check_own_address(&draft.regform, email).await;
                if draft.refusals.unless_refused(None, is_own) == Some(false) {
                    client.warn(format!(
                        "{email} is not an address of your account, so only the link in Indico's mail opens this \
                         registration."
                    ));
                }
            }
        }
        Ok(Registering { draft, who: Who::Oneself(Self(submission.unwrap_or_default())) })
    }

    fn expected(&self) -> Outcome {
        let charges = self.0.charges.iter().map(|(title, cost)| (title, json!(cost))).collect();
        Outcome { state: None, status: None, price: self.0.price.clone(), charges }
    }

    pub fn preview(&self, client: &Client, draft: &Draft) -> Preview {
        if !draft.refusals.is_empty() {
            return draft.preview(self.expected(), Changes::default());
        }
        client.warn("Indico mails you, and the organisers who asked for that.");
        let mut changed = Changes::default();
        changed.note("registered", false, true);
        if !self.0.answers.is_empty() {
            changed.note("answers", Value::Null, self.0.answers.iter().cloned().collect());
        }
        draft.preview(self.expected(), changed)
    }

    pub async fn apply(self, writer: &Writer, draft: &Draft) -> Result<Receipt> {
        let OwnRegistration { status, state, price } =
            registering::register_oneself(writer, &draft.regform, &draft.form, &self.0).await?;
        let expected = self.expected();
        // A section that only managers see can have a priced default.
        if let Some(price) = price.as_ref().filter(|price| Some(*price) != expected.price.as_ref()) {
            writer.warn(format!(
                "Indico charges {price}, which is not what its form showed. Ask the organisers before paying."
            ));
        }
        let outcome = Outcome { state, status: Some(status), price: price.or(expected.price), ..expected };
        Ok(Receipt::new(draft.result(outcome)))
    }
}
