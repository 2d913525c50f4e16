//! Who reviews and convenes each track. Indico has one form for all tracks, and replaces all that it holds.

use std::collections::{BTreeMap, HashMap};

use futures::future::try_join_all;
use indico_model::ids::{EventId, TrackId};
use indico_model::{Changes, Code, Email, Error, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::form::{Fields, Form};
use crate::http::{Client, Route, Verb};
use crate::tracks;
use crate::users::principals::{Principal, SEARCH_USERS, UserSearch};

const FORM: Route = Route::form("event/{event}/manage/abstracts/teams", &["roles"]);
const NAMES: Route = Route::new(Verb::ReadByPost, "event/{event}/manage/api/principals");
pub const READ: Route = Route::group(&[FORM, NAMES]);
pub const EDIT: Route = Route::group(&[FORM, SEARCH_USERS]);

const ALL_TRACKS: &str = "global";

/// By track, each principal's identifier and permissions.
type Roles = BTreeMap<String, Vec<(String, Vec<String>)>>;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    #[default]
    Reviewer,
    Convener,
}

impl Role {
    fn permission(self) -> String {
        if self == Self::Reviewer { "review" } else { "convene" }.to_owned()
    }
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub struct Member {
    /// Of an Indico account.
    pub email: Email,
    /// By default, every track.
    pub track_id: Option<TrackId>,
    /// By default reviewer. A convener sees all reviews.
    pub role: Option<Role>,
}

#[derive(Debug, Default, Serialize)]
pub struct Team {
    reviewers: Vec<String>,
    conveners: Vec<String>,
}

/// The teams by track, and under `None` the one for every track. For those who manage abstracts.
pub async fn read(client: &Client, event: EventId) -> Result<HashMap<Option<TrackId>, Team>> {
    let roles: Roles = Form::load(client, FORM.at(&[&event])).await?.json("roles")?;
    let identifiers: Vec<_> = roles.values().flatten().map(|(identifier, _)| identifier).collect();
    if identifiers.is_empty() {
        return Ok(HashMap::new());
    }
    let known: HashMap<String, Principal> =
        client.read(NAMES.at(&[&event])).body(json!({"values": identifiers})).json().await?;
    let team = |entries: &[(String, Vec<String>)]| {
        let holding = |role: Role| {
            let holders = entries.iter().filter(|(_, permissions)| permissions.contains(&role.permission()));
            let holders = holders.filter_map(|(identifier, _)| known.get(identifier));
            let mut names: Vec<_> = holders.map(|holder| holder.email.clone().unwrap_or(holder.name.clone())).collect();
            names.sort();
            names
        };
        Team { reviewers: holding(Role::Reviewer), conveners: holding(Role::Convener) }
    };
    Ok(roles.iter().map(|(track, entries)| (track.parse().ok(), team(entries))).collect())
}

/// Changes to the teams that are checked but not yet sent.
pub struct TeamsEdit {
    /// Each with their identifier, and whether they join or leave.
    moves: Vec<(Member, String, bool)>,
}

impl TeamsEdit {
    pub async fn prepare(client: &Client, event: EventId, add: &[Member], remove: &[Member]) -> Result<Self> {
        if add.is_empty() && remove.is_empty() {
            return Ok(Self { moves: Vec::new() });
        }
        let markup = client.read(FORM.at(&[&event])).page().await.map_err(|error| match error.code {
            Code::Disabled => error.and(
                "Reviewers and conveners belong to the call for abstracts. Set it up first with \
                 set_call_for_abstracts, which does not open it unless told to.",
            ),
            _ => error,
        })?;
        let search = UserSearch::offered_by(client, &markup);
        let members: Vec<_> = remove.iter().map(|it| (it, false)).chain(add.iter().map(|it| (it, true))).collect();
        let lookups: Vec<_> = members.iter().map(|(member, _)| search.require(&member.email)).collect();
        let found = members.iter().zip(try_join_all(lookups).await?);
        let edit =
            Self { moves: found.map(|((member, joins), it)| ((*member).clone(), it.identifier, *joins)).collect() };
        edit.apply(event, &mut Fields::read(&markup).json("roles")?)?;
        Ok(edit)
    }

    /// The addresses of those who are given a role.
    pub fn joining(&self) -> Vec<Email> {
        let mut emails: Vec<Email> = Vec::new();
        for (member, ..) in self.moves.iter().filter(|(.., joins)| *joins) {
            if !emails.contains(&member.email) {
                emails.push(member.email.clone());
            }
        }
        emails
    }

    /// Makes all of them members of one track, which did not exist when they were looked up.
    pub fn for_track(mut self, track: TrackId) -> Self {
        self.moves.iter_mut().for_each(|(member, ..)| member.track_id = Some(track));
        self
    }

    pub async fn save(self, client: &Client, event: EventId) -> Result<Changes> {
        let mut changes = Changes::default();
        if self.moves.is_empty() {
            return Ok(changes);
        }
        let mut form = Form::load(client, FORM.at(&[&event])).await?;
        let before: Roles = form.json("roles")?;
        let mut roles = before.clone();
        self.apply(event, &mut roles)?;
        form.set_json("roles", &roles)?;
        form.old_save("changing the reviewers of abstracts").await?;
        changes.note("reviewers", self.among(&before), self.among(&form.json("roles")?));
        Ok(changes)
    }

    fn apply(&self, event: EventId, roles: &mut Roles) -> Result<()> {
        for (member, identifier, joins) in &self.moves {
            let entries = match (roles.get_mut(&member.key()), member.track_id) {
                (Some(entries), _) => entries,
                (None, Some(track)) => return Err(tracks::missing(event, track)),
                (None, None) => return Err(Error::unsupported("This Indico has no reviewers for every track.")),
            };
            match (member.is_among(identifier, entries), joins) {
                (true, true) => continue,
                (false, false) => return Err(Error::invalid_input(format!("There is no {}.", member.describe()))),
                _ => {}
            }
            if entries.iter().all(|(known, _)| known != identifier) {
                entries.push((identifier.clone(), Vec::new()));
            }
            for (_, permissions) in entries.iter_mut().filter(|(known, _)| known == identifier) {
                permissions.retain(|held| *held != member.permission());
                permissions.extend(joins.then(|| member.permission()));
            }
            entries.retain(|(_, permissions)| !permissions.is_empty());
        }
        Ok(())
    }

    /// Those of this edit who hold their role.
    fn among(&self, roles: &Roles) -> Vec<String> {
        let holds = |(member, identifier, _): &&(Member, String, bool)| {
            roles.get(&member.key()).is_some_and(|entries| member.is_among(identifier, entries))
        };
        self.moves.iter().filter(holds).map(|(member, ..)| member.describe()).collect()
    }
}

impl Member {
    fn key(&self) -> String {
        self.track_id.map_or(ALL_TRACKS.to_owned(), |track| track.to_string())
    }

    fn permission(&self) -> String {
        self.role.unwrap_or_default().permission()
    }

    fn is_among(&self, identifier: &str, entries: &[(String, Vec<String>)]) -> bool {
        entries.iter().any(|(known, permissions)| known == identifier && permissions.contains(&self.permission()))
    }

    fn describe(&self) -> String {
        let role = if self.role == Some(Role::Convener) { "convener" } else { "reviewer" };
        let place = self.track_id.map_or("every track".to_owned(), |track| format!("track {track}"));
        format!("{role} {} of {place}", self.email)
    }
}
