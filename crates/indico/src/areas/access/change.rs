//! Changing an access list, and what that will do.

use std::collections::BTreeSet;

use indico_model::ids::{ContributionId, EventId};
use indico_model::text::{comma_list, pick};
use indico_model::{Changes, Error, ProtectionMode, Result, if_allowed};
use serde_json::{Value, json};

use super::{Access, Entry, Guarded, MANAGE, Protection, READ, guarded, indicos_name};
use crate::contributions::{FILTER_LIST, without_list};
use crate::http::{Route, Verb, WebSession, Writer, confirm};
use crate::users::principals::{Kind, Principal};
use crate::{Owner, users};

pub const PROTECT_CONTRIBUTIONS: Route = Route::group(&[guarded::CONTRIBUTION, FILTER_LIST]);
const START_SESSION: Route = Route::new(Verb::ReadByPost, "change-timezone");
pub(super) const SAVE: Route = Route::group(&[FILTER_LIST, START_SESSION]);
pub(super) const LOCKOUT: Route = Route::group(&[users::WHO, guarded::PARENT]);

impl Access {
    pub fn set_mode(&mut self, mode: ProtectionMode) -> Result<()> {
        let choices = self.form.field("protection_mode").into_iter().flat_map(|field| &field.choices);
        let offered: Vec<_> = choices.map(|choice| choice.value.as_str()).collect();
        if mode != self.stored.mode && self.is_unlisted_event {
            return Err(Error::invalid_input(
                "protection_mode: an unlisted event is open only to its access list until it gets a category.",
            ));
        }
        if mode != self.stored.mode && !offered.contains(&mode.name()) {
            let offered = comma_list(offered, 3);
            return Err(Error::invalid_input(format!("protection_mode: {} can only be {offered}.", self.guarded)));
        }
        self.wanted.mode = mode;
        Ok(())
    }

    /// Adds to what the principal has.
    pub fn grant(&mut self, principal: &Principal, permissions: &[impl AsRef<str>]) -> Result<()> {
        let known = |name: &str| pick(&self.permissions, name, |known| vec![known]).cloned();
        let permissions: Result<BTreeSet<_>> = permissions.iter().map(|name| known(name.as_ref())).collect();
        let mut permissions = permissions.map_err(|error| error.about("permissions"))?;
        let kind = principal.kind();
        if matches!(kind, Kind::Network | Kind::Registrants) && permissions.iter().any(|name| name != READ) {
            return Err(Error::invalid_input(format!("permissions: {:?} can only be given read.", principal.name)));
        }
        let held = self.wanted.entry(principal).cloned();
        if held.as_ref().is_some_and(Entry::manages) {
            return Ok(());
        }
        permissions.extend(held.into_iter().flat_map(|entry| entry.permissions));
        if permissions.contains(MANAGE) {
            permissions.retain(|name| name == MANAGE);
        }
        self.revoke(principal);
        self.wanted.entries.push(Entry { principal: principal.clone(), kind, permissions });
        Ok(())
    }

    /// Tells whether the principal was on the list.
    pub fn revoke(&mut self, principal: &Principal) -> bool {
        self.wanted.entries.retain(|entry| entry.principal.identifier != principal.identifier);
        self.stored.entry(principal).is_some()
    }

    /// What saving will store. Indico cuts every manager's entry down to `manage` whenever the form is saved.
    fn outcome(&self) -> Protection {
        let mut outcome = self.wanted.clone();
        if self.wanted.mode != self.stored.mode || differing(&self.stored, &self.wanted).next().is_some() {
            let managers = outcome.entries.iter_mut().filter(|entry| entry.manages());
            managers.for_each(|entry| entry.permissions.retain(|name| name == MANAGE));
        }
        outcome
    }

    /// What saving will change.
    pub fn changes(&self) -> Changes {
        changes_between(&self.stored, &self.outcome())
    }

    /// What saving will do that nobody asked for.
    pub fn side_effects(&self) -> Vec<String> {
        let outcome = self.outcome();
        let lost = |entry: &Entry| {
            let lost: Vec<_> =
                entry.permissions.iter().filter(|name| ![READ, MANAGE].contains(&name.as_str())).collect();
            (outcome.entry(&entry.principal) != Some(entry) && !lost.is_empty()).then(|| {
                format!(
                    "{} keeps manage, but no longer has {} beside it: Indico drops that whenever the list is saved.",
                    entry.principal.name,
                    comma_list(lost, 10)
                )
            })
        };
        self.wanted.entries.iter().filter_map(lost).collect()
    }

    /// Refuses a change after which the caller might no longer manage the thing.
    pub async fn refuse_lockout(&self) -> Result<()> {
        let is_demoted =
            |entry: &&Entry| entry.manages() && !self.wanted.entry(&entry.principal).is_some_and(Entry::manages);
        let demoted: Vec<_> = self.stored.entries.iter().filter(is_demoted).collect();
        if demoted.is_empty() {
            return Ok(());
        }
        let Some(caller) = users::who(&self.client).await?.filter(|caller| !caller.admin) else { return Ok(()) };
        let is_caller = |entry: &Entry| entry.principal.user_id() == Some(caller.user_id);
        // Indico does not tell who is in a group or role.
        let may_be_caller = |entry: &&&Entry| is_caller(entry) || !matches!(entry.kind, Kind::User | Kind::Email);
        let Some(risky) = demoted.iter().find(may_be_caller) else { return Ok(()) };
        if self.wanted.entries.iter().any(|entry| is_caller(entry) && entry.manages()) || self.manages_parent().await? {
            return Ok(());
        }
        let remedy = match is_caller(risky) {
            true => "Another manager can do it.",
            false => "Grant them manage in the same call.",
        };
        Err(Error::invalid_input(format!(
            "Taking manage from {} could lock the token's user out of {}, so nothing was changed. {remedy}",
            risky.principal.name, self.guarded
        )))
    }

