//! Changing registrations that exist: their answers, their payment, and whether they are withdrawn.

mod one;
mod undo;

use std::collections::BTreeSet;

use indico_model::questions::Answer;
use indico_model::{Email, Error, Price, Refusals, Result, all_or_refusals};

pub use self::one::RegistrationUpdate;
pub use self::undo::{RegistrationUpdated, RegistrationsUpdated};
use super::registering::{self, AddressStatus, SubmissionForm, address_statuses};
use super::{Registration, RegistrationForm, listing};
use crate::http::{Route, Writer};

pub const UPDATE: Route =
    Route::group(&[one::ROUTES, registering::FORM_ROUTES, registering::addresses::ROUTES, listing::LIST]);

/// What is asked for one person.
#[derive(Clone, Default)]
pub struct RegistrationEdit {
    pub answers: Vec<Answer>,
    pub paid: Option<bool>,
    pub withdraw: Option<bool>,
    /// What they sent, which must be their price.
    pub received: Option<Price>,
    /// Of the sheet that asks it.
    pub row: Option<usize>,
}

pub struct RegistrationUpdates {
    regform: RegistrationForm,
    /// Only if answers change.
    form: Option<SubmissionForm>,
    /// Only those that change something.
    pub updates: Vec<RegistrationUpdate>,
}

impl RegistrationUpdates {
    /// `form` is needed for answers. `notify` has Indico mail those whose answers change. `refusals` are those
    /// found so far, so that one error names all.
    pub async fn prepare(
        regform: RegistrationForm,
        mut form: Option<SubmissionForm>,
        edits: Vec<(Registration, RegistrationEdit)>,
        notify: bool,
        mut refusals: Refusals,
    ) -> Result<Self> {
        let mut stored = Vec::new();
        if let Some(form) = &mut form {
            let answers: Vec<_> = edits.iter().map(|(_, edit)| edit.answers.as_slice()).collect();
            let called: BTreeSet<_> = answers.iter().copied().flatten().map(|answer| &answer.question).collect();
            let names = called.into_iter().map(|called| form.field_called(called)).collect::<Result<BTreeSet<_>>>()?;
            let ids: Vec<_> = edits.iter().filter(|(_, it)| !it.answers.is_empty()).map(|(who, _)| who.id).collect();
            form.load_choices(&regform, &answers).await?;
            stored = form.stored_answers(&regform, &ids, &names).await?;
        }
        let mut stored = stored.into_iter();
        let mut updates = Vec::new();
        for (person, edit) in edits {
            let thing = person.in_words();
            let own = if edit.answers.is_empty() { None } else { stored.next() };
            let answers =
                form.as_mut().zip(own).map_or(Ok(Vec::new()), |(form, own)| form.corrected(&own, &edit.answers));
            let update = answers
                .and_then(|answers| RegistrationUpdate::new(person, answers, edit.paid, edit.withdraw, notify))
                .and_then(|update| update.check_amount(edit.received.as_ref(), &regform.client).map(|()| update))
                .map_err(|error| if edit.row.is_some() { error } else { error.about(thing) });
            updates.extend(refusals.unless_refused(edit.row, update).filter(|update| !update.is_empty()));
        }
        refusals.unless_refused(None, require_free_addresses(&regform, &updates).await);
        refusals.require_none()?;
        updates.iter().for_each(|update| update.say_what_follows(&regform.client));
        Ok(Self { regform, form, updates })
    }

    pub async fn save(&mut self, writer: &Writer) -> Result<()> {
        if self.updates.is_empty() {
            return Ok(());
        }
        let (regform, form) = (&self.regform, self.form.as_ref());
        let writer = &writer.recording(&RegistrationsUpdated::of(regform));
        let writes: Vec<_> = self.updates.iter().map(|update| update.save(writer, regform, form)).collect();
        writer.side_by_side("Updating registrations", writes).await?;
        let ids: Vec<_> = self.updates.iter().map(|update| update.before.id).collect();
        let ((), people) = tokio::try_join!(biased; self.require_answers(), regform.list_by_id(&ids))?;
        for update in &mut self.updates {
            let now = people.iter().find(|person| person.id == update.before.id);
            update.confirm_by(now.ok_or_else(|| self.regform.missing(update.before.id))?, writer)?;
        }
        Ok(())
    }

    /// Indico passes over a locked field without a word.
    async fn require_answers(&self) -> Result<()> {
        let Some(form) = &self.form else { return Ok(()) };
        let corrected: Vec<_> = self.updates.iter().filter(|update| !update.answers.is_empty()).collect();
        let ids: Vec<_> = corrected.iter().map(|update| update.before.id).collect();
        let names: BTreeSet<_> = corrected.iter().flat_map(|it| &it.answers).map(|edit| edit.name.clone()).collect();
        let stored = form.stored_answers(&self.regform, &ids, &names).await?;
        let check = |(update, stored): (&&RegistrationUpdate, _)| match form.unstored(stored, &update.answers) {
            Some(edit) => Err(update.not_stored(&edit.title)),
            None => Ok(()),
        };
        all_or_refusals(corrected.iter().zip(&stored).map(check)).map(drop)
    }
}

/// An address whose account has a registration passes, as that may be the very one that changes.
async fn require_free_addresses(regform: &RegistrationForm, updates: &[RegistrationUpdate]) -> Result<()> {
    let emails = updates.iter().filter_map(RegistrationUpdate::new_email).map(str::parse::<Email>);
    let (emails, mut seen) = (emails.collect::<Result<Vec<_>>>()?, BTreeSet::new());
    let statuses = address_statuses(regform, &Vec::from_iter(&emails)).await?;
    let check = |(email, status): (&Email, AddressStatus)| match status {
        AddressStatus::Registered(other) => Err(Error::conflict(format!("{email} is that of {}.", other.in_words()))),
        _ if !seen.insert(email.to_string()) => Err(Error::invalid_input(format!("Several would get {email}."))),
        _ => Ok(()),
    };
    all_or_refusals(emails.iter().zip(statuses).map(check)).map(drop)
}
