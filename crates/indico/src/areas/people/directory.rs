//! Fills a form's list of people as a browser's search dialog would, and tells what came of it.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Mutex, MutexGuard, PoisonError};

use futures::future::try_join_all;
use indico_model::ids::EventId;
use indico_model::people::{PeopleEdit, Person};
use indico_model::text::{comma_list, fold};
use indico_model::{Email, Error, Result};
use serde_json::{Value, json};

use super::Rules;
use super::link::{Link, ListKind};
use super::list::List;
use super::lookup::{Answers, Lookup};
use crate::form::{Fields, Form};
use crate::http::{Client, REQUESTS_PER_TOKEN, Target};

/// What one call learns of an event's people. Each is looked up once, however many lists they join. It uses the routes
/// of [`super::LOOK_UP`].
#[derive(Default)]
pub struct Directory {
    /// `None` while the event does not exist.
    event: Option<EventId>,
    answers: Answers,
    outcome: Mutex<Outcome>,
}

#[derive(Default)]
struct Outcome {
    /// Those whom this call typed in, by email.
    newcomers: HashMap<String, Link>,
    new_speakers: BTreeSet<String>,
    new_chairs: BTreeSet<String>,
    by_other_address: BTreeSet<String>,
    by_other_name: BTreeSet<String>,
    without_affiliation: BTreeSet<String>,
}

/// What a form's list is to become.
pub(crate) struct NewList {
    field: &'static str,
    kind: ListKind,
    edited: Edited,
}

struct Edited {
    /// As Indico takes them, which may differ from the form's even where the edit changes nothing.
    links: Vec<Link>,
    is_changed: bool,
}

impl NewList {
    pub fn is_changed(&self) -> bool {
        self.edited.is_changed
    }

    /// Comes after all other changes to the form.
    pub fn put(self, form: &mut Fields) -> Result<()> {
        let Edited { links, is_changed } = self.edited;
        if is_changed {
            return form.set_json(self.field, &links);
        }
        if form.has_changes() && !links.is_empty() {
            // Sent back, the list would have to obey rules that the site may have made since. Left out, it stays.
            let sent = self.kind.must_be_sent().then(|| json!(links).to_string());
            form.restate(self.field, sent.into_iter().collect());
        }
        Ok(())
    }
}

impl Directory {
    pub fn new(event: EventId) -> Self {
        Self { event: Some(event), ..Self::default() }
    }

    /// Who gains which right, and what was filled in otherwise than it was given. For the call's warnings.
    pub fn notes(&self) -> Vec<String> {
        let outcome = self.outcome();
        let notes = [
            (
                "As speakers, these can open their talk, even a protected one, and change its material and minutes",
                &outcome.new_speakers,
            ),
            (
                "As chairs, these can open the event, even a protected one, and change its material and minutes",
                &outcome.new_chairs,
            ),
            ("Listed under another address of the same account", &outcome.by_other_address),
            ("Check these addresses, which Indico knows under another name", &outcome.by_other_name),
            ("Listed without their affiliation, as the site takes only predefined ones", &outcome.without_affiliation),
        ];
        let notes = notes.into_iter().filter(|(_, people)| !people.is_empty());
        notes.map(|(note, people)| format!("{note}: {}.", comma_list(people, 30))).collect()
    }

