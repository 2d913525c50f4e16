//! The change to one registration. Indico mails the person for a payment, a withdrawal and an approval.

use indico_model::registration::RegistrationState;
use indico_model::{Cause, Changes, Error, Price, Result};
use serde_json::{Map, json};

use super::RegistrationUpdated;
use crate::http::{Client, Route, Verb, Writer, confirm};
use crate::registration::listing::records;
use crate::registration::registering::{AnswerEdit, EDIT_PAGE, StoredAnswers, SubmissionForm};
use crate::registration::{Registration, RegistrationForm, checkin};

const EDIT: Route = Route::new(Verb::Post, EDIT_PAGE.path);
const PAY: Route =
    Route::new(Verb::Post, "event/{event}/manage/registration/{form}/registrations/{registration}/toggle-payment");
const WITHDRAW: Route =
    Route::new(Verb::Post, "event/{event}/manage/registration/{form}/registrations/{registration}/withdraw");
const RESET: Route =
    Route::new(Verb::Post, "event/{event}/manage/registration/{form}/registrations/{registration}/reset");
pub(super) const APPROVE: Route =
    Route::new(Verb::Post, "event/{event}/manage/registration/{form}/registrations/{registration}/approve");
pub(super) const ROUTES: Route = Route::group(&[EDIT_PAGE, EDIT, PAY, WITHDRAW, RESET, checkin::SET]);

pub struct RegistrationUpdate {
    pub before: Registration,
    /// Once it is saved.
    pub state_after: Option<RegistrationState>,
    pub(super) answers: Vec<AnswerEdit>,
    /// Only if it changes, as is `withdrawn`.
    pub(super) paid: Option<bool>,
    pub(super) withdrawn: Option<bool>,
    /// For the undo of a withdrawal, after which a moderated form has them pending.
    pub(super) approves: bool,
    /// The new one: as expected, and once saved as Indico has it.
    pub(super) price: Option<Price>,
    notify: bool,
}

impl RegistrationUpdate {
    pub(super) fn new(
        before: Registration,
        answers: Vec<AnswerEdit>,
        paid: Option<bool>,
        withdrawn: Option<bool>,
        notify: bool,
    ) -> Result<Self> {
        let extra: f64 = answers.iter().map(|edit| edit.extra_cost.amount).sum();
        let price = match (&before.price, answers.first()) {
            (Some(price), _) => Price::new(price.amount + extra, &price.currency).if_any(),
            (None, edit) => edit.and_then(|edit| Price::new(extra, &edit.extra_cost.currency).if_any()),
        };
        let paid = paid.filter(|paid| *paid != before.is_paid);
        let withdrawn = withdrawn.filter(|withdrawn| *withdrawn != (before.state == RegistrationState::Withdrawn));
        if paid == Some(true) && price.is_none() {
            return Err(Error::conflict("it has nothing to pay."));
        }
        if withdrawn.is_some() && before.state == RegistrationState::Rejected {
            return Err(Error::conflict("it is rejected, and so cannot be withdrawn."));
        }
        Ok(Self { before, state_after: None, answers, paid, withdrawn, approves: false, price, notify })
    }

    /// Indico enters only payments of the whole price.
    pub(super) fn check_amount(&self, received: Option<&Price>, client: &Client) -> Result<()> {
        let Some((received, price)) = received.zip(self.price.as_ref()).filter(|(one, other)| one != other) else {
            return Ok(());
        };
        let difference = format!("{} sent {received}, but the price is {price}.", self.before.name);
        if self.paid == Some(true) {
            return Err(Error::conflict(difference).because(Cause::OtherAmount));
        }
        client.warn(format!("{difference} They already count as paid."));
        Ok(())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.answers.is_empty() && self.paid.is_none() && self.withdrawn.is_none() && !self.approves
    }

    pub fn is_mailed(&self) -> bool {
        let is_notified = self.notify && !self.answers.is_empty();
        is_notified || self.paid.is_some() || self.withdrawn == Some(true) || self.approves
    }

    pub fn new_email(&self) -> Option<&str> {
        self.answers.iter().find(|edit| edit.name == "email").map(|AnswerEdit { words: [_, new], .. }| new.as_str())
    }

    pub fn changes(&self) -> Changes {
        let mut changes = Changes::default();
        for AnswerEdit { title, words: [old, new], .. } in &self.answers {
            changes.note(title, old, new);
        }
        changes.note("price", &self.before.price, &self.price);
        for (field, value) in
            [("paid", self.paid), ("withdrawn", self.withdrawn), ("approved", self.approves.then_some(true))]
        {
            value.into_iter().for_each(|value| changes.note(field, !value, value));
        }
        changes
    }

