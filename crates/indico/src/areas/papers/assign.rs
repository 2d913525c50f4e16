//! Giving papers their reviewers and judges, who must first be on the event's team for that role.

use std::collections::{BTreeMap, HashSet};

use futures::future::try_join_all;
use indico_model::ids::{ContributionId, EventId, UserId};
use indico_model::text::pick;
use indico_model::{Cause, Changes, Error, Result, if_allowed};

use super::PaperRole;
use super::assign_undo::{Assignment, PapersAssigned};
use super::assignment_list::{AssignmentList, JUDGES, ListRoutes, MANAGERS, People, without_list};
use super::teams::{self, TeamsForm};
use crate::http::{Client, Route, WebSession, Writer};

pub const ASSIGN: Route = Route::group(&[
    teams::EDIT,
    Route::group(&[MANAGERS.table, MANAGERS.dialog, MANAGERS.write, MANAGERS.filter]),
    Route::group(&[JUDGES.table, JUDGES.dialog, JUDGES.write, JUDGES.filter]),
]);

pub struct AssignmentEdit {
    pub papers: Vec<ContributionId>,
    /// For each role, emails of accounts or the full names of people on its team.
    pub people: Vec<(PaperRole, Vec<String>)>,
    /// Whether they are to have the papers, or to lose them.
    pub assigned: bool,
}

pub struct AssignmentUpdate {
    pub(super) event: EventId,
    pub(super) routes: &'static ListRoutes,
    /// With the newcomers added. A judge has no such form.
    pub(super) teams: Option<TeamsForm>,
    pub(super) session: Option<WebSession>,
    pub(super) assigned: bool,
    /// Each once.
    pub papers: Vec<ContributionId>,
    /// Each once for a role.
    pub people: Vec<Assignee>,
}

pub struct Assignee {
    pub(super) user: UserId,
    pub name: String,
    pub role: PaperRole,
    /// What the teams' form calls them, if they are not on the team yet.
    pub(super) newcomer: Option<String>,
    /// The papers for which something changes.
    pub papers: Vec<ContributionId>,
}

impl Assignee {
    pub fn is_new_on_team(&self) -> bool {
        self.newcomer.is_some()
    }
}

impl AssignmentEdit {
    pub async fn prepare(mut self, client: &Client, event: EventId) -> Result<AssignmentUpdate> {
        let mut seen = HashSet::new();
        self.papers.retain(|paper| seen.insert(*paper));
        let mut teams = if_allowed(TeamsForm::load(client, event).await)?;
        let routes = if teams.is_some() { &MANAGERS } else { &JUDGES };
        let mut lookups = Vec::new();
        for (role, names) in self.people.iter().filter(|(_, names)| !names.is_empty()) {
            lookups.push(self.find_all(client, AssignmentList { routes, event, role: *role }, names, teams.as_ref()));
        }
        let (people, session) = tokio::try_join!(try_join_all(lookups), without_list(client, routes, event))?;
        let people: Vec<_> = people.into_iter().flatten().collect();
        for person in people.iter().filter(|person| !person.papers.is_empty()) {
            client.cannot_undo_part("Any mail that Indico sends these people cannot be called back.");
            if let (Some(teams), Some(identifier)) = (&mut teams, &person.newcomer) {
                teams.add(person.role, identifier)?;
            }
        }
        Ok(AssignmentUpdate { event, routes, teams, session, assigned: self.assigned, papers: self.papers, people })
    }

    async fn find_all(
        &self,
        client: &Client,
        list: AssignmentList,
        names: &[String],
        teams: Option<&TeamsForm>,
    ) -> Result<Vec<Assignee>> {
        if teams.is_some_and(|teams| !teams.has(list.role)) {
            let refusal = Error::disabled("that kind of reviewing is off in this event.").about(list.role.team());
            return Err(refusal.because(Cause::ReviewTypeOff));
        }
        let (team, holders) = tokio::try_join!(list.team(client, &self.papers), list.holders(client, &self.papers))?;
        let lookups: Vec<_> = names.iter().map(|name| self.find(name, list.role, &team, teams)).collect();
        let (mut people, mut seen) = (try_join_all(lookups).await?, HashSet::new());
        people.retain(|person| seen.insert(person.user));
        let held = list.papers_of(client, &Vec::from_iter(seen), &self.papers, &holders).await?;
        for person in &mut people {
            let has = |paper: &ContributionId| held.get(&person.user).is_some_and(|held| held.contains(paper));
            person.papers = self.papers.iter().copied().filter(|paper| has(paper) != self.assigned).collect();
        }
        Ok(people)
    }

    async fn find(&self, name: &str, role: PaperRole, team: &People, teams: Option<&TeamsForm>) -> Result<Assignee> {
        let Some(TeamsForm { search, .. }) = teams.filter(|_| name.contains('@')) else {
            let (user, name) = pick(team, name, |(_, name)| vec![name]).map_err(|error| {
                error.about(role.team()).and("A manager can add someone to the team by their email.")
            })?;
            return Ok(Assignee { user: *user, name: name.clone(), role, newcomer: None, papers: Vec::new() });
        };
        let found = search.require(&name.parse()?).await?;
        let user = found.user_id().ok_or_else(|| Error::not_found(format!("{name} has never signed in to Indico.")))?;
        let is_new = team.iter().all(|(member, _)| *member != user);
        if is_new && !self.assigned {
            return Err(Error::invalid_input(format!("{name} is not among the event's {}.", role.team())));
        }
        Ok(Assignee { user, name: found.name, role, newcomer: is_new.then_some(found.identifier), papers: Vec::new() })
    }
}

impl AssignmentUpdate {
    /// For each role, how many of the papers its people have.
    pub fn changes(&self) -> Changes {
        let (mut changes, all) = (Changes::default(), self.papers.len());
        for role in PaperRole::ALL {
            let (mut before, mut after) = (Vec::new(), Vec::new());
            for person in self.people.iter().filter(|person| person.role == role && !person.papers.is_empty()) {
                let holding = |count: usize| (count > 0).then(|| format!("{} ({count} of {all} papers)", person.name));
                let (from, to) =
                    if self.assigned { (all - person.papers.len(), all) } else { (person.papers.len(), 0) };
                before.extend(holding(from));
                after.extend(holding(to));
            }
            changes.note(&role.team(), before, after);
        }
        changes
    }

    pub async fn save(mut self, writer: &Writer) -> Result<()> {
        let changing = self.people.iter().filter(|person| !person.papers.is_empty());
        let people = changing.map(|person @ Assignee { user, name, role, papers, .. }| Assignment {
            user: *user,
            name: name.clone(),
            role: *role,
            joined_team: person.is_new_on_team(),
            papers: papers.clone(),
        });
        let writer =
            writer.recording(&PapersAssigned { event: self.event, assigned: self.assigned, people: people.collect() });
        if let Some(teams) = self.teams.take() {
            teams.save(&writer, "adding people to the reviewing teams").await?;
        }
        self.set_papers(&writer).await
    }

    pub(super) async fn set_papers(self, writer: &Writer) -> Result<()> {
        let Self { event, routes, session, assigned, people, .. } = self;
        // Indico mails everyone in a request about all its papers, whether or not anything changes.
        let mut requests: BTreeMap<_, Vec<UserId>> = BTreeMap::new();
        for person in people.iter().filter(|person| !person.papers.is_empty()) {
            requests.entry((person.role, &person.papers)).or_default().push(person.user);
        }
        for ((role, papers), users) in requests {
            AssignmentList { routes, event, role }.set(writer, &users, papers, assigned, session.as_ref()).await?;
        }
        Ok(())
    }
}
