//! Who may see and manage a category, an event, a session or a contribution.
//!
//! The protection form is the only place to read an access list, and saving it replaces the whole list.

mod change;
mod guarded;
mod resolve;

use std::collections::{BTreeMap, BTreeSet};

use scraper::Html;
use serde::Serialize;
use serde::de::IgnoredAny;

pub use change::{PROTECT_CONTRIBUTIONS, protect_contributions};
pub use guarded::Guarded;

use crate::form::{Fields, Form};
use crate::html::{json_after, select};
use crate::http::{Client, Route};
use crate::users::principals::{Kind, Principal, UserSearch};
use indico_model::ProtectionMode;
use indico_model::{Error, Result};

pub const FORMS: Route = guarded::FORMS;
pub const SAVE: Route = Route::group(&[FORMS, change::SAVE]);
/// Also for naming people, and for seeing that the caller keeps their own rights.
pub const CHANGE: Route = Route::group(&[SAVE, resolve::ROUTES, change::LOCKOUT]);

/// Our names for Indico's two built-in permissions.
pub const READ: &str = "read";
const MANAGE: &str = "manage";
const BUILT_IN: [(&str, &str); 2] = [(READ, "_read_access"), (MANAGE, "_full_access")];

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Entry {
    #[serde(flatten)]
    pub principal: Principal,
    pub kind: Kind,
    pub permissions: BTreeSet<String>,
}

impl Entry {
    pub fn manages(&self) -> bool {
        self.permissions.contains(MANAGE)
    }

    pub fn only_reads(&self) -> bool {
        self.permissions.iter().all(|name| name == READ)
    }
}

/// The settings that are a thing's own, as opposed to inherited.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Protection {
    pub mode: ProtectionMode,
    pub entries: Vec<Entry>,
}

impl Protection {
    fn entry(&self, principal: &Principal) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.principal.identifier == principal.identifier)
    }
}

/// A loaded protection form, for managers of the thing. Changes are kept until [`Access::save`].
pub struct Access {
    client: Client,
    guarded: Guarded,
    form: Form,
    stored: Protection,
    wanted: Protection,
    is_parent_protected: bool,
    is_unlisted_event: bool,
    /// The permissions that this kind of thing has on this site.
    pub permissions: BTreeSet<String>,
    /// The roles, registration forms and networks that can be put on the list.
    pub offered: Vec<Principal>,
    /// Names with their reviewing rights, which this form neither lists nor takes away.
    pub reviewers: Vec<(String, Vec<String>)>,
    pub users: UserSearch,
}

impl Access {
    pub async fn load(client: &Client, guarded: Guarded) -> Result<Self> {
        client.require_token()?;
        let (target, prefix) = guarded.form()?;
        let page = client.read(target.clone()).page().await.map_err(|error| error.about(guarded))?;
        let (fields, parsed) = Fields::read_with_page(&page);
        let mut form = Form::with_fields(client, target, fields);
        form.use_prefix(prefix);
        let stored = Protection { mode: mode_in(&form)?, entries: entries_in(&form)? };
        let permissions: BTreeMap<String, IgnoredAny> = json_after(&page, "permissionsInfo:").unwrap_or_default();
        Ok(Self {
            client: client.clone(),
            guarded,
            form,
            wanted: stored.clone(),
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

    /// With the changes so far: whether only those on this list or a parent's get in.
    pub fn is_protected(&self) -> bool {
        match self.wanted.mode {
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

    pub fn url(&self) -> String {
        self.guarded.url(&self.client)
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
        kind: principal.kind(),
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

fn indicos_name(permission: &str) -> &str {
    BUILT_IN.iter().find(|(ours, _)| *ours == permission).map_or(permission, |(_, indicos)| indicos)
}
