//! Registering people, as a manager.

use std::collections::BTreeSet;

use indico::registration::forms::{self, Occupancy};
use indico::registration::registering::{self, AddressStatus, Submission, SubmissionForm};
use indico::registration::{Registration, RegistrationForm, RegistrationsMade};
use indico_model::Email;
use indico_model::questions::Answer;
use indico_model::registration::Registrant;
use indico_model::text::comma_list;
use serde_json::{Map, Value};

use super::{Draft, Other, Parameters, Registering, Who};
use crate::tools::common::registration_row::RegistrationRow;
use crate::tools::participants::people::{Skipped, UNDER_ANOTHER_ADDRESS, check_addresses};
use crate::tools::prelude::*;

pub(super) struct Others {
    new: Vec<(Registrant, Submission)>,
    skipped: Vec<Skipped>,
    /// By address.
    prices: Map<String, Value>,
    occupancy: Option<Occupancy>,
    notify: bool,
}

#[derive(Default, Serialize)]
struct Outcome {
    skipped: Vec<Skipped>,
    would_register: Vec<Email>,
    prices: Map<String, Value>,
    registrations: Vec<RegistrationRow>,
    places_left: Option<u64>,
}

impl Others {
    pub async fn prepare(
        client: &Client,
        regform: RegistrationForm,
        people: &[Other],
        given: &Parameters,
    ) -> Result<Registering> {
        let emails: Vec<_> = people.iter().map(|person| &person.who.email).collect();
        check_addresses(emails.iter().copied())?;
        let (form, occupancy, statuses) = tokio::join!(
            SubmissionForm::for_others(&regform),
            forms::occupancy(client, regform.event),
            registering::address_statuses(&regform, &emails)
        );
        let (mut form, occupancy, statuses) = (form?, occupancy?.remove(&regform.id), statuses?);
        let answers: Vec<_> = people.iter().map(Other::all_answers).collect();
        form.load_choices(&regform, &answers.iter().map(Vec::as_slice).collect::<Vec<_>>()).await?;

        let mut draft = Draft::new(regform, form);
        let mut others =
            Self { new: Vec::new(), skipped: Vec::new(), prices: Map::new(), occupancy, notify: given.notify };
        for ((Other { who, .. }, answers), status) in people.iter().zip(&answers).zip(statuses) {
            let reason = match status {
                AddressStatus::Registered(known) => format!("already has registration {} ({})", known.id, known.state),
                AddressStatus::RegisteredUnderAnotherAddress => UNDER_ANOTHER_ADDRESS.to_owned(),
                AddressStatus::Free => {
                    let added = others.add(&mut draft, who, answers, given);
                    draft.unless_refused(added.map_err(|error| error.about(&who.email)));
                    continue;
                }
            };
            others.skipped.push(Skipped { email: who.email.clone(), reason });
        }
        let left_empty: BTreeSet<_> = others.new.iter().flat_map(|(_, submission)| &submission.left_empty).collect();
        if !left_empty.is_empty() {
            client.warn(format!(
                "Required, but left empty because they need the browser: {}.",
                comma_list(left_empty, 20)
            ));
        }
        if !others.new.is_empty() {
            client.cannot_undo_part(
                "Any mail that Indico sends of it cannot be called back, and any invitation of theirs stays accepted.",
            );
        }
        Ok(Registering { draft, who: Who::Others(others) })
    }

    fn add(&mut self, draft: &mut Draft, who: &Registrant, answers: &[Answer], given: &Parameters) -> Result<()> {
        let submission = draft.fill(answers)?;
        self.prices.insert(who.email.to_string(), json!(submission.price));
        given.agrees_to(&submission, false)?;
        draft.form.take_places(&submission);
        self.new.push((who.clone(), submission));
        Ok(())
    }

    pub fn preview(&self, client: &Client, draft: &Draft) -> Preview {
        warn_past_capacity(client, self.occupancy, self.new.len());
        let people = self.new.iter().filter(|_| draft.refusals.is_empty());
        let people: Vec<_> = people.map(|(who, _)| who.to_string()).collect();
        if !people.is_empty() {
            let each = if self.notify { "each of them, and " } else { "only " };
            client.warn(format!("Indico mails {each}the organisers who asked for that."));
        }
        let outcome = Outcome {
            skipped: self.skipped.clone(),
            would_register: self.new.iter().map(|(who, _)| who.email.clone()).collect(),
            prices: self.prices.clone(),
            places_left: self.occupancy.and_then(|form| Some(form.capacity?.saturating_sub(form.taken))),
            ..Outcome::default()
        };
        draft.preview(outcome, Changes::creating(json!({"people": people})))
    }

    pub async fn apply(self, writer: &Writer, draft: &Draft) -> Result<Receipt> {
        let Self { new, mut skipped, mut prices, occupancy, notify } = self;
        let (writer, mut added) = (&writer.recording(&RegistrationsMade::new(&draft.regform, &[])), Vec::new());
        for (done, (who, submission)) in (0..).zip(&new) {
            writer.progress(done, new.len() as u64, format!("Registering {}", who.email));
            if registering::register_other(writer, &draft.regform, &draft.form, &who.email, submission, notify).await? {
                added.push(who);
            } else {
                prices.shift_remove(&*who.email);
                skipped.push(Skipped { email: who.email.clone(), reason: UNDER_ANOTHER_ADDRESS.to_owned() });
            }
        }
        warn_past_capacity(writer, occupancy, added.len());
        let made = registrations_of(&draft.regform, &added).await?;
        writer.amend(&RegistrationsMade::new(&draft.regform, &made));
        let registrations = made.into_iter().map(Into::into).collect();
        Ok(Receipt::new(draft.result(Outcome { skipped, prices, registrations, ..Outcome::default() })))
    }
}

fn warn_past_capacity(client: &Client, before: Option<Occupancy>, more: usize) {
    if let Some(Occupancy { taken, capacity: Some(capacity) }) = before
        && more > 0
        && taken + more as u64 > capacity
    {
        client.warn(format!("This overbooks the form: {} people for {capacity} places.", taken + more as u64));
    }
}

async fn registrations_of(regform: &RegistrationForm, added: &[&Registrant]) -> Result<Vec<Registration>> {
    let everyone = if added.is_empty() { Vec::new() } else { regform.list().await? };
    let row = |Registrant { first_name, last_name, email, .. }: &&Registrant| {
        let found = everyone.iter().find(|person| person.email == **email).cloned();
        let found = found
            .ok_or_else(|| Error::rejected(format!("Indico reported success, but its list does not have {email}.")))?;
        Ok(Registration { name: format!("{first_name} {last_name}"), ..found })
    };
    added.iter().map(row).collect()
}

impl Other {
    fn all_answers(&self) -> Vec<Answer> {
        let Registrant { first_name, last_name, email, affiliation } = &self.who;
        let affiliation = affiliation.as_deref().unwrap_or_default();
        let personal =
            [("first_name", &**first_name), ("last_name", last_name), ("email", email), ("affiliation", affiliation)];
        let personal = personal.into_iter().filter(|(_, value)| !value.trim().is_empty());
        let personal = personal.map(|(field, value)| Answer::new(field, value));
        personal.chain(self.answers.iter().cloned()).collect()
    }
}
