//! Changing an access list. Saving the form replaces the whole list.

use std::collections::BTreeSet;

use indico_model::access::PrincipalKind;
use indico_model::ids::{ContributionId, EventId};
use indico_model::text::{comma_list, pick};
use indico_model::{Error, ProtectionMode, Result};
use serde_json::{Value, json};

use super::form::indicos_name;
use super::{Access, AccessEdited, Entry, FORMS, MANAGE, Protectable, Protection, READ, protectable};
use crate::Owner;
use crate::contributions::{FILTER_LIST, without_list};
use crate::http::{Client, Route, Verb, WebSession, Writer, confirm};
use crate::users::principals::Principal;

const START_SESSION: Route = Route::new(Verb::ReadByPost, "change-timezone");
pub const SAVE: Route = Route::group(&[FORMS, FILTER_LIST, START_SESSION]);
pub const PROTECT_CONTRIBUTIONS: Route = Route::group(&[protectable::CONTRIBUTION, FILTER_LIST]);

/// Changes to a list that are checked but not yet sent.
pub struct AccessEdit {
    pub access: Access,
    wanted: Protection,
}

impl AccessEdit {
    pub fn new(access: Access) -> Self {
        Self { wanted: access.stored.clone(), access }
    }

    pub fn set_mode(&mut self, mode: ProtectionMode) -> Result<()> {
        let Access { form, stored, protectable, is_unlisted_event, .. } = &self.access;
        let choices = form.field("protection_mode").into_iter().flat_map(|field| &field.choices);
        let offered: Vec<_> = choices.map(|choice| choice.value.as_str()).collect();
        if mode != stored.mode && *is_unlisted_event {
            return Err(Error::invalid_input(
                "protection_mode: an unlisted event is open only to its access list until it gets a category.",
            ));
        }
        if mode != stored.mode && !offered.contains(&mode.name()) {
            let offered = comma_list(offered, 3);
            return Err(Error::invalid_input(format!("protection_mode: {protectable} can only be {offered}.")));
        }
        self.wanted.mode = mode;
        Ok(())
    }

