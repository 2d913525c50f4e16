//! Fills a form's list of people as a browser's search dialog would, and tells what came of it.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::{Mutex, MutexGuard};

use futures::future::try_join_all;
use indico_model::ids::EventId;
use indico_model::people::{PeopleEdit, Person};
use indico_model::text::{comma_list, fold};
use indico_model::{Cause, Email, Error, Result, if_allowed};
use serde_json::Value;

use super::list::ListEditor;
use super::lookup::{Lookup, LookupCache};
use super::new_list::{EditedLinks, NewList};
use super::person_link::{ListKind, PersonLink};
use super::{Rules, event_persons};
use crate::form::{Fields, Form};
use crate::http::{Client, REQUESTS_PER_TOKEN, Target, locked};

/// What one call learns of an event's people. Each is looked up once, however many lists they join. It uses the routes
/// of [`super::LOOK_UP`].
#[derive(Default)]
pub struct Directory {
    /// `None` while the event does not exist.
    event: Option<EventId>,
    cache: LookupCache,
    findings: Mutex<Findings>,
}

#[derive(Default)]
struct Findings {
    /// Those whom this call typed in, by email.
    typed_in: HashMap<String, PersonLink>,
    new_speakers: BTreeSet<String>,
    new_chairs: BTreeSet<String>,
    by_other_address: BTreeSet<String>,
    by_other_name: BTreeSet<String>,
    without_affiliation: BTreeSet<String>,
}

impl Directory {
    pub fn new(event: EventId) -> Self {
        Self { event: Some(event), ..Self::default() }
    }

    /// Who gains which right, and what was filled in otherwise than it was given. For the call's warnings.
    pub fn notes(&self) -> Vec<String> {
        let findings = self.findings();
        let notes = [
            (
                "As speakers, these can open their talk, even a protected one, and change its material and minutes",
                &findings.new_speakers,
            ),
            (
                "As chairs, these can open the event, even a protected one, and change its material and minutes",
                &findings.new_chairs,
            ),
            ("Listed under another address of the same account", &findings.by_other_address),
            ("Check these addresses, which Indico knows under another name", &findings.by_other_name),
            ("Listed without their affiliation, as the site takes only predefined ones", &findings.without_affiliation),
        ];
        let notes = notes.into_iter().filter(|(_, people)| !people.is_empty());
        notes.map(|(note, people)| format!("{note}: {}.", comma_list(people, 30))).collect()
    }

    /// Asks what needs no form, so that it can be asked while one loads.
    pub async fn begin_lookups(&self, client: &Client, emails: Vec<&str>) -> Result<()> {
        let no_rules = Rules::default();
        let lookup = self.lookup(client, &no_rules);
        try_join_all(emails.into_iter().map(|email| lookup.begin(email)).collect::<Vec<_>>()).await.map(drop)
    }

    /// Learns from [`super::EVENT_PERSONS`] which of these folded first and last names need no search.
    pub async fn rule_out_namesakes(&self, client: &Client, mut names: HashSet<(String, String)>) -> Result<()> {
        let Some(event) = self.event else { return Ok(()) };
        let Some(persons) = if_allowed(event_persons(client, event).await)? else { return Ok(()) };
        for person in persons {
            names.remove(&(fold(&person.first_name), fold(&person.last_name)));
        }
        names.iter().for_each(|(first_name, last_name)| self.cache.rule_out_name(first_name, last_name));
        Ok(())
    }

