use indico::events::{self, Event};
use indico::timetable::{self, Editor, Entry, Timetable};
use indico::{contributions, sessions};
use indico_model::text::comma_list;
use indico_model::time::{LocalTime, Zone};
use indico_model::{EntryKind, EventType};

use crate::tools::prelude::*;
use crate::workflows::{deletion, protection};

pub fn tool() -> Tool {
    let description = "Take an entry out of the timetable. A conference's talk is kept, unscheduled. A break or block is \
        deleted, which needs INDICO_ALLOW_DELETE; so are a meeting's talks, which also needs delete_contents.";
    let routes = &[events::READ, timetable::READ, timetable::REMOVE, contributions::LIST, protection::ROUTES];
    Tool::old_write("unschedule_timetable_entry", Effects::EDITS, description, run).routes(routes)
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    entry_id: EntryId,
    #[serde(default)]
    delete_contents: bool,
}

#[derive(Serialize)]
struct Removed {
    event_id: EventId,
    entry_id: EntryId,
    kind: EntryKind,
    title: String,
    /// The slot that it had.
    start: LocalTime,
    end: LocalTime,
    timezone: Zone,
    contribution_id: Option<ContributionId>,
    session_id: Option<SessionId>,
    deleted: bool,
    unscheduled_contribution_ids: Vec<ContributionId>,
    deleted_contribution_ids: Vec<ContributionId>,
}

async fn run(call: Call, Parameters { event_id, entry_id, delete_contents }: Parameters) -> Result<Removed> {
    let client = call.client();
    let (event, timetable) = Timetable::read_with_event(client, event_id).await?;
    let entry = timetable.entry(entry_id)?;
    let affected = timetable.entries.iter().filter(|other| other.id == entry_id || other.parent == Some(entry_id));
    let (contributions, others): (Vec<_>, Vec<_>) = affected.partition(|other| other.kind == EntryKind::Contribution);
    let keeps_contributions = event.kind == EventType::Conference;
    let (kept, lost) = if keeps_contributions { (contributions, Vec::new()) } else { (Vec::new(), contributions) };
    deletion::permit_losing(
        &call,
        &lost.iter().map(|contribution| contribution.title.as_str()).collect::<Vec<_>>(),
        delete_contents,
    )?;
    if !others.is_empty() && !call.settings().allow_delete {
        return Err(Error::disabled(format!(
            "Nothing was changed: this would delete {:?}, as only talks can be unscheduled. Set INDICO_ALLOW_DELETE to \
             allow it.",
            entry.shown_title()
        )));
    }
    if !keeps_contributions {
        prepare_losing_session(&call, &event, &timetable, entry).await?;
    }
    let (session, action) = (entry.session_id().filter(|_| !event.can_manage), format!("removing entry {entry_id}"));
    Editor { client, event: event_id, zone: &event.zone, session, action }.remove_and_confirm(entry_id).await?;

    let breaks: Vec<_> =
        others.iter().filter(|other| other.id != entry_id).map(|it| format!("{:?}", it.title)).collect();
    if !breaks.is_empty() {
        call.warn(format!("The block's breaks went with it: {}.", comma_list(breaks, 10)));
    }
    let ids = |contributions: &[&Entry]| {
        contributions.iter().filter_map(|contribution| contribution.contribution_id()).collect()
    };
    Ok(Removed {
        event_id,
        entry_id,
        kind: entry.kind,
        title: entry.shown_title().to_owned(),
        start: event.zone.local(entry.start),
        end: event.zone.local(entry.end),
        contribution_id: entry.contribution_id(),
        session_id: entry.session_id(),
        deleted: !keeps_contributions || entry.kind != EntryKind::Contribution,
        unscheduled_contribution_ids: ids(&kept),
        deleted_contribution_ids: ids(&lost),
        timezone: event.zone,
    })
}

/// A meeting's session goes with its last block, and its unscheduled talks then lose its protection.
async fn prepare_losing_session(call: &Call, event: &Event, timetable: &Timetable, entry: &Entry) -> Result<()> {
    let is_other_block =
        |other: &Entry| other.parent.is_none() && other.id != entry.id && other.session == entry.session;
    let is_last_block = entry.kind == EntryKind::SessionBlock && !timetable.entries.iter().any(is_other_block);
    let Some(session) = entry.session.as_ref().filter(|_| is_last_block) else { return Ok(()) };
    let contributions = contributions::list(call.client(), event.id).await?;
    let waiting = contributions
        .iter()
        .filter(|contribution| contribution.start.is_none() && contribution.session_id == Some(session.id));
    let waiting: Vec<_> = waiting.map(|contribution| contribution.id).collect();
    if !waiting.is_empty() {
        let sessions = sessions::list(call.client(), event.id).await?;
        protection::keep_protected(call.client(), event, &sessions, &waiting, Some(session.id), None).await?;
    }
    call.warn(format!(
        "It was the last block of session {:?}, which is deleted too, with its material and minutes.",
        session.title
    ));
    Ok(())
}
