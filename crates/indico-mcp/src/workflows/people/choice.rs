//! Choosing an event's people. All that is given must hold for the same talk, block or review.

use std::collections::{BTreeMap, HashSet};

use indico::contents::{self, Contents};
use indico::events::Event;
use indico::people::{self, EventPerson};
use indico::users::principals::{PUBLIC_SEARCH, SEARCH_USERS, UserSearch};
use indico::{Client, Owner, Route};
use indico_model::ids::{ContributionId, EventId, SessionId};
use indico_model::people::{Role, StoredPerson};
use indico_model::reviewing::AbstractState;
use indico_model::text::{comma_list, fold};
use indico_model::{Cause, Email, Error, IdKind, Result, if_allowed};

use super::parts::{self, Participations};
use super::registered::{self, Registered};
use super::{Duty, MovedSlots, Participation, Person};
use crate::workflows::sessions;

pub const ROUTES: Route =
    Route::group(&[parts::ROUTES, registered::ROUTES, contents::READ, sessions::ROUTES, PUBLIC_SEARCH, SEARCH_USERS]);

/// Those in `roles` and those with `addresses`, less whom the rest leaves out. With neither, it is nobody.
#[derive(Default)]
pub struct PeopleChoice {
    pub roles: Vec<Role>,
    pub addresses: Vec<Email>,
    pub registered: Option<bool>,
    pub without_material: Option<bool>,
    pub owes_reviews: Option<bool>,
    /// Speakers and authors are then those of such abstracts, and not those of talks.
    pub abstract_state: Option<AbstractState>,
    pub contributions: Option<Vec<ContributionId>>,
    pub session: Option<SessionId>,
    pub moved: Option<MovedSlots>,
    /// Whether to find out who has registered even if that chooses nobody.
    pub tells_registered: bool,
}

pub struct ChosenPeople {
    pub event: Event,
    /// By last name.
    pub people: Vec<Person>,
    /// All of the event's, if they had to be read.
    pub persons: Option<Vec<EventPerson>>,
}

impl PeopleChoice {
    pub async fn among(&self, client: &Client, id: EventId) -> Result<ChosenPeople> {
        let (parts, furnished, registered) = tokio::try_join!(
            biased;
            self.parts(client, id),
            self.with_material(client, id),
            self.registrations(client, id),
        )?;
        self.require_known(client, &parts).await?;
        let Participations { event, mut all, .. } = parts;
        self.keep_wanted(&mut all);
        all.extend(self.others(client, id, &all).await?);
        all.retain(|part| self.admits(part, id, &furnished));
        let mut people = by_person(all);
        if let Some(wanted) = self.owes_reviews {
            people.retain(|person| person.duties.iter().any(Duty::is_owed_review) == wanted);
        }
        for person in &mut people {
            person.registered = registered.as_ref().and_then(|registered| registered.includes(person));
        }
        if let Some(wanted) = self.registered {
            match &registered {
                Some(registered) => registered.ask_about(&mut people).await?,
                None => client.warn("The event has no registration form, so nobody has registered."),
            }
            let unknown: Vec<_> = people.iter().filter(|it| it.address().is_none()).map(|it| it.who.name()).collect();
            if registered.is_some() && !unknown.is_empty() {
                let names = comma_list(unknown, 20);
                client.warn(format!(
                    "These have no address to find a registration by, and count as having none: {names}."
                ));
            }
            people.retain(|person| person.registered.unwrap_or_default() == wanted);
        }
        warn_of_groups(client, &people);
        Ok(ChosenPeople { event, people, persons: registered.map(|registered| registered.persons) })
    }

    async fn parts(&self, client: &Client, event: EventId) -> Result<Participations> {
        let roles = self.roles_to_read();
        let Some(state) = self.abstract_state else {
            return Participations::read(client, event, &roles, self.contributions.is_some()).await;
        };
        let is_by_programme = self.contributions.is_some() || self.session.is_some() || self.moved.is_some();
        let has_other_role = self.roles.iter().any(|role| !matches!(role, Role::Speakers | Role::Authors));
        if is_by_programme || has_other_role || self.without_material.or(self.owes_reviews).is_some() {
            return Err(Error::invalid_input(
                "abstract_state goes with authors, speakers and addresses, and with no filter but registered.",
            ));
        }
        Participations::of_abstracts(client, event, &roles, state).await
    }

    /// An address may be anyone's. Reviewing, which takes many requests, is read for it only if it is asked about.
    fn roles_to_read(&self) -> Vec<Role> {
        let may_be_addressed =
            |role| !self.addresses.is_empty() && (role != Role::Reviewers || self.owes_reviews.is_some());
        Role::ALL.into_iter().filter(|role| self.roles.contains(role) || may_be_addressed(*role)).collect()
    }

    /// An address stands for the talks that its owner gives, and only if there are none for those that they wrote.
    fn keep_wanted(&self, parts: &mut Vec<Participation>) {
        let speaking = parts.iter().filter(|part| part.role == Some(Role::Speakers) && self.abstract_state.is_none());
        let speakers: HashSet<_> = speaking.map(|part| part.who.email.clone()).collect();
        parts.retain(|Participation { who, role, .. }| {
            let is_addressed = self.addresses.iter().any(|address| who.known_email() == Some(&**address));
            role.is_some_and(|role| self.roles.contains(&role))
                || (is_addressed && !(*role == Some(Role::Authors) && speakers.contains(&who.email)))
        });
    }

