use indico::contributions::{self, Contribution};
use indico_model::time::{LocalTime, Zone};
use indico_model::{Cause, EventType, Warning};

use crate::runtime::Nullable;
use crate::tools::prelude::*;
use crate::workflows::session_members::{self, Assignment};

pub fn tool() -> Tool {
    let description = "Put a talk into a session, or take it out. A scheduled talk loses its slot; to keep it in the \
        timetable, use move_timetable_entry.";
    Tool::write("assign_contribution_session", Effects::EDITS, description, prepare).routes(&[session_members::ASSIGN])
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
    lost_slot: Option<LostSlot>,
}

#[derive(Serialize)]
struct LostSlot {
    start: LocalTime,
    end: LocalTime,
    timezone: Zone,
    session_block_id: Option<SessionBlockId>,
}

async fn prepare(call: Call, given: Parameters) -> Result<Assignment> {
    Assignment::prepare(call.client(), given.event_id, given.contribution_id, given.session_id.0).await
}

impl Change for Assignment {
    async fn preview(&self, client: &Client) -> Result<Preview> {
        let (result, changed) = report(client, self, self.foresee(client));
        Ok(Preview::new(result, changed))
    }

    async fn apply(self, writer: &Writer) -> Result<Receipt> {
        let (result, changed) = report(writer, &self, self.save(writer).await?);
        Ok(Receipt::changed(result, changed))
    }
}

fn report(client: &Client, Assignment { event, before, .. }: &Assignment, after: Contribution) -> (Assigned, Changes) {
    let lost_slot = before.start.zip(before.end()).filter(|_| after.start.is_none()).map(|(start, end)| LostSlot {
        start: event.zone.local(start),
        end: event.zone.local(end),
        timezone: event.zone.clone(),
        session_block_id: before.block,
    });
    if let Some(LostSlot { start, end, .. }) = &lost_slot {
        let hidden = if event.kind == EventType::Conference { "" } else { ", which a meeting's page does not show" };
        let message = format!("The talk loses its slot ({start} to {end}) and is unscheduled{hidden}.");
        client.warn(Warning::because(Cause::NowUnscheduled, message));
    }
    let mut changed = Changes::default();
    changed.note("session_id", before.session_id, after.session_id);
    let result = Assigned {
        event_id: event.id,
        contribution_id: after.id,
        title: after.title,
        session_id: after.session_id,
        session: after.session_title,
        url: contributions::url(client, event.id, after.id),
        lost_slot,
    };
    (result, changed)
}
