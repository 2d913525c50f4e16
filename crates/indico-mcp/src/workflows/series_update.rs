//! Changing an event along with others, named or of its series: all are checked before the first is saved.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicU64, Ordering};

use futures::future::{join_all, try_join_all};
use indico::events::{self, Event, Series};
use indico::{Client, Right, Route, Writer, confirm};
use indico_model::ids::EventId;
use indico_model::text::comma_list;
use indico_model::time::Window;
use indico_model::{Cause, Changes, Error, Result};
use tokio::sync::OwnedMutexGuard;

use super::event_dates::{DatesEdit, ExportedEvent, StoredDates};
use super::event_update::{self, EventUpdate, WantedEvent};

pub const ROUTES: Route = Route::group(&[event_update::ROUTES, events::READ_SERIES, events::ASK_UNLOCKED]);

/// The events that get the same change as the first.
pub struct Others {
    pub later_in_series: bool,
    pub named: Vec<EventId>,
}

pub struct SeriesUpdate {
    first: EventUpdate,
    /// In start order, each as it was.
    others: Vec<(Event, EventUpdate)>,
    /// Whether their dates move by as much as the first one's. A second call would then find nothing left to move.
    shifts: bool,
    _locks: Vec<OwnedMutexGuard<()>>,
}

/// What changes of the first event, and of each other one.
pub type SeriesChanges = (Changes, Vec<(Event, Changes)>);

impl Others {
    /// With `first`, and each once.
    async fn ids(self, client: &Client, first: EventId) -> Result<Vec<EventId>> {
        let mut ids = BTreeSet::from_iter(self.named.into_iter().chain([first]));
        if self.later_in_series {
            let in_none = || Error::invalid_input(format!("Event {first} is in no series.")).because(Cause::InNoSeries);
            let later = Series::of(client, first).await?.ok_or_else(in_none)?.later_than(first);
            if later.is_empty() {
                client.warn(format!("Event {first} is the last of its series."));
            }
            ids.extend(later);
        }
        Ok(Vec::from_iter(ids))
    }
}

impl SeriesUpdate {
    /// It takes the locks of all the events, so the caller must hold none.
    pub async fn prepare(client: &Client, event: EventId, others: Others, wanted: WantedEvent) -> Result<Self> {
        let ids = others.ids(client, event).await?;
        let _locks = client.unless_cancelled(async { Ok(client.site().lock_events(ids.clone()).await) }).await?;
        let first = Box::pin(wanted.clone().prepare(client, event, None));
        if ids.len() == 1 {
            return Ok(Self { first: first.await?, others: Vec::new(), shifts: false, _locks });
        }
        let read = Box::pin(async {
            let ((stored, others), first) = tokio::try_join!(read_managed(client, event, &ids), first)?;
            let by_export = if first.dates().is_some_and(DatesEdit::has_stock_form) { others.as_slice() } else { &[] };
            let exported = ExportedEvent::of(client, by_export).await?;
            Ok((stored, first, others, exported))
        });
        let unlocked = async {
            events::require_unlocked(client, &ids).await.map_err(|it| Right::ManageEvent.in_place_of_lesser(it))
        };
        let ((stored, first, others, mut exported), ()) = tokio::try_join!(biased; read, unlocked)?;
        let (from, dates) = (stored.dates(), &wanted.dates);
        let shifts = dates.start.is_some_and(|it| it != from.start) || dates.end.is_some_and(|it| it != from.end);
        if !shifts && (dates.start.is_some() || dates.end.is_some()) {
            client.warn(format!("Event {event} has these times already, so the other events keep theirs too."));
        }
        let mut updates = Vec::new();
        for other in others {
            let wanted = WantedEvent { dates: dates.carried_over(&from, &other.dates()), ..wanted.clone() };
            let update = Box::pin(checked(client, other.id, wanted, exported.remove(&other.id)));
            updates.push(async move {
                let update = update.await.map_err(|error| about(&other, error))?;
                Ok::<_, Error>((other, update))
            });
        }
        Ok(Self { first, others: try_join_all(updates).await?, shifts, _locks })
    }

