//! The events of a category and its subcategories, in start order and a batch at a time.
//!
//! Indico applies `limit` before it checks access and gives no total, so a short or empty answer is not the end.
//! Events that start together come in no fixed order, so a batch resumes from a time and not from an offset.

use indico_model::ids::{CategoryId, EventId};
use indico_model::time::{SignedDuration, Timestamp, Window, Zone};
use indico_model::{Code, Result, if_allowed};

use super::Event;
use super::calendar::{self, CalendarEntry};
use super::clocks::{self, Span};
use crate::categories::{self, CategoryInfo};
use crate::export;
use crate::http::{Client, Route, Target};

pub const SCAN: Route = Route::get("export/categ/{category}.json").also(&[categories::READ, super::READ]);
/// The same events in a third of the time, with little more than their ids and times, and only oldest first.
pub(super) const CALENDAR: Route = Route::get("export/categ/{category}.ics");
pub const SCAN_IDS: Route = Route::group(&[SCAN, CALENDAR]);

const LARGEST_BATCH: usize = 100;
/// Indico's own limit.
const LONGEST_STEP: usize = 1000;
/// How many closed events are stepped over while a visible one is known to follow, and while none is.
const CLOSED_BEFORE_ANOTHER: usize = 50_000;
const CLOSED_BEFORE_NOTHING: usize = 400;

struct ScannedEvent {
    id: EventId,
    start: Timestamp,
    end: Timestamp,
    /// A calendar has none.
    header: Option<Event>,
}

impl From<Event> for ScannedEvent {
    fn from(event: Event) -> Self {
        Self { id: event.id, start: event.start, end: event.end, header: Some(event) }
    }
}

impl From<CalendarEntry> for ScannedEvent {
    fn from(CalendarEntry { id, start, end, .. }: CalendarEntry) -> Self {
        Self { id, start, end, header: None }
    }
}

impl ScannedEvent {
    fn span(&self) -> Span {
        Span { id: self.id, start: self.start, end: self.end }
    }
}

/// What the two events at a scan's far end tell.
#[derive(Clone, Copy)]
struct FarEnd {
    /// Of the last one that is visible.
    start: Option<Timestamp>,
    /// The very last, if no other starts with it. A batch that has it leaves nothing behind.
    closing_event: Option<EventId>,
}

impl FarEnd {
    fn is_in(&self, batch: &[ScannedEvent]) -> bool {
        batch.iter().any(|event| Some(event.id) == self.closing_event)
    }
}

pub struct Scan {
    client: Client,
    /// `None` for all of the caller's favourite categories.
    category: Option<CategoryId>,
    window: Window,
    /// As the site has it, where that matters to the events handed out.
    user_zone: Option<Zone>,
    newest_first: bool,
    uses_calendar: bool,
    /// Of the category, closed ones too, once it has been asked for.
    event_count: Option<usize>,
    far_end: Option<FarEnd>,
    /// Events that start here or beyond have not been handed out.
    frontier: Option<Timestamp>,
    /// Of the events handed out.
    ends: Vec<Timestamp>,
    is_done: bool,
}

impl Scan {
    pub fn new(client: &Client, category: CategoryId, window: Window, newest_first: bool) -> Self {
        Self { category: Some(category), newest_first, ..Self::of_favourites(client, window) }
    }

    /// Of the caller's favourite categories, oldest first.
    pub fn of_favourites(client: &Client, window: Window) -> Self {
        Self {
            client: client.clone(),
            category: None,
            window,
            user_zone: None,
            newest_first: false,
            uses_calendar: false,
            event_count: None,
            far_end: None,
            frontier: None,
            ends: Vec::new(),
            is_done: false,
        }
    }

    /// Leaves out the events that come before those which start at `frontier`.
    pub fn resuming_at(self, frontier: Option<Timestamp>) -> Self {
        Self { frontier, ..self }
    }

    /// Where a later scan would have to resume.
    pub fn frontier(&self) -> Option<Timestamp> {
        self.frontier
    }

    pub fn is_done(&self) -> bool {
        self.is_done
    }

    /// About `size` further events, and perhaps none that are in the window.
    pub async fn next_events(&mut self, size: usize) -> Result<Vec<Event>> {
        self.uses_calendar = false;
        let mut events: Vec<_> = self.next(size).await?.into_iter().filter_map(|event| event.header).collect();
        clocks::align_bounds(&self.client, &mut events).await?;
        Ok(events.into_iter().filter(|event| self.has_in_window(event)).collect())
    }

    /// Only the ids and times of the same events. Those at the window's edges still need [`Scan::has_in_window`].
    pub async fn next_spans(&mut self, size: usize) -> Result<Vec<Span>> {
        self.uses_calendar = !self.newest_first;
        let whole = if self.newest_first && size >= LARGEST_BATCH { self.whole_calendar().await? } else { None };
        let events = match whole {
            Some(events) => self.in_order(events).await?,
            None => self.next(size).await?,
        };
        Ok(events.iter().map(ScannedEvent::span).collect())
    }

    pub async fn next_ids(&mut self, size: usize) -> Result<Vec<EventId>> {
        Ok(self.next_spans(size).await?.iter().map(|span| span.id).collect())
    }

    /// All events, if one calendar has them: it then serves a scan in either order. That of a whole site never does.
    async fn whole_calendar(&mut self) -> Result<Option<Vec<ScannedEvent>>> {
        let Some(category) = self.category.filter(|id| self.frontier.is_none() && *id != CategoryId(0)) else {
            return Ok(None);
        };
        let forward = Self { uses_calendar: true, ..Self::new(&self.client, category, self.window, false) };
        let batch = forward.fetch(forward.rest().query("limit", LARGEST_BATCH));
        let (events, far_end) = tokio::try_join!(batch, forward.far_end())?;
        self.is_done = far_end.is_in(&events);
        Ok(self.is_done.then_some(events))
    }