    /// The owners of addresses who have none of the `parts`. Indico writes only to the event's people and to accounts.
    async fn others(&self, client: &Client, event: EventId, parts: &[Participation]) -> Result<Vec<Participation>> {
        let has_part = |address: &Email| parts.iter().any(|part| part.who.known_email() == Some(&**address));
        let addresses: Vec<_> = self.addresses.iter().filter(|address| !has_part(address)).collect();
        if addresses.is_empty() {
            return Ok(Vec::new());
        }
        let (persons, mut search, mut others) = (people::event_persons(client, event).await?, None, Vec::new());
        for address in addresses {
            let (who, account) = match persons.iter().find(|person| person.email == **address) {
                Some(EventPerson { first_name, last_name, email, .. }) => {
                    let (first_name, last_name, email) = (first_name.clone(), last_name.clone(), Some(email.clone()));
                    (StoredPerson { first_name, last_name, email, ..StoredPerson::default() }, None)
                }
                None => {
                    let unknown = |error: Error| error.about(format_args!("{address} is none of the event's people"));
                    let search = match &mut search {
                        Some(search) => search,
                        none => none.insert(UserSearch::public(client).await.map_err(unknown)?),
                    };
                    let found = search.require(address).await.map_err(unknown)?;
                    (found.as_person(), Some(found.identifier))
                }
            };
            others.push(Participation { who, account, role: None, duty: Duty::General });
        }
        Ok(others)
    }

    fn admits(
        &self,
        Participation { role, duty, .. }: &Participation,
        event: EventId,
        furnished: &HashSet<Owner>,
    ) -> bool {
        let owner = match duty.talk().map(|talk| (talk.contribution, talk.subcontribution)) {
            Some((id, Some(inner))) => Some(Owner::Subcontribution(event, id, inner)),
            Some((id, None)) => Some(Owner::Contribution(event, id)),
            // A lecture is its speakers' talk.
            None => (*role == Some(Role::Speakers)).then_some(Owner::Event(event)),
        };
        self.without_material.is_none_or(|without| owner.is_some_and(|owner| furnished.contains(&owner) != without))
            && self.contributions.as_ref().is_none_or(|ids| duty.contribution().is_some_and(|id| ids.contains(&id)))
            && (self.abstract_state.is_none() || duty.own_abstract().is_some())
            && self.session.is_none_or(|session| duty.session() == Some(session))
            && self.moved.as_ref().is_none_or(|moved| moved.includes(duty))
    }

    /// A wrong id must not pass for one that nobody has.
    async fn require_known(
        &self,
        client: &Client,
        Participations { event, all, talks }: &Participations,
    ) -> Result<()> {
        let mut ids = self.contributions.iter().flatten();
        if let Some(id) = ids.find(|id| talks.iter().all(|talk| talk.contribution != **id)) {
            let missing = Error::not_found(format!("Event {} has no talk with contribution_id {id}.", event.id));
            return Err(missing.because(Cause::Unknown(IdKind::Contribution)));
        }
        match self.session.filter(|session| all.iter().all(|part| part.duty.session() != Some(*session))) {
            Some(session) => sessions::require_known(client, event.id, session).await,
            None => Ok(()),
        }
    }

    /// All that has a file or link, if that is asked about.
    async fn with_material(&self, client: &Client, event: EventId) -> Result<HashSet<Owner>> {
        if self.without_material.is_none() {
            return Ok(HashSet::new());
        }
        let items = Contents::read_contributions(client, event).await?.parts.into_iter();
        let furnished = items.filter(|item| item.material.iter().any(|folder| !folder.attachments.is_empty()));
        Ok(furnished.map(|item| item.owner).collect())
    }

    async fn registrations(&self, client: &Client, event: EventId) -> Result<Option<Registered>> {
        match (self.registered, self.tells_registered) {
            (Some(_), _) => Registered::read(client, event).await,
            (None, true) => Ok(if_allowed(Registered::read(client, event).await)?.flatten()),
            (None, false) => Ok(None),
        }
    }
}

/// Only a site's administrators can see who is in a group.
fn warn_of_groups(client: &Client, people: &[Person]) {
    let groups = people.iter().filter(|it| it.account.is_some() && it.address().is_none());
    let groups: Vec<_> = groups.map(|it| format!("{:?}", it.who.name())).collect();
    if !groups.is_empty() {
        let names = comma_list(groups, 20);
        client.warn(format!(
            "Those who review only through these groups or roles are left out, and can be mailed by address: {names}."
        ));
    }
}

/// One address is one person. Only those who have none go by their name and affiliation.
fn by_person(parts: Vec<Participation>) -> Vec<Person> {
    let mut people = BTreeMap::new();
    for Participation { who, account, role, duty } in parts {
        let key = who.known_email().map(str::to_owned).ok_or_else(|| (who.name(), who.affiliation.clone()));
        let new = || Person { who, account, roles: Vec::new(), duties: Vec::new(), registered: None };
        let person = people.entry(key).or_insert_with(new);
        person.roles.extend(role.filter(|role| !person.roles.contains(role)));
        person.roles.sort();
        if !person.duties.iter().any(|known| known.repeats(&duty)) {
            person.duties.push(duty);
        }
    }
    let mut people: Vec<_> = people.into_values().collect();
    people.sort_by_cached_key(|person| (fold(&person.who.last_name), fold(&person.who.first_name)));
    people
}
