use std::collections::HashMap;

use indico::contributions::{self, MOST_IN_A_QUICK_EXPORT, Subcontribution};
use indico::events::{self, Event};
use indico::timetable::{self, Entry, Timetable};
use indico_model::text::Words;
use indico_model::time::{Date, Day, SignedDuration, Zone};
use indico_model::{Code, EntryKind, if_allowed};

use crate::tools::common::drawing::Drawing;
use crate::tools::common::rows::EntryRow;
use crate::tools::prelude::*;
use crate::workflows::contribution_lists;
use crate::workflows::sessions;

pub fn tool() -> Tool {
    let description = "Read the timetable: blocks, talks and breaks in start order, with the ids that other tools \
        take. In a large event, narrow it with day, session_id, query or outline.";
    Tool::read("get_timetable", description, run).lists(&["entries"]).draws().routes(&[
        timetable::READ,
        events::READ,
        sessions::ROUTES,
        contributions::LIST,
        contributions::ANY_SUBCONTRIBUTIONS,
    ])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    day: Option<Day>,
    session_id: Option<SessionId>,
    /// Words of a title, session, speaker or room.
    query: Option<String>,
    /// Leave out what is inside blocks.
    #[serde(default)]
    outline: bool,
}

#[derive(Serialize)]
struct Entries {
    event_id: EventId,
    timezone: Zone,
    entries: Vec<EntryRow>,
}

async fn run(call: Call, given: Parameters) -> Result<Entries> {
    let words = Words::new(given.query.as_deref());
    let may_have_parts = async {
        if words.is_empty() {
            Ok(false)
        } else {
            contributions::may_have_subcontributions(call.client(), given.event_id).await
        }
    };
    let (timetable, may_have_parts) = tokio::join!(read(&call, given.event_id, given.session_id), may_have_parts);
    let timetable = timetable?;
    let zone = timetable.zone.clone();
    let day = given.day.map(|day| day.date_in(&zone));
    let in_session = |entry: &&Entry| given.session_id.is_none() || entry.session_id() == given.session_id;
    if let Some(session) = given.session_id.filter(|_| !timetable.entries.iter().any(|entry| in_session(&entry))) {
        sessions::require_known(call.client(), given.event_id, session).await?;
    }
    let mut entries: Vec<_> = timetable.entries.iter().filter(in_session).collect();
    entries
        .retain(|entry| !(given.outline && entry.parent.is_some()) && day.is_none_or(|day| is_on(entry, day, &zone)));
    let mut parts = HashMap::new();
    if !words.is_empty() {
        if entries.iter().any(|entry| entry.contribution.is_some()) && may_have_parts? {
            parts = subcontributions(&call, given.event_id, &timetable).await?;
        }
        entries.retain(|entry| {
            let own = entry.contribution_id().and_then(|id| parts.get_mut(&id));
            contribution_lists::is_found(&words, &searchable(entry), own.unwrap_or(&mut Vec::new()))
        });
    }
    call.draw(drawing(call.client(), &given, day, &timetable, &entries)).await;
    let row = |entry: &Entry| {
        let found = entry.contribution_id().and_then(|id| parts.remove(&id));
        EntryRow::new(entry, &zone).with_subcontributions(found.unwrap_or_default())
    };
    let entries = entries.into_iter().map(row).collect();
    Ok(Entries { event_id: given.event_id, timezone: zone, entries })
}

fn searchable(entry: &Entry) -> Vec<String> {
    let session = entry.session.iter().flat_map(|session| [session.title.clone(), session.code.clone()]);
    let people = entry.people.iter().map(|person| person.name());
    [entry.title.clone(), entry.room.clone()].into_iter().chain(session).chain(people).collect()
}

/// The timetable has none, so they take the event's export. Where that is slow or refused, a warning says so.
async fn subcontributions(
    call: &Call,
    event: EventId,
    timetable: &Timetable,
) -> Result<HashMap<ContributionId, Vec<Subcontribution>>> {
    let talks = timetable.entries.iter().filter(|entry| entry.contribution.is_some()).count();
    // One session does not show how large its event is.
    if talks > MOST_IN_A_QUICK_EXPORT || timetable.is_partial {
        call.warn("query did not look at subcontributions here. list_contributions does.");
        return Ok(HashMap::new());
    }
    let exported = if_allowed(contributions::subcontributions_in(call.client(), event).await)?;
    if exported.is_none() {
        call.warn("query did not look at subcontributions, which Indico does not list for this user.");
    }
    Ok(exported.unwrap_or_default())
}

async fn drawing(
    client: &Client,
    given: &Parameters,
    day: Option<Date>,
    timetable: &Timetable,
    shown: &[&Entry],
) -> Drawing {
    // A heading is not worth failing for.
    let event = Event::read(client, given.event_id).await.ok();
    let title = event.as_ref().map_or_else(|| format!("Event {}", given.event_id), |event| event.title.clone());
    let talks = timetable.entries.iter().filter(|entry| entry.kind == EntryKind::Contribution);
    let talk_count = (!timetable.is_partial).then(|| talks.count());
    let drawing = Drawing::of_entries(title, &timetable.zone, day, shown, talk_count);
    let drawing = drawing.filtered(filters(given, timetable));
    match event {
        Some(event) => drawing.with_subcontributions(client, &event).await,
        None => drawing,
    }
}

fn filters(given: &Parameters, timetable: &Timetable) -> impl Iterator<Item = String> {
    let session = given.session_id.map(|id| {
        let found = timetable.entries.iter().filter_map(|entry| entry.session.as_ref()).find(|it| it.id == id);
        found.map_or_else(|| "only one session".to_owned(), |it| format!("only the session “{}”", it.title))
    });
    let query = given.query.as_deref().map(str::trim).filter(|query| !query.is_empty());
    let outline = given.outline.then(|| "without what is inside blocks".to_owned());
    [session, query.map(|query| format!("only what matches “{query}”")), outline].into_iter().flatten()
}

/// One session costs Indico far less than the whole, but only those who run it may ask for that.
async fn read(call: &Call, event: EventId, session: Option<SessionId>) -> Result<Timetable> {
    if let Some(session) = session {
        match call.client().if_entitled(Timetable::read_session(call.client(), event, session)).await {
            Ok(Some(timetable)) => return Ok(timetable),
            Err(error) if error.code != Code::NotFound => return Err(error),
            _ => {}
        }
    }
    let timetable = Timetable::read(call.client(), event).await?;
    sessions::warn_if_partial(call.client(), &timetable);
    Ok(timetable)
}

/// An entry that runs past midnight is on both days.
fn is_on(entry: &Entry, day: Date, zone: &Zone) -> bool {
    let (first, last_minute) = (zone.local(entry.start), zone.local(entry.end).shifted(SignedDuration::from_mins(-1)));
    (first.date()..=last_minute.max(first).date()).contains(&day)
}
