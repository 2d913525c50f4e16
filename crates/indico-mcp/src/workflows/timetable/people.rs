//! Finds out who the people of an agenda are, before it is planned.

use std::collections::HashSet;

use futures::future::try_join_all;
use indico::people::Rules;
use indico_agenda::Agenda;
use indico_model::people::{Person, StoredPerson};
use indico_model::{Result, if_allowed};

use super::LiveProgramme;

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
        let Some(rules) = self.rules_for_people().await? else { return Ok(()) };
        let lookups = new.into_iter().map(|person| self.directory.recognise(&self.client, &rules, person));
        try_join_all(lookups.collect::<Vec<_>>()).await.map(drop)
    }

    pub(super) async fn rules_for_people(&self) -> Result<Option<Rules>> {
        let day = *self.programme.days().start();
        if_allowed(self.creation_forms.rules_for_people(&self.client, self.event.id, day).await)
    }
}
