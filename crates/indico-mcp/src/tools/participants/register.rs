use std::collections::BTreeSet;

use indico::participants::{self, Blank, Filled, Invitee, Own, Standing, Visibility};
use indico::registration::{self, Occupancy, Price, Registration, Roll, State};
use indico_model::Email;
use indico_model::questions::Answer;
use indico_model::text::comma_list;
use serde_json::{Map, Value, json};

use crate::tools::prelude::*;
use crate::workflows::participants::{Skipped, UNDER_ANOTHER_ADDRESS, check_addresses};
use crate::workflows::registrations::RegistrationRow;

pub fn tool() -> Tool {
    let description = "Register yourself for an event, and Indico mails you. Or, as its manager, register people, who \
                       need no approval and get mail only with notify. dry_run lists the form's fields and prices.";
    Tool::old_write("register", Effects::ADDS, description, run).routes(&[participants::REGISTER])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    /// From list_registration_forms, or the form's link.
    form_id: RegistrationFormId,
    /// Your own answers. Your name and email come from your profile.
    #[serde(default)]
    answers: Vec<Answer>,
    /// The most that one registration may cost, in the form's currency.
    #[serde(default)]
    #[schemars(range(min = 0))]
    max_price: f64,
    /// For a form that asks you to agree to the event's privacy policy.
    #[serde(default)]
    accept_privacy_policy: bool,
    /// Others to register, in place of yourself.
    people: Option<Vec<Other>>,
    #[serde(default)]
    notify: bool,
    #[serde(default)]
    dry_run: bool,
}

#[derive(Deserialize, JsonSchema)]
struct Other {
    #[serde(flatten)]
    who: Invitee,
    #[serde(default)]
    answers: Vec<Answer>,
}

#[derive(Default, Serialize)]
struct Registered {
    dry_run: Option<bool>,
    /// Of one's own registration, as are the next three. `status` is in Indico's words.
    state: Option<State>,
    status: Option<String>,
    price: Option<Price>,
    charges: Map<String, Value>,
    /// Who sees the name in the event's list of participants.
    listed_for: Option<Visibility>,
    /// What the form filled in where an answer was missing.
    defaults: Map<String, Value>,
    skipped: Vec<Skipped>,
    would_register: Vec<Email>,
    /// By address.
    prices: Map<String, Value>,
    registrations: Vec<RegistrationRow>,
    fee: Option<Price>,
    places_left: Option<u64>,
    fields: Vec<Value>,
}

impl Registered {
    fn on(blank: &Blank, dry_run: bool) -> Self {
        Self {
            dry_run: dry_run.then_some(true),
            listed_for: Some(blank.listed_for).filter(|who| *who != Visibility::Hidden),
            fee: blank.fee.clone().if_any().filter(|_| dry_run),
            fields: if dry_run { blank.describe() } else { Vec::new() },
            ..Self::default()
        }
    }

    fn note_defaults(&mut self, filled: &Filled) {
        self.defaults.extend(filled.defaults.iter().map(|(title, words)| (title.clone(), json!(words))));
    }
}

async fn run(call: Call, given: Parameters) -> Result<Registered> {
    let roll = Roll::new(call.client(), given.event_id, given.form_id)?;
    match &given.people {
        None => oneself(&call, roll, &given).await,
        Some(_) if !given.answers.is_empty() => {
            Err(Error::invalid_input("With people, give each person's answers inside their entry."))
        }
        Some(people) => others(&call, roll, people, &given).await,
    }
}

impl Parameters {
    /// A dry run is also how a caller learns the fields, so there a fault in the answers is only a warning.
    fn passes<T>(&self, call: &Call, checked: Result<T>) -> Result<Option<T>> {
        match checked {
            Err(error) if self.dry_run => {
                call.warn(format!("This would be refused: {}", error.message));
                Ok(None)
            }
            other => other.map(Some),
        }
    }

    /// Refuses a cost or a consent that the call did not state.
    fn agrees_to(&self, filled: &Filled, needs_privacy_agreement: bool) -> Result<()> {
        let mut unstated = Vec::new();
        if let Some(price) = filled.price.as_ref().filter(|price| price.amount > self.max_price) {
            let charges = comma_list(filled.charges.iter().map(|(title, cost)| format!("{title}: {cost}")), 20);
            unstated
                .push(format!("It costs {price} ({charges}). If the user agrees, pass max_price: {}.", price.amount));
        }
        if !filled.presumed_consents.is_empty() {
            let titles = comma_list(filled.presumed_consents.iter().map(|title| format!("{title:?}")), 20);
            unstated.push(format!("The form would answer yes by default to {titles}. Give the answer, yes or no."));
        }
        if needs_privacy_agreement && !self.accept_privacy_policy {
            unstated.push(
                "The form asks to agree to the event's privacy policy. If the user does, pass accept_privacy_policy: true."
                    .to_owned(),
            );
        }
        if unstated.is_empty() { Ok(()) } else { Err(Error::invalid_input(unstated.join(" "))) }
    }
}

