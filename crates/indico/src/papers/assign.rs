//! Giving papers their reviewers and judges, who must first be on the event's team for that role.

use schemars::JsonSchema;
use scraper::Html;
use serde::{Deserialize, Serialize};

use crate::form::{Fields, Form};
use crate::html::select;
use crate::http::{Client, Route, Verb, confirm};
use crate::ids::{ContributionId, EventId, UserId};
use crate::principals::{SEARCH_USERS, UserSearch};
use crate::text::{listed, pick};
use crate::{Error, Result, if_allowed};

const TEAMS: Route = Route::form("event/{event}/manage/papers/teams/", &["managers", "judges"]);
const BY_MANAGER: &str = "event/{event}/manage/papers/assignment-list/{assign}/{role}";
const BY_JUDGE: &str = "event/{event}/papers/judging/{assign}/{role}";
pub const ASSIGN: Route = Route::group(&[
    TEAMS,
    SEARCH_USERS,
    Route::new(Verb::ReadByPost, BY_MANAGER),
    Route::new(Verb::Post, BY_MANAGER),
    Route::new(Verb::ReadByPost, BY_JUDGE),
    Route::new(Verb::Post, BY_JUDGE),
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
    name: String,
    role: &'static str,
    new_on_team: Option<bool>,
}

/// The dialogs that assign some papers, as a manager or as their judge.
struct Desk<'a> {
    client: &'a Client,
    event: EventId,
    path: &'static str,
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
        let path = if markup.is_some() { BY_MANAGER } else { BY_JUDGE };
        let desk = Desk { client, event, path, talks: &self.contribution_ids };
        let mut teams = markup.map(|markup| {
            (
                Form::with_fields(client, TEAMS.at(&[&event]), Fields::read(&markup)),
                UserSearch::offered_by(client, &markup),
            )
        });
        let mut people = Vec::new();
        for (role, names) in &roles {
            let team = desk.people("assign", role).await?;
            for name in *names {
                people.push(self.find(name, role, &team, teams.as_mut()).await?);
            }
        }
        let (dry_run, joins) = (self.dry_run.filter(|dry_run| *dry_run), self.unassign != Some(true));
        if dry_run.is_none() {
            if let Some((form, _)) = &mut teams {
                form.save("adding people to the reviewing teams").await?;
            }
            for (role, _) in roles {
                let users: Vec<_> = people.iter().filter(|person| person.role == role).map(|it| it.user).collect();
                desk.assign(role, &users, joins).await?;
            }
        }
        let (assigned, unassigned) = if joins { (people, Vec::new()) } else { (Vec::new(), people) };
        Ok(Assigned { contribution_ids: self.contribution_ids.clone(), dry_run, assigned, unassigned })
    }

    /// Someone new is added to the teams' form. Indico drops the assignments of anyone left out of it.
    async fn find(
        &self,
        name: &str,
        role: &'static str,
        team: &[(UserId, String)],
        teams: Option<&mut (Form, UserSearch)>,
    ) -> Result<Assignee> {
        let field = format!("{role}s");
        if teams.as_ref().is_some_and(|(form, _)| !form.has(&field)) {
            return Err(Error::disabled(format!(
                "{field}: that kind of reviewing is off in this event. set_call_for_papers turns layout_reviewing on."
            )));
        }
        let Some((form, search)) = teams.filter(|_| name.contains('@')) else {
            let (user, name) = pick(team, name, |(_, name)| vec![name])
                .map_err(|error| error.about(&field).and("A manager can add someone to the team by their email."))?;
            return Ok(Assignee { user: *user, name: name.clone(), role, new_on_team: None });
        };
        let found = search.require(&name.parse()?).await?;
        let user = found.user_id().ok_or_else(|| Error::not_found(format!("{name} has never signed in to Indico.")))?;
        let is_new = team.iter().all(|(member, _)| *member != user);
        if is_new && self.unassign == Some(true) {
            return Err(Error::invalid_input(format!("{name} is not among the event's {field}.")));
        }
        let mut members: Vec<String> = form.json(&field)?;
        if is_new && !members.contains(&found.identifier) {
            members.push(found.identifier);
            form.set_json(&field, &members)?;
        }
        Ok(Assignee { user, name: found.name, role, new_on_team: is_new.then_some(true) })
    }
}

impl Desk<'_> {
    fn talk_fields(&self) -> impl Iterator<Item = (String, String)> {
        self.talks.iter().map(|talk| ("contribution_id".to_owned(), talk.to_string()))
    }

    /// Whom a dialog offers: the role's team to `assign`, and those who have any of the papers to `unassign`.
    async fn people(&self, dialog: &str, role: &str) -> Result<Vec<(UserId, String)>> {
        let target = Route::new(Verb::ReadByPost, self.path).at(&[&self.event, &dialog, &role]);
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

    async fn assign(&self, role: &str, users: &[UserId], joins: bool) -> Result<()> {
        let holders = || async {
            let people = self.people("unassign", role).await?;
            Ok(users.iter().filter(|user| people.iter().any(|(holder, _)| holder == *user)).count())
        };
        let before = holders().await?;
        let dialog = if joins { "assign" } else { "unassign" };
        let target = Route::new(Verb::Post, self.path).at(&[&self.event, &dialog, &role]);
        let request = self.client.write(target, format!("{dialog}ing the role {role}")).fields(self.talk_fields());
        let sent = request.fields(users.iter().map(|user| ("user_id".to_owned(), user.to_string()))).done().await;
        // Those who had some of the papers before show up either way, so they prove nothing about a lost reply.
        let can_tell = sent.is_ok() || !joins || before < users.len() || self.talks.len() == 1;
        let expected = if joins { users.len() } else { 0 };
        confirm(sent, async { Ok((can_tell && holders().await? == expected).then_some(())) }).await
    }
}
