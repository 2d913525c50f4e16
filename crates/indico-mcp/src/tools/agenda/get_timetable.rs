use indico::contributions;
use indico::events::{self, Event};
use indico::timetable::{self, Entry, Timetable};
use indico_model::text::Words;
use indico_model::time::{Date, Day, SignedDuration, Zone};
use indico_model::{Code, EntryKind};

use crate::tools::common::drawing::Drawing;
use crate::tools::common::rows::EntryRow;
use crate::tools::prelude::*;
use crate::workflows::sessions;

pub fn tool() -> Tool {
    let description = "Read the timetable: blocks, talks and breaks in start order, with the ids that other tools \
        take. In a large event, narrow it with day, session_id, query or outline.";
    Tool::read("get_timetable", description, run).lists(&["entries"]).draws().routes(&[
        timetable::READ,
        events::READ,
        sessions::ROUTES,
        contributions::LIST,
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
    let timetable = read(&call, given.event_id, given.session_id).await?;
    let zone = timetable.zone.clone();
    let (day, words) = (given.day.map(|day| day.date_in(&zone)), Words::new(given.query.as_deref()));
    let in_session = |entry: &&Entry| given.session_id.is_none() || entry.session_id() == given.session_id;
    if let Some(session) = given.session_id.filter(|_| !timetable.entries.iter().any(|entry| in_session(&entry))) {
        sessions::require_known(call.client(), given.event_id, session).await?;
    }
    let wanted = |entry: &&Entry| {
        let session = entry.session.iter().flat_map(|session| [session.title.clone(), session.code.clone()]);
        let texts = [entry.title.clone(), entry.room.clone()]
            .into_iter()
            .chain(session)
            .chain(entry.people.iter().map(|person| person.name()));
        !(given.outline && entry.parent.is_some())
            && day.is_none_or(|day| is_on(entry, day, &zone))
            && words.all_in(texts)
    };
    let entries: Vec<_> = timetable.entries.iter().filter(in_session).filter(wanted).collect();
    call.draw(drawing(call.client(), &given, day, &timetable, &entries)).await;
    let entries = entries.into_iter().map(|entry| EntryRow::new(entry, &zone)).collect();
    Ok(Entries { event_id: given.event_id, timezone: zone, entries })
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