    /// Loads a form for an edit. It is loaded again after lookups, so that it is fresh when it is saved.
    pub(crate) async fn load(
        &self,
        client: &Client,
        target: Target,
        (field, kind): (&'static str, ListKind),
        edit: &PeopleEdit,
    ) -> Result<(Form, NewList)> {
        let no_rules = Rules::default();
        let early = self.lookup(client, &no_rules);
        let emails: Vec<_> = edit.named().filter_map(|person| person.email.as_deref()).collect();
        // Of a long list, most are on the form already and need no lookup.
        let few = emails.iter().filter(|_| emails.len() < REQUESTS_PER_TOKEN);
        let begun = try_join_all(few.map(|email| early.begin(email)).collect::<Vec<_>>());
        let (form, begun) = tokio::join!(Form::load(client, target.clone()), begun);
        let (mut form, _) = (form?, begun?);
        let rules = Rules::of(&form, field);
        let lookup = self.lookup(client, &rules);
        let old = form.json::<Vec<Link>>(field)?;
        let mut edited = self.edited(&lookup, &old, kind, edit).await?;
        if lookup.waited.into_inner() {
            form = Form::load(client, target).await?;
            edited = self.edited(&self.lookup(client, &rules), &form.json::<Vec<Link>>(field)?, kind, edit).await?;
        }
        Ok((form, self.settle(field, kind, edited)))
    }

    /// Puts people into a creation form.
    pub(crate) async fn fill(
        &self,
        client: &Client,
        form: &mut Fields,
        (field, kind): (&'static str, ListKind),
        edit: &PeopleEdit,
    ) -> Result<()> {
        let (rules, old) = (Rules::of(form, field), form.json::<Vec<Link>>(field)?);
        let edited = self.edited(&self.lookup(client, &rules), &old, kind, edit).await?;
        self.settle(field, kind, edited).put(form)
    }

    /// Looks up the people of something that is yet to be created, and finds what Indico would refuse.
    pub async fn check(&self, client: &Client, rules: &Rules, edit: &PeopleEdit, of_contribution: bool) -> Result<()> {
        let kind = if of_contribution { ListKind::Contribution } else { ListKind::Conveners };
        self.edited(&self.lookup(client, rules), &[], kind, edit).await.map(drop)
    }

    /// The same before an event is created, as far as that can be known.
    pub async fn check_for_new_event(client: &Client, edit: &PeopleEdit) -> Result<()> {
        let has_affiliations = edit.named().any(|person| person.affiliation.is_some());
        let site = if has_affiliations { Rules::of_site(client).await? } else { Rules::default() };
        let rules = Rules { only_predefined_affiliations: site.only_predefined_affiliations, ..Rules::default() };
        Self::default().check(client, &rules, edit, false).await
    }

    /// Gives a person the email and the spelling of their affiliation that Indico will show for them.
    pub async fn recognise(&self, client: &Client, rules: &Rules, person: &mut Person) -> Result<()> {
        let lookup = self.lookup(client, rules);
        if person.email.is_some()
            && let Some(known) = self.identify(&lookup, person).await?
            && let Ok(email) = known.text("email").parse::<Email>()
        {
            person.email = Some(email);
        }
        let affiliation = person.affiliation.as_deref().map(str::trim).filter(|name| !name.is_empty());
        if let Some(name) = affiliation.filter(|_| rules.only_predefined_affiliations)
            && let Ok(predefined) = lookup.affiliation(name).await?
        {
            person.affiliation = Some(predefined.name);
        }
        Ok(())
    }

    async fn edited(&self, lookup: &Lookup<'_>, old: &[Link], kind: ListKind, edit: &PeopleEdit) -> Result<Edited> {
        let people: Vec<_> = old.iter().map(|link| link.listed(kind)).collect();
        let on_list = |person: &Person| {
            let link = old.get(person.position_in(&people).ok()??)?;
            person.email.as_deref().is_none_or(|email| email == link.text("email")).then_some(link)
        };
        let strangers: Vec<_> = edit.named().filter(|person| on_list(person).is_none()).collect();
        let found = try_join_all(strangers.iter().map(|person| self.identify(lookup, person)).collect::<Vec<_>>());
        let found = found.await?.into_iter().zip(strangers).filter_map(|(link, person)| Some((person, link?)));
        let known = edit.named().filter_map(|person| Some((person, on_list(person)?.clone()))).chain(found).collect();

        let mut links = match edit.is_given() {
            true => List { links: old.to_vec(), kind, rules: lookup.rules, known }.edited(edit)?,
            false => old.to_vec(),
        };
        let is_touched = links != old;
        if lookup.rules.only_predefined_affiliations && (is_touched || kind.must_be_sent()) {
            let custom = links.iter_mut().filter(|link| link.custom_affiliation().is_some());
            try_join_all(custom.map(|link| self.predefine(lookup, link, old, edit)).collect::<Vec<_>>()).await?;
        }
        self.note_rights(kind, old, &links);
        Ok(Edited { is_changed: is_touched && links != old, links })
    }

    async fn identify(&self, lookup: &Lookup<'_>, person: &Person) -> Result<Option<Link>> {
        let (known, mut outcome) = (lookup.identify(person).await?, self.outcome());
        let Some(email) = person.email.as_deref() else { return Ok(known) };
        let Some(known) = known else { return Ok(outcome.newcomers.get(email).cloned()) };
        if known.text("email") != email {
            outcome.by_other_address.insert(format!("{email} as {}", known.text("email")));
        }
        let (name, given) = (fold(&known.name()), fold(&person.last_name));
        if !given.split([' ', '-']).any(|word| name.split([' ', '-']).any(|other| other == word)) {
            outcome.by_other_name.insert(format!("{email} is {}", known.name()));
        }
        Ok(Some(known))
    }

    /// Indico refuses a whole list for one affiliation that is not predefined, be it an old one.
    async fn predefine(&self, lookup: &Lookup<'_>, link: &mut Link, old: &[Link], edit: &PeopleEdit) -> Result<()> {
        let name = link.text("affiliation").to_owned();
        // There Indico takes no details from the list, so the person keeps theirs.
        if lookup.rules.only_known_people {
            link.put("affiliation", "");
            return Ok(());
        }
        let close = match lookup.affiliation(&name).await? {
            Ok(predefined) => {
                link.put("affiliation_id", predefined.id);
                link.put("affiliation", predefined.name);
                return Ok(());
            }
            Err(close) => comma_list(close.iter().map(|other| format!("{:?}", other.name)), 10),
        };
        let is_given = edit.named().any(|person| person.affiliation.as_deref().map(str::trim) == Some(&name));
        if is_given || old.iter().any(|other| other.is_same_person(link)) {
            return Err(Error::invalid_input(format!(
                "persons: this site saves a list of people only if all its affiliations are predefined, and {name:?} \
                 of {} is not. Similar ones: {close}. Give that person one of them, or an empty affiliation.",
                link.name()
            )));
        }
        self.outcome().without_affiliation.insert(format!("{} ({name})", link.name()));
        link.put("affiliation", "");
        link.put("affiliation_id", Value::Null);
        Ok(())
    }

    fn note_rights(&self, kind: ListKind, old: &[Link], new: &[Link]) {
        let had_it = |link: &Link| old.iter().any(|other| other.may_submit() && other.is_same_person(link));
        let gainers = new.iter().filter(|link| link.may_submit() && !had_it(link)).map(|link| {
            let condition = if link.number("user_id").is_some() { "" } else { " (with an account for this address)" };
            format!("{}{condition}", link.text("email"))
        });
        match kind {
            ListKind::Chairs => self.outcome().new_chairs.extend(gainers),
            _ => self.outcome().new_speakers.extend(gainers),
        }
    }

    /// Those who are typed in now will be the event's people for the lists that follow.
    fn settle(&self, field: &'static str, kind: ListKind, edited: Edited) -> NewList {
        for link in edited.links.iter().filter(|link| link.is_typed_in()) {
            match link.text("email") {
                "" => self.answers.forget_name(link.text("first_name"), link.text("last_name")),
                email => _ = self.outcome().newcomers.entry(email.to_owned()).or_insert_with(|| link.clone()),
            }
        }
        NewList { field, kind, edited }
    }

    fn lookup<'a>(&'a self, client: &'a Client, rules: &'a Rules) -> Lookup<'a> {
        Lookup { client, event: self.event, rules, answers: &self.answers, waited: false.into() }
    }

    fn outcome(&self) -> MutexGuard<'_, Outcome> {
        self.outcome.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
