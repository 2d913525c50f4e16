//! A session with its blocks, as lists show it.

use std::collections::{BTreeMap, HashMap};

use indico::sessions;
use indico_model::EntryKind;
use indico_model::people::StoredPerson;
use indico_model::text::Format;
use indico_model::time::{LocalTime, Zone};

use crate::tools::prelude::*;
use crate::workflows::sessions::{for_posters, with_timetable};

#[derive(Debug, Serialize)]
pub struct SessionRow {
    session_id: SessionId,
    title: String,
    code: String,
    /// Only when true.
    poster: Option<bool>,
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
pub async fn session_rows(client: &Client, event: EventId) -> Result<(Zone, Vec<SessionRow>)> {
    let (timetable, managed) = with_timetable(client, event).await?;
    let posters = for_posters(client, event, &timetable, &managed).await?;
    let row = |session_id, title: &str, code: &str| {
        let (description, blocks) = Default::default();
        SessionRow {
            session_id,
            title: title.to_owned(),
            code: code.to_owned(),
            poster: posters.contains(&session_id).then_some(true),
            description,
            blocks,
            url: sessions::url(client, event, session_id),
        }
    };
    let mut rows: BTreeMap<_, _> =
        managed.iter().map(|session| (session.id, row(session.id, &session.title, &session.code))).collect();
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
