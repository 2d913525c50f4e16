//! Changing an event and the later ones of its series: all are checked before the first is saved.

use std::sync::atomic::{AtomicU64, Ordering};

use futures::future::{join_all, try_join_all};
use indico::events::{self, Event, Series};
use indico::{Client, Route, Writer};
use indico_model::ids::EventId;
use indico_model::text::comma_list;
use indico_model::time::Window;
use indico_model::{Changes, Error, Result};
use tokio::sync::OwnedMutexGuard;

use super::event_update::{self, EventUpdate, WantedEvent};

pub const ROUTES: Route = Route::group(&[event_update::ROUTES, events::READ_SERIES]);

pub struct SeriesUpdate {
    first: EventUpdate,
    /// In start order, each as it was.
    later: Vec<(Event, EventUpdate)>,
    /// Whether their dates move by as much as the first one's. A second call would then find nothing left to move.
    shifts: bool,
    _locks: Vec<OwnedMutexGuard<()>>,
}

/// What changes of the first event, and of each later one.
pub type SeriesChanges = (Changes, Vec<(Event, Changes)>);

impl SeriesUpdate {
    pub async fn of_one(client: &Client, event: EventId, wanted: WantedEvent) -> Result<Self> {
        let first = Box::pin(wanted.prepare(client, event)).await?;
        Ok(Self { first, later: Vec::new(), shifts: false, _locks: Vec::new() })
    }

    /// The caller holds the lock of `event`.
    pub async fn with_later(client: &Client, event: EventId, wanted: WantedEvent) -> Result<Self> {
        let (stored, series) = tokio::try_join!(Event::read(client, event), Series::of(client, event))?;
        let series = series.ok_or_else(|| {
            Error::invalid_input(format!("and_later: event {event} is in no series. Change each event by itself."))
        })?;
        let (ids, mut _locks) = (series.later_than(event), Vec::new());
        for id in &ids {
            _locks.push(client.unless_cancelled(async { Ok(client.site().lock_event(*id).await) }).await?);
        }
        let others = events::read_many(client, &ids, Window::default()).await?;
        if let Some(id) = ids.iter().find(|id| others.iter().all(|other| other.id != **id)) {
            return Err(Error::conflict(format!("Event {id} of the series cannot be read, so nothing was changed.")));
        }
        let (from, dates) = (stored.dates(), &wanted.dates);
        let shifts = dates.start.is_some_and(|it| it != from.start) || dates.end.is_some_and(|it| it != from.end);
        if ids.is_empty() {
            client.warn(format!("Event {event} is the last of its series."));
        } else if !shifts && (dates.start.is_some() || dates.end.is_some()) {
            client.warn(format!("Event {event} has these times already, so the later events keep theirs too."));
        }
        let of_other = async |other: Event| {
            let wanted = WantedEvent { dates: dates.carried_over(&from, &other.dates()), ..wanted.clone() };
            let update = Box::pin(checked(client, other.id, wanted)).await.map_err(|error| about(&other, error))?;
            Ok::<_, Error>((other, update))
        };
        let later = try_join_all(others.into_iter().map(of_other).collect::<Vec<_>>());
        let (first, later) = tokio::try_join!(Box::pin(wanted.clone().prepare(client, event)), later)?;
        Ok(Self { first, later, shifts, _locks })
    }

    pub async fn preview(&self, client: &Client) -> Result<SeriesChanges> {
        // Their warnings would only repeat the first one's, with other counts.
        let quiet = client.without_warnings();
        let mut later = Vec::new();
        for (event, update) in &self.later {
            later.push(async {
                Ok::<_, Error>((event.clone(), update.preview(&quiet).await.map_err(|error| about(event, error))?))
            });
        }
        tokio::try_join!(self.first.preview(client), try_join_all(later))
    }

    /// If Indico takes the first, all the others are tried, and an error names those that are left.
    pub async fn save(self, writer: &Writer) -> Result<SeriesChanges> {
        let Self { first, later, shifts, _locks } = self;
        let total = later.len() as u64;
        let writer = &match shifts && total > 0 {
            true => writer.require_uncancelled().map(|()| writer.uncancellable())?,
            false => writer.clone(),
        };
        let ids: Vec<_> = later.iter().map(|(event, _)| event.id).collect();
        let first = Box::pin(first.save(writer)).await.map_err(|error| with_what_is_left(error, &ids, shifts))?;
        let (done, mut saves) = (&AtomicU64::new(0), Vec::new());
        for (event, update) in later {
            saves.push(async move {
                let saved = Box::pin(update.save(writer)).await;
                writer.progress(done.fetch_add(1, Ordering::Relaxed) + 1, total, format!("Event {}", event.id));
                (event, saved)
            });
        }
        let (mut later, mut left, mut failure) = (Vec::new(), Vec::new(), None);
        for (event, saved) in join_all(saves).await {
            match saved {
                Ok(changes) => later.push((event, changes)),
                Err(error) => {
                    left.push(event.id);
                    failure.get_or_insert(about(&event, error));
                }
            }
        }
        failure.map_or(Ok((first, later)), |error| Err(with_what_is_left(error, &left, shifts)))
    }
}

/// Indico's own refusal of a timetable that no longer fits would come after other events have changed.
async fn checked(client: &Client, event: EventId, wanted: WantedEvent) -> Result<EventUpdate> {
    let may_not_fit = wanted.dates.end.is_some() || !wanted.dates.move_timetable;
    let update = wanted.prepare(client, event).await?;
    if may_not_fit {
        update.preview(&client.without_warnings()).await?;
    }
    Ok(update)
}

fn about(event: &Event, error: Error) -> Error {
    error.about(format_args!("Event {} of {}", event.id, event.dates().start))
}

fn with_what_is_left(error: Error, left: &[EventId], shifts: bool) -> Error {
    if left.is_empty() {
        return error;
    }
    let error = error.and(format_args!("Later events that are not finished: {}.", comma_list(left, 100)));
    match shifts {
        true => error.and("If the first event has moved, the same call will not move them: undo it, or change each."),
        false => error,
    }
}
