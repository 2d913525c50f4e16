//! Which entries go into a calendar file, at the times that Indico's pages show.

use std::collections::{BTreeSet, HashMap, HashSet};

use futures::future::{ready, try_join_all};
use indico::contributions::{self, Contribution};
use indico::events::{self, Appointment, CalendarItem, Event, Scan};
use indico::timetable::{self, Entry, Timetable};
use indico::{Client, Route};
use indico_model::ids::{CategoryId, ContributionId, EventId, SessionId};
use indico_model::time::Window;
use indico_model::{EntryKind, Error, Result, if_allowed};

use super::speaker::Speaker;

pub const ROUTES: Route =
    Route::group(&[events::CALENDAR_FILES, events::SCAN, timetable::READ, contributions::READ, contributions::SLOTS]);

/// More would take longer than a client waits.
const MOST_EVENTS: usize = 500;

pub struct Calendar {
    pub title: String,
    pub appointments: Vec<Appointment>,
}

/// A part of an event's timetable.
pub struct Selection {
    pub session: Option<SessionId>,
    /// Otherwise the blocks.
    pub wants_contributions: bool,
    pub speaker: Option<Speaker>,
}

impl Calendar {
    /// Each as one entry. If one cannot be had, that is an error.
    pub async fn of_events(client: &Client, events: BTreeSet<EventId>) -> Result<Self> {
        refuse_too_many(events.len())?;
        let appointments = try_join_all(events.into_iter().map(|event| Appointment::of_event(client, event))).await?;
        Ok(Self::titled_by_entry(appointments))
    }

    pub async fn of_category(client: &Client, category: CategoryId, window: Window) -> Result<Self> {
        let (mut scan, mut events) = (Scan::new(client, category, window, false), Vec::new());
        while !scan.is_done() {
            events.extend(scan.next_events(MOST_EVENTS).await?);
            refuse_too_many(events.len())?;
        }
        let span = events.iter().map(|event| event.start).min().zip(events.iter().map(|event| event.end).max());
        let (from, to) =
            span.ok_or_else(|| Error::not_found(format!("Category {category} shows no event on these days.")))?;
        let wanted: HashSet<_> = events.iter().map(|event| CalendarItem::Event(event.id)).collect();
        let mut appointments = Appointment::of_category(client, category, from, to).await?;
        appointments.retain(|appointment| wanted.contains(&appointment.subject));
        let title = events.into_iter().filter_map(|event| event.category).find(|(id, _)| *id == category);
        Ok(Self { title: title.map_or(format!("Category {category}"), |(_, title)| title), appointments })
    }

    /// The timetable decides what the caller may see and when it is, as Indico's calendars get both wrong.
    pub async fn of_timetable(client: &Client, event: EventId, selection: &Selection) -> Result<Self> {
        let appointments = async {
            match selection.wants_contributions {
                true => Appointment::of_contributions(client, event, selection.session).await,
                false => Appointment::of_blocks(client, event).await,
            }
        };
        let (read, appointments) = tokio::join!(Timetable::read_with_event(client, event), appointments);
        let ((header, timetable), mut appointments) = (read?, appointments?);
        if timetable.is_partial {
            client.warn(format!("The programme of event {event} is a draft; this has only the user's own sessions."));
        }
        let entries = timetable.entries.iter().filter(|entry| selection.has(entry));
        let entries: HashMap<_, _> = entries.filter_map(|entry| Some((subject_of(entry)?, entry))).collect();
        appointments.retain(|appointment| entries.contains_key(&appointment.subject));
        for appointment in &mut appointments {
            let is_poster = |entry: &&&Entry| entry.session.as_ref().is_some_and(|session| session.is_poster);
            if let Some(poster) = entries.get(&appointment.subject).filter(is_poster) {
                appointment.move_to(poster.start, poster.end);
            }
        }
        if appointments.is_empty() {
            return Err(Error::not_found(format!("The timetable of event {event} shows {}.", selection.nothing())));
        }
        let session = entries.values().find_map(|entry| entry.session.as_ref()).filter(|_| selection.session.is_some());
        Ok(Self { title: session.map_or(header.title, |session| session.title.clone()), appointments })
    }

    pub async fn of_contribution(client: &Client, event: EventId, id: ContributionId) -> Result<Self> {
        let (header, contribution, appointment) = tokio::join!(
            Event::read(client, event),
            Contribution::read(client, event, id),
            Appointment::of_contribution(client, event, id)
        );
        let (header, contribution) = (if_allowed(header)?, contribution?);
        let slot = contribution.slot(client, event, header.as_ref(), ready(Ok(None))).await?;
        let slot = slot.ok_or_else(|| Error::not_found(format!("The {} has no time yet.", contribution.name())))?;
        let mut appointment = appointment?;
        if slot.is_poster {
            let zone = header.map_or(slot.timezone, |header| header.zone);
            appointment.move_to(zone.stored(slot.start), zone.stored(slot.end));
        }
        Ok(Self::titled_by_entry(vec![appointment]))
    }

    fn titled_by_entry(appointments: Vec<Appointment>) -> Self {
        let title = if let [only] = &appointments[..] { only.title.clone() } else { "Indico events".to_owned() };
        Self { title, appointments }
    }
}

impl Selection {
    fn has(&self, entry: &Entry) -> bool {
        entry.contribution.is_some() == self.wants_contributions
            && self.session.is_none_or(|session| entry.session_id() == Some(session))
            && self.speaker.as_ref().is_none_or(|speaker| speaker.is_among(&entry.people))
    }

    fn nothing(&self) -> String {
        let what = if self.wants_contributions { "talk" } else { "block" };
        let whose = if self.speaker.is_some() { " by that speaker" } else { "" };
        format!("no {what}{whose}{}", self.session.map(|id| format!(" in session {id}")).unwrap_or_default())
    }
}

fn subject_of(entry: &Entry) -> Option<CalendarItem> {
    let block = entry.block.filter(|_| entry.kind == EntryKind::SessionBlock);
    entry.contribution_id().map(CalendarItem::Contribution).or(block.map(CalendarItem::Block))
}

fn refuse_too_many(events: usize) -> Result<()> {
    if events > MOST_EVENTS {
        return Err(Error::too_large(format!(
            "These are more than {MOST_EVENTS} events. Choose fewer, or fewer days."
        )));
    }
    Ok(())
}