    /// Loads a form for an edit. It is loaded again after lookups, so that it is fresh when it is saved.
    pub(crate) async fn load(
        &self,
        client: &Client,
        target: Target,
        (field, kind): (&'static str, ListKind),
        edit: &PeopleEdit,
    ) -> Result<(Form, NewList)> {
        let emails: Vec<_> = edit.named().filter_map(|person| person.email.as_deref()).collect();
        // Of a long list, most are on the form already and need no lookup.
        let begun = self.begin_lookups(client, if emails.len() < REQUESTS_PER_TOKEN { emails } else { Vec::new() });
        let (form, begun) = tokio::join!(Form::load(client, target.clone()), begun);
        let (mut form, ()) = (form?, begun?);
        let rules = Rules::of(&form, field);
        let lookup = self.lookup(client, &rules);
        let old = form.json::<Vec<PersonLink>>(field)?;
        let mut edited = self.edited(&lookup, &old, kind, edit).await?;
        if lookup.waited.into_inner() {
            form = Form::load(client, target).await?;
            edited =
                self.edited(&self.lookup(client, &rules), &form.json::<Vec<PersonLink>>(field)?, kind, edit).await?;
        }
        let has_free_text = old.iter().any(|link| link.custom_affiliation().is_some());
        if edited.is_changed && has_free_text && rules.only_predefined_affiliations && !rules.only_known_people {
            client.cannot_undo_part("This site takes only predefined affiliations, so others cannot be put back.");
        }
        Ok((form, self.settle(field, kind, &rules, edited)))
    }

    /// Puts people into a creation form.
    pub(crate) async fn fill(
        &self,
        client: &Client,
        form: &mut Fields,
        (field, kind): (&'static str, ListKind),
        edit: &PeopleEdit,
    ) -> Result<()> {
        let (rules, old) = (Rules::of(form, field), form.json::<Vec<PersonLink>>(field)?);
        let edited = self.edited(&self.lookup(client, &rules), &old, kind, edit).await?;
        self.settle(field, kind, &rules, edited).put(form)
    }

    /// Looks up the people of something that is yet to be created, and finds what Indico would refuse.
    pub async fn check(&self, client: &Client, rules: &Rules, edit: &PeopleEdit, of_contribution: bool) -> Result<()> {
        let kind = if of_contribution { ListKind::Contribution } else { ListKind::Conveners };
        self.edited(&self.lookup(client, rules), &[], kind, edit).await.map(drop)
    }

    /// The same for the chairs of an event that does not exist yet, as far as that can be known. Gives a line for each.
    pub(crate) async fn check_chairs(&self, client: &Client, rules: &Rules, edit: &PeopleEdit) -> Result<Vec<String>> {
        let edited = self.edited(&self.lookup(client, rules), &[], ListKind::Chairs, edit).await?;
        Ok(edited.links.iter().map(|link| link.as_stored(ListKind::Chairs).describe()).collect())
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

    async fn edited(
        &self,
        lookup: &Lookup<'_>,
        old: &[PersonLink],
        kind: ListKind,
        edit: &PeopleEdit,
    ) -> Result<EditedLinks> {
        let people: Vec<_> = old.iter().map(|link| link.as_stored(kind)).collect();
        let on_list = |person: &Person| {
            let link = old.get(person.position_in(&people).ok()??)?;
            person.email.as_deref().is_none_or(|email| email == link.text("email")).then_some(link)
        };
        let strangers: Vec<_> = edit.named().filter(|person| on_list(person).is_none()).collect();
        let found = try_join_all(strangers.iter().map(|person| self.identify(lookup, person)).collect::<Vec<_>>());
        let found = found.await?.into_iter().zip(strangers).filter_map(|(link, person)| Some((person, link?)));
        let known = edit.named().filter_map(|person| Some((person, on_list(person)?.clone()))).chain(found).collect();

        let links = match edit.is_given() {
            true => ListEditor { links: old.to_vec(), kind, rules: lookup.rules, known }.edited(edit)?,
            false => old.to_vec(),
        };
        self.conform(lookup, old, links, kind, edit).await
    }

    /// Makes a list obey the site's rules.
    pub(super) async fn conform(
        &self,
        lookup: &Lookup<'_>,
        old: &[PersonLink],
        mut links: Vec<PersonLink>,
        kind: ListKind,
        edit: &PeopleEdit,
    ) -> Result<EditedLinks> {
        let is_touched = links != old;
        if lookup.rules.only_predefined_affiliations && (is_touched || kind.must_be_sent()) {
            let custom = links.iter_mut().filter(|link| link.custom_affiliation().is_some());
            try_join_all(custom.map(|link| self.predefine(lookup, link, old, edit)).collect::<Vec<_>>()).await?;
        }
        self.note_rights(kind, old, &links);
        Ok(EditedLinks { is_changed: is_touched && links != old, links })
    }

    async fn identify(&self, lookup: &Lookup<'_>, person: &Person) -> Result<Option<PersonLink>> {
        let (known, mut findings) = (lookup.identify(person).await?, self.findings());
        let Some(email) = person.email.as_deref() else { return Ok(known) };
        let Some(known) = known else { return Ok(findings.typed_in.get(email).cloned()) };
        if known.text("email") != email {
            findings.by_other_address.insert(format!("{email} as {}", known.text("email")));
        }
        let (name, given) = (fold(&known.name()), fold(&person.last_name));
        if !given.split([' ', '-']).any(|word| name.split([' ', '-']).any(|other| other == word)) {
            findings.by_other_name.insert(format!("{email} is {}", known.name()));
        }
        Ok(Some(known))
    }

    /// Indico refuses a whole list for one affiliation that is not predefined, be it an old one.
    async fn predefine(
        &self,
        lookup: &Lookup<'_>,
        link: &mut PersonLink,
        old: &[PersonLink],
        edit: &PeopleEdit,
    ) -> Result<()> {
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
                 of {} is not. Similar ones: {close}.",
                link.name()
            ))
            .because(Cause::AffiliationNotPredefined));
        }
        self.findings().without_affiliation.insert(format!("{} ({name})", link.name()));
        link.put("affiliation", "");
        link.put("affiliation_id", Value::Null);
        Ok(())
    }

    fn note_rights(&self, kind: ListKind, old: &[PersonLink], new: &[PersonLink]) {
        let had_it = |link: &PersonLink| old.iter().any(|other| other.may_submit() && other.is_same_person(link));
        let gainers = new.iter().filter(|link| link.may_submit() && !had_it(link)).map(|link| {
            let condition = if link.number("user_id").is_some() { "" } else { " (if an account has this address)" };
            format!("{}{condition}", link.text("email"))
        });
        match kind {
            ListKind::Chairs => self.findings().new_chairs.extend(gainers),
            _ => self.findings().new_speakers.extend(gainers),
        }
    }

    /// Those who are typed in now will be the event's people for the lists that follow.
    pub(super) fn settle(&self, field: &'static str, kind: ListKind, rules: &Rules, edited: EditedLinks) -> NewList {
        for link in edited.links.iter().filter(|link| link.is_typed_in()) {
            match link.text("email") {
                "" => self.cache.forget_name(link.text("first_name"), link.text("last_name")),
                email => _ = self.findings().typed_in.entry(email.to_owned()).or_insert_with(|| link.clone()),
            }
        }
        NewList { field, kind, rules: rules.clone(), edited }
    }

    pub(super) fn lookup<'a>(&'a self, client: &'a Client, rules: &'a Rules) -> Lookup<'a> {
        Lookup { client, event: self.event, rules, cache: &self.cache, waited: false.into() }
    }

    fn findings(&self) -> MutexGuard<'_, Findings> {
        locked(&self.findings)
    }
}
