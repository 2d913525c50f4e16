use indico::abstracts::{self, Judgment, Outcome};
use indico::events::{self, Event};
use indico::{access, sessions};
use indico_model::if_allowed;

use crate::tools::prelude::*;
use crate::workflows::protection::Opening;

pub fn tool() -> Tool {
    let description = "Accept or reject abstracts. Accepting creates unscheduled talks and gives their contribution_id. \
                       Indico mails the authors if the event is set up to. Those judged before are skipped.";
    let routes = &[abstracts::JUDGE, events::READ, sessions::LIST, access::FORMS];
    Tool::old_write("judge_abstracts", Effects::EDITS, description, run).routes(routes)
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    #[serde(flatten)]
    judgment: Judgment,
}

#[derive(Serialize)]
struct Delivered {
    event_id: EventId,
    #[serde(flatten)]
    outcome: Outcome,
}

async fn run(call: Call, Parameters { event_id, judgment }: Parameters) -> Result<Delivered> {
    if let Some(session) = judgment.session() {
        require_no_wider_audience(&call, event_id, session).await?;
    }
    Ok(Delivered { event_id, outcome: judgment.deliver(call.client(), event_id).await? })
}

/// A talk cannot be protected before it exists, so it must not be born in a session that outsiders may read.
async fn require_no_wider_audience(call: &Call, event_id: EventId, session: SessionId) -> Result<()> {
    let event = Event::read(call.client(), event_id).await?;
    if !event.is_protected {
        return Ok(());
    }
    let opening = async {
        let sessions = sessions::list(call.client(), event_id).await?;
        // The judgment names the sessions that there are.
        if sessions.iter().all(|known| known.id != session) {
            return Ok(Opening::None);
        }
        Opening::of(call.client(), &event, &sessions, None, Some(session)).await
    };
    match if_allowed(opening.await)? {
        Some(Opening::None) => {}
        Some(_) => {
            return Err(Error::conflict(format!(
                "Session {session} is open to people who may not see this protected event, and so would the new talks \
                 be. Accept without session_id; assign_contribution_session then keeps them closed."
            )));
        }
        None => call.warn(format!(
            "Whoever may read session {session} can read the talks in it. Only the event's managers can see who that is."
        )),
    }
    Ok(())
}