    pub async fn preview(&self, client: &Client) -> Result<SeriesChanges> {
        // Their warnings would only repeat the first one's, with other counts.
        let quiet = client.without_warnings();
        let mut others = Vec::new();
        for (event, update) in &self.others {
            others.push(async {
                Ok::<_, Error>((event.clone(), update.preview(&quiet).await.map_err(|error| about(event, error))?))
            });
        }
        tokio::try_join!(self.first.preview(client), try_join_all(others))
    }

    /// If Indico takes the first, all the others are tried, and an error names those that are left.
    pub async fn save(self, writer: &Writer) -> Result<SeriesChanges> {
        let Self { first, others, shifts, _locks } = self;
        let total = others.len() as u64;
        let writer = &match shifts && total > 0 {
            true => writer.require_uncancelled().map(|()| writer.uncancellable())?,
            false => writer.clone(),
        };
        let ids: Vec<_> = others.iter().map(|(event, _)| event.id).collect();
        let first = Box::pin(first.save(writer)).await.map_err(|error| with_what_is_left(error, &ids, shifts))?;
        let (done, mut saves) = (&AtomicU64::new(0), Vec::new());
        let mut exported = Vec::new();
        for (event, update) in others {
            let unconfirmed = update.dates().and_then(DatesEdit::left_to_confirm).cloned();
            exported.extend(unconfirmed.is_some().then_some(event.id));
            saves.push(async move {
                let saved = Box::pin(update.save(writer)).await;
                writer.progress(done.fetch_add(1, Ordering::Relaxed) + 1, total, format!("Event {}", event.id));
                (event, unconfirmed, saved)
            });
        }
        let outcomes = join_all(saves).await;
        let stored = Box::pin(StoredDates::read(&writer.uncancellable(), &exported)).await;
        let (mut others, mut left, mut failure) = (Vec::new(), Vec::new(), None);
        for (event, unconfirmed, saved) in outcomes {
            let saved = match (saved, unconfirmed) {
                (Ok(changes), Some(dates)) => {
                    confirm(Ok(()), std::future::ready(stored.include(event.id, &dates))).await.map(|()| changes)
                }
                (saved, _) => saved,
            };
            match saved {
                Ok(changes) => others.push((event, changes)),
                Err(error) => {
                    left.push(event.id);
                    failure.get_or_insert(about(&event, error));
                }
            }
        }
        failure.map_or(Ok((first, others)), |error| Err(with_what_is_left(error, &left, shifts)))
    }
}

/// The first event, and the others in start order.
async fn read_managed(client: &Client, first: EventId, ids: &[EventId]) -> Result<(Event, Vec<Event>)> {
    let mut all = events::read_many(client, ids, Window::default()).await?;
    for id in ids {
        if all.iter().all(|event| event.id != *id) {
            // This says why the export has left it out.
            all.push(Event::read(client, *id).await?);
        }
    }
    if let Some(foreign) = all.iter().find(|event| !event.can_manage) {
        return Err(about(foreign, Right::ManageEvent.refusal("The token's user may not change it.")));
    }
    let first = all.extract_if(.., |event| event.id == first).next();
    Ok((first.ok_or_else(|| Error::conflict("The event could not be read. Try again."))?, all))
}

/// Indico's own refusal of a timetable that no longer fits would come after other events have changed.
async fn checked(
    client: &Client,
    event: EventId,
    wanted: WantedEvent,
    exported: Option<ExportedEvent>,
) -> Result<EventUpdate> {
    let may_not_fit = wanted.dates.end.is_some() || !wanted.dates.move_timetable;
    let update = wanted.prepare(client, event, exported).await?;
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
    let error = error.and(format_args!("Other events that are not finished: {}.", comma_list(left, 100)));
    match shifts {
        true => error.and("If the first event has moved, the same call will not move them: undo it, or change each."),
        false => error,
    }
}
