//! Giving papers their reviewers and judges, who must first be on the event's team for that role.

use std::collections::BTreeMap;

use futures::future::try_join_all;
use indico_model::ids::{ContributionId, EventId, UserId};
use indico_model::text::pick;
use indico_model::{Error, Result, if_allowed};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::desk::{Desk, JUDGES, MANAGERS};
use crate::form::{Fields, Form};
use crate::http::{Client, Route, Verb, confirm};
use crate::users::principals::{SEARCH_USERS, UserSearch};

const TEAMS: Route = Route::form("event/{event}/manage/papers/teams/", &["managers", "judges"]);
pub const ASSIGN: Route = Route::group(&[
    TEAMS,
    SEARCH_USERS,
    Route::group(&[MANAGERS.table, MANAGERS.dialog, MANAGERS.write, MANAGERS.filter]),
    Route::group(&[JUDGES.table, JUDGES.dialog, JUDGES.write, JUDGES.filter]),
]);
const LAYOUT_PATH: &str = "event/{event}/manage/papers/enable/layout";
const LAYOUT_OFF: Route = Route::new(Verb::Delete, LAYOUT_PATH);
pub const LAYOUT_REVIEWING: Route = Route::new(Verb::Put, LAYOUT_PATH).also(&[LAYOUT_OFF, TEAMS]);

