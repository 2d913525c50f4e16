//! A contribution cannot be protected before it exists, so it must not be born in a session that outsiders may read.

use indico::events::{self, Event};
use indico::{Client, Route, access, sessions};
use indico_model::ids::{EventId, SessionId};
use indico_model::{Cause, Error, Result, if_allowed};

use crate::workflows::protection::Opening;

pub(super) const ROUTES: Route = Route::group(&[events::READ, sessions::LIST, access::FORMS]);

pub(super) async fn require_no_wider(client: &Client, event: EventId, session: SessionId) -> Result<()> {
    let event = Event::read(client, event).await?;
    if !event.is_protected {
        return Ok(());
    }
    let opening = async {
        let sessions = sessions::list(client, event.id).await?;
        // The judgment's form refuses it, and names the sessions that there are.
        if sessions.iter().all(|known| known.id != session) {
            return Ok(Opening::None);
        }
        Opening::of(client, &event, &sessions, None, Some(session)).await
    };
    match if_allowed(opening.await)? {
        Some(Opening::None) => {}
        Some(_) => {
            let refusal = format!(
                "Session {session} is open to people who may not see this protected event, and so would the new talks be."
            );
            return Err(Error::conflict(refusal).because(Cause::SessionOpenToOutsiders));
        }
        None => client.warn(format!(
            "Whoever may read session {session} can read the talks in it. Only the event's managers can see who that is."
        )),
    }
    Ok(())
}
