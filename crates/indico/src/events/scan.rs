//! The events of a category and its subcategories, in start order and a batch at a time.
//!
//! Indico applies `limit` before it checks access and gives no total, so a short or empty answer is not the end.
//! Events that start together come in no fixed order, so a batch resumes from a time and not from an offset.

use super::{Contents, Event, calendar};
use crate::categories::{self, Category};
use crate::http::{Client, Route, Target};
use crate::ids::{CategoryId, EventId};
use crate::time::{SignedDuration, Timestamp, Window};
use crate::{Code, Result, export};

pub const SCAN: Route = Route::get("export/categ/{category}.json").also(&[categories::READ]);
/// The same events in a third of the time, with little more than their ids and times, and only oldest first.
const CALENDAR: Route = Route::get("export/categ/{category}.ics");
pub const SCAN_CONTENTS: Route = Route::group(&[SCAN, CALENDAR, super::CONTENTS]);

const LARGEST_BATCH: usize = 100;

pub(super) struct Listed {
    pub id: EventId,
    pub start: Timestamp,
    pub end: Timestamp,
    /// A calendar has none.
    pub header: Option<Event>,
}

pub struct Scan {
    client: Client,
    category: CategoryId,
    window: Window,
    newest_first: bool,
    uses_calendar: bool,
    /// Events that start here or beyond have not been handed out.
    frontier: Option<Timestamp>,
    /// Of the events handed out.
    ends: Vec<Timestamp>,
    is_done: bool,
}

impl Scan {
    pub fn new(client: &Client, category: CategoryId, window: Window, newest_first: bool) -> Self {
        Self {
            client: client.clone(),
            category,
            window,
            newest_first,
            uses_calendar: false,
            frontier: None,
            ends: Vec::new(),
            is_done: false,
        }
    }

    pub fn is_done(&self) -> bool {
        self.is_done
    }

    /// About `size` further events, and perhaps none that are in the window.
    pub async fn next_events(&mut self, size: usize) -> Result<Vec<Event>> {
        self.uses_calendar = false;
        let events = self.next(size).await?.into_iter().filter_map(|listed| listed.header);
        Ok(events.filter(|event| self.has_in_window(event)).collect())
    }

    /// The same, with all that is in them.
    pub async fn next_contents(&mut self, size: usize) -> Result<Vec<Contents>> {
        self.uses_calendar = !self.newest_first;
        let ids: Vec<_> = self.next(size).await?.iter().map(|listed| listed.id).collect();
        let mut contents = Contents::read_many(&self.client, &ids).await?;
        let in_order = ids.iter().filter_map(|id| contents.remove(id));
        Ok(in_order.filter(|contents| self.has_in_window(&contents.event)).collect())
    }

    fn has_in_window(&self, event: &Event) -> bool {
        self.window.overlaps(event.start, event.end, &event.zone)
    }

    async fn next(&mut self, size: usize) -> Result<Vec<Listed>> {
        let mut events = self.advance(size.clamp(LARGEST_BATCH / 4, LARGEST_BATCH)).await?;
        events.sort_by_key(|event| (event.start, event.id));
        if self.newest_first {
            events.reverse();
        }
        Ok(events)
    }

    async fn advance(&mut self, limit: usize) -> Result<Vec<Listed>> {
        let mut offset = self.still_running();
        loop {
            let mut events = self.fetch(self.rest().query("offset", offset).query("limit", limit)).await?;
            let is_sparse = 2 * events.len() < limit;
            events.retain(|event| self.is_ahead(event.start));
            offset += limit;
            let next_start = if is_sparse { self.first_start_after(offset).await? } else { None };
            if is_sparse && next_start.is_none() {
                return self.finish(events).await;
            }
            if let Some(last) = events.last().map(|event| event.start) {
                return self.settle(events, last).await;
            }
            // Nothing new: the batch was all forbidden events, or long ones that began earlier.
            if let Some(start) = next_start.filter(|start| self.is_ahead(*start) && Some(*start) != self.frontier) {
                self.frontier = Some(start);
                offset = self.still_running();
            }
        }
    }

    /// The limit may have cut between events that start together, so the `last` start is left for the next batch or,
    /// if there is no other, fetched whole.
    async fn settle(&mut self, mut events: Vec<Listed>, last: Timestamp) -> Result<Vec<Listed>> {
        events.retain(|event| event.start != last);
        self.frontier = Some(last);
        if events.is_empty() {
            events = self.fetch(self.between(Some(last), Some(last))).await?;
            events.retain(|event| event.start == last);
            self.frontier = last.checked_add(SignedDuration::from_micros(if self.newest_first { -1 } else { 1 })).ok();
        }
        self.ends.extend(events.iter().map(|event| event.end));
        Ok(events)
    }

    async fn first_start_after(&self, offset: usize) -> Result<Option<Timestamp>> {
        // The unlimited request is made only where nothing visible is near, so it has little to send.
        let near = self.rest().query("offset", offset).query("limit", LARGEST_BATCH);
        for target in [near, self.rest().query("offset", offset + LARGEST_BATCH)] {
            if let Some(first) = self.fetch(target).await?.first() {
                return Ok(Some(first.start));
            }
        }
        Ok(None)
    }

    /// How many events that were handed out overlap the rest, and so open every further answer.
    fn still_running(&self) -> usize {
        let from = self.window.earliest().max(self.frontier).filter(|_| !self.newest_first);
        from.map_or(0, |from| self.ends.iter().filter(|end| **end > from).count())
    }

    fn is_ahead(&self, start: Timestamp) -> bool {
        self.frontier.is_none_or(|frontier| if self.newest_first { start <= frontier } else { start >= frontier })
    }

    /// A missing or forbidden category exports like an empty one.
    async fn finish(&mut self, events: Vec<Listed>) -> Result<Vec<Listed>> {
        self.is_done = true;
        if events.is_empty() && self.frontier.is_none() {
            match Category::read(&self.client, self.category).await {
                Err(error) if error.code != Code::Auth => return Err(error),
                _ => {}
            }
        }
        Ok(events)
    }

    fn rest(&self) -> Target {
        let (from, to) = (self.window.earliest(), self.window.latest());
        if self.newest_first {
            self.between(from, self.frontier.into_iter().chain(to).min())
        } else {
            self.between(from.max(self.frontier), to)
        }
    }

    fn between(&self, from: Option<Timestamp>, to: Option<Timestamp>) -> Target {
        let route = if self.uses_calendar { CALENDAR } else { SCAN };
        let target = export::between(route.at(&[&self.category]), from, to).query("order", "start");
        target.query("descending", if self.newest_first { "yes" } else { "no" })
    }

    async fn fetch(&self, target: Target) -> Result<Vec<Listed>> {
        if self.uses_calendar {
            return calendar::listed(&self.client, target).await;
        }
        let listed = |event: Event| Listed { id: event.id, start: event.start, end: event.end, header: Some(event) };
        Ok(export::fetch::<Vec<Event>>(&self.client, target).await?.into_iter().map(listed).collect())
    }
}
