//! Mailing registrants.

use indico_model::ids::RegistrationId;
use indico_model::text::{comma_list, single_spaced};
use indico_model::{Email, Error, Result, if_allowed};
use scraper::Html;

use super::{Registration, RegistrationForm, listing};
use crate::events::log::{self, Log};
use crate::events::{self, Event};
use crate::form::{Fields, Form};
use crate::html::{select, text_of};
use crate::http::{Route, Verb, Writer, confirm};
use crate::mail::{Mail, NAMES, check_subject, is_garbled_in_subject, offered_in};

/// Without `submitted`, Indico only answers with the form.
const COMPOSE: Route = Route::new(Verb::ReadByPost, "event/{event}/manage/registration/{form}/registrations/email");
pub const SEND: Route = Route::new(Verb::Post, COMPOSE.path).also(&[COMPOSE, log::READ, events::READ, listing::READ]);

const PLACEHOLDERS: &[&str] =
    &["first_name", "last_name", "event_title", "event_link", "id", "link", "rejection_reason"];
const ANSWER: &str = "{field:";
const EVENT_TITLE: &str = "{event_title}";

/// Those that a mail's form lists, which includes one for each field and those of plugins.
fn placeholders_on(page: &str) -> Vec<String> {
    let page = Html::parse_fragment(page);
    let listed = select(page.root_element(), "code.placeholder").into_iter().map(text_of);
    listed
        .map(|braced| braced.trim_matches(['{', '}']).to_owned())
        .filter(|word| !PLACEHOLDERS.contains(&word.as_str()))
        .collect()
}

/// The placeholders for answers, which go by number, each with Indico's words for it.
fn answer_placeholders_on(page: &str) -> Vec<String> {
    let page = Html::parse_fragment(page);
    let explained = |code: scraper::ElementRef| {
        let words = single_spaced(code.next_sibling()?.value().as_text()?);
        Some(format!("{} {words}", text_of(code))).filter(|line| line.starts_with(ANSWER))
    };
    select(page.root_element(), "code.placeholder").into_iter().filter_map(explained).collect()
}

/// A mail to registrants that is checked but not sent.
pub struct RegistrantMail {
    regform: RegistrationForm,
    form: Form,
    pub mail: Mail,
}

impl RegistrantMail {
    pub async fn prepare(
        regform: &RegistrationForm,
        subject: &str,
        text: &str,
        sender: Option<&Email>,
    ) -> Result<Self> {
        if text.trim().is_empty() {
            return Err(Error::invalid_input("text must not be empty."));
        }
        let page = regform.client.read(regform.at(COMPOSE)).page().await;
        let page = page.map_err(|error| regform.explain(error))?;
        // Filled in here, as Indico would garble it.
        let subject = match subject.contains(EVENT_TITLE) {
            true => subject.replace(EVENT_TITLE, &Event::read(&regform.client, regform.event).await?.title),
            false => subject.to_owned(),
        };
        let mut form = Form::with_fields(regform.at(SEND), Fields::read(&page));
        let more = placeholders_on(&page);
        let known: Vec<_> = PLACEHOLDERS.iter().copied().chain(more.iter().map(String::as_str)).collect();
        let mail = Mail::new((&subject, text), &known, sender, offered_in(&form, "sender_address"));
        let mail = mail.map_err(|error| match text.contains(ANSWER) {
            true => error.and(format_args!("For answers: {}.", comma_list(answer_placeholders_on(&page), 40))),
            false => error,
        })?;
        check_subject(&subject, &[NAMES, &["id"]].concat())?;
        form.set("sender_address", &mail.sender)?;
        form.set("subject", &mail.subject)?;
        form.set("body", &mail.html)?;
        form.add("submitted", "");
        Ok(Self { regform: regform.clone(), form, mail })
    }

    /// Refuses a subject that one of `people` would get garbled.
    pub async fn check_for(&self, people: &[Registration]) -> Result<()> {
        let at_risk: Vec<_> = people.iter().filter(|person| is_garbled_in_subject(&person.name)).collect();
        if at_risk.is_empty() || !self.mail.subject.contains("_name}") {
            return Ok(());
        }
        let names = self.regform.names(None).await?;
        let names = at_risk.iter().filter_map(|person| names.get(&person.id));
        self.mail.check_names(names.map(|name| [name.first.as_str(), name.last.as_str()]))
    }

    /// One mail each. Indico sends them only once the request has succeeded, so all go or none.
    pub async fn send(&mut self, writer: &Writer, ids: &[RegistrationId]) -> Result<()> {
        let Some(first) = ids.first() else { return Ok(()) };
        let log = Log::of_registration(writer, self.regform.event, *first);
        let last_mail =
            async || Ok(log.page(1).await?.entries.iter().find(|entry| entry.is_mail()).map(|mail| mail.id));
        let before = if_allowed(last_mail().await)?;
        self.form.add_all("registration_id", ids.iter().map(ToString::to_string).collect());
        match self.form.submit_for_redirect(writer, format!("emailing {} registrants", ids.len())).await {
            Ok(_) => Ok(()),
            failed => confirm(failed, async { Ok((Some(last_mail().await?) != before).then_some(())) }).await,
        }
    }
}
