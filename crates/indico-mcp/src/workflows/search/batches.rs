//! The events of a sweep, newest first, in batches that take Indico some seconds at most.

use std::collections::VecDeque;

use futures::future::try_join_all;
use indico::Client;
use indico::contents::Contents;
use indico::events::Scan;
use indico::events::clocks::Span;
use indico_model::Result;
use indico_model::ids::{CategoryId, EventId};
use indico_model::time::Window;

use super::Bookmark;

/// Two years of a weekly meeting.
const MEETINGS_IN_A_BATCH: usize = 104;
const MEETINGS_PER_CONFERENCE: usize = 13;
const HOURS_PER_MEETING: i64 = 3;

pub enum Scope {
    Event(EventId),
    Category(CategoryId),
}

pub(super) enum Batches {
    Event(EventId),
    Category { scan: Box<Scan>, waiting: VecDeque<Span>, from: Option<Bookmark> },
}

impl Batches {
    pub fn new(client: &Client, scope: Scope, window: Window, from: Option<Bookmark>) -> Self {
        match scope {
            Scope::Event(event) => Self::Event(event),
            Scope::Category(category) => {
                let scan = Scan::new(client, category, window, true).resuming_at(from.map(Bookmark::start));
                let from = from.map(Bookmark::of_its_event);
                Self::Category { scan: Box::new(scan), waiting: VecDeque::new(), from }
            }
        }
    }

    pub async fn next(&mut self, client: &Client, with_hidden_material: bool) -> Result<Vec<Contents>> {
        let mut batch = match self {
            Self::Event(event) => vec![Contents::read(client, *event).await?],
            Self::Category { scan, waiting, from } => {
                while !scan.is_done() && waiting.iter().map(weight).sum::<usize>() < MEETINGS_IN_A_BATCH * 3 / 4 {
                    let events = scan.next_spans(MEETINGS_IN_A_BATCH).await?;
                    waiting.extend(events.into_iter().filter(|event| Some(Bookmark::of(event)) >= *from));
                }
                let (mut ids, mut room) = (Vec::new(), MEETINGS_IN_A_BATCH);
                while let Some(event) = waiting.pop_front_if(|event| weight(event) <= room) {
                    room -= weight(&event);
                    ids.push(event.id);
                }
                let mut batch = Contents::read_many(client, &ids).await?;
                batch.retain(|contents| scan.has_in_window(&contents.event));
                batch
            }
        };
        if with_hidden_material {
            try_join_all(batch.iter_mut().map(|contents| contents.add_hidden_material(client))).await?;
        }
        Contents::warn_of_drafts(client, &batch);
        Ok(batch)
    }

    /// After a batch: where the next begins, if there may be one.
    pub fn rest(&self) -> Option<Bookmark> {
        let Self::Category { scan, waiting, .. } = self else { return None };
        waiting.front().map(Bookmark::of).or(scan.frontier().filter(|_| !scan.is_done()).map(Bookmark::at))
    }
}

/// As how many meetings an event counts. Before it is exported, only its length hints at its size.
fn weight(event: &Span) -> usize {
    let meetings = event.end.duration_since(event.start).as_hours() / HOURS_PER_MEETING;
    usize::try_from(meetings).unwrap_or(1).clamp(1, MEETINGS_PER_CONFERENCE)
}
