//! Copying an event so that each copy keeps its local times, and is never more open than the original.

mod destination;
mod kept_talks;

use indico::contributions::types;
use indico::events::{self, CloneItems, Dates, Event, EventEdit, NewEventWatch, Series, clocks};
use indico::timetable::Timetable;
use indico::{Client, Route, Writer, access, categories};
use indico_model::events::CloneExtra;
use indico_model::ids::{CategoryId, ContributionId, EventId};
use indico_model::text::comma_list;
use indico_model::time::{LocalTime, Recurrence, SeriesEnd, Zone};
use indico_model::{Cause, Error, EventType, Result, Title, Warning, if_allowed};

use super::drift::{self, Drift};
use super::event_creation::{self, Creation};
use destination::Destination;
use kept_talks::KeptTalks;

pub const ROUTES: Route = Route::group(&[
    events::CLONE,
    events::MOVE,
    events::EDIT,
    events::READ_SERIES,
    events::CREATE_SERIES,
    kept_talks::ROUTES,
    types::LIST,
    categories::READ,
    access::SAVE,
    events::PUBLISH,
    events::UNSCHEDULE_CALL,
    clocks::ASK,
    drift::ROUTES,
    event_creation::ROUTES,
]);

const MOST_COPIES: usize = 100;

pub struct CloneRequest {
    pub start: LocalTime,
    pub recurrence: Option<Recurrence>,
    /// Whether months keep the weekday, as in every third Wednesday, and not the date.
    pub keeps_weekday: bool,
    pub title: Option<Title>,
    /// `None` for all. Without any, there is no timetable at all.
    pub keep_talks: Option<Vec<ContributionId>>,
    /// `None` for the original's.
    pub category: Option<CategoryId>,
    pub extras: Vec<CloneExtra>,
}

/// Copies that are checked but not yet made.
pub struct Cloning {
    pub original: Event,
    pub items: CloneItems,
    pub destination: Destination,
    pub copies: Vec<PlannedCopy>,
    /// `None` if the programme is copied whole or not at all.
    pub kept: Option<KeptTalks>,
    title: Option<Title>,
    /// The original's, if it numbers its titles and the caller may read it.
    numbering: Option<Series>,
    /// Indico starts a conference as a draft, but publishes the copy of any other event.
    needs_unpublishing: bool,
}

pub struct PlannedCopy {
    pub dates: Dates,
    drift: Option<Drift>,
}

impl CloneRequest {
    pub async fn prepare(&self, client: &Client, event: EventId) -> Result<Cloning> {
        let with_programme = self.keep_talks.as_ref().is_none_or(|talks| !talks.is_empty());
        let items = CloneItems::choose(client, event, &self.extras, with_programme);
        let (original, items) = tokio::try_join!(Event::read(client, event), items)?;
        let starts = self.starts(&original.zone)?;
        let is_draft =
            async { Ok(original.kind != EventType::Conference && !events::is_published(client, event).await?) };
        let kept = async {
            let Some(ids) = self.keep_talks.as_ref().filter(|_| with_programme) else { return Ok(None) };
            KeptTalks::among(client, event, ids).await.map(Some)
        };
        let numbering =
            async { Ok(if items.is_numbered { if_allowed(Series::of(client, event).await)?.flatten() } else { None }) };
        let (destination, copies, needs_unpublishing, kept, numbering, ()) = tokio::try_join!(
            Destination::choose(client, &original, self.category),
            plan_copies(client, &original, &starts, with_programme),
            is_draft,
            kept,
            numbering,
            warn_of_types(client, event, &items)
        )?;
        let title = self.title.clone();
        let cloning = Cloning { original, items, destination, copies, kept, title, numbering, needs_unpublishing };
        self.warn_of_weekday(client);
        if self.extras.contains(&CloneExtra::CallDates) {
            client.warn("The dates of the call for abstracts move with each copy, so its call opens by itself.");
        }
        cloning.warn_of_differences(client);
        Ok(cloning)
    }

    /// A start in a month's last week could mean either.
    fn warn_of_weekday(&self, client: &Client) {
        let day = self.start.date();
        if self.keeps_weekday && day.day() + 7 > day.days_in_month() {
            let (taken, other) = if day.day() > 28 { ("last", "fifth") } else { ("fourth", "last") };
            client.warn(format!("The copies fall on each month's {taken} {:?}, not its {other}.", day.weekday()));
        }
    }

    /// Counted on the calendar, so that the time of day stays whatever the clocks do.
    fn starts(&self, zone: &Zone) -> Result<Vec<LocalTime>> {
        let Some(recurrence) = self.recurrence else { return Ok(vec![self.start]) };
        let all = (0..).map_while(|nth| match self.keeps_weekday {
            true => Some(recurrence.nth_by_weekday(self.start.date(), nth)?.to_datetime(self.start.0.time())),
            false => self.start.0.checked_add(recurrence.distance_to(nth)?).ok(),
        });
        let all = all.map(LocalTime).take(MOST_COPIES + 1);
        let starts: Vec<_> = match recurrence.end {
            SeriesEnd::Count(count) => all.take(count).collect(),
            SeriesEnd::Until(day) => all.take_while(|start| start.date() <= day.date_in(zone)).collect(),
        };
        match starts.len() {
            0 => Err(Error::invalid_input("until is before start.")),
            1..=MOST_COPIES => Ok(starts),
            _ => Err(Error::too_large(format!("One call makes at most {MOST_COPIES} copies."))),
        }
    }
}

