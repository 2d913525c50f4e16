//! Putting letters into a few requests that give each one exactly.

use std::collections::{BTreeMap, BTreeSet};

use indico_model::ids::EventId;
use indico_model::people::{AuthorType, StoredPerson};
use indico_model::{Error, Result};
use serde_json::{Value, json};

use super::{Letter, Template, Topic, TopicId};
use crate::http::{Client, REQUESTS_PER_TOKEN, Route, Verb};
use crate::people::{EventPerson, event_persons};

pub(super) const BY_TALK: MailRoutes = MailRoutes {
    send: Route::new(Verb::Post, "event/{event}/manage/contributions/api/email-roles/send"),
    preview: Route::new(Verb::ReadByPost, "event/{event}/manage/contributions/api/email-roles/preview"),
    field: "contribution_id",
};
pub(super) const BY_ABSTRACT: MailRoutes = MailRoutes {
    send: Route::new(Verb::Post, "event/{event}/manage/abstracts/api/email-roles/send"),
    preview: Route::new(Verb::ReadByPost, "event/{event}/manage/abstracts/api/email-roles/preview"),
    field: "abstract_id",
};
pub(super) const BY_PERSON: MailRoutes = MailRoutes {
    send: Route::new(Verb::Post, "event/{event}/manage/api/persons/email/send"),
    preview: Route::new(Verb::ReadByPost, "event/{event}/manage/api/persons/email/preview"),
    field: "persons",
};

/// An error names so many of those whose mail did not go out.
pub(super) const MOST_NAMED: usize = 100;
/// Fewer are not worth a request of their own.
const FEWEST_SHARED: usize = 10;

pub(super) struct MailRoutes {
    pub send: Route,
    pub preview: Route,
    /// It says whom or what to write about.
    field: &'static str,
}

/// Letters that are ready to go.
pub struct Batches {
    pub(super) event: EventId,
    pub(super) batches: Vec<Batch>,
    /// The first letter alone, for a route that previews.
    pub(super) first: Option<Batch>,
}

/// One request. Indico sends all of its mails or none.
pub(super) struct Batch {
    pub route: Route,
    pub body: Value,
    /// One for each mail.
    pub addresses: Vec<String>,
}

type Roles = &'static [&'static str];

