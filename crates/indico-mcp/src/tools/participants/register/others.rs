//! Registering people, as a manager.

use std::collections::BTreeSet;
use std::time::Duration;

use indico::registration::forms::{self, Occupancy};
use indico::registration::registering::{self, AddressCheck, AddressStatus};
use indico::registration::{Registration, RegistrationForm, RegistrationsMade};
use indico_model::Email;
use indico_model::questions::Answer;
use indico_model::registration::Registrant;
use indico_model::text::comma_list;
use serde_json::{Map, Value};

use super::sending::{self, Newcomer};
use super::{Draft, Parameters, Registering, Who};
use crate::tools::common::registration_row::RegistrationRow;
use crate::tools::participants::people::{Skipped, UNDER_ANOTHER_ADDRESS, require_few_enough};
use crate::tools::prelude::*;

/// A row of a sheet, or one of `people`.
pub(super) struct Applicant {
    row: Option<usize>,
    /// `None` if the name or the address is refused.
    who: Option<Registrant>,
    /// With the personal ones.
    answers: Vec<Answer>,
}

pub(super) struct Others {
    new: Vec<Newcomer>,
    skipped: Vec<Skipped>,
    /// By address.
    prices: Map<String, Value>,
    occupancy: Option<Occupancy>,
    notify: bool,
    time_budget: Option<Duration>,
}

#[derive(Default, Serialize)]
struct Outcome {
    skipped: Vec<Skipped>,
    would_register: Vec<Email>,
    /// How many the time did not suffice for.
    left: Option<usize>,
    prices: Map<String, Value>,
    registrations: Vec<RegistrationRow>,
    places_left: Option<u64>,
}

