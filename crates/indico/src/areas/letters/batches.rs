//! Putting letters into as few requests as give each one exactly.

use std::collections::BTreeMap;

use indico_model::ids::{ContributionId, EventId};
use indico_model::people::{AuthorType, StoredPerson};
use indico_model::{Error, Result};
use serde_json::{Value, json};

use super::{Letter, Template};
use crate::http::{Client, Route, Verb};
use crate::people::{EventPerson, event_persons};

pub(super) const BY_TALK: Route = Route::new(Verb::Post, "event/{event}/manage/contributions/api/email-roles/send");
pub(super) const BY_PERSON: Route = Route::new(Verb::Post, "event/{event}/manage/api/persons/email/send");

/// Letters that are ready to go.
pub struct Batches {
    pub(super) event: EventId,
    pub(super) batches: Vec<Batch>,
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
        let mut of_talks: BTreeMap<_, Vec<&Letter>> = BTreeMap::new();
        for letter in letters {
            of_talks.entry(letter.talk.map(|talk| (talk.contribution, talk.subcontribution))).or_default().push(letter);
        }
        let (mut by_roles, mut rest) = (BTreeMap::<Roles, (Vec<ContributionId>, Vec<String>)>::new(), Vec::new());
        for (talk, letters) in of_talks {
            let is_suited = letters.iter().all(|letter| template.suits_route_by_talk(letter, event_title));
            match talk.filter(|_| is_suited).zip(roles_of_just(&letters)) {
                Some(((contribution, _), roles)) => {
                    let (contributions, addresses) = by_roles.entry(roles).or_default();
                    contributions.push(contribution);
                    addresses.extend(letters.iter().map(|letter| letter.address.to_owned()));
                }
                None => rest.extend(letters),
            }
        }
        let mail = &template.mail;
        let by_talk = by_roles.into_iter().map(|(roles, (contributions, addresses))| {
            let body = json!({
                "contribution_id": contributions, "recipient_roles": roles,
                "sender_address": mail.sender, "subject": mail.subject, "body": mail.html,
            });
            Batch { route: BY_TALK, body, addresses }
        });
        let mut batches: Vec<_> = by_talk.collect();
        let persons = match persons {
            None if rest.iter().any(|letter| letter.account.is_none()) => event_persons(client, template.event).await?,
            known => known.unwrap_or_default(),
        };
        batches.extend(by_person(template, event_title, &rest, &persons)?);
        Ok(Self { event: template.event, batches })
    }
}

/// The roles in a talk that the recipients of its letters have, and nobody else who has an address.
fn roles_of_just(letters: &[&Letter]) -> Option<Roles> {
    let people = &letters.first()?.talk?.people;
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
        let reached = people.iter().filter(has_role).filter_map(|person| person.email.as_deref());
        let mut reached: Vec<_> = reached.filter(|address| !address.is_empty()).collect();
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
        match groups.iter_mut().find(|(known, identifiers, _)| *known == words && !identifiers.contains(&identifier)) {
            Some((_, identifiers, addresses)) => {
                identifiers.push(identifier);
                addresses.push((*address).to_owned());
            }
            None => groups.push((words, vec![identifier], vec![(*address).to_owned()])),
        }
    }
    let batches = groups.into_iter().map(|([subject, html], identifiers, addresses)| {
        let body = json!({
            "persons": identifiers, "bcc_addresses": [],
            "sender_address": template.mail.sender, "subject": subject, "body": html,
        });
        Batch { route: BY_PERSON, body, addresses }
    });
    Ok(batches.collect())
}