/// Says whether it was on before.
pub async fn set_layout_reviewing(client: &Client, event: EventId, on: bool) -> Result<bool> {
    let is_on = || async { Ok(Form::load(client, TEAMS.at(&[&event])).await?.has("layout_reviewers")) };
    if is_on().await? == on {
        return Ok(on);
    }
    let route = if on { LAYOUT_REVIEWING } else { LAYOUT_OFF };
    let sent = client.old_writer().write(route.at(&[&event]), "switching layout reviewing").done().await;
    confirm(sent, async { Ok((is_on().await? == on).then_some(!on)) }).await
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub struct Assignment {
    /// From list_papers.
    #[schemars(length(max = 2000))]
    contribution_ids: Vec<ContributionId>,
    /// Emails of Indico accounts, or full names of people already on the team.
    content_reviewers: Option<Vec<String>>,
    layout_reviewers: Option<Vec<String>>,
    judges: Option<Vec<String>>,
    /// Take these papers away from them instead. They stay on the team.
    unassign: Option<bool>,
    dry_run: Option<bool>,
}

#[derive(Debug, Serialize)]
pub struct Assigned {
    contribution_ids: Vec<ContributionId>,
    dry_run: Option<bool>,
    assigned: Vec<Assignee>,
    unassigned: Vec<Assignee>,
    /// Those for whom there was nothing to do.
    unchanged: Vec<Assignee>,
}

impl Assigned {
    /// The names of those who have joined a team of the event.
    pub fn new_on_team(&self) -> Vec<&str> {
        let joined = self.assigned.iter().filter(|person| person.new_on_team.is_some() && self.dry_run.is_none());
        joined.map(|person| person.name.as_str()).collect::<std::collections::BTreeSet<_>>().into_iter().collect()
    }
}

#[derive(Debug, Serialize)]
struct Assignee {
    #[serde(skip)]
    user: UserId,
    /// Known for those who were named by email.
    #[serde(skip)]
    identifier: String,
    name: String,
    role: &'static str,
    new_on_team: Option<bool>,
    /// The papers for which the call changes something. In the result, left out if that is all of them.
    contribution_ids: Vec<ContributionId>,
}

/// The event's teams, which only managers can change.
struct Teams {
    form: Form,
    search: UserSearch,
}

impl Assignment {
    pub async fn save(&self, client: &Client, event: EventId) -> Result<Assigned> {
        let roles = [
            ("content_reviewer", &self.content_reviewers),
            ("layout_reviewer", &self.layout_reviewers),
            ("judge", &self.judges),
        ];
        let roles = roles.map(|(role, people)| (role, people.as_deref().unwrap_or_default()));
        let roles: Vec<_> = roles.into_iter().filter(|(_, people)| !people.is_empty()).collect();
        if roles.is_empty() || self.contribution_ids.is_empty() {
            return Err(Error::invalid_input("Give contribution_ids, and at least one reviewer or judge."));
        }
        let markup = if_allowed(client.read(TEAMS.at(&[&event])).page().await)?;
        let area = if markup.is_some() { MANAGERS } else { JUDGES };
        let desk = Desk { client, event, area };
        let teams = markup.map(|markup| Teams {
            form: Form::with_fields(client, TEAMS.at(&[&event]), Fields::read(&markup)),
            search: UserSearch::offered_by(client, &markup),
        });
        let lookups: Vec<_> =
            roles.iter().map(|(role, names)| self.find_all(&desk, role, names, teams.as_ref())).collect();
        let (people, session) = tokio::try_join!(
            try_join_all(lookups),
            crate::http::list_filter::matching_nothing(client, desk.area.filter.at(&[&event]), "session")
        )?;
        let (mut people, unchanged): (Vec<_>, Vec<_>) =
            people.into_iter().flatten().partition(|person| !person.contribution_ids.is_empty());
        let (dry_run, joins) = (self.dry_run.filter(|dry_run| *dry_run), self.unassign != Some(true));
        if dry_run.is_none() {
            if let Some(teams) = teams {
                teams.admit(&people).await?;
            }
            // Indico mails everyone in a request about all its papers, whether or not anything changes.
            let mut requests: BTreeMap<_, Vec<UserId>> = BTreeMap::new();
            for person in &people {
                requests.entry((person.role, &person.contribution_ids)).or_default().push(person.user);
            }
            for ((role, contributions), users) in requests {
                desk.assign(role, &users, contributions, joins, session.as_ref()).await?;
            }
        }
        let contribution_ids = self.contributions();
        for person in people.iter_mut().filter(|person| person.contribution_ids == contribution_ids) {
            person.contribution_ids.clear();
        }
        let (assigned, unassigned) = if joins { (people, Vec::new()) } else { (Vec::new(), people) };
        Ok(Assigned { contribution_ids, dry_run, assigned, unassigned, unchanged })
    }

    fn contributions(&self) -> Vec<ContributionId> {
        let mut seen = std::collections::HashSet::new();
        self.contribution_ids.iter().copied().filter(|contribution| seen.insert(*contribution)).collect()
    }

    /// The people for one role, each once, with the papers that are to change for them.
    async fn find_all(
        &self,
        desk: &Desk<'_>,
        role: &'static str,
        names: &[String],
        teams: Option<&Teams>,
    ) -> Result<Vec<Assignee>> {
        if teams.is_some_and(|teams| !teams.form.has(&field_of(role))) {
            return Err(Error::disabled(format!(
                "{role}s: that kind of reviewing is off in this event. set_call_for_papers turns layout_reviewing on."
            )));
        }
        let contributions = self.contributions();
        let (team, holders) = tokio::try_join!(desk.team(role, &contributions), desk.holders(role, &contributions))?;
        let lookups: Vec<_> = names.iter().map(|name| self.find(name, role, &team, teams)).collect();
        let (mut people, mut users) = (Vec::new(), Vec::new());
        for person in try_join_all(lookups).await? {
            if !users.contains(&person.user) {
                users.push(person.user);
                people.push(person);
            }
        }
        let holdings = desk.holdings(role, &contributions, &holders, &users).await?;
        for person in &mut people {
            let has = |contribution: &ContributionId| {
                holdings.get(&person.user).is_some_and(|held| held.contains(contribution))
            };
            let is_due = |contribution: &ContributionId| has(contribution) == (self.unassign == Some(true));
            person.contribution_ids = contributions.iter().copied().filter(is_due).collect();
        }
        Ok(people)
    }

    async fn find(
        &self,
        name: &str,
        role: &'static str,
        team: &[(UserId, String)],
        teams: Option<&Teams>,
    ) -> Result<Assignee> {
        let field = field_of(role);
        let assignee = |user, identifier, name, new_on_team| Assignee {
            user,
            identifier,
            name,
            role,
            new_on_team,
            contribution_ids: Vec::new(),
        };
        let Some(Teams { search, .. }) = teams.filter(|_| name.contains('@')) else {
            let (user, name) = pick(team, name, |(_, name)| vec![name])
                .map_err(|error| error.about(&field).and("A manager can add someone to the team by their email."))?;
            return Ok(assignee(*user, String::new(), name.clone(), None));
        };
        let found = search.require(&name.parse()?).await?;
        let user = found.user_id().ok_or_else(|| Error::not_found(format!("{name} has never signed in to Indico.")))?;
        let is_new = team.iter().all(|(member, _)| *member != user);
        if is_new && self.unassign == Some(true) {
            return Err(Error::invalid_input(format!("{name} is not among the event's {field}.")));
        }
        Ok(assignee(user, found.identifier, found.name, is_new.then_some(true)))
    }
}

/// Both a field of the teams' form and a parameter of ours.
fn field_of(role: &str) -> String {
    format!("{role}s")
}

impl Teams {
    /// Adds those who are new. Indico drops the assignments of anyone left out of the form.
    async fn admit(mut self, people: &[Assignee]) -> Result<()> {
        for person in people.iter().filter(|person| person.new_on_team.is_some()) {
            let field = field_of(person.role);
            let mut members: Vec<String> = self.form.json(&field)?;
            if !members.contains(&person.identifier) {
                members.push(person.identifier.clone());
                self.form.set_json(&field, &members)?;
            }
        }
        self.form.old_save("adding people to the reviewing teams").await
    }
}
