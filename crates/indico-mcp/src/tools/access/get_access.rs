use std::collections::BTreeSet;

use indico::access::{self, Access};
use indico_model::ProtectionMode;

use super::protectable::ProtectableIds;
use super::rows::EntryRow;
use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Show the protection and own access list of an event, session, talk or category that you \
                       manage, and the permissions it can grant. Managers of its parents have access too.";
    Tool::read("get_access", description, run).lists(&["entries"]).routes(&[access::FORMS])
}

#[derive(Serialize)]
struct AccessList {
    #[serde(flatten)]
    ids: ProtectableIds,
    url: String,
    protection_mode: ProtectionMode,
    /// By its own mode or a parent's.
    protected: bool,
    has_access_key: Option<bool>,
    available_permissions: BTreeSet<String>,
    reviewers: Vec<Reviewer>,
    entries: Vec<EntryRow>,
}

#[derive(Serialize)]
struct Reviewer {
    name: String,
    permissions: Vec<String>,
}

async fn run(call: Call, ids: ProtectableIds) -> Result<AccessList> {
    let access = Access::load(call.client(), ids.required()?).await?;
    Ok(AccessList {
        ids,
        url: access.protectable.url(call.client()),
        protection_mode: access.stored().mode,
        protected: access.is_protected(),
        has_access_key: access.has_access_key().then_some(true),
        entries: access.stored().entries.iter().map(EntryRow::new).collect(),
        available_permissions: access.permissions,
        reviewers: access.reviewers.into_iter().map(|(name, permissions)| Reviewer { name, permissions }).collect(),
    })
}
