//! The text of a mail, and sending it to registrants.

use serde::Serialize;

use crate::events::log::{self, Log};
use crate::form::{Fields, Form};
use crate::http::{Route, Verb, confirm};
use crate::ids::RegistrationId;
use crate::registration::Roll;
use crate::text::{listed, markdown_to_html};
use crate::{Email, Error, Result, if_allowed};

/// Without `submitted`, Indico only answers with the form.
const COMPOSE: Route = Route::new(Verb::ReadByPost, "event/{event}/manage/registration/{form}/registrations/email");
pub const EMAIL: Route = Route::new(Verb::Post, COMPOSE.path).also(&[COMPOSE, log::READ]);

const PLACEHOLDERS: &[&str] =
    &["first_name", "last_name", "event_title", "event_link", "id", "link", "rejection_reason"];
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
    /// `senders` are those that Indico offers, the caller first. It would send a mistyped `{placeholder}` as it is.
    pub(super) fn new<'a>(
        (subject, text): (&str, &str),
        placeholders: &[&str],
        sender: Option<&Email>,
        senders: impl IntoIterator<Item = &'a String>,
    ) -> Result<Self> {
        if subject.chars().count() > LONGEST_SUBJECT {
            return Err(Error::invalid_input(format!("subject: the limit is {LONGEST_SUBJECT} characters.")));
        }
        let braced = [subject, text].into_iter().flat_map(|text| text.split('{').skip(1));
        let mut words =
            braced.filter_map(|rest| Some(rest.split_once('}')?.0)).filter(|word| looks_like_placeholder(word));
        if let Some(word) = words.find(|word| !placeholders.contains(word)) {
            let known = listed(placeholders.iter().map(|name| format!("{{{name}}}")), 10);
            return Err(Error::invalid_input(format!(
                "Indico would not fill in {{{word}}}. This mail takes: {known}."
            )));
        }
        let senders: Vec<_> = senders.into_iter().collect();
        let Some(sender) = senders.iter().find(|offered| sender.is_none_or(|sender| ***offered == **sender)) else {
            return Err(Error::invalid_input(format!("sender: Indico allows only {}.", listed(senders, 20))));
        };
        Ok(Self {
            sender: (*sender).clone(),
            subject: subject.to_owned(),
            text: text.trim().to_owned(),
            html: markdown_to_html(text),
        })
    }
}

fn looks_like_placeholder(word: &str) -> bool {
    word.len() > 1 && word.chars().all(|c| c.is_ascii_alphabetic() || "_ ".contains(c))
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
        let fields = Fields::read(&page.map_err(|error| roll.explain(error))?);
        let mut form = Form::with_fields(roll.client, EMAIL.at(&[&roll.event, &roll.form]), fields);
        let letter = Letter::new((subject, text), PLACEHOLDERS, sender, offered_in(&form, "sender_address"))?;
        form.set("sender_address", &letter.sender)?;
        form.set("subject", &letter.subject)?;
        form.set("body", &letter.html)?;
        form.add("submitted", "");
        Ok(Self { roll, form, letter })
    }

    /// One mail each. Indico sends them only once the request has succeeded, so all go or none.
    pub async fn send(mut self, ids: &[RegistrationId]) -> Result<()> {
        let Some(first) = ids.first() else { return Ok(()) };
        let log = Log::of_registration(self.roll.client, self.roll.event, *first);
        let last_mail =
            async || Ok(log.page(1).await?.entries.iter().find(|entry| entry.is_mail()).map(|mail| mail.id));
        let before = if_allowed(last_mail().await)?;
        self.form.add_all("registration_id", ids.iter().map(ToString::to_string).collect());
        match self.form.submit_for_redirect(format!("emailing {} registrants", ids.len())).await {
            Ok(_) => Ok(()),
            failed => confirm(failed, async { Ok((Some(last_mail().await?) != before).then_some(())) }).await,
        }
    }
}
