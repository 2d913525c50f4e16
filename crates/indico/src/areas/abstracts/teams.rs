//! Who reviews and convenes each track. Indico has one form for all tracks, and replaces all that it holds.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt;

use futures::future::try_join_all;
use indico_model::ids::{EventId, TrackId};
use indico_model::reviewing::{TrackMember, TrackRole};
use indico_model::{Cause, Changes, Code, Email, Error, Result};
use serde::{Deserialize, Serialize};

use super::TeamsChanged;
use crate::form::Form;
use crate::http::{Client, Route, Writer};
use crate::tracks;
use crate::users::principals::{self, Principal, SEARCH_USERS, UserSearch};

pub(super) const FORM: Route = Route::form("event/{event}/manage/abstracts/teams", &["roles"]);
pub const READ: Route = Route::group(&[FORM, principals::IN_EVENT]);
pub const EDIT: Route = Route::group(&[FORM, SEARCH_USERS]);

/// By track, each principal's identifier and permissions.
pub(super) type Roles = BTreeMap<String, Vec<(String, Vec<String>)>>;

/// Its key in [`Roles`].
pub(super) fn key_of(track: Option<TrackId>) -> String {
    track.map_or("global".to_owned(), |track| track.to_string())
}

fn permission(role: TrackRole) -> String {
    if role == TrackRole::Reviewer { "review" } else { "convene" }.to_owned()
}

/// People by their email, and groups by their name.
#[derive(Debug, Default)]
pub struct Team {
    pub reviewers: Vec<String>,
    pub conveners: Vec<String>,
}

/// The teams by track, and under `None` the one for every track. For those who manage abstracts.
pub async fn read(client: &Client, event: EventId) -> Result<HashMap<Option<TrackId>, Team>> {
    let members = members(client, event).await?;
    let holding = |track: Option<TrackId>, role: TrackRole| {
        let holders = members.iter().filter(|member| (member.track, member.role) == (track, role));
        let mut names: Vec<_> =
            holders.map(|Member { who, .. }| who.email.clone().unwrap_or(who.name.clone())).collect();
        names.sort();
        names
    };
    let team =
        |track| Team { reviewers: holding(track, TrackRole::Reviewer), conveners: holding(track, TrackRole::Convener) };
    let tracks: HashSet<_> = members.iter().map(|member| member.track).collect();
    Ok(tracks.into_iter().map(|track| (track, team(track))).collect())
}

pub(super) struct Member {
    /// `None` for every track.
    pub track: Option<TrackId>,
    pub role: TrackRole,
    pub who: Principal,
}

pub(super) async fn members(client: &Client, event: EventId) -> Result<Vec<Member>> {
    let roles: Roles = Form::load(client, FORM.at(&[&event])).await?.json("roles")?;
    let identifiers = roles.values().flatten().map(|(identifier, _)| identifier).collect();
    let known = principals::in_event(client, event, identifiers).await?;
    let mut members = Vec::new();
    for (track, entries) in &roles {
        for role in [TrackRole::Reviewer, TrackRole::Convener] {
            let holders = entries.iter().filter(|(_, permissions)| permissions.contains(&permission(role)));
            let holders = holders.filter_map(|(identifier, _)| known.get(identifier).cloned());
            members.extend(holders.map(|who| Member { track: track.parse().ok(), role, who }));
        }
    }
    Ok(members)
}

#[derive(Debug, Default)]
pub struct TeamsEdit {
    pub add: Vec<TrackMember>,
    pub remove: Vec<TrackMember>,
}

/// An edit whose people have been found.
pub struct TeamsUpdate {
    event: EventId,
    steps: Vec<MembershipChange>,
    /// As they were when it was checked. Saving loads them afresh.
    roles: Roles,
}

/// Someone takes up a role, or gives it up.
struct MembershipChange {
    membership: Membership,
    joins: bool,
}

impl TeamsEdit {
    /// What makes these a track's reviewers and its conveners, named as [`read`] names them. `None` leaves a list.
    pub async fn replacing(
        client: &Client,
        event: EventId,
        track: TrackId,
        [reviewers, conveners]: [Option<Vec<String>>; 2],
    ) -> Result<Self> {
        let mut edit = Self::default();
        if reviewers.is_none() && conveners.is_none() {
            return Ok(edit);
        }
        let team = read(client, event).await.map_err(explain_disabled)?.remove(&Some(track));
        if team.is_none() && tracks::list(client, event).await?.iter().all(|known| known.id != track) {
            return Err(tracks::missing(event, track));
        }
        let team = team.unwrap_or_default();
        let lists =
            [(TrackRole::Reviewer, reviewers, team.reviewers), (TrackRole::Convener, conveners, team.conveners)];
        for (role, wanted, present) in lists {
            let Some(wanted) = wanted else { continue };
            let member = |name: &String| {
                let mut member = TrackMember::of_every_track(name.parse()?, role);
                member.track_id = Some(track);
                Ok::<_, Error>(member)
            };
            let lacks =
                |list: &[String], name: &str| !list.iter().any(|it| it.trim().eq_ignore_ascii_case(name.trim()));
            for name in wanted.iter().filter(|name| lacks(&present, name)) {
                edit.add.push(member(name)?);
            }
            for name in present.iter().filter(|name| lacks(&wanted, name)) {
                let is_no_account = |_| {
                    Error::unsupported(format!(
                        "{name:?} is a group or a role, which only Indico's own page takes off a track. Keep it on the list."
                    ))
                };
                edit.remove.push(member(name).map_err(is_no_account)?);
            }
        }
        Ok(edit)
    }

