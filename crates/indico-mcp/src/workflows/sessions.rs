//! An event's sessions with their blocks. Indico has no one route for that.

use std::collections::{BTreeMap, HashMap};

use indico::timetable::{self, Timetable};
use indico::{Client, Route, sessions};
use indico_model::ids::{EntryId, EventId, SessionBlockId, SessionId};
use indico_model::people::StoredPerson;
use indico_model::text::Format;
use indico_model::time::{LocalTime, Zone};
use indico_model::{EntryKind, Result};
use serde::Serialize;

use crate::runtime::Call;

pub const ROUTES: Route = Route::group(&[timetable::READ, sessions::LIST]);

#[derive(Debug, Serialize)]
pub struct SessionRow {
    session_id: SessionId,
    title: String,
    code: String,
    description: String,
    blocks: Vec<BlockRow>,
    url: String,
}

#[derive(Debug, Serialize)]
struct BlockRow {
    session_block_id: Option<SessionBlockId>,
    entry_id: EntryId,
    title: String,
    start: LocalTime,
    end: LocalTime,
    room: String,
    conveners: Vec<String>,
    talks: usize,
}

/// In the order of their first blocks. Those without a block come last, and only managers see them.
pub async fn list(call: &Call, event: EventId) -> Result<(Zone, Vec<SessionRow>)> {
    let client = call.client();
    let (timetable, managed) =
        tokio::try_join!(Timetable::read(client, event), client.if_entitled(sessions::list(client, event)))?;
    warn_if_partial(call, &timetable);
    let row = |session_id, title: &str, code: &str| {
        let (description, blocks) = Default::default();
        SessionRow {
            session_id,
            title: title.to_owned(),
            code: code.to_owned(),
            description,
            blocks,
            url: sessions::url(client, event, session_id),
        }
    };
    let mut rows: BTreeMap<_, _> =
        managed.iter().flatten().map(|session| (session.id, row(session.id, &session.title, &session.code))).collect();
    let mut contributions_in: HashMap<_, usize> = HashMap::new();
    for parent in
        timetable.entries.iter().filter(|entry| entry.kind == EntryKind::Contribution).filter_map(|entry| entry.parent)
    {
        *contributions_in.entry(parent).or_default() += 1;
    }
    for block in timetable.entries.iter().filter(|entry| entry.kind == EntryKind::SessionBlock) {
        let Some(session) = &block.session else { continue };
        let row = rows.entry(session.id).or_insert_with(|| row(session.id, &session.title, &session.code));
        row.description = Format::Markdown.read(&block.description);
        row.blocks.push(BlockRow {
            session_block_id: block.block,
            entry_id: block.id,
            title: block.shown_title().to_owned(),
            start: timetable.zone.local(block.start),
            end: timetable.zone.local(block.end),
            room: block.room.clone(),
            conveners: block.people.iter().map(StoredPerson::name).collect(),
            talks: contributions_in.get(&block.id).copied().unwrap_or_default(),
        });
    }
    let mut rows: Vec<_> = rows.into_values().collect();
    rows.sort_by_key(|row| (row.blocks.is_empty(), row.blocks.first().map(|block| block.start)));
    Ok((timetable.zone, rows))
}

/// For a filter by session that matched nothing: an empty list must not hide a wrong id.
pub async fn require_known(client: &Client, event: EventId, session: SessionId) -> Result<()> {
    let is_known = match client.if_entitled(sessions::list(client, event)).await? {
        Some(sessions) => sessions.iter().any(|known| known.id == session),
        None => Timetable::read(client, event).await?.entries.iter().any(|entry| entry.session_id() == Some(session)),
    };
    if is_known { Ok(()) } else { Err(sessions::missing(event, session)) }
}

pub fn warn_if_partial(call: &Call, timetable: &Timetable) {
    if timetable.is_partial {
        call.warn("The programme is a draft, so this shows only the sessions that you coordinate.");
    }
}
