//! Granting and revoking by name, without the caller losing their own rights.

use futures::future::try_join_all;
use indico::access::{self, Access, AccessEdit, Protectable};
use indico::users::principals::Principal;
use indico::{Client, Route};
use indico_model::{ProtectionMode, Result};

pub const ROUTES: Route = Route::group(&[access::SAVE, access::RESOLVE, access::KEEP_OWN_RIGHTS]);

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
        edit.refuse_lockout(client).await?;
        edit.warn_of_dropped_permissions(client);
        warn_of_other_ways_in(client, &edit, &revoked);
        Ok(edit)
    }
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
