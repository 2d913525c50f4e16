//! Giving papers their reviewers and judges, who must first be on the event's team for that role.

use futures::future::try_join_all;
use schemars::JsonSchema;
use scraper::Html;
use serde::{Deserialize, Serialize};

use crate::access::principals::{SEARCH_USERS, UserSearch};
use crate::form::{Fields, Form};
use crate::html::select;
use crate::http::{Client, Route, Verb, WebSession, confirm};
use crate::ids::{ContributionId, EventId, UserId};
use crate::text::{listed, pick};
use crate::{Error, Result, if_allowed};

const TEAMS: Route = Route::form("event/{event}/manage/papers/teams/", &["managers", "judges"]);
pub(super) const MANAGERS: Area = Area::at(
    "event/{event}/manage/papers/assignment-list/{assign}/{role}",
    "event/{event}/manage/papers/assignment-list/customize",
);
const JUDGES: Area = Area::at("event/{event}/papers/judging/{assign}/{role}", "event/{event}/papers/judging/customize");
pub const ASSIGN: Route = Route::group(&[
    TEAMS,
    SEARCH_USERS,
    Route::group(&[MANAGERS.dialog, MANAGERS.write, MANAGERS.filter]),
    Route::group(&[JUDGES.dialog, JUDGES.write, JUDGES.filter]),
]);
const LAYOUT_PATH: &str = "event/{event}/manage/papers/enable/layout";
const LAYOUT_OFF: Route = Route::new(Verb::Delete, LAYOUT_PATH);
pub const LAYOUT_REVIEWING: Route = Route::new(Verb::Put, LAYOUT_PATH).also(&[LAYOUT_OFF, TEAMS]);

/// Managers and judges each have a list of papers, with the same dialogs.
pub(super) struct Area {
    dialog: Route,
    write: Route,
    pub filter: Route,
}

impl Area {
    const fn at(dialog: &'static str, filter: &'static str) -> Self {
        Self {
            dialog: Route::new(Verb::ReadByPost, dialog),
            write: Route::new(Verb::Post, dialog),
            filter: Route::new(Verb::ReadByPost, filter),
        }
    }
}

/// Says whether it was on before.
pub async fn set_layout_reviewing(client: &Client, event: EventId, on: bool) -> Result<bool> {
    let is_on = || async { Ok(Form::load(client, TEAMS.at(&[&event])).await?.has("layout_reviewers")) };
    if is_on().await? == on {
        return Ok(on);
    }
    let route = if on { LAYOUT_REVIEWING } else { LAYOUT_OFF };
    let sent = client.write(route.at(&[&event]), "switching layout reviewing").done().await;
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
}

/// The event's teams, which only managers can change.
struct Teams {
    form: Form,
    search: UserSearch,
}