    /// Adds to what the principal has.
    pub fn grant(&mut self, principal: &Principal, permissions: &[impl AsRef<str>]) -> Result<()> {
        let known = |name: &str| pick(&self.access.permissions, name, |known| vec![known]).cloned();
        let permissions: Result<BTreeSet<_>> = permissions.iter().map(|name| known(name.as_ref())).collect();
        let mut permissions = permissions.map_err(|error| error.about("permissions"))?;
        let can_only_read = matches!(principal.kind(), PrincipalKind::Network | PrincipalKind::Registrants);
        if can_only_read && permissions.iter().any(|name| name != READ) {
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
        self.put(Entry { principal: principal.clone(), permissions });
        Ok(())
    }

    pub fn revoke(&mut self, principal: &Principal) {
        self.wanted.entries.retain(|entry| entry.principal.identifier != principal.identifier);
    }

    /// Replaces the principal's entry. Without permissions, it leaves the list.
    pub(super) fn put(&mut self, entry: Entry) {
        self.revoke(&entry.principal);
        self.wanted.entries.extend((!entry.permissions.is_empty()).then_some(entry));
    }

    /// What saving will store.
    pub fn outcome(&self) -> Protection {
        if self.has_changes() { self.wanted.as_saved() } else { self.wanted.clone() }
    }

    /// As [`Access::is_protected`], once it is saved.
    pub fn is_protected(&self) -> bool {
        self.access.is_protected_in(self.wanted.mode)
    }

    /// The managers who have further permissions that a save drops, by name, with those in words.
    pub(crate) fn dropped_permissions(&self) -> impl Iterator<Item = (&str, String)> {
        let is_saved = self.has_changes();
        self.access.stored.entries.iter().filter(move |entry| is_saved && entry.manages()).filter_map(|entry| {
            let lost: Vec<_> =
                entry.permissions.iter().filter(|name| ![READ, MANAGE].contains(&name.as_str())).collect();
            (!lost.is_empty()).then(|| (entry.principal.name.as_str(), comma_list(lost, 10)))
        })
    }

    pub fn warn_of_dropped_permissions(&self, client: &Client) {
        for (name, lost) in self.dropped_permissions() {
            if self
                .wanted
                .entries
                .iter()
                .any(|entry| entry.principal.name == name && entry.permissions.len() > 1 && entry.manages())
            {
                client.warn(format!(
                    "{name} keeps manage, but no longer has {lost} beside it: Indico drops that whenever the list is saved."
                ));
            }
            client.cannot_undo_part(format!("Indico's form cannot give {name} {lost} beside manage again."));
        }
    }

    /// Saves and confirms. Gives what was replaced, and the form as it is now. Nothing is sent if nothing would change.
    pub async fn save(self, writer: &Writer) -> Result<(Protection, Access)> {
        if !self.has_changes() {
            return Ok((self.wanted, self.access));
        }
        let session = match self.access.protectable {
            Protectable::InEvent(Owner::Contribution(event, _)) => without_list(writer, event).await?,
            _ => None,
        };
        let session = if session.is_some() { session } else { start_session(writer).await? };
        self.on_fresh_form(writer).await?.save_in(writer, session).await
    }

    pub(super) fn has_changes(&self) -> bool {
        self.wanted.mode != self.access.stored.mode || self.touched().next().is_some()
    }

    /// Those whose permissions are to change. One who stays on the list comes twice.
    fn touched(&self) -> impl Iterator<Item = &Principal> {
        let (stored, wanted) = (&self.access.stored, &self.wanted);
        stored.entries_unlike(wanted).chain(wanted.entries_unlike(stored)).map(|entry| &entry.principal)
    }

    /// The loaded form would undo what others did while people were being looked up.
    async fn on_fresh_form(&self, client: &Client) -> Result<Self> {
        let mut fresh = Self::new(Access::load(client, self.access.protectable).await?);
        if self.wanted.mode != self.access.stored.mode {
            fresh.wanted.mode = self.wanted.mode;
        }
        for principal in self.touched() {
            fresh.revoke(principal);
            fresh.wanted.entries.extend(self.wanted.entry(principal).cloned());
        }
        Ok(fresh)
    }

    async fn save_in(mut self, writer: &Writer, session: Option<WebSession>) -> Result<(Protection, Access)> {
        let (outcome, protectable) = (self.outcome(), self.access.protectable);
        let as_sent = |entry: &Entry| {
            let permissions: Vec<_> = entry.permissions.iter().map(|name| indicos_name(name)).collect();
            json!([{"identifier": entry.principal.identifier}, permissions])
        };
        let recording = writer.recording(&AccessEdited::new(protectable, &self.access.stored, &outcome));
        let form = &mut self.access.form;
        form.set("protection_mode", outcome.mode.name())?;
        form.set_json("permissions", &outcome.entries.iter().map(as_sent).collect::<Value>())?;
        form.use_session(session);
        let sent = form.submit_for_redirect(&recording, format!("changing who has access to {protectable}")).await;
        let look = async {
            let fresh = Access::load(writer, protectable).await?;
            let landed = self.touched().all(|who| fresh.stored.permissions_of(who) == outcome.permissions_of(who));
            Ok((landed && fresh.stored.mode == outcome.mode).then_some(fresh))
        };
        let fresh = confirm(sent, look).await?;
        Ok((self.access.stored, fresh))
    }
}

/// Indico logs who changed a list only if their web session holds something, and a token's is empty. This stores the
/// default timezone choice in a new one.
async fn start_session(client: &Client) -> Result<Option<WebSession>> {
    client.read(START_SESSION.at(&[])).field("tz_mode", "local").parse(|reply| Ok(reply.session.clone())).await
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
        let mut edit = AccessEdit::new(Access::load(writer, Owner::Contribution(event, *contribution)).await?);
        if edit.wanted.mode == ProtectionMode::Inheriting {
            edit.set_mode(ProtectionMode::Protected)?;
            readers.iter().try_for_each(|reader| edit.grant(&reader.principal, &[READ]))?;
            edit.warn_of_dropped_permissions(writer);
            edit.save_in(writer, session.clone()).await?;
            protected.push(*contribution);
        }
    }
    Ok(protected)
}
