//! Copying an event.

use indico_model::events::CloneExtra;
use indico_model::ids::EventId;
use indico_model::time::Zone;
use indico_model::{Code, Error, Result};
use serde_json::json;

use super::new_events::NewEventWatch;
use super::{Dates, Event, READ};
use crate::form::{Fields, Form};
use crate::http::{Client, Right, Route, Verb, Writer};

const WIZARD: &str = "event/{event}/manage/clone";
pub const CLONE: Route = Route::new(Verb::Post, WIZARD).also(&[CONTENTS, super::SCAN, READ]);
/// The wizard's second step, which only shows what can be copied.
const CONTENTS: Route = Route::new(Verb::ReadByPost, WIZARD);
pub const UNSCHEDULE_CALL: Route = Route::form("event/{event}/manage/abstracts/schedule", &["start_dt", "end_dt"]);

/// Indico's names for an extra and for what it needs; leaving a needed one out is a 500.
fn items_of(extra: CloneExtra) -> &'static [&'static str] {
    match extra {
        CloneExtra::Minutes => &["notes"],
        CloneExtra::Files => &["attachments"],
        CloneExtra::RegistrationForms => &["registration_forms"],
        CloneExtra::Registrants => &["registration_forms", REGISTRANTS],
        CloneExtra::Surveys => &["event_survey"],
        CloneExtra::AbstractSettings | CloneExtra::CallDates => &[ABSTRACT_SETTINGS, "tracks"],
        CloneExtra::Reminders => &[REMINDERS],
    }
}

/// Without this, a protected event's copy may be public.
const PROTECTION: &str = "event_protection";
/// Indico ticks these two by itself, the first in a meeting.
const REGISTRANTS: &str = "registrations";
const REMINDERS: &str = "reminders";
const ABSTRACT_SETTINGS: &str = "abstracts_settings";
/// With the sessions and all talks.
const TIMETABLE: &str = "timetable";
/// Offered if the original is in a series, and ticked if that numbers its titles.
const SERIES: &str = "event_series";
/// Copied besides what Indico ticks by itself.
const USUAL_ITEMS: &[&str] = &[PROTECTION, TIMETABLE, SERIES, "tracks", "layout", "images"];

/// The parts of an event that will be copied.
pub struct CloneItems {
    items: Vec<String>,
    /// As Indico words them.
    pub names: Vec<String>,
    /// Whether the call for abstracts gets the original's dates, shifted, although nobody asked for that.
    pub schedules_call: bool,
    /// Whether the original has reminders that the copy does not get.
    pub drops_reminders: bool,
    pub joins_series: bool,
    /// Whether that series gives each copy a numbered title.
    pub is_numbered: bool,
}

impl CloneItems {
    pub async fn choose(client: &Client, event: EventId, extras: &[CloneExtra], with_programme: bool) -> Result<Self> {
        let wizard = client.read(CONTENTS.at(&[&event])).field("step", 2).field("repeatability", "once").page().await?;
        let wizard = Fields::read(&wizard);
        let offered = wizard.field("selected_items").ok_or_else(|| wizard.lacks("selected_items"))?;
        let is_ticked = |item: &str| offered.values.iter().any(|ticked| ticked == item);
        let is_wanted = |item: &str| {
            let is_extra = extras.iter().any(|extra| items_of(*extra).contains(&item));
            is_extra || USUAL_ITEMS.contains(&item) || (is_ticked(item) && ![REGISTRANTS, REMINDERS].contains(&item))
        };
        let wanted = offered.choices.iter().filter(|choice| is_wanted(&choice.value));
        let wanted = wanted.filter(|choice| with_programme || choice.value != TIMETABLE);
        let (items, names): (Vec<_>, _) = wanted.map(|choice| (choice.value.clone(), choice.label.clone())).unzip();
        if !items.iter().any(|item| item == PROTECTION) {
            return Err(Error::unsupported(
                "This Indico does not offer to copy the event's protection, so nothing was copied.",
            ));
        }
        let schedules_call =
            items.iter().any(|item| item == ABSTRACT_SETTINGS) && !extras.contains(&CloneExtra::CallDates);
        let (drops_reminders, joins_series) =
            (is_ticked(REMINDERS) && !is_wanted(REMINDERS), items.iter().any(|item| item == SERIES));
        Ok(Self { items, names, schedules_call, drops_reminders, joins_series, is_numbered: is_ticked(SERIES) })
    }

    /// Indico copies contribution types and the custom fields of talks only for the sake of these two.
    pub fn has_types(&self) -> bool {
        self.items.iter().any(|item| item == TIMETABLE || item == ABSTRACT_SETTINGS)
    }

    /// Makes the one copy that is watched for. Indico's own repetitions would not tell the new ids.
    pub async fn copy(
        &self,
        writer: &Writer,
        original: &Event,
        watch: &NewEventWatch,
        dates: &Dates,
    ) -> Result<EventId> {
        let (start, _) = dates.checked()?;
        let mut form = Form::unloaded(CLONE.at(&[&original.id]));
        form.add("step", "5");
        form.add("repeatability", "once");
        form.set_json("category", &json!({"id": watch.category}))?;
        form.set_all("selected_items", self.items.clone())?;
        // Without an offset, Indico reads the time in the server's timezone rather than the event's.
        form.set_all("start_dt", Zone::UTC.local(start).for_forms_in_utc())?;
        let sent = form.submit_for_redirect(writer, format!("copying event {} to {}", original.id, dates.start)).await;
        // In a category that the user cannot read, this is the first check of that right, and it gives no reason.
        let sent = sent.map_err(|error| match error.code {
            Code::Rejected => error.and(format_args!("A copy also takes {}.", Right::CreateEvents.in_words())),
            _ => error,
        });
        // A copy that is not found cannot be closed as its original is.
        watch.identify(&writer.uncancellable(), sent).await
    }
}

/// Takes the dates from a copy's call for abstracts, which would otherwise open by itself.
pub async fn unschedule_call(writer: &Writer, event: EventId) -> Result<()> {
    let mut form = match Form::load(writer, UNSCHEDULE_CALL.at(&[&event])).await {
        Err(error) if error.code == Code::Disabled => return Ok(()),
        loaded => loaded?,
    };
    for field in ["start_dt", "end_dt", "modification_end_dt"] {
        if form.time(field).is_some() {
            form.set_all(field, vec![String::new(); 2])?;
        }
    }
    form.save(writer, format!("taking the dates from the call for abstracts of event {event}")).await
}
