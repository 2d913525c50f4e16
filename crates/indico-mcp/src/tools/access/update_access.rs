use futures::future::try_join_all;
use indico::access::{self, Access, Guarded};
use indico::users::principals::Principal;
use indico_model::{Changes, ProtectionMode};

use crate::tools::common::guarded::GuardedIds;
use crate::tools::prelude::*;

const MOST_PRINCIPALS: usize = 200;

pub fn tool() -> Tool {
    let description = "Change who may see or manage an event, session, talk or category; other entries stay. A \
                       principal is an email or comes from search_principals. To narrow someone's rights, revoke \
                       and grant them in one call. Sends no mail.";
    Tool::old_write("update_access", Effects::EDITS, description, run).routes(&[access::CHANGE])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    #[serde(flatten)]
    ids: GuardedIds,
    protection_mode: Option<ProtectionMode>,
    /// Adds to what each already has.
    #[serde(default)]
    grant: Vec<Grant>,
    /// Principals to take off the list.
    #[serde(default)]
    revoke: Vec<String>,
    #[serde(default)]
    dry_run: bool,
}

#[derive(Deserialize, JsonSchema)]
struct Grant {
    principal: String,
    /// read (the default), manage, or others that get_access lists, like registration.
    permissions: Option<Vec<String>>,
}

#[derive(Serialize)]
struct Updated {
    #[serde(flatten)]
    ids: GuardedIds,
    url: String,
    dry_run: Option<bool>,
    protected: bool,
    changed: Changes,
}

async fn run(call: Call, given: Parameters) -> Result<Updated> {
    let (client, guarded) = (call.client(), given.ids.required()?);
    if given.grant.len() + given.revoke.len() > MOST_PRINCIPALS {
        return Err(Error::too_large(format!("One call takes {MOST_PRINCIPALS} principals at most. Use a group.")));
    }
    if given.grant.iter().any(|grant| grant.permissions.as_ref().is_some_and(Vec::is_empty)) {
        return Err(Error::invalid_input("permissions is empty. To take someone off the list, use revoke."));
    }
    let _lock = match guarded {
        Guarded::Category(category) => Some(client.site().lock_category(category).await),
        Guarded::InEvent(_) => None,
    };
    let mut access = Access::load(client, guarded).await?;
    let (revoked, granted) = tokio::try_join!(
        try_join_all(given.revoke.iter().map(|named| access.resolve(named))),
        try_join_all(given.grant.iter().map(|grant| access.resolve(&grant.principal))),
    )?;
    if let Some(mode) = given.protection_mode {
        access.set_mode(mode)?;
    }
    for principal in &revoked {
        if !access.revoke(principal) {
            call.warn(format!("{} is not on this list; a group, role or parent may let them in.", principal.name));
        }
    }
    for (principal, grant) in granted.iter().zip(given.grant) {
        access.grant(principal, &grant.permissions.unwrap_or_else(|| vec![access::READ.to_owned()]))?;
    }
    access.refuse_lockout().await?;
    access.side_effects().into_iter().for_each(|effect| call.warn(effect));
    let changed = if given.dry_run { access.changes() } else { access.save().await? };
    warn_of_other_ways_in(&call, &access, &revoked);
    let (url, protected) = (access.url(), access.is_protected());
    Ok(Updated { ids: given.ids, url, dry_run: given.dry_run.then_some(true), protected, changed })
}

fn warn_of_other_ways_in(call: &Call, access: &Access, revoked: &[Principal]) {
    if access.is_protected() && access.has_access_key() && !revoked.is_empty() {
        call.warn("Anyone who knows the event's access key can still open it.");
    }
    for (name, rights) in access.reviewers.iter().filter(|(name, _)| revoked.iter().any(|who| who.name == *name)) {
        call.warn(format!("{name} keeps {}, which only the reviewing teams' settings take away.", rights.join(", ")));
    }
}
