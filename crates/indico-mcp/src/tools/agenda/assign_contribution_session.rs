use indico::contributions::{self, Contribution};
use indico::events::{self, Event};
use indico::sessions;
use indico_model::time::{LocalTime, Zone};
use indico_model::{Changes, EventType};

use crate::runtime::Nullable;
use crate::tools::prelude::*;
use crate::workflows::protection;

pub fn tool() -> Tool {
    let description = "Put a talk into a session, or take it out. A scheduled talk loses its slot; to keep it in the \
        timetable, use move_timetable_entry.";
    let routes = &[events::READ, contributions::SET_SESSION_OR_TRACK, protection::ROUTES];
    Tool::old_write("assign_contribution_session", Effects::EDITS, description, run).routes(routes)
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    contribution_id: ContributionId,
    /// From list_sessions; 0 for none.
    session_id: Nullable<SessionId>,
}

#[derive(Serialize)]
struct Assigned {
    event_id: EventId,
    contribution_id: ContributionId,
    title: String,
    session_id: Option<SessionId>,
    session: Option<String>,
    url: String,
    changed: Changes,
    lost_slot: Option<Slot>,
}

#[derive(Serialize)]
struct Slot {
    start: LocalTime,
    end: LocalTime,
    timezone: Zone,
    session_block_id: Option<SessionBlockId>,
}

async fn run(
    call: Call,
    Parameters { event_id, contribution_id, session_id: Nullable(wanted) }: Parameters,
) -> Result<Assigned> {
    let client = call.client();
    let (event, before, sessions) = tokio::try_join!(
        Event::read(client, event_id),
        Contribution::read(client, event_id, contribution_id),
        sessions::list(client, event_id)
    )?;
    if let Some(unknown) = wanted.filter(|wanted| sessions.iter().all(|session| session.id != *wanted)) {
        return Err(sessions::missing(event_id, unknown));
    }
    let after = if before.session_id == wanted {
        before.clone()
    } else {
        protection::keep_protected(call.client(), &event, &sessions, &[contribution_id], before.session_id, wanted)
            .await?;
        contributions::set_session(client, event_id, contribution_id, wanted).await?
    };

    let lost_slot = before.start.zip(before.end()).filter(|_| after.start.is_none()).map(|(start, end)| Slot {
        start: event.zone.local(start),
        end: event.zone.local(end),
        timezone: event.zone.clone(),
        session_block_id: before.block,
    });
    if let Some(Slot { start, end, .. }) = &lost_slot {
        let hidden =
            if event.kind == EventType::Conference { "" } else { " A meeting's page does not show it until then." };
        call.warn(format!(
            "The talk lost its slot ({start} to {end}) and is unscheduled. Place it with schedule_contribution.{hidden}"
        ));
    }
    let mut changed = Changes::default();
    changed.note("session_id", before.session_id, after.session_id);
    let url = contributions::url(client, event_id, contribution_id);
    Ok(Assigned {
        event_id,
        contribution_id,
        title: after.title,
        session_id: after.session_id,
        session: after.session_title,
        url,
        changed,
        lost_slot,
    })
}
