//! Making events under a record, by which an undo deletes them again.

mod held;
mod undo;
mod untouched;

use indico::Writer;
use indico::events::{self, Event, NewEvent, NewEventWatch, traces};
use indico::undo::Recording;
use indico_model::Result;
use indico_model::ids::EventId;
use indico_model::time::Window;

pub use undo::EventsCreated;
pub use untouched::NOTE as ROUTES;

use undo::MadeEvent;

/// Gives the new events, in start order.
pub async fn create(mut new: NewEvent, writer: &Writer) -> Result<Vec<Event>> {
    let mut creation = Creation::begin(writer, None);
    creation.record.is_series = new.is_series();
    creation.await_event(new.watch());
    let events = new.submit(creation.writer()).await?;
    creation.has_made(events.iter().map(|event| event.id));
    if !new.has_settings() {
        // Only the creation itself is in the log.
        creation.record.log_mark = Some(0);
        events.iter().for_each(|event| creation.leaves(event));
        return Ok(events);
    }
    new.save_settings(creation.writer(), &events).await?;
    if writer.keeps_records() {
        let ids: Vec<_> = events.iter().map(|event| event.id).collect();
        let (left, ()) = tokio::join!(events::read_many(writer, &ids, Window::default()), creation.finish());
        left.iter().flatten().for_each(|event| creation.leaves(event));
    }
    Ok(events)
}

/// Keeps the record up to date, so that it is true wherever the call ends.
pub struct Creation {
    writer: Recording<EventsCreated>,
    record: EventsCreated,
}

impl Creation {
    pub fn begin(writer: &Writer, original: Option<EventId>) -> Self {
        let record = EventsCreated { original, ..EventsCreated::default() };
        Self { writer: writer.recording(&record), record }
    }

    pub fn writer(&self) -> &Writer {
        &self.writer
    }

    pub fn await_event(&mut self, watch: &NewEventWatch) {
        self.record.awaited = Some(watch.clone());
        self.writer.amend(&self.record);
    }

    pub fn has_made(&mut self, ids: impl IntoIterator<Item = EventId>) {
        self.record.awaited = None;
        self.record.events.extend(ids.into_iter().map(MadeEvent::new));
        self.writer.amend(&self.record);
    }

    /// Notes an event as it is after its last write.
    pub fn leaves(&mut self, event: &Event) {
        let made = self.record.events.iter_mut().filter(|made| made.id == event.id);
        made.for_each(|made| made.fields = untouched::field_digests(event));
        self.writer.amend(&self.record);
    }

    /// All copies of a call hold the same, so the last stands for them. If it cannot be read, the log has to do.
    pub async fn finish(&mut self) {
        let Some(last) = self.record.events.last().filter(|_| self.writer.keeps_records()) else { return };
        let programme = async {
            self.record.original?;
            untouched::programme_digests(&self.writer, last.id).await.ok()
        };
        let (mark, programme) = tokio::join!(traces::newest_in_log(&self.writer, last.id), programme);
        (self.record.log_mark, self.record.programme) = (mark.ok(), programme);
        self.writer.amend(&self.record);
    }
}
