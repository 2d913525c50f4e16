//! No call lets more people see something unless it asked for that.

use indico::events::{Event, ProtectionMode};
use indico::ids::{ContributionId, SessionId};
use indico::sessions::{self, Session};
use indico::text::listed;
use indico::{Result, Route, access};

use crate::registry::Call;

pub const ROUTES: Route = Route::group(&[sessions::LIST, access::PROTECT_TALKS]);

/// Call this before talks change session. Talks inherit their session's protection, so those that would become
/// visible to more people get a protection of their own.
pub async fn keep_protected(
    call: &Call,
    event: &Event,
    sessions: &[Session],
    talks: &[ContributionId],
    from: Option<SessionId>,
    to: Option<SessionId>,
) -> Result<()> {
    let mode = |id: Option<SessionId>| {
        sessions.iter().find(|session| Some(session.id) == id).map_or(ProtectionMode::Inheriting, |s| s.protection)
    };
    let opens = match (mode(from), mode(to)) {
        (ProtectionMode::Protected, _) => from != to,
        (ProtectionMode::Inheriting, ProtectionMode::Public) => event.is_protected,
        _ => false,
    };
    if !opens || talks.is_empty() {
        return Ok(());
    }
    let protected = access::protect_talks(call.client(), event.id, talks, |effect| call.warn(effect)).await?;
    if !protected.is_empty() {
        call.warn(format!(
            "So that no more people see them than before, these talks are now protected themselves (contribution_id {}). \
             Only managers and those on each talk's own access list can open them; update_access changes that.",
            listed(protected, 30)
        ));
    }
    Ok(())
}
