//! Changing a form that people may have filled in already.

use indico_model::ids::EventId;
use indico_model::text::comma_list;
use indico_model::{Cause, Changes, Error, Price, Result};

use super::design::{DESIGN, Design, SAVE_FIELD, SWITCH_FIELD, overbooking};
use super::questions::{PlannedField, QuestionsUpdate};
use super::settings::{self, currency_code};
use super::{
    OCCUPANCY, QuestionEdited, QuestionSwitched, QuestionsAdded, QuestionsEdit, SETTINGS, SettingsEdit, fields,
    occupancy,
};
use crate::events::features::{self, DisabledFeature, Feature};
use crate::form::{Edit, Form};
use crate::http::{Client, Right, Route, Writer};
use crate::registration::RegistrationForm;

pub const EDIT: Route =
    Route::group(&[SETTINGS, DESIGN, OCCUPANCY, features::ENABLE, SAVE_FIELD, SWITCH_FIELD, fields::ROUTES]);

pub struct FormUpdate {
    regform: RegistrationForm,
    settings: Edit,
    questions: QuestionsUpdate,
    /// As it will be.
    pub fee: Price,
    pub disabled_payment: Option<DisabledFeature>,
}

/// Indico takes no fee without that feature, and shows no way to pay a price.
pub(super) async fn disabled_payment(
    client: &Client,
    event: EventId,
    charges: bool,
) -> Result<Option<DisabledFeature>> {
    if charges { Feature::Payment.if_disabled(client, event).await } else { Ok(None) }
}

/// One who manages only registration cannot see whether the payment feature is on, nor turn it on.
pub(super) fn explain_fee(error: Error) -> Error {
    match error.causes.contains(&Cause::RejectedField("base_price".to_owned())) {
        true => error.and(format_args!("Turning the payment feature on takes {}.", Right::ManageEvent.in_words())),
        false => error,
    }
}

impl FormUpdate {
    pub async fn prepare(regform: RegistrationForm, asked: &SettingsEdit, questions: &QuestionsEdit) -> Result<Self> {
        let (client, event) = (&regform.client, regform.event);
        let charges = asked.fee.is_some_and(|fee| fee.get() > 0.0) || questions.charges();
        // The first failure in this order says the most.
        let (design, form, occupancy, disabled_payment) = tokio::join!(
            Design::load(&regform),
            Form::load(client, regform.at(SETTINGS)),
            occupancy(client, event),
            disabled_payment(client, event, charges),
        );
        let (design, form, disabled_payment) = (design?, form?, disabled_payment?);
        let taken = occupancy?.get(&regform.id).map_or(0, |it| it.taken);
        let old_fee = Price::new(settings::fee(&form).amount, &design.currency);
        let would_switch_currency = asked.currency.is_none() && form.text("currency") != design.currency;
        let currency = asked.currency.as_deref().map_or(Ok(design.currency.clone()), currency_code)?;
        let fee = Price::new(asked.fee.map_or(old_fee.amount, |fee| fee.get()), &currency);
        let settings = asked.prepare(form, &regform)?;
        if would_switch_currency && settings.has_changes() {
            return Err(Error::invalid_input(format!(
                "The site no longer has the form's currency, {currency}, so its settings can be saved only with another."
            )));
        }
        let update = Self { questions: questions.plan(design)?, regform, settings, fee, disabled_payment };
        if update.fee.currency != old_fee.currency {
            update.regform.client.warn("The fee and the prices keep their numbers: nothing is converted.");
        }
        if taken > 0 {
            let capacity = asked.capacity.map(u64::from).filter(|capacity| (1..taken).contains(capacity));
            update.regform.client.warn_of(capacity.map(|capacity| overbooking("the form", taken, capacity)));
            update.warn_of_registered(&old_fee);
        }
        Ok(update)
    }