    pub fn has_in_window(&self, event: &Event) -> bool {
        self.window.overlaps_for(self.user_zone.as_ref(), event.start, event.end, &event.zone)
    }

    async fn next(&mut self, size: usize) -> Result<Vec<ScannedEvent>> {
        let events = self.advance(size.clamp(LARGEST_BATCH / 4, LARGEST_BATCH)).await?;
        self.in_order(events).await
    }

    async fn in_order(&mut self, mut events: Vec<ScannedEvent>) -> Result<Vec<ScannedEvent>> {
        let spans = events.iter().map(ScannedEvent::span).collect();
        self.user_zone = clocks::users_at_edges(&self.client, self.window, spans).await?;
        events.sort_by_key(|event| (event.start, event.id));
        if self.newest_first {
            events.reverse();
        }
        Ok(events)
    }

    async fn advance(&mut self, limit: usize) -> Result<Vec<ScannedEvent>> {
        let mut offset = self.still_running();
        loop {
            let batch = self.fetch(self.rest().query("offset", offset).query("limit", limit));
            let (mut events, far_end) = tokio::try_join!(batch, self.far_end())?;
            self.far_end = Some(far_end);
            let (is_sparse, is_last) = (2 * events.len() < limit, far_end.is_in(&events));
            events.retain(|event| self.is_ahead(event.start));
            if is_last {
                return self.finish(events).await;
            }
            offset += limit;
            let last = events.last().map(|event| event.start);
            let next_start = if is_sparse { self.first_start_after(offset, last).await? } else { None };
            if is_sparse && next_start.is_none() {
                return self.finish(events).await;
            }
            if let Some(last) = last {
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
    async fn settle(&mut self, mut events: Vec<ScannedEvent>, last: Timestamp) -> Result<Vec<ScannedEvent>> {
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

    /// Steps over closed events, in batches no longer than the run so far. `reached` is the last start before `from`.
    async fn first_start_after(&mut self, from: usize, reached: Option<Timestamp>) -> Result<Option<Timestamp>> {
        let mut closed = 0;
        loop {
            let step = closed.clamp(LARGEST_BATCH, LONGEST_STEP);
            let batch = self.rest().query("offset", from + closed).query("limit", step);
            if let Some(first) = self.fetch(batch).await?.first() {
                return Ok(Some(first.start));
            }
            let last = match closed {
                0 => self.far_end().await?.start,
                _ => self.visible_among_last(LARGEST_BATCH).await?.first().map(|event| event.start),
            };
            closed += step;
            let patience = match last {
                Some(last) if !self.is_ahead(last) || Some(last) == reached => return Ok(None),
                Some(_) => CLOSED_BEFORE_ANOTHER,
                // Favourites have no count, and on most days no event.
                None if self.category.is_none() => 0,
                None if self.count_events().await?.is_some_and(|count| count <= from + closed) => return Ok(None),
                None => CLOSED_BEFORE_NOTHING,
            };
            // No event at all looks like many closed ones, and only a request without a limit tells them apart.
            if closed >= patience {
                let rest = self.fetch(self.rest().query("offset", from + closed)).await?;
                return Ok(rest.first().map(|event| event.start));
            }
        }
    }

    async fn far_end(&self) -> Result<FarEnd> {
        if let Some(known) = self.far_end {
            return Ok(known);
        }
        let events = self.visible_among_last(2).await?;
        let closing_event = match events.as_slice() {
            [last, before] if last.start != before.start => Some(last.id),
            _ => None,
        };
        Ok(FarEnd { start: events.first().map(|event| event.start), closing_event })
    }

    /// Backwards from the scan's end.
    async fn visible_among_last(&self, count: usize) -> Result<Vec<Event>> {
        let window = export::between(self.at(SCAN), self.window.earliest(), self.window.latest());
        export::fetch(&self.client, by_start(window, !self.newest_first).query("limit", count)).await
    }

    async fn count_events(&mut self) -> Result<Option<usize>> {
        if let Some(category) = self.category.filter(|_| self.event_count.is_none()) {
            let info = if_allowed(CategoryInfo::read(&self.client, category).await)?;
            self.event_count = info.and_then(|info| info.category.deep_event_count.try_into().ok());
        }
        Ok(self.event_count)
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
    async fn finish(&mut self, events: Vec<ScannedEvent>) -> Result<Vec<ScannedEvent>> {
        self.is_done = true;
        let is_unconfirmed = events.is_empty() && self.frontier.is_none() && self.event_count.is_none();
        if let Some(category) = self.category.filter(|_| is_unconfirmed) {
            match CategoryInfo::read(&self.client, category).await {
                Err(error) if error.code != Code::Auth => return Err(error),
                _ => {}
            }
        }
        Ok(events)
    }

    fn at(&self, route: Route) -> Target {
        self.category.map_or_else(|| route.at(&[&"favorites".to_owned()]), |category| route.at(&[&category]))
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
        by_start(export::between(self.at(route), from, to), self.newest_first)
    }

    async fn fetch(&self, target: Target) -> Result<Vec<ScannedEvent>> {
        if self.uses_calendar {
            return Ok(calendar::entries(&self.client, target).await?.into_iter().map(Into::into).collect());
        }
        Ok(export::fetch::<Vec<Event>>(&self.client, target).await?.into_iter().map(Into::into).collect())
    }
}

fn by_start(export: Target, newest_first: bool) -> Target {
    export.query("order", "start").query("descending", if newest_first { "yes" } else { "no" })
}
