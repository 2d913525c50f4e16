//! Taking back assignments, and the places on the teams that came with them.

use std::collections::BTreeSet;

use futures::future::try_join_all;
use indico_model::ids::{ContributionId, EventId, UserId};
use indico_model::text::comma_list;
use indico_model::{Changes, Error, Result, if_allowed};
use serde::{Deserialize, Serialize};

use super::assign::{ASSIGN, Assignee, AssignmentUpdate};
use super::assignment_list::{AssignmentList, JUDGES, MANAGERS, without_list};
use super::teams::{PaperRole, TeamsForm};
use crate::http::{Client, Route};
use crate::undo::{Record, Reversal, Undoing, added_under, as_conflict};

#[derive(Serialize, Deserialize)]
pub struct PapersAssigned {
    pub(super) event: EventId,
    /// Whether the people got the papers, or lost them.
    pub(super) assigned: bool,
    pub(super) people: Vec<Assignment>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Assignment {
    pub user: UserId,
    pub name: String,
    pub role: PaperRole,
    pub joined_team: bool,
    pub papers: Vec<ContributionId>,
}

impl PapersAssigned {
    /// The people of one role, each with the papers for which there is something to take back.
    async fn due(&self, client: &Client, list: AssignmentList) -> Result<Vec<Assignee>> {
        let people: Vec<_> = self.people.iter().filter(|person| person.role == list.role).collect();
        if people.is_empty() {
            return Ok(Vec::new());
        }
        let (papers, users) = (papers_of(&people), Vec::from_iter(people.iter().map(|person| person.user)));
        let (team, holders) = tokio::try_join!(list.team(client, &papers), list.holders(client, &papers))?;
        let held = list.papers_of(client, &users, &papers, &holders).await?;
        let due = |Assignment { user, name, role, papers, .. }: &Assignment| {
            let has = |paper: &ContributionId| held.get(user).is_some_and(|held| held.contains(paper));
            let papers: Vec<_> = papers.iter().copied().filter(|paper| has(paper) == self.assigned).collect();
            if !self.assigned && !papers.is_empty() && team.iter().all(|(member, _)| member != user) {
                return Err(Error::conflict(format!("{name} is no longer among the event's {}.", role.team())));
            }
            Ok(Assignee { user: *user, name: name.clone(), role: *role, newcomer: None, papers })
        };
        people.into_iter().map(due).collect()
    }

    /// Takes the newcomers off the form's teams, with which Indico drops every paper that they have.
    async fn dismiss(&self, client: &Client, teams: &mut Option<TeamsForm>) -> Result<Vec<String>> {
        let (mut leaving, mut all) = (Vec::new(), None);
        for Assignment { user, name, role, papers, .. } in self.people.iter().filter(|person| person.joined_team) {
            let place = format!("the place of {name} among the {}", role.team());
            let Some(teams) = teams.as_mut().filter(|teams| teams.has(*role)) else {
                return Err(as_conflict(place, Error::forbidden("Indico no longer shows you that team.")));
            };
            if !teams.remove(*role, *user)? {
                continue;
            }
            let list = AssignmentList { routes: &MANAGERS, event: self.event, role: *role };
            let all: &Vec<_> = match &mut all {
                Some(all) => all,
                unread => unread.insert(list.contributions(client).await?),
            };
            let others: Vec<_> = all.iter().copied().filter(|paper| !papers.contains(paper)).collect();
            let held = list.papers_of(client, &[*user], &others, &list.holders(client, &others).await?).await?;
            added_under(place, held.into_values().flatten().map(|paper| format!("paper {paper}")).collect())?;
            leaving.push(format!("{name} ({})", role.name()));
        }
        Ok(leaving)
    }
}

fn papers_of(people: &[&Assignment]) -> Vec<ContributionId> {
    let papers: BTreeSet<_> = people.iter().flat_map(|person| &person.papers).copied().collect();
    papers.into_iter().collect()
}

impl Record for PapersAssigned {
    const KIND: &'static str = "papers_assigned";
    const ROUTES: Route = ASSIGN;

    async fn reverse(self, undoing: &Undoing) -> Result<Reversal> {
        let (client, event, assigned) = (&undoing.client, self.event, !self.assigned);
        let mut teams = if_allowed(TeamsForm::load(client, event).await)?;
        let routes = if teams.is_some() { &MANAGERS } else { &JUDGES };
        let due = try_join_all(PaperRole::ALL.map(|role| self.due(client, AssignmentList { routes, event, role })));
        let (due, leaving, session) =
            tokio::try_join!(due, self.dismiss(client, &mut teams), without_list(client, routes, event))?;
        let people: Vec<_> = due.into_iter().flatten().filter(|person| !person.papers.is_empty()).collect();
        if people.is_empty() && leaving.is_empty() {
            return Ok(Reversal::default());
        }
        client.warn("Indico mails those whose papers or team change, if the event is set up to.");
        let regaining = people.iter().filter(|_| assigned).map(|Assignee { name, role, papers, .. }| {
            format!("{name} could again read what a {} does of paper {}.", role.name(), comma_list(papers, 20))
        });
        let (openings, papers) = (Vec::from_iter(regaining), papers_of(&Vec::from_iter(&self.people)));
        let update = AssignmentUpdate { event, routes, teams: None, session, assigned, papers, people };
        let mut changes: Changes = update.changes();
        changes.note("on_the_teams", leaving, Vec::new());
        let reversal = Reversal::new(vec![("the assignments of papers".to_owned(), changes)], async move |writer| {
            update.set_papers(&writer).await?;
            match teams {
                Some(teams) => teams.save(&writer, "taking people off the reviewing teams").await,
                None => Ok(()),
            }
        });
        Ok(reversal.opening(openings))
    }
}
