//! A mail's sender, subject and text.

use indico_model::text::{Format, comma_list};
use indico_model::{Cause, Email, Error, Result};

use super::wording::{check_links, check_placeholders, is_garbled_in_subject};
use crate::form::Fields;

pub(crate) const NAMES: &[&str] = &["first_name", "last_name"];
pub(crate) const LONGEST_SUBJECT: usize = 200;

/// A mail as its sender checks it.
#[derive(Debug, Clone)]
pub struct Mail {
    pub sender: String,
    pub subject: String,
    /// Markdown.
    pub text: String,
    pub(crate) html: String,
}

impl Mail {
    /// `senders` are those that Indico offers, the caller first.
    pub(crate) fn new<'a>(
        (subject, text): (&str, &str),
        placeholders: &[&str],
        sender: Option<&Email>,
        senders: impl IntoIterator<Item = &'a String>,
    ) -> Result<Self> {
        check_length(subject)?;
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
    pub(crate) fn check_names<'a>(&self, names: impl IntoIterator<Item = [&'a str; 2]>) -> Result<()> {
        let mut values = names.into_iter().flat_map(|name| NAMES.iter().zip(name));
        match values.find(|(word, value)| is_garbled_in_subject(value) && self.subject.contains(&format!("{{{word}}}")))
        {
            Some((word, value)) => Err(Error::invalid_input(format!(
                "subject: Indico fills in {{{word}}} as HTML, which would garble {value:?}."
            ))
            .because(Cause::GarbledInSubject)),
            None => Ok(()),
        }
    }
}

pub(crate) fn check_length(subject: &str) -> Result<()> {
    match subject.chars().count() {
        ..=LONGEST_SUBJECT => Ok(()),
        _ => Err(Error::invalid_input(format!("subject: the limit is {LONGEST_SUBJECT} characters."))),
    }
}

pub(crate) fn offered_in<'a>(form: &'a Fields, select: &str) -> impl Iterator<Item = &'a String> + use<'a> {
    form.field(select).into_iter().flat_map(|field| &field.choices).map(|choice| &choice.value)
}