impl Batches {
    /// `persons` are the event's, if they have been read.
    pub async fn prepare(
        client: &Client,
        template: &Template,
        event_title: &str,
        letters: &[Letter<'_>],
        persons: Option<Vec<EventPerson>>,
    ) -> Result<Self> {
        let mut of_topics: BTreeMap<_, Vec<&Letter>> = BTreeMap::new();
        for letter in letters {
            of_topics.entry(letter.topic.map(Topic::key)).or_default().push(letter);
        }
        let routes = if template.is_by_abstract() { BY_ABSTRACT } else { BY_TALK };
        let (mut by_roles, mut rest) = (Vec::<(Roles, Vec<TopicId>, Vec<String>)>::new(), Vec::new());
        let share = letters_per_request(letters);
        for (topic, letters) in of_topics {
            let is_suited = letters.iter().all(|letter| template.suits_route_by_role(letter, event_title));
            match topic.filter(|_| is_suited).zip(roles_of_just(&letters)) {
                Some(((id, _), roles)) => {
                    let own = letters.iter().map(|letter| letter.address.to_owned());
                    match by_roles.iter_mut().find(|(known, _, addresses)| *known == roles && addresses.len() < share) {
                        Some((_, ids, addresses)) => {
                            ids.push(id);
                            addresses.extend(own);
                        }
                        None => by_roles.push((roles, vec![id], own.collect())),
                    }
                }
                None => rest.extend(letters),
            }
        }
        let mail = &template.mail;
        let by_role = by_roles.into_iter().map(|(roles, ids, addresses)| {
            let body = json!({
                routes.field: ids, "recipient_roles": roles,
                "sender_address": mail.sender, "subject": mail.subject, "body": mail.html,
            });
            Batch { route: routes.send, body, addresses }
        });
        let mut batches: Vec<_> = by_role.collect();
        let persons = match persons {
            None if rest.iter().any(|letter| letter.account.is_none()) => event_persons(client, template.event).await?,
            known => known.unwrap_or_default(),
        };
        batches.extend(by_person(template, event_title, &rest, &persons, share)?);
        let first = match letters.first() {
            Some(letter) if rest.iter().any(|other| std::ptr::eq(*other, letter)) => {
                let batch = by_person(template, event_title, &[letter], &persons, share)?.pop();
                batch.map(|batch| Batch { route: BY_PERSON.preview, ..batch })
            }
            letter => letter.map(|letter| {
                let [subject, html] = template.addressed(letter, event_title);
                let ids = Vec::from_iter(letter.topic.map(|topic| topic.key().0));
                let body = json!({routes.field: ids, "subject": subject, "body": html});
                Batch { route: routes.preview, body, addresses: vec![letter.address.to_owned()] }
            }),
        };
        Ok(Self { event: template.event, batches, first })
    }
}

/// Indico writes a request's mails one after another, so several requests are faster. But some of those can fail, and
/// so they are made only if an error could name all who are left, none of whom has had a mail.
fn letters_per_request(letters: &[Letter]) -> usize {
    let addresses: BTreeSet<_> = letters.iter().map(|letter| letter.address).collect();
    match addresses.len() == letters.len() && letters.len() <= MOST_NAMED {
        true => letters.len().div_ceil(REQUESTS_PER_TOKEN).max(FEWEST_SHARED),
        false => usize::MAX,
    }
}

/// The roles in a talk or abstract that the recipients of its letters have, and nobody else who has an address.
fn roles_of_just(letters: &[&Letter]) -> Option<Roles> {
    let people = letters.first()?.topic?.people();
    let choices: [(Roles, bool, bool); 3] = [
        (&["speaker"], true, false),
        (&["author", "coauthor"], false, true),
        (&["speaker", "author", "coauthor"], true, true),
    ];
    let mut wanted: Vec<_> = letters.iter().map(|letter| letter.address).collect();
    wanted.sort_unstable();
    let reaches_just_them = |(_, speakers, authors): &(Roles, bool, bool)| {
        let has_role = |person: &&StoredPerson| {
            (*speakers && person.speaker == Some(true)) || (*authors && person.author_type != AuthorType::None)
        };
        let mut reached: Vec<_> = people.iter().filter(has_role).filter_map(StoredPerson::known_email).collect();
        reached.sort_unstable();
        reached == wanted
    };
    choices.into_iter().find(reaches_just_them).map(|(roles, ..)| roles)
}

/// Letters with the same words share a request, which reaches each person once.
fn by_person(
    template: &Template,
    event_title: &str,
    letters: &[&Letter],
    persons: &[EventPerson],
    share: usize,
) -> Result<Vec<Batch>> {
    let mut groups: Vec<([String; 2], Vec<String>, Vec<String>)> = Vec::new();
    for letter @ Letter { to, address, account, .. } in letters {
        let (identifier, names) = match (account, persons.iter().find(|person| person.email == *address)) {
            (Some(account), _) => ((*account).to_owned(), [&to.first_name, &to.last_name]),
            (None, Some(person)) => (format!("EventPerson:{}", person.id), [&person.first_name, &person.last_name]),
            (None, None) => {
                return Err(Error::conflict(format!("The event's list of people no longer has {address}.")));
            }
        };
        let words = template.filled(letter, event_title, names.map(String::as_str))?;
        let has_room = |identifiers: &[String]| identifiers.len() < share && !identifiers.contains(&identifier);
        match groups.iter_mut().find(|(known, identifiers, _)| *known == words && has_room(identifiers)) {
            Some((_, identifiers, addresses)) => {
                identifiers.push(identifier);
                addresses.push((*address).to_owned());
            }
            None => groups.push((words, vec![identifier], vec![(*address).to_owned()])),
        }
    }
    let batches = groups.into_iter().map(|([subject, html], identifiers, addresses)| {
        let body = json!({
            BY_PERSON.field: identifiers, "bcc_addresses": [],
            "sender_address": template.mail.sender, "subject": subject, "body": html,
        });
        Batch { route: BY_PERSON.send, body, addresses }
    });
    Ok(batches.collect())
}
