use indico::events::features::{self, DisabledFeature, Feature};
use indico::events::{self, Event, clocks};
use indico::registration::{RegistrationForm, forms};
use indico_model::time::LocalTime;

use super::form_state::{FEATURE_TURNED_ON, FormState};
use crate::tools::prelude::*;
use crate::workflows::registration::period::{Period, PeriodUpdate};

pub fn tool() -> Tool {
    let description = "Open or close a registration form now, or set when it opens and closes. Sends no mail.";
    Tool::write("set_registration_open", Effects::EDITS, description, prepare).routes(&[
        events::READ,
        clocks::ASK,
        features::ENABLE,
        forms::OPEN,
    ])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    /// From list_registration_forms.
    form_id: RegistrationFormId,
    /// true, the default, opens it now or at start; false closes it now. Give only end to keep a planned start.
    open: Option<bool>,
    /// When it opens, local to the event: 2026-10-05T14:30.
    start: Option<LocalTime>,
    /// When it closes.
    end: Option<LocalTime>,
}

struct Update {
    regform: RegistrationForm,
    period: Period,
    readiness: Readiness,
}

enum Readiness {
    Prepared(Box<PeriodUpdate>),
    /// The form can be read only once this is on.
    NeedsFeature(DisabledFeature),
}

async fn prepare(call: Call, Parameters { event_id, form_id, open, start, end }: Parameters) -> Result<Update> {
    let (client, closes_now) = (call.client(), open == Some(false));
    if closes_now && start.or(end).is_some() {
        return Err(Error::invalid_input("open: false closes the form now. To close it later, give only end."));
    }
    let regform = RegistrationForm::new(client, event_id, form_id)?;
    let period = Period::new(client, &Event::read(client, event_id).await?.zone, open, start, end).await?;
    let disabled = if closes_now { None } else { Feature::Registration.if_disabled(client, event_id).await? };
    let readiness = match disabled {
        Some(feature) => Readiness::NeedsFeature(feature),
        None => Readiness::Prepared(Box::new(period.prepare(client, &regform).await?)),
    };
    Ok(Update { regform, period, readiness })
}

impl Change for Update {
    async fn preview(&self, client: &Client) -> Result<Preview> {
        let (RegistrationForm { event, id, .. }, Period { start, end, zone, .. }) = (&self.regform, &self.period);
        let result = |title: &str| json!({"event_id": event, "form_id": id, "title": title, "timezone": zone});
        let change = match &self.readiness {
            Readiness::Prepared(change) => change,
            Readiness::NeedsFeature(feature) => {
                client
                    .warn("The form cannot be read while the feature is off. Forms that were open come back with it.");
                let mut changed = feature.changes();
                let open = start.or(*end).is_none().then_some(true);
                changed.merge(Changes::creating(json!({"open": open, "start": start, "end": end})));
                return Ok(Preview::new(result(""), changed));
            }
        };
        let (PeriodUpdate { before, expected, now, zone, .. }, mut changed) = (&**change, Changes::default());
        changed.note("open", before.is_open, expected.is_open);
        for (name, from, to) in [("start", before.start_dt, expected.start_dt), ("end", before.end_dt, expected.end_dt)]
        {
            let from = from.map(|time| zone.local(time));
            if to == Some(*now) {
                let old = from.map(|from| format!(", in place of {from}")).unwrap_or_default();
                client.warn(format!("Its {name} becomes the time of the call{old}."));
            } else {
                changed.note(name, from, to.map(|time| zone.local(time)));
            }
        }
        changed.merge(deadline_changes(change));
        Ok(Preview::new(result(&change.before.title), changed))
    }

    async fn apply(self, writer: &Writer) -> Result<Receipt> {
        let Self { regform, period, readiness } = self;
        let (change, mut side_effects) = match readiness {
            Readiness::Prepared(change) => (*change, Changes::default()),
            Readiness::NeedsFeature(feature) => {
                feature.enable(writer).await?;
                writer.warn(FEATURE_TURNED_ON);
                (period.prepare(writer, &regform).await?, feature.changes())
            }
        };
        side_effects.merge(deadline_changes(&change));
        let zone = change.zone.clone();
        let before = FormState::of(writer, regform.event, &change.before, &zone).await?;
        let after = FormState::of(writer, regform.event, &change.save(writer, &regform).await?, &zone).await?;
        let mut changed = Changes::between(&json!(before), &json!(after));
        changed.merge(side_effects);
        Ok(Receipt::changed(after, changed))
    }
}

fn deadline_changes(change: &PeriodUpdate) -> Changes {
    let (mut changes, (from, to)) = (Changes::default(), change.moved_deadline().unzip());
    changes.note("modification_deadline", from, to);
    changes
}