    pub async fn prepare(&self, client: &Client, event: EventId) -> Result<TeamsUpdate> {
        let members: Vec<_> =
            self.remove.iter().map(|it| (it, false)).chain(self.add.iter().map(|it| (it, true))).collect();
        if members.is_empty() {
            return Ok(TeamsUpdate { event, steps: Vec::new(), roles: Roles::new() });
        }
        let (form, markup) = Form::load_with_markup(client, FORM.at(&[&event])).await.map_err(explain_disabled)?;
        let search = UserSearch::offered_by(client, &markup);
        let lookups: Vec<_> = members.iter().map(|(member, _)| search.require(&member.email)).collect();
        let found = members.into_iter().zip(try_join_all(lookups).await?);
        let steps = found.map(|((member, joins), Principal { identifier, .. })| {
            let membership =
                Membership { identifier, email: member.email.clone(), role: member.role(), track: member.track_id };
            MembershipChange { membership, joins }
        });
        let change = TeamsUpdate { event, steps: steps.collect(), roles: form.json("roles")? };
        change.applied_to(&change.roles)?;
        Ok(change)
    }
}

fn explain_disabled(error: Error) -> Error {
    match error.code {
        Code::Disabled => {
            error.and("Reviewers and conveners belong to the call for abstracts.").because(Cause::NeedsCall)
        }
        _ => error,
    }
}

impl TeamsUpdate {
    pub fn changes(&self) -> Result<Changes> {
        Ok(self.changes_between(&self.roles, &self.applied_to(&self.roles)?))
    }

    /// The addresses of those who get a role that they did not have.
    pub fn joining(&self) -> Vec<&Email> {
        let mut emails = Vec::new();
        for step in self.steps.iter().filter(|step| step.joins && !step.membership.is_held_in(&self.roles)) {
            if !emails.contains(&&step.membership.email) {
                emails.push(&step.membership.email);
            }
        }
        emails
    }

    /// Makes all of them members of one track, which did not exist when they were looked up.
    pub fn for_track(mut self, track: TrackId) -> Self {
        self.steps.iter_mut().for_each(|step| step.membership.track = Some(track));
        self
    }

    pub async fn save(self, writer: &Writer) -> Result<Changes> {
        if self.steps.is_empty() {
            return Ok(Changes::default());
        }
        let mut form = Form::load(writer, FORM.at(&[&self.event])).await?;
        let before: Roles = form.json("roles")?;
        let after = self.applied_to(&before)?;
        let (joined, left) = (self.held_only_in(&after, &before), self.held_only_in(&before, &after));
        form.set_json("roles", &after)?;
        form.save(
            &writer.recording(&TeamsChanged { event: self.event, joined, left }),
            "changing the reviewers of abstracts",
        )
        .await?;
        Ok(self.changes_between(&before, &form.json("roles")?))
    }

    fn applied_to(&self, before: &Roles) -> Result<Roles> {
        let mut roles = before.clone();
        for MembershipChange { membership, joins } in &self.steps {
            match (roles.contains_key(&key_of(membership.track)), membership.track) {
                (false, Some(track)) => return Err(tracks::missing(self.event, track)),
                (false, None) => return Err(Error::unsupported("This Indico has no reviewers for every track.")),
                _ if !joins && !membership.is_held_in(&roles) => {
                    return Err(Error::invalid_input(format!("There is no {membership}.")));
                }
                _ => membership.set(&mut roles, *joins),
            }
        }
        Ok(roles)
    }

    /// The memberships of this edit that are held in `roles` and not in `others`.
    fn held_only_in(&self, roles: &Roles, others: &Roles) -> Vec<Membership> {
        let memberships = self.steps.iter().map(|step| &step.membership);
        memberships.filter(|it| it.is_held_in(roles) && !it.is_held_in(others)).cloned().collect()
    }

    /// Names only the people of this edit.
    fn changes_between(&self, before: &Roles, after: &Roles) -> Changes {
        let memberships = || self.steps.iter().map(|step| &step.membership);
        let holders =
            |roles| -> Vec<_> { memberships().filter(|it| it.is_held_in(roles)).map(Membership::to_string).collect() };
        let mut changes = Changes::default();
        changes.note("reviewers", holders(before), holders(after));
        changes
    }
}

/// Someone's role in a track, or in every track. It is a part of stored records.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Membership {
    identifier: String,
    email: Email,
    role: TrackRole,
    pub track: Option<TrackId>,
}

impl Membership {
    pub fn is_held_in(&self, roles: &Roles) -> bool {
        let mut entries = roles.get(&key_of(self.track)).into_iter().flatten();
        entries.any(|(known, held)| *known == self.identifier && held.contains(&permission(self.role)))
    }

    pub fn set(&self, roles: &mut Roles, is_held: bool) {
        let is_so = self.is_held_in(roles) == is_held;
        let Some(entries) = roles.get_mut(&key_of(self.track)).filter(|_| !is_so) else { return };
        if entries.iter().all(|(known, _)| *known != self.identifier) {
            entries.push((self.identifier.clone(), Vec::new()));
        }
        for (_, permissions) in entries.iter_mut().filter(|(known, _)| *known == self.identifier) {
            permissions.retain(|held| *held != permission(self.role));
            permissions.extend(is_held.then(|| permission(self.role)));
        }
        entries.retain(|(_, permissions)| !permissions.is_empty());
    }
}

impl fmt::Display for Membership {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut member = TrackMember::of_every_track(self.email.clone(), self.role);
        member.track_id = self.track;
        member.fmt(f)
    }
}