async fn warn_of_types(client: &Client, original: EventId, items: &CloneItems) -> Result<()> {
    let left = if items.has_types() { Vec::new() } else { types::list(client, original).await? };
    if !left.is_empty() {
        let names = comma_list(left.iter().map(|it| format!("{:?}", it.name)), 30);
        let message = format!(
            "Without a timetable, Indico copies no custom fields of talks, nor the contribution types {names}."
        );
        client.warn(Warning::because(Cause::TypesNotCopied, message));
    }
    Ok(())
}

async fn plan_copies(
    client: &Client,
    original: &Event,
    starts: &[LocalTime],
    with_programme: bool,
) -> Result<Vec<PlannedCopy>> {
    let mut from = original.dates();
    let all = starts.iter().chain([&from.start]).map(|start| from.starting_at(*start));
    let spans: Vec<_> = all.map(|dates| (dates.start, dates.end)).collect();
    from.timezone = clocks::around(client, &original.zone, &spans).await?;
    let plan = |dates| Ok(PlannedCopy { drift: Drift::between(&from, &dates)?, dates });
    let copies = starts.iter().map(|start| plan(from.starting_at(*start))).collect::<Result<Vec<_>>>()?;
    if with_programme && copies.iter().any(|copy| copy.drift.is_some()) {
        let timetable = Timetable::read_in(client, original.id, &from.timezone).await?;
        copies.iter().flat_map(|copy| &copy.drift).try_for_each(|drift| drift.check(&timetable))?;
    }
    Ok(copies)
}

impl Cloning {
    pub fn makes_drafts(&self) -> bool {
        self.needs_unpublishing || self.original.kind == EventType::Conference
    }

    /// Of the `nth` copy, counted from 1.
    pub fn title(&self, nth: usize) -> String {
        self.title.as_ref().map_or_else(|| self.title_from_indico(nth), |title| title.to_string())
    }

    fn title_from_indico(&self, nth: usize) -> String {
        let numbered = self.numbering.as_ref().and_then(|series| series.title_of_copy(nth));
        numbered.unwrap_or_else(|| self.original.title.clone())
    }

    /// Whether the copies become a series of their own, so that they can be changed together.
    pub fn starts_series(&self) -> bool {
        self.copies.len() > 1 && !self.items.joins_series
    }

    fn warn_of_differences(&self, client: &Client) {
        if self.items.drops_reminders {
            let message = "The original's reminders are not copied, as they would send mail.";
            client.warn(Warning::because(Cause::RemindersNotCopied, message));
        }
        if self.destination.needs_own_protection {
            client.warn(
                "The original is protected by its category, so the copy gets a protection of its own. That category's \
                 readers cannot open it.",
            );
        }
        if self.original.kind == EventType::Conference {
            client.warn(Warning::because(Cause::CopyIsDraft, "A copied conference's programme is a draft."));
        }
    }

    pub async fn make_copies(&self, writer: &Writer) -> Result<Vec<Event>> {
        let (mut made, mut creation) = (Vec::<Event>::new(), Creation::begin(writer, Some(self.original.id)));
        let with_finished = |error: Error, made: &[Event]| match made {
            [] => error,
            _ => error
                .and(format_args!("Finished copies: events {}.", comma_list(made.iter().map(|it| it.id), MOST_COPIES))),
        };
        for copy in &self.copies {
            let event = self.make(&mut creation, copy, made.len() + 1).await;
            let event = event.map_err(|error| with_finished(error, &made))?;
            creation.leaves(&event);
            made.push(event);
            writer.progress(made.len() as u64, self.copies.len() as u64, format!("Copied to {}", copy.dates.start));
        }
        creation.finish().await;
        if self.starts_series() {
            let ids: Vec<_> = made.iter().map(|event| event.id).collect();
            let joined = events::create_series(&creation.writer().uncancellable(), &ids).await;
            joined.map_err(|error| with_finished(error, &made))?;
        }
        Ok(made)
    }

    async fn make(&self, creation: &mut Creation, copy: &PlannedCopy, nth: usize) -> Result<Event> {
        let (writer, category) = (&creation.writer().clone(), Some(self.destination.made_in));
        let watch = NewEventWatch::begin(writer, category, &self.title_from_indico(nth), &copy.dates).await?;
        creation.await_event(&watch);
        let id = self.items.copy(writer, &self.original, &watch, &copy.dates).await?;
        creation.has_made([id]);
        // Stopping now would leave a copy that is too open, or has wrong times.
        let writer = &writer.uncancellable();
        let finished = self.finish(writer, id, copy).await;
        finished.map_err(|error| error.and(format_args!("The unfinished copy is event {id}.")))?;
        events::read_new(writer, id, copy.dates.start).await
    }

    async fn finish(&self, writer: &Writer, id: EventId, copy: &PlannedCopy) -> Result<()> {
        if self.needs_unpublishing {
            let hidden = events::set_published(writer, id, false).await;
            hidden.map_err(|error| error.and("Its programme may be public.").because(Cause::CopyMayBePublished))?;
        }
        if self.items.schedules_call {
            let closed = events::unschedule_call(writer, id).await;
            closed.map_err(|error| error.and("Its call for abstracts may open by itself."))?;
        }
        if let Some(kept) = self.kept.as_ref().filter(|kept| kept.left_out > 0) {
            Box::pin(kept.thin_out(writer, &self.original, id)).await?;
        }
        if let Some(drift) = &copy.drift {
            drift.repair(writer, id).await?;
        }
        if self.title.is_some() {
            let edit = EventEdit { title: self.title.clone(), ..EventEdit::default() };
            Box::pin(async { edit.prepare(writer, id).await?.save(writer, false).await }).await?;
        }
        self.destination.receive(writer, id).await
    }
}
