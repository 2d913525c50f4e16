//! The text of a mail, and sending it to registrants.

use indico_model::ids::RegistrationId;
use indico_model::text::{Format, comma_list};
use indico_model::{Email, Error, Result, if_allowed};
use scraper::Html;
use serde::Serialize;

use super::wording::{check_links, check_placeholders, check_subject, is_garbled_in_subject};
use crate::events::log::{self, Log};
use crate::events::{self, Event};
use crate::form::{Fields, Form};
use crate::html::{select, text_of};
use crate::http::{Route, Verb, confirm};
use crate::registration::{self, Registration, Roll};

/// Without `submitted`, Indico only answers with the form.
const COMPOSE: Route = Route::new(Verb::ReadByPost, "event/{event}/manage/registration/{form}/registrations/email");
pub const EMAIL: Route =
    Route::new(Verb::Post, COMPOSE.path).also(&[COMPOSE, log::READ, events::READ, registration::READ]);

const PLACEHOLDERS: &[&str] =
    &["first_name", "last_name", "event_title", "event_link", "id", "link", "rejection_reason"];
pub(super) const NAMES: &[&str] = &["first_name", "last_name"];
const ANSWER: &str = "{field:";
const EVENT_TITLE: &str = "{event_title}";
const LONGEST_SUBJECT: usize = 200;

/// A mail as its sender checks it.
#[derive(Debug, Clone, Serialize)]
pub struct Letter {
    pub sender: String,
    pub subject: String,
    /// Markdown.
    pub text: String,
    #[serde(skip)]
    pub(super) html: String,
}

impl Letter {
    /// `senders` are those that Indico offers, the caller first.
    pub(super) fn new<'a>(
        (subject, text): (&str, &str),
        placeholders: &[&str],
        sender: Option<&Email>,
        senders: impl IntoIterator<Item = &'a String>,
    ) -> Result<Self> {
        if subject.chars().count() > LONGEST_SUBJECT {
            return Err(Error::invalid_input(format!("subject: the limit is {LONGEST_SUBJECT} characters.")));
        }
        let html = Format::Html.write(text).map_err(|error| error.about("text"))?;
        check_placeholders(subject, placeholders).map_err(|error| error.about("subject"))?;
        check_links(&html)
            .and_then(|()| check_placeholders(&html, placeholders))
            .map_err(|error| error.about("text"))?;
        let senders: Vec<_> = senders.into_iter().collect();
        let Some(sender) = senders.iter().find(|offered| sender.is_none_or(|sender| ***offered == **sender)) else {
            return Err(Error::invalid_input(format!("sender: Indico allows only {}.", comma_list(senders, 20))));
        };
        Ok(Self { sender: (*sender).clone(), subject: subject.to_owned(), text: text.trim().to_owned(), html })
    }

    /// Refuses a subject with a first or last name that would not arrive as it is written.
    pub(super) fn check_names<'a>(&self, names: impl IntoIterator<Item = [&'a str; 2]>) -> Result<()> {
        let mut values = names.into_iter().flat_map(|name| NAMES.iter().zip(name));
        match values.find(|(word, value)| is_garbled_in_subject(value) && self.subject.contains(&format!("{{{word}}}")))
        {
            Some((word, value)) => Err(Error::invalid_input(format!(
                "subject: Indico fills in {{{word}}} as HTML, which would garble {value:?}. Move it to the text."
            ))),
            None => Ok(()),
        }
    }
}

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
        let words = code.next_sibling()?.value().as_text()?.split_whitespace().collect::<Vec<_>>().join(" ");
        Some(format!("{} {words}", text_of(code))).filter(|line| line.starts_with(ANSWER))
    };
    select(page.root_element(), "code.placeholder").into_iter().filter_map(explained).collect()
}

pub(super) fn offered_in<'a>(form: &'a Fields, select: &str) -> impl Iterator<Item = &'a String> + use<'a> {
    form.field(select).into_iter().flat_map(|field| &field.choices).map(|choice| &choice.value)
}

/// A mail to registrants that is checked but not sent.
pub struct Mailing<'a> {
    roll: Roll<'a>,
    form: Form,
    pub letter: Letter,
}

impl<'a> Mailing<'a> {
    pub async fn prepare(roll: Roll<'a>, subject: &str, text: &str, sender: Option<&Email>) -> Result<Self> {
        if text.trim().is_empty() {
            return Err(Error::invalid_input("text must not be empty."));
        }
        let page = roll.client.read(COMPOSE.at(&[&roll.event, &roll.form])).page().await;
        let page = page.map_err(|error| roll.explain(error))?;
        // Filled in here, as Indico would garble it.
        let subject = match subject.contains(EVENT_TITLE) {
            true => subject.replace(EVENT_TITLE, &Event::read(roll.client, roll.event).await?.title),
            false => subject.to_owned(),
        };
        let mut form = Form::with_fields(roll.client, EMAIL.at(&[&roll.event, &roll.form]), Fields::read(&page));
        let more = placeholders_on(&page);
        let known: Vec<_> = PLACEHOLDERS.iter().copied().chain(more.iter().map(String::as_str)).collect();
        let letter = Letter::new((&subject, text), &known, sender, offered_in(&form, "sender_address"));
        let letter = letter.map_err(|error| match text.contains(ANSWER) {
            true => error.and(format_args!("For answers: {}.", comma_list(answer_placeholders_on(&page), 40))),
            false => error,
        })?;
        check_subject(&subject, &[NAMES, &["id"]].concat())?;
        form.set("sender_address", &letter.sender)?;
        form.set("subject", &letter.subject)?;
        form.set("body", &letter.html)?;
        form.add("submitted", "");
        Ok(Self { roll, form, letter })
    }

    /// Refuses a subject that one of `people` would get garbled.
    pub async fn check_for(&self, people: &[Registration]) -> Result<()> {
        let at_risk: Vec<_> = people.iter().filter(|person| is_garbled_in_subject(&person.name)).collect();
        if at_risk.is_empty() || !self.letter.subject.contains("_name}") {
            return Ok(());
        }
        let names = self.roll.names(None).await?;
        let names = at_risk.iter().filter_map(|person| names.get(&person.id));
        self.letter.check_names(names.map(|name| [name.first.as_str(), name.last.as_str()]))
    }

    /// One mail each. Indico sends them only once the request has succeeded, so all go or none.
    pub async fn send(mut self, ids: &[RegistrationId]) -> Result<()> {
        let Some(first) = ids.first() else { return Ok(()) };
        let log = Log::of_registration(self.roll.client, self.roll.event, *first);
        let last_mail =
            async || Ok(log.page(1).await?.entries.iter().find(|entry| entry.is_mail()).map(|mail| mail.id));
        let before = if_allowed(last_mail().await)?;
        self.form.add_all("registration_id", ids.iter().map(ToString::to_string).collect());
        match self.form.old_submit_for_redirect(format!("emailing {} registrants", ids.len())).await {
            Ok(_) => Ok(()),
            failed => confirm(failed, async { Ok((Some(last_mail().await?) != before).then_some(())) }).await,
        }
    }
}