    async fn manages_parent(&self) -> Result<bool> {
        let Some(parent) = if_allowed(self.guarded.parent(&self.client).await)?.flatten() else { return Ok(false) };
        Ok(if_allowed(Self::load(&self.client, parent).await)?.is_some())
    }

    /// Saves and confirms, and gives what differs afterwards. Nothing is sent if nothing would change.
    pub async fn save(&mut self) -> Result<Changes> {
        if self.changes() == Changes::default() {
            return Ok(Changes::default());
        }
        let session = match self.guarded {
            Guarded::InEvent(Owner::Contribution(event, _)) => without_list(&self.client, event).await?,
            _ => None,
        };
        let session = if session.is_some() { session } else { self.web_session().await? };
        self.catch_up().await?;
        self.save_in(session).await
    }

    /// Carries the changes over to a fresh copy of the form. Saving replaces the whole list, and so would undo what
    /// others did while people were being looked up.
    async fn catch_up(&mut self) -> Result<()> {
        let mut fresh = Self::load(&self.client, self.guarded).await?;
        if self.wanted.mode != self.stored.mode {
            fresh.wanted.mode = self.wanted.mode;
        }
        for principal in differing(&self.stored, &self.wanted) {
            fresh.revoke(principal);
            fresh.wanted.entries.extend(self.wanted.entry(principal).cloned());
        }
        *self = fresh;
        Ok(())
    }

    /// Indico logs who changed a list only if their web session holds something, and a token's is empty. This stores
    /// the default timezone choice in a new one.
    async fn web_session(&self) -> Result<Option<WebSession>> {
        let request = self.client.read(START_SESSION.at(&[])).field("tz_mode", "local");
        request.parse(|reply| Ok(reply.session.clone())).await
    }

    async fn save_in(&mut self, session: Option<WebSession>) -> Result<Changes> {
        let outcome = self.outcome();
        let as_sent = |entry: &Entry| {
            let permissions: Vec<_> = entry.permissions.iter().map(|name| indicos_name(name)).collect();
            json!([{"identifier": entry.principal.identifier}, permissions])
        };
        self.form.set("protection_mode", outcome.mode.name())?;
        self.form.set_json("permissions", &outcome.entries.iter().map(as_sent).collect::<Value>())?;
        self.form.use_session(session);
        let sent = self.form.old_submit_for_redirect(format!("changing who has access to {}", self.guarded)).await;
        let look = async {
            let fresh = Self::load(&self.client, self.guarded).await?;
            let mut touched = differing(&self.stored, &self.wanted);
            let landed = touched.all(|who| permissions_of(&fresh.stored, who) == permissions_of(&outcome, who));
            Ok((landed && fresh.stored.mode == outcome.mode).then_some(fresh))
        };
        let fresh = confirm(sent, look).await?;
        let before = std::mem::replace(self, fresh).stored;
        Ok(changes_between(&before, &self.stored))
    }
}

fn permissions_of<'a>(protection: &'a Protection, principal: &Principal) -> Option<&'a BTreeSet<String>> {
    protection.entry(principal).map(|entry| &entry.permissions)
}

/// Those whose permissions differ between two lists. One who is on both comes twice.
fn differing<'a>(before: &'a Protection, after: &'a Protection) -> impl Iterator<Item = &'a Principal> {
    let everyone = before.entries.iter().chain(&after.entries).map(|entry| &entry.principal);
    everyone.filter(|principal| permissions_of(before, principal) != permissions_of(after, principal))
}

fn changes_between(before: &Protection, after: &Protection) -> Changes {
    let only_in = |one: &Protection, other: &Protection| -> Vec<Entry> {
        let differs = |entry: &&Entry| permissions_of(other, &entry.principal) != Some(&entry.permissions);
        one.entries.iter().filter(differs).cloned().collect()
    };
    let mut changes = Changes::default();
    changes.note("protection_mode", before.mode, after.mode);
    changes.note("entries", only_in(before, after), only_in(after, before));
    changes
}

/// Gives contributions that inherit their protection a protection of their own, with these readers, and tells which
/// those were.
pub async fn protect_contributions(
    writer: &Writer,
    event: EventId,
    contributions: &[ContributionId],
    readers: &[Entry],
) -> Result<Vec<ContributionId>> {
    let session = without_list(writer, event).await?;
    let mut protected = Vec::new();
    for contribution in contributions {
        let mut access = Access::load(writer, Guarded::InEvent(Owner::Contribution(event, *contribution))).await?;
        if access.stored.mode == ProtectionMode::Inheriting {
            access.set_mode(ProtectionMode::Protected)?;
            readers.iter().try_for_each(|reader| access.grant(&reader.principal, &[READ]))?;
            writer.warn_of(access.side_effects());
            access.save_in(session.clone()).await?;
            protected.push(*contribution);
        }
    }
    Ok(protected)
}
