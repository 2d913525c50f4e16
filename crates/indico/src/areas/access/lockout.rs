//! Keeping the caller from losing their own rights.

use indico_model::access::PrincipalKind;
use indico_model::{Cause, Error, Result, if_allowed};

use super::{Access, AccessEdit, Entry, PARENT, Protectable};
use crate::http::{Client, Route};
use crate::users::{self, principals::Principal};

pub const KEEP_OWN_RIGHTS: Route = Route::group(&[PARENT, users::WHO]);

impl AccessEdit {
    /// Refuses a change after which the caller might no longer manage the thing.
    pub async fn refuse_lockout(&self, client: &Client) -> Result<()> {
        let (protectable, after) = (self.access.protectable, self.outcome());
        let is_demoted = |entry: &&Entry| entry.manages() && !after.entry(&entry.principal).is_some_and(Entry::manages);
        let demoted: Vec<_> = self.access.stored().entries.iter().filter(is_demoted).map(|it| &it.principal).collect();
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
}

async fn manages_parent(client: &Client, protectable: Protectable) -> Result<bool> {
    let Some(parent) = if_allowed(protectable.parent(client).await)?.flatten() else { return Ok(false) };
    Ok(if_allowed(Access::load(client, parent).await)?.is_some())
}