async fn oneself(call: &Call, roll: Roll<'_>, given: &Parameters) -> Result<Registered> {
    let mut blank = Blank::for_oneself(roll).await?;
    blank.load_choices(roll, &[&given.answers]).await?;
    let mut result = Registered::on(&blank, given.dry_run);
    let Some(filled) = given.passes(call, blank.fill(&given.answers))? else { return Ok(result) };
    given.passes(call, given.agrees_to(&filled, blank.needs_privacy_agreement))?;
    if let Some(email) = blank.other_address(&filled)
        && given.passes(call, participants::check_own_address(roll, email).await)? == Some(false)
    {
        call.warn(format!(
            "{email} is not an address of your account, so only the link in Indico's mail opens this registration."
        ));
    }
    result.note_defaults(&filled);
    result.charges = filled.charges.iter().map(|(title, cost)| (title.clone(), json!(cost))).collect();
    if given.dry_run {
        return Ok(Registered { price: filled.price, ..result });
    }
    let Own { status, state, price } = participants::register_oneself(roll, &blank, &filled).await?;
    // A section that only managers see can have a priced default.
    if let Some(price) = price.as_ref().filter(|price| Some(*price) != filled.price.as_ref()) {
        call.warn(format!(
            "Indico charges {price}, which is not what its form showed. Ask the organisers before paying."
        ));
    }
    Ok(Registered { state, status: Some(status), price: price.or(filled.price), ..result })
}

async fn others(call: &Call, roll: Roll<'_>, people: &[Other], given: &Parameters) -> Result<Registered> {
    let emails: Vec<_> = people.iter().map(|person| &person.who.email).collect();
    check_addresses(emails.iter().copied())?;
    let (blank, occupancy, standings) = tokio::join!(
        Blank::for_others(roll),
        registration::occupancy(call.client(), given.event_id),
        participants::standings(roll, &emails)
    );
    let (mut blank, occupancy, standings) = (blank?, occupancy?.remove(&given.form_id), standings?);
    let answers: Vec<_> = people.iter().map(Other::all_answers).collect();
    blank.load_choices(roll, &answers.iter().map(Vec::as_slice).collect::<Vec<_>>()).await?;
    let (mut result, mut new) = (Registered::on(&blank, given.dry_run), Vec::new());
    for (person, standing) in people.iter().zip(standings) {
        let email = &person.who.email;
        let reason = match standing {
            Standing::Registered(known) => format!("already has registration {} ({})", known.id, known.state),
            Standing::RegisteredUnderAnotherAddress => UNDER_ANOTHER_ADDRESS.to_owned(),
            Standing::Free => {
                let about = |error: Error| error.about(email);
                let Some(filled) = given.passes(call, blank.fill(&person.all_answers()).map_err(about))? else {
                    continue;
                };
                result.note_defaults(&filled);
                result.prices.insert(email.to_string(), json!(filled.price));
                if given.passes(call, given.agrees_to(&filled, false).map_err(about))?.is_some() {
                    blank.take_places(&filled);
                    new.push((&person.who, filled));
                }
                continue;
            }
        };
        result.skipped.push(Skipped { email: email.clone(), reason });
    }
    let left_empty: BTreeSet<_> = new.iter().flat_map(|(_, filled)| &filled.left_empty).collect();
    if !left_empty.is_empty() {
        call.warn(format!("Required, but left empty because they need the browser: {}.", comma_list(left_empty, 20)));
    }
    if given.dry_run {
        warn_past_capacity(call, occupancy, new.len());
        result.places_left = occupancy.and_then(|form| Some(form.capacity?.saturating_sub(form.taken)));
        return Ok(Registered { would_register: new.iter().map(|(who, _)| who.email.clone()).collect(), ..result });
    }
    let mut added = Vec::new();
    for (done, (who, filled)) in (0..).zip(&new) {
        call.client().progress(done, new.len() as u64, format!("Registering {}", who.email));
        if participants::register_other(roll, &blank, &who.email, filled, given.notify).await? {
            added.push(*who);
        } else {
            result.prices.shift_remove(&*who.email);
            result.skipped.push(Skipped { email: who.email.clone(), reason: UNDER_ANOTHER_ADDRESS.to_owned() });
        }
    }
    warn_past_capacity(call, occupancy, added.len());
    Ok(Registered { registrations: rows_of(roll, &added).await?, ..result })
}

fn warn_past_capacity(call: &Call, before: Option<Occupancy>, more: usize) {
    if let Some(Occupancy { taken, capacity: Some(capacity) }) = before
        && more > 0
        && taken + more as u64 > capacity
    {
        call.warn(format!("This overbooks the form: {} people for {capacity} places.", taken + more as u64));
    }
}

async fn rows_of(roll: Roll<'_>, added: &[&Invitee]) -> Result<Vec<RegistrationRow>> {
    let everyone = if added.is_empty() { Vec::new() } else { roll.list().await? };
    let row = |Invitee { first_name, last_name, email, .. }: &&Invitee| {
        let found = everyone.iter().find(|person| person.email == **email).cloned();
        let found = found
            .ok_or_else(|| Error::rejected(format!("Indico reported success, but its list does not have {email}.")))?;
        Ok(Registration { name: format!("{first_name} {last_name}"), ..found }.into())
    };
    added.iter().map(row).collect()
}

impl Other {
    fn all_answers(&self) -> Vec<Answer> {
        let Invitee { first_name, last_name, email, affiliation } = &self.who;
        let affiliation = affiliation.as_deref().unwrap_or_default();
        let personal =
            [("first_name", &**first_name), ("last_name", last_name), ("email", email), ("affiliation", affiliation)];
        let personal = personal.into_iter().filter(|(_, value)| !value.trim().is_empty());
        let personal = personal.map(|(field, value)| Answer::new(field, value));
        personal.chain(self.answers.iter().cloned()).collect()
    }
}
