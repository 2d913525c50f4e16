//! The events of a category and its subcategories, in start order and a batch at a time.
//!
//! Indico applies `limit` before it checks access and gives no total, so a short or empty answer is not the end.
//! Events that start together come in no fixed order, so a batch resumes from a time and not from an offset.

use serde::de::{DeserializeOwned, IgnoredAny};

use super::Event;
use crate::categories::{self, Category};
use crate::http::{Client, Route, Target};
use crate::ids::CategoryId;
use crate::time::{SignedDuration, Timestamp, Window};
use crate::{Code, Result, export};

pub const SCAN: Route = Route::get("export/categ/{category}.json").also(&[categories::READ]);

/// Indico refuses a higher `limit` when sessions are asked for.
const LARGEST_BATCH: usize = 100;

/// A type that picks from an event's export.
pub trait Exported: DeserializeOwned + Send {
    const DETAIL: &'static str;

    fn event(&self) -> &Event;
}

impl Exported for Event {
    const DETAIL: &'static str = "events";

    fn event(&self) -> &Event {
        self
    }
}

pub struct Scan {
    client: Client,
    category: CategoryId,
    window: Window,
    newest_first: bool,
    /// Events that start here or beyond have not been handed out.
    frontier: Option<Timestamp>,
    is_done: bool,
}

impl Scan {
    pub fn new(client: &Client, category: CategoryId, window: Window, newest_first: bool) -> Self {
        Self { client: client.clone(), category, window, newest_first, frontier: None, is_done: false }
    }

    pub fn is_done(&self) -> bool {
        self.is_done
    }

    /// About `size` further events, and perhaps none that are in the window; `None` after the last.
    pub async fn next<T: Exported>(&mut self, size: usize) -> Result<Option<Vec<T>>> {
        if self.is_done {
            return Ok(None);
        }
        let mut events = self.advance::<T>(size.clamp(LARGEST_BATCH / 4, LARGEST_BATCH)).await?;
        events.retain(|found| self.window.overlaps(found.event().start, found.event().end, &found.event().zone));
        events.sort_by_key(|found| (found.event().start, found.event().id));
        if self.newest_first {
            events.reverse();
        }
        Ok(Some(events))
    }

    async fn advance<T: Exported>(&mut self, limit: usize) -> Result<Vec<T>> {
        let mut events: Vec<T> = self.fetch(T::DETAIL, self.rest().query("limit", limit)).await?;
        let is_last = events.len() < limit && self.has_none_after(limit).await?;
        self.drop_handed_out(&mut events);
        if is_last {
            return self.finish(events).await;
        }
        // The limit may have cut between events that start together, so the last start is left for next time.
        let last = events.last().map(|found| found.event().start);
        events.retain(|found| Some(found.event().start) != last);
        if !events.is_empty() {
            self.frontier = last;
            return Ok(events);
        }
        // A run of forbidden or simultaneous events fills the batch: take exactly the next start.
        let start = match last {
            Some(start) => Some(start),
            None => self.next_start().await?,
        };
        let Some(start) = start else { return self.finish(events).await };
        events = self.fetch(T::DETAIL, self.between(Some(start), Some(start))).await?;
        events.retain(|found| found.event().start == start);
        self.frontier = start.checked_add(SignedDuration::from_micros(if self.newest_first { -1 } else { 1 })).ok();
        Ok(events)
    }

    async fn next_start(&self) -> Result<Option<Timestamp>> {
        for target in [self.rest().query("limit", 2 * LARGEST_BATCH), self.rest().query("limit", 1000), self.rest()] {
            let mut events: Vec<Event> = self.fetch(Event::DETAIL, target).await?;
            self.drop_handed_out(&mut events);
            if let Some(first) = events.first() {
                return Ok(Some(first.start));
            }
        }
        Ok(None)
    }

    async fn has_none_after(&self, offset: usize) -> Result<bool> {
        // The unlimited request is made only where nothing visible is near, so it has little to send.
        let near = self.rest().query("offset", offset).query("limit", LARGEST_BATCH);
        let far = self.rest().query("offset", offset + LARGEST_BATCH);
        Ok(self.fetch::<IgnoredAny>(Event::DETAIL, near).await?.is_empty()
            && self.fetch::<IgnoredAny>(Event::DETAIL, far).await?.is_empty())
    }

    /// A long event overlaps the range of later batches too.
    fn drop_handed_out<T: Exported>(&self, events: &mut Vec<T>) {
        events.retain(|found| match self.frontier {
            Some(frontier) if self.newest_first => found.event().start <= frontier,
            Some(frontier) => found.event().start >= frontier,
            None => true,
        });
    }

    /// A missing or forbidden category exports like an empty one.
    async fn finish<T>(&mut self, events: Vec<T>) -> Result<Vec<T>> {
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
        let target = export::between(SCAN.at(&[&self.category]), from, to).query("order", "start");
        target.query("descending", if self.newest_first { "yes" } else { "no" })
    }

    async fn fetch<T: DeserializeOwned>(&self, detail: &str, target: Target) -> Result<Vec<T>> {
        export::fetch(&self.client, target.query("detail", detail)).await
    }
}