/// The dialogs that assign some papers, as a manager or as their judge.
struct Desk<'a> {
    client: &'a Client,
    event: EventId,
    area: Area,
    talks: &'a [ContributionId],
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
        let desk = Desk { client, event, area, talks: &self.contribution_ids };
        let teams = markup.map(|markup| Teams {
            form: Form::with_fields(client, TEAMS.at(&[&event]), Fields::read(&markup)),
            search: UserSearch::offered_by(client, &markup),
        });
        let lookups: Vec<_> =
            roles.iter().map(|(role, names)| self.find_all(&desk, role, names, teams.as_ref())).collect();
        let (people, session) = tokio::try_join!(
            try_join_all(lookups),
            crate::lists::emptied(client, desk.area.filter.at(&[&event]), "session")
        )?;
        let people: Vec<_> = people.into_iter().flatten().collect();
        let (dry_run, joins) = (self.dry_run.filter(|dry_run| *dry_run), self.unassign != Some(true));
        if dry_run.is_none() {
            if let Some(teams) = teams {
                teams.admit(&people).await?;
            }
            for (role, _) in roles {
                let users: Vec<_> = people.iter().filter(|person| person.role == role).map(|it| it.user).collect();
                desk.assign(role, &users, joins, session.as_ref()).await?;
            }
        }
        let (assigned, unassigned) = if joins { (people, Vec::new()) } else { (Vec::new(), people) };
        Ok(Assigned { contribution_ids: self.contribution_ids.clone(), dry_run, assigned, unassigned })
    }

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
        let team = desk.people("assign", role).await?;
        let lookups: Vec<_> = names.iter().map(|name| self.find(name, role, &team, teams)).collect();
        try_join_all(lookups).await
    }

    async fn find(
        &self,
        name: &str,
        role: &'static str,
        team: &[(UserId, String)],
        teams: Option<&Teams>,
    ) -> Result<Assignee> {
        let field = field_of(role);
        let Some(Teams { search, .. }) = teams.filter(|_| name.contains('@')) else {
            let (user, name) = pick(team, name, |(_, name)| vec![name])
                .map_err(|error| error.about(&field).and("A manager can add someone to the team by their email."))?;
            return Ok(Assignee {
                user: *user,
                identifier: String::new(),
                name: name.clone(),
                role,
                new_on_team: None,
            });
        };
        let found = search.require(&name.parse()?).await?;
        let user = found.user_id().ok_or_else(|| Error::not_found(format!("{name} has never signed in to Indico.")))?;
        let is_new = team.iter().all(|(member, _)| *member != user);
        if is_new && self.unassign == Some(true) {
            return Err(Error::invalid_input(format!("{name} is not among the event's {field}.")));
        }
        Ok(Assignee { user, identifier: found.identifier, name: found.name, role, new_on_team: is_new.then_some(true) })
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
        self.form.save("adding people to the reviewing teams").await
    }
}

impl Desk<'_> {
    fn talk_fields(&self) -> impl Iterator<Item = (String, String)> {
        self.talks.iter().map(|talk| ("contribution_id".to_owned(), talk.to_string()))
    }

    /// Whom a dialog offers: the role's team to `assign`, and those who have any of the papers to `unassign`.
    async fn people(&self, dialog: &str, role: &str) -> Result<Vec<(UserId, String)>> {
        let target = self.area.dialog.at(&[&self.event, &dialog, &role]);
        let page = Html::parse_document(&self.client.read(target).fields(self.talk_fields()).page().await?);
        let known = select(page.root_element(), "input[name=contribution_id]");
        let known: Vec<ContributionId> = known.iter().filter_map(|input| input.attr("value")?.parse().ok()).collect();
        let unknown: Vec<_> = self.talks.iter().filter(|talk| !known.contains(talk)).collect();
        if !unknown.is_empty() {
            return Err(Error::not_found(format!(
                "Event {} has no talk that you may assign with contribution_id {}. Take them from list_papers.",
                self.event,
                listed(unknown, 20)
            )));
        }
        let people = select(page.root_element(), "label[for^=assign-user-]").into_iter().filter_map(|label| {
            let user = label.attr("for")?.strip_prefix("assign-user-")?.parse().ok()?;
            Some((user, label.text().next()?.trim().to_owned()))
        });
        Ok(people.collect())
    }

    async fn assign(&self, role: &str, users: &[UserId], joins: bool, session: Option<&WebSession>) -> Result<()> {
        let holders = || async {
            let people = self.people("unassign", role).await?;
            Ok(users.iter().filter(|user| people.iter().any(|(holder, _)| holder == *user)).count())
        };
        // Those who had some of the papers before show up either way, so they prove nothing about a lost reply.
        let would_show = !joins || self.talks.len() == 1 || holders().await? < users.len();
        let dialog = if joins { "assign" } else { "unassign" };
        let target = self.area.write.at(&[&self.event, &dialog, &role]);
        let request = self
            .client
            .write(target, format!("{dialog}ing the role {role}"))
            .session(session)
            .fields(self.talk_fields());
        let sent = request.fields(users.iter().map(|user| ("user_id".to_owned(), user.to_string()))).done().await;
        let can_tell = sent.is_ok() || would_show;
        let expected = if joins { users.len() } else { 0 };
        confirm(sent, async { Ok((can_tell && holders().await? == expected).then_some(())) }).await
    }
}