    fn warn_of_registered(&self, old_fee: &Price) {
        let (client, fields) = (&self.regform.client, &self.questions.fields);
        let fee = (*old_fee != self.fee).then(|| format!("a fee of {old_fee}"));
        let stored = || fields.iter().filter(|field| field.stored.is_some());
        let prices = stored().flat_map(|field| field.before.prices_replaced_by(&field.after, &old_fee.currency));
        let replaced: Vec<_> = fee.into_iter().chain(prices).collect();
        if !replaced.is_empty() {
            client.warn(format!(
                "Those who have registered keep paying what applied when they did; until now that was {}. A new fee \
                 is only for new registrations, and a new price also for someone who changes that answer.",
                comma_list(replaced, 20)
            ));
        }
        let disables = |field: &PlannedField| {
            let mut choices = field.before.choices.iter().zip(&field.after.choices);
            (field.is_switched() && !field.is_enabled)
                || choices.any(|(before, after)| before.is_on("isEnabled") && !after.is_on("isEnabled"))
        };
        if stored().any(disables) {
            client.warn("What is disabled is no longer offered. The answers given so far stay, with their prices.");
        }
        let is_newly_required = |field: &PlannedField| {
            field.after.own.is_on("isRequired") && (field.stored.is_none() || !field.before.own.is_on("isRequired"))
        };
        if fields.iter().any(is_newly_required) {
            client.warn("Those who have registered are not asked for the answers that are required from now on.");
        }
        for field in fields.iter().filter(|field| field.is_edited()) {
            client.warn_of(field.stored.iter().flat_map(|stored| stored.overbooked_in(&field.after)));
        }
    }

    pub fn title(&self) -> String {
        self.settings.title()
    }

    pub fn changes(&self) -> Result<Changes> {
        let mut changes = self.settings.changes()?;
        changes.merge(self.questions.changes(&self.fee.currency));
        changes.merge(self.disabled_payment.map(DisabledFeature::changes).unwrap_or_default());
        Ok(changes)
    }

    pub async fn save(self, writer: &Writer) -> Result<Changes> {
        let (mut changes, Self { regform, settings, questions, disabled_payment, .. }) = (self.changes()?, self);
        if let Some(feature) = disabled_payment {
            feature.enable(writer).await?;
        }
        changes.merge(settings.save(writer).await.map_err(explain_fee)?);
        // In this order a title is free before another question takes it, and nothing is offered at an old price.
        questions.save_switches(writer, &regform, false).await?;
        questions.save_edits(writer, &regform).await?;
        questions.save_switches(writer, &regform, true).await?;
        questions.save_additions(writer, &regform).await?;
        Ok(changes)
    }
}

impl QuestionsUpdate {
    async fn save_switches(&self, writer: &Writer, regform: &RegistrationForm, enable: bool) -> Result<()> {
        for planned in &self.fields {
            let Some(field) = &planned.stored else { continue };
            if planned.is_switched() && planned.is_enabled == enable {
                let record = QuestionSwitched::of(regform, field, &self.design);
                field.switch(&writer.recording(&record), regform, enable).await?;
            }
        }
        Ok(())
    }

    async fn save_edits(&self, writer: &Writer, regform: &RegistrationForm) -> Result<()> {
        for planned in &self.fields {
            let Some(field) = planned.stored.as_ref().filter(|_| planned.is_edited()) else { continue };
            let recording = writer.recording(&QuestionEdited::of(regform, field, planned.after.clone()));
            let stored = field.save(&recording, regform, &planned.after).await?;
            recording.amend(&QuestionEdited::of(regform, field, stored.setup()));
            writer.warn_of(stored.overbooked_in(&stored.setup()));
        }
        Ok(())
    }

    async fn save_additions(&self, writer: &Writer, regform: &RegistrationForm) -> Result<()> {
        let (event, form, highest_before) = (regform.event, regform.id, self.design.highest_id());
        let mut record = QuestionsAdded { event, form, highest_before, additions: self.additions() };
        let recording = writer.recording(&record);
        for addition in &mut record.additions {
            addition.add(&recording, regform, highest_before).await?;
        }
        if !record.additions.is_empty() {
            recording.amend(&record);
        }
        Ok(())
    }
}
