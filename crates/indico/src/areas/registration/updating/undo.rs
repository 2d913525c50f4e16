//! Taking back changes to registrations, by the same steps that made them.

use std::collections::{BTreeMap, BTreeSet};

use indico_model::ids::{EventId, RegistrationFormId, RegistrationId};
use indico_model::registration::RegistrationState::{self, Complete, Pending, Rejected, Unpaid, Withdrawn};
use indico_model::{Result, all_or_refusals};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{RegistrationUpdate, RegistrationUpdates, UPDATE, one, require_free_addresses};
use crate::http::Route;
use crate::registration::registering::{AnswerEdit, SubmissionForm};
use crate::registration::{Registration, RegistrationForm};
use crate::undo::{Record, Reversal, Undoing, changed_since};

/// All of a call's changes. Each person has a [`RegistrationUpdated`] too.
#[derive(Serialize, Deserialize)]
pub struct RegistrationsUpdated {
    event: EventId,
    form: RegistrationFormId,
}

#[derive(Serialize, Deserialize)]
pub struct RegistrationUpdated {
    pub(crate) registration: RegistrationId,
    state_before: RegistrationState,
    /// Old and new, by the fields' names.
    answers: BTreeMap<String, [Value; 2]>,
    /// What it became, as is `withdrawn`.
    paid: Option<bool>,
    withdrawn: Option<bool>,
    #[serde(default)]
    price_before: Option<String>,
}

impl RegistrationsUpdated {
    pub(super) fn of(regform: &RegistrationForm) -> Self {
        Self { event: regform.event, form: regform.id }
    }
}

impl RegistrationUpdated {
    pub(super) fn of(update: &RegistrationUpdate) -> Self {
        let answers = update.answers.iter().filter(|edit| edit.old_is_offered);
        Self {
            registration: update.before.id,
            state_before: update.before.state,
            answers: answers.map(|edit| (edit.name.clone(), edit.values.clone())).collect(),
            paid: update.paid,
            withdrawn: update.withdrawn,
            price_before: update.before.price.as_ref().map(ToString::to_string),
        }
    }

    pub(crate) fn has_answers(&self) -> bool {
        !self.answers.is_empty()
    }

    fn back(&self, now: &Registration, answers: Vec<AnswerEdit>) -> Result<RegistrationUpdate> {
        if self.withdrawn.is_some() && now.state == Rejected {
            return Err(changed_since(now.in_words(), "state", now.state));
        }
        let [paid, withdrawn] = [self.paid, self.withdrawn].map(|written| written.map(|written| !written));
        let mut back = RegistrationUpdate::new(now.clone(), answers, paid, withdrawn, false)
            .map_err(|error| error.about(now.in_words()))?;
        // An undo that was stopped halfway leaves them pending.
        back.approves = self.withdrawn == Some(true)
            && matches!(self.state_before, Complete | Unpaid)
            && matches!(now.state, Withdrawn | Pending);
        Ok(back)
    }
}

impl Record for RegistrationUpdated {
    const KIND: &'static str = "registration_updated";
    const ROUTES: Route = Route::group(&[]);

    /// [`RegistrationsUpdated`] includes it.
    async fn reverse(self, _: &Undoing) -> Result<Reversal> {
        Ok(Reversal::default())
    }
}

impl Record for RegistrationsUpdated {
    const KIND: &'static str = "registrations_updated";
    const ROUTES: Route = Route::group(&[UPDATE, one::APPROVE]);
    const INCLUDES: &'static [&'static str] = &[RegistrationUpdated::KIND];

    async fn reverse(self, undoing: &Undoing) -> Result<Reversal> {
        let regform = RegistrationForm::new(&undoing.client, self.event, self.form)?;
        let mut records = undoing.records::<RegistrationUpdated>()?;
        // As the people are.
        records.sort_by_key(|record| record.registration);
        let ids: Vec<_> = records.iter().map(|record| record.registration).collect();
        let names: BTreeSet<_> = records.iter().flat_map(|record| record.answers.keys().cloned()).collect();
        let people = regform.list_by_id(&ids).await?;
        let (mut form, mut stored) = (None, Vec::new());
        if !names.is_empty() {
            let form = form.insert(SubmissionForm::for_others(&regform).await?);
            form.load_choices(&regform, &[]).await?;
            stored = form.stored_answers(&regform, &ids, &names).await?;
        }
        let mut stored = stored.into_iter();
        let mut updates = all_or_refusals(records.iter().zip(&people).map(|(record, now)| {
            let answers = match form.as_mut().zip(stored.next()) {
                Some((form, stored)) => form.restored(&stored, &record.answers, &now.in_words())?,
                None => Vec::new(),
            };
            let back = record.back(now, answers)?;
            let price = back.price.as_ref().map(ToString::to_string).filter(|_| !back.answers.is_empty());
            if let Some((price, before)) = price.zip(record.price_before.as_ref()).filter(|(new, old)| new != *old) {
                undoing.client.warn(format!(
                    "The price of {} was {before}, but becomes {price}: an answer that is put back costs what it does today.",
                    now.in_words()
                ));
            }
            Ok(back)
        }))?;
        updates.retain(|update| !update.is_empty());
        if updates.is_empty() {
            return Ok(Reversal::default());
        }
        require_free_addresses(&regform, &updates).await?;
        undoing.client.warn(match updates.iter().any(RegistrationUpdate::is_mailed) {
            true => "Indico mails each person whose payment changes, or who is withdrawn or approved again.",
            false => "Indico mails only the organisers who asked for that.",
        });
        let changes = updates.iter().map(|update| (update.before.in_words(), update.changes())).collect();
        let returning = updates.iter().filter(|update| update.withdrawn == Some(false));
        let openings: Vec<_> = returning.map(|it| format!("{} takes part again.", it.before.name)).collect();
        let mut back = RegistrationUpdates { regform, form, updates };
        Ok(Reversal::new(changes, async move |writer| back.save(&writer).await).opening(openings))
    }
}