impl Others {
    pub async fn prepare(
        call: &Call,
        mut draft: Draft,
        people: &[Applicant],
        given: &Parameters,
    ) -> Result<Registering> {
        require_few_enough(people.len())?;
        let (client, regform) = (call.client(), &draft.regform);
        let named: Vec<_> = people.iter().filter_map(|entry| Some((entry, entry.who.as_ref()?))).collect();
        let emails: Vec<_> = named.iter().map(|(_, who)| &who.email).collect();
        let answers: Vec<_> = people.iter().map(|entry| entry.answers.as_slice()).collect();
        let (mut occupancy, checks, ()) = tokio::try_join!(
            forms::occupancy(client, regform.event),
            registering::address_checks(regform, &emails),
            draft.form.load_choices(regform, &answers)
        )?;
        let (occupancy, notify, time_budget) = (occupancy.remove(&regform.id), given.notify, call.time_budget());
        let mut others =
            Self { new: Vec::new(), skipped: Vec::new(), prices: Map::new(), occupancy, notify, time_budget };
        for entry in people.iter().filter(|entry| entry.who.is_none()) {
            draft.refusals.unless_refused(entry.row, draft.form.check(&entry.answers));
        }
        let accounts: Vec<_> = checks.iter().filter_map(|check| check.account.clone()).collect();
        for ((entry, who), AddressCheck { status, account }) in named.into_iter().zip(checks) {
            let reason = match draft.refusals.unless_refused(entry.row, status) {
                Some(AddressStatus::Registered(known)) => {
                    format!("already has registration {} ({})", known.id, known.state)
                }
                Some(AddressStatus::RegisteredUnderAnotherAddress) => UNDER_ANOTHER_ADDRESS.to_owned(),
                Some(AddressStatus::Free) | None => {
                    let may_share_account = accounts.iter().filter(|name| Some(*name) == account.as_ref()).count() > 1;
                    let added = others.add(&mut draft, (who, may_share_account), &entry.answers, given);
                    let added =
                        added.map_err(|error| if entry.row.is_some() { error } else { error.about(&who.email) });
                    draft.refusals.unless_refused(entry.row, added);
                    continue;
                }
            };
            others.skipped.push(Skipped { email: who.email.clone(), reason });
        }
        let left_empty: BTreeSet<_> = others.new.iter().flat_map(|new| &new.submission.left_empty).collect();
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

    fn add(
        &mut self,
        draft: &mut Draft,
        (who, may_share_account): (&Registrant, bool),
        answers: &[Answer],
        given: &Parameters,
    ) -> Result<()> {
        let submission = draft.fill(answers)?;
        self.prices.insert(who.email.to_string(), json!(submission.price));
        given.agrees_to(&submission, false)?;
        draft.form.take_places(&submission);
        let must_take_turns = may_share_account || submission.takes_limited_places;
        self.new.push(Newcomer { who: who.clone(), submission, must_take_turns });
        Ok(())
    }

    pub fn preview(&self, client: &Client, draft: &Draft) -> Preview {
        warn_past_capacity(client, self.occupancy, &self.new);
        let people = self.new.iter().filter(|_| draft.refusals.is_empty());
        let people: Vec<_> = people.map(|new| new.who.to_string()).collect();
        if !people.is_empty() {
            let each = if self.notify { "each of them, and " } else { "only " };
            client.warn(format!("Indico mails {each}the organisers who asked for that."));
        }
        let outcome = Outcome {
            skipped: self.skipped.clone(),
            would_register: self.new.iter().map(|new| new.who.email.clone()).collect(),
            prices: self.prices.clone(),
            places_left: self.occupancy.and_then(|form| Some(form.capacity?.saturating_sub(form.taken))),
            ..Outcome::default()
        };
        draft.preview(outcome, Changes::creating(json!({"people": people})))
    }

    pub async fn apply(self, writer: &Writer, draft: &Draft) -> Result<Receipt> {
        let writer = &writer.recording(&RegistrationsMade::new(&draft.regform, &[]));
        let outcomes = sending::send(writer, draft, &self.new, self.notify, self.time_budget).await?;
        let Self { new, mut skipped, mut prices, occupancy, .. } = self;
        let (mut added, mut left) = (Vec::new(), 0);
        for (person, outcome) in new.into_iter().zip(outcomes) {
            let email = person.who.email.clone();
            match outcome {
                Some(true) => {
                    added.push(person);
                    continue;
                }
                Some(false) => skipped.push(Skipped { email: email.clone(), reason: UNDER_ANOTHER_ADDRESS.to_owned() }),
                None => left += 1,
            }
            prices.shift_remove(&*email);
        }
        if left > 0 {
            writer.warn(format!(
                "Not complete: time ran out with {left} left. The same call again registers only those."
            ));
        }
        warn_past_capacity(writer, occupancy, &added);
        let made = registrations_of(&draft.regform, &added, occupancy).await?;
        writer.amend(&RegistrationsMade::new(&draft.regform, &made));
        let (registrations, left) = (made.into_iter().map(Into::into).collect(), (left > 0).then_some(left));
        Ok(Receipt::new(draft.result(Outcome { skipped, prices, registrations, left, ..Outcome::default() })))
    }
}

fn warn_past_capacity(client: &Client, before: Option<Occupancy>, new: &[Newcomer]) {
    let more: u64 = new.iter().map(|new| 1 + new.submission.counted_companions).sum();
    if let Some(Occupancy { taken, capacity: Some(capacity) }) = before
        && more > 0
        && taken + more > capacity
    {
        client.warn(format!("This overbooks the form: {} people for {capacity} places.", taken + more));
    }
}

async fn registrations_of(
    regform: &RegistrationForm,
    added: &[Newcomer],
    before: Option<Occupancy>,
) -> Result<Vec<Registration>> {
    let emails: Vec<_> = added.iter().map(|new| &new.who.email).collect();
    let everyone = regform.list_newcomers(&emails, before.map_or(0, |form| form.taken)).await?;
    let row = |Newcomer { who: Registrant { first_name, last_name, email, .. }, .. }: &Newcomer| {
        let found = everyone.iter().find(|person| person.email == **email).cloned();
        let found = found
            .ok_or_else(|| Error::rejected(format!("Indico reported success, but its list does not have {email}.")))?;
        Ok(Registration { name: format!("{first_name} {last_name}"), ..found })
    };
    added.iter().map(row).collect()
}

impl Applicant {
    pub fn new(row: Option<usize>, who: Option<Registrant>, answers: &[Answer]) -> Self {
        let personal = who.iter().flat_map(|Registrant { first_name, last_name, email, affiliation }| {
            let affiliation = affiliation.as_deref().unwrap_or_default();
            [
                ("first_name", &**first_name),
                ("last_name", &**last_name),
                ("email", &**email),
                ("affiliation", affiliation),
            ]
        });
        let personal = personal.filter(|(_, value)| !value.trim().is_empty());
        let answers = personal.map(|(field, value)| Answer::new(field, value)).chain(answers.iter().cloned()).collect();
        Self { row, who, answers }
    }
}
