//! A letter's subject and text, and what their placeholders stand for.

use indico_model::ids::EventId;
use indico_model::{Email, Error, Result};
use serde::Deserialize;
use serde_json::json;

use super::{Letter, OwedReview, Talk, Topic};
use crate::http::{Client, Route, Verb};
use crate::mail::{LONGEST_SUBJECT, Mail, check_length, check_subject, is_garbled_in_subject};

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
const OF_ABSTRACT: [&str; 2] = ["abstract_title", "abstract_id"];
const OF_PERSON: [&str; 4] = ["first_name", "last_name", "email", "event_title"];
/// Indico makes markup of these.
const MARKUP: [&str; 4] = [LINK, "event_link", "contributions", "contributions:speakers"];
/// Lists that Indico does not have.
const OWED: [&str; 2] = ["abstracts_to_review", "papers_to_review"];

pub struct Template {
    pub mail: Mail,
    pub(super) event: EventId,
    /// The placeholders that the text has.
    used: Vec<&'static str>,
    /// Whether this release's routes by role fill in all of them.
    is_known_by_role: bool,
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
        let plain: Vec<_> =
            OF_PERSON.into_iter().chain(OF_TALK).chain(OF_ABSTRACT).filter(|name| *name != LINK).collect();
        let mut used: Vec<_> = plain.iter().copied().chain(MARKUP).chain(OWED).collect();
        let mail = Mail::new((subject, text), &used, sender, offer.senders.iter().map(|(address, _)| address))?;
        if let Some(list) = OWED.into_iter().find(|name| subject.contains(&braced(name))) {
            return Err(Error::invalid_input(format!("subject: {{{list}}} is a list, and fits only the text.")));
        }
        check_subject(subject, &plain)?;
        used.retain(|name| [&mail.subject, &mail.html].iter().any(|words| words.contains(&braced(name))));
        // The route for abstracts has the same for a person, and its own in every release.
        let is_known = |name: &&str| OF_ABSTRACT.contains(name) || offer.placeholders.iter().any(|it| it.name == *name);
        let template = Self { mail, event, is_known_by_role: used.iter().all(is_known), used };
        match template.is_by_talk() && template.is_by_abstract() {
            true => Err(Error::invalid_input("A mail takes the placeholders of a talk or of an abstract, not both.")),
            false => Ok(template),
        }
    }

    /// Whether it is written once for each abstract.
    pub fn is_by_abstract(&self) -> bool {
        self.used.iter().any(|name| OF_ABSTRACT.contains(name))
    }

    /// Whether it is written once for each talk, and not once for each person.
    pub fn is_by_talk(&self) -> bool {
        self.used.iter().any(|name| OF_TALK.contains(name))
    }

    pub fn has_schedule(&self) -> bool {
        self.used.contains(&SCHEDULE)
    }

    /// The placeholders of a talk or abstract that the text has, with their values.
    pub fn values_of(&self, topic: Topic) -> Vec<(&'static str, String)> {
        let mut values: Vec<_> = match topic {
            Topic::Talk(talk) => OF_TALK.into_iter().zip(talk_values(talk)).collect(),
            Topic::Abstract(it) => {
                OF_ABSTRACT.into_iter().zip([it.heading.title.clone(), it.heading.public_id.to_string()]).collect()
            }
        };
        values.retain(|(name, _)| self.used.contains(name));
        values
    }

    /// The lists of missing reviews that the text has.
    pub fn owed<'a>(&self, letter: &'a Letter) -> Vec<(&'static str, &'a [OwedReview<'a>])> {
        let lists = OWED.into_iter().zip([letter.owed_abstracts.as_slice(), letter.owed_papers.as_slice()]);
        lists.filter(|(name, _)| self.used.contains(name)).collect()
    }

    fn values(&self, letter: &Letter, event_title: &str) -> Vec<(&'static str, String)> {
        let own = [letter.to.first_name.as_str(), &letter.to.last_name, letter.address, event_title].map(str::to_owned);
        let own = OF_PERSON.into_iter().zip(own).filter(|(name, _)| self.used.contains(name));
        own.chain(letter.topic.into_iter().flat_map(|topic| self.values_of(topic))).collect()
    }

    fn garbles(&self, name: &str, value: &str) -> bool {
        is_garbled_in_subject(value) && self.mail.subject.contains(&braced(name))
    }

    /// Whether Indico's route by role would write this letter as it should be.
    pub(super) fn suits_route_by_role(&self, letter: &Letter, event_title: &str) -> bool {
        let has_times = self.has_schedule() || self.used.contains(&DURATION);
        // Indico fills in one placeholder after another, and so also those that it finds in a title.
        let is_safe = |(name, value): &(&str, String)| !self.garbles(name, value) && !value.contains('{');
        let is_known = |talk: &Talk| talk.subcontribution.is_none() && !(talk.is_poster && has_times);
        self.is_known_by_role
            && letter.topic.is_some_and(|topic| topic.talk().is_none_or(is_known))
            && self.values(letter, event_title).iter().all(is_safe)
    }

    /// The subject and the markup with the recipient filled in, as a preview by role picks a person of its own.
    pub(super) fn addressed(&self, letter: &Letter, event_title: &str) -> [String; 2] {
        let (mut subject, mut html) = (self.mail.subject.clone(), self.mail.html.clone());
        for (name, value) in self.values(letter, event_title).iter().filter(|(name, _)| OF_PERSON.contains(name)) {
            (subject, html) = (subject.replace(&braced(name), value), html.replace(&braced(name), &escape(value)));
        }
        [subject.chars().take(LONGEST_SUBJECT).collect(), html]
    }

    /// The subject and the markup, with all filled in that the route by person would not get right. `stored_names` are
    /// the first and last name that it would use.
    pub(super) fn filled(&self, letter: &Letter, event_title: &str, stored_names: [&str; 2]) -> Result<[String; 2]> {
        let (mut subject, mut html) = (self.mail.subject.clone(), self.mail.html.clone());
        for (name, value) in self.values(letter, event_title) {
            let is_respelt = OF_PERSON.into_iter().zip(stored_names).any(|(own, it)| own == name && it != value);
            if OF_PERSON.contains(&name) && !is_respelt && !self.garbles(name, &value) {
                continue;
            }
            let (word, text) = (braced(name), escape(&value));
            let mut all = OF_PERSON.into_iter().chain(OF_TALK).chain(OF_ABSTRACT).chain(MARKUP);
            if subject.contains(&word) && all.any(|other| value.contains(&format!("{{{other}"))) {
                return Err(Error::invalid_input(format!("subject: Indico would find a placeholder in {value:?}.")));
            }
            subject = subject.replace(&word, &value);
            html = html.replace(&word, &if name == LINK { format!("<a href=\"{text}\">{text}</a>") } else { text });
        }
        for (name, owed) in self.owed(letter) {
            html = html.replace(&braced(name), &as_list(owed));
        }
        check_length(&subject).map_err(|error| error.and(format_args!("Filled in, one is {subject:?}.")))?;
        Ok([subject, html])
    }
}

/// In the order of [`OF_TALK`].
fn talk_values(talk: &Talk) -> [String; 7] {
    [
        talk.title.clone(),
        talk.start.map_or("n/a".to_owned(), |start| start.to_string().replace('T', " ")),
        talk.minutes.map_or("n/a".to_owned(), |minutes| format!("{minutes} min")),
        talk.public_id.to_string(),
        talk.code.clone(),
        talk.board_number.clone(),
        talk.url.clone(),
    ]
}

fn as_list(owed: &[OwedReview]) -> String {
    let item =
        |OwedReview { title, url }: &OwedReview| format!("<li><a href=\"{}\">{}</a></li>", escape(url), escape(title));
    // A dash suits a mail in any language.
    if owed.is_empty() { "–".to_owned() } else { format!("<ul>{}</ul>", owed.iter().map(item).collect::<String>()) }
}

fn braced(name: &str) -> String {
    format!("{{{name}}}")
}

/// Braces too, so that no value is taken for a placeholder.
fn escape(text: &str) -> String {
    text.chars().map(|c| if "&<>\"{}".contains(c) { format!("&#{};", u32::from(c)) } else { c.to_string() }).collect()
}
