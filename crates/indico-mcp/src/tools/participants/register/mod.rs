mod fields;
mod from_sheet;
mod oneself;
mod others;
mod sending;

use indico::registration::RegistrationForm;
use indico::registration::registering::{self, Submission, SubmissionForm};
use indico_model::questions::Answer;
use indico_model::registration::{ListVisibility, Registrant};
use indico_model::text::comma_list;
use indico_model::{Refusals, Warning};
use serde_json::{Map, Value};

use self::fields::Offered;
use self::oneself::Oneself;
use self::others::{Applicant, Others};
use super::people::check_addresses;
use super::sheet::SheetFile;
use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Register yourself for an event, and Indico mails you. Or, as its manager, register people or \
                       a sheet of them, who need no approval and get mail only with notify. dry_run lists the form's fields and prices.";
    let undo = Undo::Except("One's own registration, mail, and that an invitation counts as accepted");
    let effects = Effects { mails: Mails::Sometimes, repeatable: true, undo, ..Effects::ADDS };
    Tool::write("register", effects, description, prepare).routes(&[registering::REGISTER])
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
    #[serde(flatten)]
    sheet: SheetFile,
}

#[derive(Deserialize, JsonSchema)]
struct Other {
    #[serde(flatten)]
    who: Registrant,
    #[serde(default)]
    answers: Vec<Answer>,
}

/// What a result has whoever is registered.
#[derive(Serialize)]
struct Registered<T> {
    #[serde(flatten)]
    who: T,
    /// Who sees the name in the event's list of participants.
    listed_for: Option<ListVisibility>,
    /// What the form filled in where an answer was missing.
    defaults: Map<String, Value>,
    #[serde(flatten)]
    offered: Option<Offered>,
}

struct Registering {
    draft: Draft,
    who: Who,
}

enum Who {
    Oneself(Oneself),
    Others(Others),
}

/// The form, and what has come of filling it in.
struct Draft {
    regform: RegistrationForm,
    form: SubmissionForm,
    defaults: Map<String, Value>,
    /// A preview is also how a caller learns the fields, so these fail only the call itself.
    refusals: Refusals,
}

async fn prepare(call: Call, given: Parameters) -> Result<Registering> {
    let regform = RegistrationForm::new(call.client(), given.event_id, given.form_id)?;
    match (&given.people, given.sheet.read(&call, &["email"]).await?) {
        (None, Some(mut sheet)) if given.answers.is_empty() => {
            let form = SubmissionForm::for_others(&regform).await?;
            let people = from_sheet::people(call.client(), &mut sheet, &form);
            Others::prepare(&call, Draft { refusals: sheet.refusals, ..Draft::new(regform, form) }, &people, &given)
                .await
        }
        (_, Some(_)) => Err(Error::invalid_input("With file_path, the sheet has the people and their answers.")),
        (None, None) => Oneself::prepare(call.client(), regform, &given).await,
        (Some(_), None) if !given.answers.is_empty() => {
            Err(Error::invalid_input("With people, give each person's answers inside their entry."))
        }
        (Some(people), None) => {
            check_addresses(people.iter().map(|person| &person.who.email))?;
            let people: Vec<_> =
                people.iter().map(|it| Applicant::new(None, Some(it.who.clone()), &it.answers)).collect();
            let form = SubmissionForm::for_others(&regform).await?;
            Others::prepare(&call, Draft::new(regform, form), &people, &given).await
        }
    }
}

impl Change for Registering {
    async fn preview(&self, client: &Client) -> Result<Preview> {
        for Error { message, causes, .. } in self.draft.refusals.each() {
            client
                .warn(Warning { message: format!("This would be refused: {message}"), cause: causes.first().cloned() });
        }
        Ok(match &self.who {
            Who::Oneself(oneself) => oneself.preview(client, &self.draft),
            Who::Others(others) => others.preview(client, &self.draft),
        })
    }

    async fn apply(self, writer: &Writer) -> Result<Receipt> {
        self.draft.refusals.require_none()?;
        match self.who {
            Who::Oneself(oneself) => oneself.apply(writer, &self.draft).await,
            Who::Others(others) => others.apply(writer, &self.draft).await,
        }
    }
}

impl Draft {
    fn new(regform: RegistrationForm, form: SubmissionForm) -> Self {
        Self { regform, form, defaults: Map::new(), refusals: Refusals::default() }
    }

    fn fill(&mut self, answers: &[Answer]) -> Result<Submission> {
        let submission = self.form.fill(answers)?;
        self.defaults.extend(submission.defaults.iter().map(|(title, words)| (title.clone(), json!(words))));
        Ok(submission)
    }

    fn result<T>(&self, who: T) -> Registered<T> {
        let listed_for = Some(self.form.listed_for).filter(|who| *who != ListVisibility::Hidden);
        Registered { who, listed_for, defaults: self.defaults.clone(), offered: None }
    }

    fn preview(&self, who: impl Serialize, changed: Changes) -> Preview {
        Preview::new(Registered { offered: Some(Offered::on(&self.form)), ..self.result(who) }, changed)
    }
}

impl Parameters {
    /// Refuses a cost or a consent that the call did not state.
    fn agrees_to(&self, submission: &Submission, needs_privacy_agreement: bool) -> Result<()> {
        let mut unstated = Vec::new();
        if let Some(price) = submission.price.as_ref().filter(|price| price.amount > self.max_price) {
            let charges = comma_list(submission.charges.iter().map(|(title, cost)| format!("{title}: {cost}")), 20);
            unstated
                .push(format!("It costs {price} ({charges}). If the user agrees, pass max_price: {}.", price.amount));
        }
        if !submission.presumed_consents.is_empty() {
            let titles = comma_list(submission.presumed_consents.iter().map(|title| format!("{title:?}")), 20);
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
