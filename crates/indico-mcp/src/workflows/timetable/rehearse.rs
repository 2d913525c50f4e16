//! Finds, before the first write, what Indico's forms would refuse of a plan, and looks up its people.

use std::collections::HashSet;

use futures::future::try_join_all;
use indico::people::Rules;
use indico_agenda::{Agenda, Details, Key, Plan, Step};
use indico_model::people::{Person, StoredPerson};
use indico_model::{Result, if_allowed};

use super::LiveProgramme;
use super::step::{StepRunner, form_values};

impl LiveProgramme<'_> {
    /// Gives an agenda's people the emails and affiliations that Indico has for them, so that the planner knows
    /// someone under their second address.
    pub(super) async fn recognise_people(&self, agenda: &mut Agenda) -> Result<()> {
        let activities = self.programme.activities().map(|(_, activity)| activity);
        let listed = activities.flat_map(|activity| {
            activity
                .people
                .iter()
                .chain(activity.subcontributions.iter().flat_map(|subcontribution| &subcontribution.people))
        });
        let listed: Vec<&StoredPerson> = listed.collect();
        let emails: HashSet<_> = listed.iter().filter_map(|person| person.email.as_deref()).collect();
        let affiliations: HashSet<_> = listed.iter().map(|person| person.affiliation.as_str()).collect();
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
        let lookups = new.into_iter().map(|person| self.directory.recognise(self.call.client(), &rules, person));
        try_join_all(lookups.collect::<Vec<_>>()).await.map(drop)
    }

    async fn rules_for_people(&self) -> Result<Option<Rules>> {
        let day = *self.programme.days().start();
        if_allowed(self.creation_forms.rules_for_people(self.call.client(), self.event.id, day).await)
    }

    /// For a dry run, which tells what the real one would.
    pub async fn rehearse_and_warn(&self, plan: &Plan) -> Result<()> {
        tokio::try_join!(self.rehearse(plan), self.openings(plan))?;
        self.call.client().warn_of(plan.warnings(&plan.after));
        self.call.client().warn_of(self.directory.notes());
        Ok(())
    }

    pub(super) async fn rehearse(&self, plan: &Plan) -> Result<()> {
        let state = plan.start();
        let runner = self.runner(self.call.client(), plan, &state);
        let brings_people = |step: &Step| match step {
            Step::Create { key, .. } => plan.details(*key).people.is_some(),
            Step::WriteSubcontribution { details, .. } => details.people.is_some(),
            _ => false,
        };
        let rules = if plan.steps.iter().any(brings_people) { self.rules_for_people().await? } else { None };
        let checks: Vec<_> = plan.steps.iter().map(|step| self.check(&runner, step, rules.as_ref())).collect();
        try_join_all(checks).await.map(drop)
    }

    async fn check(&self, runner: &StepRunner<'_>, step: &Step, rules: Option<&Rules>) -> Result<()> {
        let plan = runner.plan;
        let check_new = async |details: Details, of_contribution: bool| {
            let new = form_values(details, &[], false)?;
            new.check_description()?;
            let Some(rules) = rules else { return Ok(()) };
            self.directory.check(runner.client, rules, &new.people, of_contribution).await
        };
        let checked = match step {
            Step::Create { key, .. } => check_new(plan.details(*key), plan.after[*key].is_contribution()).await,
            Step::Edit(key) if self.may_be_refused(*key, &plan.details(*key)) => {
                runner.prepare_edit(step, *key).await.map(drop)
            }
            Step::WriteSubcontribution { contribution, position, length, details } => {
                match runner.prepare_subcontribution(*contribution, *position, *length, details).await {
                    Ok(None) => check_new(details.clone(), false).await,
                    prepared => prepared.map(drop),
                }
            }
            _ => Ok(()),
        };
        checked.map_err(|error| error.about(format_args!("Cannot {}", plan.describe(step))).and("Nothing was changed."))
    }

    /// Only a new room, or a new title beside a plain description, needs no look at the form.
    fn may_be_refused(&self, key: Key, details: &Details) -> bool {
        self.marked_up.contains(&key)
            || details.people.is_some()
            || details.description.is_some()
            || details.description_edit.is_some()
            || details.title.as_deref().is_some_and(|title| title.contains('…'))
    }
}
