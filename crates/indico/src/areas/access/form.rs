//! Reading the protection form, at the routes of [`FORMS`](super::FORMS).

use std::collections::{BTreeMap, BTreeSet};

use indico_model::{Error, ProtectionMode, Result};
use scraper::Html;
use serde::de::IgnoredAny;

use super::{Entry, MANAGE, Protectable, Protection, READ};
use crate::form::{Fields, Form};
use crate::html::{json_after, select};
use crate::http::Client;
use crate::users::principals::{Principal, UserSearch};

const BUILT_IN: [(&str, &str); 2] = [(READ, "_read_access"), (MANAGE, "_full_access")];

/// A loaded protection form, for managers of the thing.
pub struct Access {
    pub protectable: Protectable,
    pub(super) form: Form,
    pub(super) stored: Protection,
    is_parent_protected: bool,
    pub(super) is_unlisted_event: bool,
    /// The permissions that this kind of thing has on this site.
    pub permissions: BTreeSet<String>,
    /// The roles, registration forms and networks that can be put on the list.
    pub offered: Vec<Principal>,
    /// Names with their reviewing rights, which this form neither lists nor takes away.
    pub reviewers: Vec<(String, Vec<String>)>,
    pub users: UserSearch,
}

impl Access {
    pub async fn load(client: &Client, protectable: impl Into<Protectable>) -> Result<Self> {
        client.require_token()?;
        let protectable: Protectable = protectable.into();
        let (target, prefix) = protectable.form()?;
        let page = client.read(target.clone()).page().await.map_err(|error| error.about(protectable))?;
        let (fields, parsed) = Fields::read_with_page(&page);
        let mut form = Form::with_fields(target, fields);
        form.use_prefix(prefix);
        let stored = Protection { mode: mode_in(&form)?, entries: entries_in(&form)? };
        let permissions: BTreeMap<String, IgnoredAny> = json_after(&page, "permissionsInfo:").unwrap_or_default();
        Ok(Self {
            protectable,
            form,
            stored,
            is_parent_protected: json_after(&page, "parentProtected:").unwrap_or_default(),
            is_unlisted_event: json_after(&page, "isUnlistedEvent:").unwrap_or_default(),
            permissions: permissions.into_keys().map(our_name).collect(),
            offered: offered_in(&parsed),
            reviewers: json_after(&page, "hiddenPermissions:").unwrap_or_default(),
            users: UserSearch::offered_by(client, &page),
        })
    }

    /// As Indico has it.
    pub fn stored(&self) -> &Protection {
        &self.stored
    }

    /// Whether only those on this list or a parent's get in.
    pub fn is_protected(&self) -> bool {
        self.is_protected_in(self.stored.mode)
    }

    pub(super) fn is_protected_in(&self, mode: ProtectionMode) -> bool {
        match mode {
            ProtectionMode::Inheriting => self.is_parent_protected || self.is_unlisted_event,
            mode => mode == ProtectionMode::Protected,
        }
    }

    /// Whether an event is kept out of some or all categories' listings.
    pub fn has_limited_visibility(&self) -> bool {
        !self.form.text("visibility").is_empty()
    }

    /// The key itself never leaves this module.
    pub fn has_access_key(&self) -> bool {
        !self.form.text("access_key").is_empty()
    }
}

fn mode_in(form: &Fields) -> Result<ProtectionMode> {
    let modes = [ProtectionMode::Inheriting, ProtectionMode::Public, ProtectionMode::Protected];
    let mode = modes.into_iter().find(|mode| mode.name() == form.text("protection_mode"));
    mode.ok_or_else(|| Error::unsupported("This Indico's protection form shows no mode that we know."))
}

fn entries_in(form: &Fields) -> Result<Vec<Entry>> {
    if !form.has("permissions") {
        return Err(form.lacks("permissions"));
    }
    let entry = |(principal, permissions): (Principal, Vec<String>)| Entry {
        principal,
        permissions: permissions.into_iter().map(our_name).collect(),
    };
    let mut entries: Vec<_> = form.json::<Vec<_>>("permissions")?.into_iter().map(entry).collect();
    // Indico's order changes from one request to the next.
    entries.sort_by_cached_key(|entry| (entry.principal.name.to_lowercase(), entry.principal.identifier.clone()));
    Ok(entries)
}

fn offered_in(page: &Html) -> Vec<Principal> {
    let menus = select(page.root_element(), ".permissions-widget [data-items]").into_iter();
    menus.filter_map(|menu| serde_json::from_str::<Vec<Principal>>(menu.attr("data-items")?).ok()).flatten().collect()
}

fn our_name(permission: String) -> String {
    BUILT_IN.iter().find(|(_, indicos)| *indicos == permission).map_or(permission, |(ours, _)| (*ours).to_owned())
}

pub(super) fn indicos_name(permission: &str) -> &str {
    BUILT_IN.iter().find(|(ours, _)| *ours == permission).map_or(permission, |(_, indicos)| indicos)
}
