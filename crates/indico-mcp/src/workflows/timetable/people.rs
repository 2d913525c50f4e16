//! Finds out who the people of an agenda are, before it is planned.

use std::collections::HashSet;

use futures::future::try_join_all;
use indico::people::Rules;
use indico_agenda::Agenda;
use indico_model::people::{Person, StoredPerson};
use indico_model::text::fold;
use indico_model::{Result, if_allowed};

use super::LiveProgramme;

/// The page of all the event's people takes Indico as long as this many searches for a name.
const SEARCHES_PER_PAGE: usize = 20;
/// So many people on that page add the time of another search.
const PEOPLE_PER_SEARCH: usize = 4;

impl LiveProgramme {
    /// Gives an agenda's people the emails and affiliations that Indico has for them, so that the planner knows
    /// someone under their second address.
    pub(super) async fn recognise_people(&self, agenda: &mut Agenda) -> Result<()> {
        let activities = self.programme.activities().map(|(_, activity)| activity);
        let stored = activities.flat_map(|activity| {
            activity
                .people
                .iter()
                .chain(activity.subcontributions.iter().flat_map(|subcontribution| &subcontribution.people))
        });
        let stored: Vec<&StoredPerson> = stored.collect();
        self.rule_out_namesakes(agenda, &stored).await?;
        let emails: HashSet<_> = stored.iter().filter_map(|person| person.email.as_deref()).collect();
        let affiliations: HashSet<_> = stored.iter().map(|person| person.affiliation.as_str()).collect();
        let is_new = |person: &Person| {
            person.email.as_deref().is_some_and(|email| !emails.contains(email))
                || person.affiliation.as_deref().is_some_and(|name| !affiliations.contains(name))
        };
        let people = agenda.items.iter_mut().flat_map(|item| item.persons.iter_mut().flatten());
        let new: Vec<_> = people.filter(|person| is_new(person)).collect();
        if new.is_empty() {
            return Ok(());
        }
        let emails = new.iter().filter_map(|person| person.email.as_deref());
        let emails: Vec<_> = emails.filter(|_| self.event.can_manage).collect();
        let (rules, ()) =
            tokio::try_join!(self.rules_for_people(), self.directory.begin_lookups(&self.client, emails))?;
        let Some(rules) = rules else { return Ok(()) };
        let lookups = new.into_iter().map(|person| self.directory.recognise(&self.client, &rules, person));
        try_join_all(lookups.collect::<Vec<_>>()).await.map(drop)
    }

    /// Spares the search for each new name, where there are many.
    async fn rule_out_namesakes(&self, agenda: &Agenda, stored: &[&StoredPerson]) -> Result<()> {
        let name = |first_name: &str, last_name: &str| (fold(first_name), fold(last_name));
        let known: HashSet<_> = stored.iter().map(|person| name(&person.first_name, &person.last_name)).collect();
        let people = agenda.items.iter().flat_map(|item| item.persons.iter().flatten());
        let names = people.filter(|person| person.email.is_none());
        let names = names.map(|person| name(person.first_name.as_deref().unwrap_or_default(), &person.last_name));
        let new: HashSet<_> = names.filter(|name| !known.contains(name)).collect();
        if !self.event.can_manage || new.len() <= SEARCHES_PER_PAGE + known.len() / PEOPLE_PER_SEARCH {
            return Ok(());
        }
        self.directory.rule_out_namesakes(&self.client, new).await
    }

    pub(super) async fn rules_for_people(&self) -> Result<Option<Rules>> {
        let day = *self.programme.days().start();
        if_allowed(self.creation_forms.rules_for_people(&self.client, self.event.id, day).await)
    }
}
