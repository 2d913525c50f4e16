//! Who may see and manage a category, an event, a session or a contribution.

mod edit;
mod form;
mod lockout;
mod protectable;
mod resolve;
mod undo;

use std::collections::BTreeSet;

use indico_model::ProtectionMode;

pub use edit::{AccessEdit, PROTECT_CONTRIBUTIONS, SAVE, protect_contributions};
pub use form::Access;
pub use lockout::KEEP_OWN_RIGHTS;
pub use protectable::{FORMS, PARENT, Protectable};
pub use resolve::RESOLVE;
pub use undo::AccessEdited;

use crate::users::principals::Principal;

/// Our names for Indico's two built-in permissions.
pub const READ: &str = "read";
const MANAGE: &str = "manage";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Entry {
    pub principal: Principal,
    pub permissions: BTreeSet<String>,
}

impl Entry {
    pub fn manages(&self) -> bool {
        self.permissions.contains(MANAGE)
    }

    /// Indico cuts every manager's entry down to `manage` whenever the form is saved.
    fn as_saved(&self) -> Self {
        let is_kept = |name: &&String| !self.manages() || *name == MANAGE;
        Self {
            principal: self.principal.clone(),
            permissions: self.permissions.iter().filter(is_kept).cloned().collect(),
        }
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
    pub fn entry(&self, principal: &Principal) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.principal.identifier == principal.identifier)
    }

    /// The entries whose principal has other permissions in `other`, or none.
    pub fn entries_unlike<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a Entry> {
        self.entries.iter().filter(|entry| other.permissions_of(&entry.principal) != Some(&entry.permissions))
    }

    fn as_saved(&self) -> Self {
        Self { mode: self.mode, entries: self.entries.iter().map(Entry::as_saved).collect() }
    }

    fn permissions_of(&self, principal: &Principal) -> Option<&BTreeSet<String>> {
        self.entry(principal).map(|entry| &entry.permissions)
    }
}
