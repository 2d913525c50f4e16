//! Granting and revoking by name, without the caller losing their own rights.

use futures::future::try_join_all;
use indico::access::{self, Access, AccessEdit, Entry, Protectable};
use indico::users::principals::Principal;
use indico::{Client, Route, users};
use indico_model::access::PrincipalKind;
use indico_model::{Cause, Error, ProtectionMode, Result, if_allowed};

pub const ROUTES: Route = Route::group(&[access::SAVE, access::RESOLVE, access::PARENT, users::WHO]);

/// Principals are emails or identifiers. Revoking goes first.
pub struct AccessUpdate {
    pub mode: Option<ProtectionMode>,
    pub revoke: Vec<String>,
    /// Each with the permissions to add.
    pub grant: Vec<(String, Vec<String>)>,
}

impl AccessUpdate {
    pub async fn prepare(&self, client: &Client, protectable: Protectable) -> Result<AccessEdit> {
        let access = Access::load(client, protectable).await?;
        let revoked: Vec<_> = self.revoke.iter().map(|named| access.resolve(client, named)).collect();
        let granted: Vec<_> = self.grant.iter().map(|(named, _)| access.resolve(client, named)).collect();
        let (revoked, granted) = tokio::try_join!(try_join_all(revoked), try_join_all(granted))?;
        let mut edit = AccessEdit::new(access);
        if let Some(mode) = self.mode {
            edit.set_mode(mode)?;
        }
        revoked.iter().for_each(|principal| edit.revoke(principal));
        for (principal, (_, permissions)) in granted.iter().zip(&self.grant) {
            edit.grant(principal, permissions)?;
        }
        refuse_lockout(client, &edit).await?;
        edit.warn_of_dropped_permissions(client);
        warn_of_other_ways_in(client, &edit, &revoked);
        Ok(edit)
    }
}

/// Refuses a change after which the caller might no longer manage the thing.
async fn refuse_lockout(client: &Client, edit: &AccessEdit) -> Result<()> {
    let (protectable, after) = (edit.access.protectable, edit.outcome());
    let is_demoted = |entry: &&Entry| entry.manages() && !after.entry(&entry.principal).is_some_and(Entry::manages);
    let demoted: Vec<_> = edit.access.stored().entries.iter().filter(is_demoted).map(|it| &it.principal).collect();
    if demoted.is_empty() {
        return Ok(());
    }
    let Some(caller) = users::who(client).await?.filter(|caller| !caller.admin) else { return Ok(()) };
    let is_caller = |who: &Principal| who.user_id() == Some(caller.user_id);
    // Indico does not tell who is in a group or role.
    let may_be_caller =
        |who: &&Principal| is_caller(who) || !matches!(who.kind(), PrincipalKind::User | PrincipalKind::Email);
    let Some(risky) = demoted.into_iter().find(may_be_caller) else { return Ok(()) };
    let keeps_own_entry = after.entries.iter().any(|entry| is_caller(&entry.principal) && entry.manages());
    if keeps_own_entry || manages_parent(client, protectable).await? {
        return Ok(());
    }
    let refusal = Error::invalid_input(format!(
        "Taking manage from {} could lock the token's user out of {protectable}, so nothing was changed.",
        risky.name
    ));
    Err(match is_caller(risky) {
        true => refusal.and("Another manager can do it."),
        false => refusal.because(Cause::ManagesThroughOthers),
    })
}

async fn manages_parent(client: &Client, protectable: Protectable) -> Result<bool> {
    let Some(parent) = if_allowed(protectable.parent(client).await)?.flatten() else { return Ok(false) };
    Ok(if_allowed(Access::load(client, parent).await)?.is_some())
}

fn warn_of_other_ways_in(client: &Client, edit: &AccessEdit, revoked: &[Principal]) {
    let access = &edit.access;
    for stranger in revoked.iter().filter(|who| access.stored().entry(who).is_none()) {
        client.warn(format!("{} is not on this list; a group, role or parent may let them in.", stranger.name));
    }
    if edit.is_protected() && access.has_access_key() && !revoked.is_empty() {
        client.warn("Anyone who knows the event's access key can still open it.");
    }
    for (name, rights) in access.reviewers.iter().filter(|(name, _)| revoked.iter().any(|who| who.name == *name)) {
        client.warn(format!("{name} keeps {}, which only the reviewing teams' settings take away.", rights.join(", ")));
    }
}