    /// What a caller could not tell from the changes.
    pub(super) fn say_what_follows(&self, client: &Client) {
        let (before, thing) = (&self.before, self.before.in_words());
        if before.is_paid && self.paid.is_none() && before.price != self.price {
            client.warn(format!("The price of {thing} changes, but Indico goes on counting it as paid."));
        }
        if self.paid == Some(true) && !before.is_active() && self.withdrawn.is_none() {
            client.warn(format!("A payment is entered for {thing}, which stays {}.", before.state));
        }
        if before.is_paid && self.withdrawn == Some(true) {
            client.warn(format!("Indico refunds nothing for {thing}, which is paid."));
        }
        if let Some(email) = self.new_email() {
            client
                .warn(format!("Mail for {thing} will go to {email}, and it passes to that address's account, if any."));
        }
        if self.withdrawn == Some(false) {
            client.warn("On a moderated form, whoever is no longer withdrawn is pending. Indico does not tell them.");
        }
        if before.checked_in && self.withdrawn.is_some() {
            client.cannot_undo_part(
                "Taking back a withdrawal checks the person in anew, so their time of arrival is lost.",
            );
        }
        if self.paid.is_some() {
            client.cannot_undo_part(
                "Indico keeps a record of each payment: an undo cancels it, or enters it anew by hand.",
            );
        }
        if self.answers.iter().any(|edit| !edit.old_is_offered) {
            client.cannot_undo_part("A choice that the form no longer offers cannot be put back.");
        }
        if self.answers.iter().any(|edit| edit.old_is_offered && edit.old_has_other_price) {
            client.cannot_undo_part("An answer that is put back costs what it does today.");
        }
    }

    /// Only a lost reply is looked into here, as all are read back at once.
    pub(super) async fn save(
        &self,
        writer: &Writer,
        regform: &RegistrationForm,
        form: Option<&SubmissionForm>,
    ) -> Result<()> {
        let (writer, id) = (&writer.recording(&RegistrationUpdated::of(self)), self.before.id);
        let thing = self.before.in_words();
        let request = |route: Route, verb: &str| {
            writer.write(route.at(&[&regform.event, &regform.id, &id]), format!("{verb} registration {id}"))
        };
        let settle = |sent: Result<()>, is_done: fn(&Registration, bool) -> bool, wanted: bool| {
            let sent = sent.map_err(|error| error.about(&thing));
            async move {
                let look =
                    async { Ok(is_done(&records::read(regform, id).await?.without_answers(), wanted).then_some(())) };
                if sent.is_ok() { sent } else { confirm(sent, look).await }
            }
        };
        if let Some(form) = form.filter(|_| !self.answers.is_empty()) {
            let sent = request(EDIT, "correcting").body(self.body()).field_titles(form.field_titles()).done().await;
            if let Err(error) = sent {
                let look = async {
                    Ok(form.unstored(&StoredAnswers::read(regform, id).await?, &self.answers).is_none().then_some(()))
                };
                confirm(Err::<(), _>(error.about(&thing)), look).await?;
            }
        }
        if let Some(paid) = self.paid {
            let sent = request(PAY, "changing the payment of").field("pay", u8::from(paid)).done().await;
            settle(sent, |now, paid| now.is_paid == paid, paid).await?;
        }
        if let Some(withdrawn) = self.withdrawn {
            let (route, verb) = if withdrawn { (WITHDRAW, "withdrawing") } else { (RESET, "reinstating") };
            let sent = request(route, verb).done().await;
            settle(sent, |now, withdrawn| (now.state == RegistrationState::Withdrawn) == withdrawn, withdrawn).await?;
        }
        if self.approves && records::read(regform, id).await?.without_answers().state == RegistrationState::Pending {
            let sent = request(APPROVE, "approving").done().await;
            settle(sent, |now, _| now.state != RegistrationState::Pending, true).await?;
        }
        // Resetting checks them out.
        if self.withdrawn == Some(false) && self.before.checked_in {
            let sent = request(checkin::SET, "checking in").body(json!({"checked_in": true})).done().await;
            settle(sent, |now, _| now.checked_in, true).await?;
        }
        Ok(())
    }

    fn body(&self) -> serde_json::Value {
        let sent = self.answers.iter().filter(|edit| edit.is_sent);
        let mut body: Map<_, _> =
            sent.map(|AnswerEdit { name, values: [_, new], .. }| (name.clone(), new.clone())).collect();
        body.insert("notify_user".to_owned(), self.notify.into());
        body.into()
    }

    pub(super) fn confirm_by(&mut self, now: &Registration, client: &Client) -> Result<()> {
        if self.paid.is_some_and(|paid| paid != now.is_paid) {
            return Err(self.not_stored("payment"));
        }
        let is_withdrawn = now.state == RegistrationState::Withdrawn;
        if self.withdrawn.is_some_and(|withdrawn| withdrawn != is_withdrawn)
            || (self.approves && now.state == RegistrationState::Pending)
        {
            return Err(self.not_stored("state"));
        }
        if now.price != self.price {
            let price = now.price.as_ref().map_or_else(|| "nothing".to_owned(), Price::to_string);
            client.warn(format!(
                "Indico charges {price} for {}, which is not what the form's present prices add up to.",
                now.in_words()
            ));
        }
        (self.price, self.state_after) = (now.price.clone(), Some(now.state));
        Ok(())
    }

    pub(super) fn not_stored(&self, what: &str) -> Error {
        Error::rejected(format!("Indico reported success, but {} lacks the new {what}.", self.before.in_words()))
    }
}
