//! A letter's subject and text, and what their placeholders stand for.

use indico_model::ids::EventId;
use indico_model::{Email, Error, Result};
use serde::Deserialize;
use serde_json::json;

use super::{Letter, Talk};
use crate::http::{Client, Route, Verb};
use crate::mail::{Mail, check_length, check_subject, is_garbled_in_subject};

pub(super) const OFFER: Route =
    Route::new(Verb::ReadByPost, "event/{event}/manage/contributions/api/email-roles/metadata");

const SCHEDULE: &str = "contribution_schedule";
const DURATION: &str = "contribution_duration";
const LINK: &str = "contribution_link";
const OF_TALK: [&str; 7] = [
    "contribution_title",
    SCHEDULE,
    DURATION,
    "contribution_id",
    "contribution_code",
    "contribution_board_number",
    LINK,
];
const OF_PERSON: [&str; 4] = ["first_name", "last_name", "email", "event_title"];
/// Indico makes markup of these.
const MARKUP: [&str; 4] = [LINK, "event_link", "contributions", "contributions:speakers"];

pub struct Template {
    pub mail: Mail,
    pub(super) event: EventId,
    /// The placeholders that the text has.
    used: Vec<&'static str>,
    /// Whether this release's route by talk fills in all of them.
    is_known_by_talk: bool,
}

impl Template {
    pub async fn prepare(
        client: &Client,
        event: EventId,
        (subject, text): (&str, &str),
        sender: Option<&Email>,
    ) -> Result<Self> {
        #[derive(Deserialize)]
        struct Offer {
            senders: Vec<(String, String)>,
            placeholders: Vec<Placeholder>,
        }
        #[derive(Deserialize)]
        struct Placeholder {
            name: String,
        }

        if text.trim().is_empty() {
            return Err(Error::invalid_input("text must not be empty."));
        }
        let offer: Offer = client.read(OFFER.at(&[&event])).body(json!({})).json().await?;
        let plain: Vec<_> = OF_PERSON.into_iter().chain(OF_TALK).filter(|name| *name != LINK).collect();
        let mut used: Vec<_> = plain.iter().copied().chain(MARKUP).collect();
        let mail = Mail::new((subject, text), &used, sender, offer.senders.iter().map(|(address, _)| address))?;
        check_subject(subject, &plain)?;
        used.retain(|name| [&mail.subject, &mail.html].iter().any(|words| words.contains(&braced(name))));
        let is_known_by_talk = used.iter().all(|name| offer.placeholders.iter().any(|known| known.name == *name));
        Ok(Self { mail, event, used, is_known_by_talk })
    }

    /// Whether it is written once for each talk, and not once for each person.
    pub fn is_by_talk(&self) -> bool {
        self.used.iter().any(|name| OF_TALK.contains(name))
    }

    pub fn has_schedule(&self) -> bool {
        self.used.contains(&SCHEDULE)
    }

    /// The placeholders of a talk that the text has, with their values.
    pub fn values_of(&self, talk: &Talk) -> Vec<(&'static str, String)> {
        let values = [
            talk.title.clone(),
            talk.start.map_or("n/a".to_owned(), |start| start.to_string().replace('T', " ")),
            talk.minutes.map_or("n/a".to_owned(), |minutes| format!("{minutes} min")),
            talk.public_id.to_string(),
            talk.code.clone(),
            talk.board_number.clone(),
            talk.url.clone(),
        ];
        OF_TALK.into_iter().zip(values).filter(|(name, _)| self.used.contains(name)).collect()
    }

    fn values(&self, letter: &Letter, event_title: &str) -> Vec<(&'static str, String)> {
        let own = [letter.to.first_name.as_str(), &letter.to.last_name, letter.address, event_title].map(str::to_owned);
        let own = OF_PERSON.into_iter().zip(own).filter(|(name, _)| self.used.contains(name));
        own.chain(letter.talk.into_iter().flat_map(|talk| self.values_of(talk))).collect()
    }

    fn garbles(&self, name: &str, value: &str) -> bool {
        is_garbled_in_subject(value) && self.mail.subject.contains(&braced(name))
    }

    /// Whether Indico's route by talk would write this letter as it should be.
    pub(super) fn suits_route_by_talk(&self, letter: &Letter, event_title: &str) -> bool {
        let has_times = self.has_schedule() || self.used.contains(&DURATION);
        // Indico fills in one placeholder after another, and so also those that it finds in a title.
        let is_safe = |(name, value): &(&str, String)| !self.garbles(name, value) && !value.contains('{');
        self.is_known_by_talk
            && letter.talk.is_some_and(|talk| talk.subcontribution.is_none() && !(talk.is_poster && has_times))
            && self.values(letter, event_title).iter().all(is_safe)
    }

    /// The subject and the markup, with all filled in that the route by person would not get right. `stored_names` are
    /// the first and last name that it would use.
    pub(super) fn filled(&self, letter: &Letter, event_title: &str, stored_names: [&str; 2]) -> Result<[String; 2]> {
        let (mut subject, mut html) = (self.mail.subject.clone(), self.mail.html.clone());
        for (name, value) in self.values(letter, event_title) {
            let is_respelt = OF_PERSON.into_iter().zip(stored_names).any(|(own, it)| own == name && it != value);
            if !OF_TALK.contains(&name) && !is_respelt && !self.garbles(name, &value) {
                continue;
            }
            let (word, text) = (braced(name), escape(&value));
            let mut all = OF_PERSON.into_iter().chain(OF_TALK).chain(MARKUP);
            if subject.contains(&word) && all.any(|other| value.contains(&format!("{{{other}"))) {
                return Err(Error::invalid_input(format!("subject: Indico would find a placeholder in {value:?}.")));
            }
            subject = subject.replace(&word, &value);
            html = html.replace(&word, &if name == LINK { format!("<a href=\"{text}\">{text}</a>") } else { text });
        }
        check_length(&subject).map_err(|error| error.and(format_args!("Filled in, one is {subject:?}.")))?;
        Ok([subject, html])
    }
}

fn braced(name: &str) -> String {
    format!("{{{name}}}")
}

/// Braces too, so that no value is taken for a placeholder.
fn escape(text: &str) -> String {
    text.chars().map(|c| if "&<>\"{}".contains(c) { format!("&#{};", u32::from(c)) } else { c.to_string() }).collect()
}
