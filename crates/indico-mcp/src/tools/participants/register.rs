use indico::Email;
use indico::participants::{self, Blank, Field, Filled, GivenAnswer, Invitee};
use indico::registration::Roll;

use crate::operations::participants::{Skipped, check_addresses};
use crate::operations::registrations::RegistrationRow;
use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Register yourself for an event, and Indico mails you. Or, as its manager, register people, who \
                       need no approval and get mail only with notify. dry_run lists the form's fields and choices.";
    Tool::new("register", Effect::Create, description, run).routes(&[participants::REGISTER])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    /// From list_registration_forms, or the form's link.
    form_id: RegistrationFormId,
    /// Your own answers. Your name and email come from your profile.
    #[serde(default)]
    answers: Vec<GivenAnswer>,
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
    answers: Vec<GivenAnswer>,
}

#[derive(Default, Serialize)]
struct Registered {
    dry_run: Option<bool>,
    /// Of one's own registration, in Indico's words.
    status: Option<String>,
    skipped: Vec<Skipped>,
    would_register: Vec<Email>,
    registrations: Vec<RegistrationRow>,
    fields: Vec<Field>,
}

async fn run(call: Call, given: Parameters) -> Result<Registered> {
    let roll = Roll::new(call.client(), given.event_id, given.form_id)?;
    let result = match &given.people {
        None => oneself(&call, roll, &given).await?,
        Some(_) if !given.answers.is_empty() => {
            return Err(Error::invalid_input("With people, give each person's answers inside their entry."));
        }
        Some(people) => others(&call, roll, people, &given).await?,
    };
    Ok(Registered { dry_run: given.dry_run.then_some(true), ..result })
}

/// A dry run is also how a caller learns the fields, so there a fault in the answers is only a warning.
fn fill(call: &Call, filled: Result<Filled>, dry_run: bool) -> Result<Option<Filled>> {
    match filled {
        Err(error) if dry_run => {
            call.warn(format!("This would be refused: {}", error.message));
            Ok(None)
        }
        other => other.map(Some),
    }
}

async fn oneself(call: &Call, roll: Roll<'_>, given: &Parameters) -> Result<Registered> {
    let blank = Blank::for_oneself(roll).await?;
    let filled = blank.fill(&given.answers).and_then(|filled| {
        (given.accept_privacy_policy || !blank.needs_privacy_agreement).then_some(filled).ok_or_else(|| {
            Error::invalid_input(
                "The form asks to agree to the event's privacy policy. If the user does, pass accept_privacy_policy: true.",
            )
        })
    });
    match fill(call, filled, given.dry_run)? {
        Some(filled) if !given.dry_run => {
            let status = participants::register_oneself(roll, &blank, filled).await?;
            Ok(Registered { status: Some(status), ..Registered::default() })
        }
        _ => Ok(Registered { fields: blank.fields, ..Registered::default() }),
    }
}

async fn others(call: &Call, roll: Roll<'_>, people: &[Other], given: &Parameters) -> Result<Registered> {
    check_addresses(people.iter().map(|person| &person.who.email))?;
    let (blank, before) = tokio::try_join!(Blank::for_others(roll), roll.list())?;
    let (mut skipped, mut new) = (Vec::new(), Vec::new());
    for person in people {
        let email = person.who.email.clone();
        if let Some(known) = before.iter().find(|known| known.email == *email) {
            skipped.push(Skipped { email, reason: format!("already has registration {} ({})", known.id, known.state) });
        } else {
            let filled = blank.fill(&person.all_answers()).map_err(|error| error.about(&email));
            new.extend(fill(call, filled, given.dry_run)?.map(|filled| (email, filled)));
        }
    }
    let emails: Vec<_> = new.iter().map(|(email, _)| email.clone()).collect();
    if given.dry_run {
        return Ok(Registered { skipped, would_register: emails, fields: blank.fields, ..Registered::default() });
    }
    for (done, (email, filled)) in (0..).zip(new) {
        call.progress(done, emails.len() as u64, format!("Registering {email}"));
        participants::register_other(roll, &blank, &email, filled, given.notify).await?;
    }
    let mut after = if emails.is_empty() { before } else { roll.list().await? };
    let row = |email: &Email| match after.iter().position(|person| person.email == **email) {
        Some(found) => Ok(after.swap_remove(found).into()),
        None => Err(Error::rejected(format!("Indico reported success, but its list does not have {email}."))),
    };
    Ok(Registered { skipped, registrations: emails.iter().map(row).collect::<Result<_>>()?, ..Registered::default() })
}

impl Other {
    fn all_answers(&self) -> Vec<GivenAnswer> {
        let Invitee { first_name, last_name, email, affiliation } = &self.who;
        let affiliation = affiliation.as_deref().unwrap_or_default();
        let personal =
            [("first_name", &**first_name), ("last_name", last_name), ("email", email), ("affiliation", affiliation)];
        let personal = personal.map(|(field, value)| GivenAnswer { field: field.to_owned(), value: value.to_owned() });
        [&personal[..], &self.answers].concat()
    }
}
