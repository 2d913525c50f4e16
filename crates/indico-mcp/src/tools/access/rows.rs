//! How principals and the entries of an access list appear.

use std::collections::BTreeSet;

use indico::access::Entry;
use indico::users::principals::Principal;
use indico_model::access::PrincipalKind;
use serde::Serialize;

#[derive(PartialEq, Serialize)]
pub struct PrincipalRow {
    principal: String,
    name: String,
    // Nothing else leaves out the empty fields within `changed`.
    #[serde(skip_serializing_if = "Option::is_none")]
    email: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    affiliation: Option<String>,
    kind: PrincipalKind,
}

impl PrincipalRow {
    pub fn new(principal: &Principal) -> Self {
        let Principal { identifier, name, email, affiliation, .. } = principal.clone();
        Self { principal: identifier, name, email, affiliation, kind: principal.kind() }
    }
}

#[derive(PartialEq, Serialize)]
pub struct EntryRow {
    #[serde(flatten)]
    principal: PrincipalRow,
    permissions: BTreeSet<String>,
}

impl EntryRow {
    pub fn new(entry: &Entry) -> Self {
        Self { principal: PrincipalRow::new(&entry.principal), permissions: entry.permissions.clone() }
    }
}
