//! Who may see and manage a category, an event, a session or a contribution.
//!
//! - `protectable`: the things that have an access list, and what they inherit from
//! - `form`: the protection form, which is the only place to read a list
//! - `resolve`: from an email or an identifier to a principal
//! - `edit`: changing a list

mod edit;
mod form;
mod protectable;
mod resolve;

use std::collections::BTreeSet;

use indico_model::ProtectionMode;

pub use edit::{AccessEdit, PROTECT_CONTRIBUTIONS, SAVE, protect_contributions};
pub use form::Access;
pub use protectable::{FORMS, PARENT, Protectable};
pub use resolve::RESOLVE;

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

    fn permissions_of(&self, principal: &Principal) -> Option<&BTreeSet<String>> {
        self.entry(principal).map(|entry| &entry.permissions)
    }
}
