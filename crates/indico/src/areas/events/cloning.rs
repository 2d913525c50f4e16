//! Copying an event, and moving one to another category.

use indico_model::ids::{CategoryId, EventId};
use indico_model::time::Zone;
use indico_model::{Code, Error, Result};
use serde_json::json;

use super::newcomers::Newcomers;
use super::{Dates, Event, READ};
use crate::form::{Fields, Form};
use crate::http::{Client, Route, Verb, confirm};

const WIZARD: &str = "event/{event}/manage/clone";
pub const CLONE: Route = Route::new(Verb::Post, WIZARD).also(&[CONTENTS, super::SCAN, READ]);
/// The wizard's second step, which only shows what can be copied.
const CONTENTS: Route = Route::new(Verb::ReadByPost, WIZARD);
pub const MOVE: Route = Route::new(Verb::Post, "event/{event}/manage/move").also(&[READ]);

pub const UNSCHEDULE_CALL: Route = Route::form("event/{event}/manage/abstracts/schedule", &["start_dt", "end_dt"]);

/// What a copy gets only on request.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Extra {
    Minutes,
    Files,
    RegistrationForms,
    Registrants,
    Surveys,
    AbstractSettings,
    CallDates,
    Reminders,
}

impl Extra {
    /// Indico's names for it and for what it needs; leaving a needed one out is a 500.
    fn items(self) -> &'static [&'static str] {
        match self {
            Self::Minutes => &["notes"],
            Self::Files => &["attachments"],
            Self::RegistrationForms => &["registration_forms"],
            Self::Registrants => &["registration_forms", REGISTRANTS],
            Self::Surveys => &["event_survey"],
            Self::AbstractSettings | Self::CallDates => &[ABSTRACT_SETTINGS, "tracks"],
            Self::Reminders => &[REMINDERS],
        }
    }
}

/// Without this, a protected event's copy may be public.
const PROTECTION: &str = "event_protection";
/// Indico ticks these two by itself, the first in a meeting.
const REGISTRANTS: &str = "registrations";
const REMINDERS: &str = "reminders";
const ABSTRACT_SETTINGS: &str = "abstracts_settings";
/// Copied besides what Indico ticks by itself.
const USUAL_ITEMS: &[&str] = &[PROTECTION, "timetable", "tracks", "layout", "images"];

/// The parts of an event that will be copied.
pub struct CloneItems {
    items: Vec<String>,
    /// As Indico words them.
    pub names: Vec<String>,
    /// Whether the call for abstracts gets the original's dates, shifted, although nobody asked for that.
    pub schedules_call: bool,
    /// Whether the original has reminders that the copy does not get.
    pub drops_reminders: bool,
}

impl CloneItems {
    pub async fn choose(client: &Client, event: EventId, extras: &[Extra]) -> Result<Self> {
        let wizard = client.read(CONTENTS.at(&[&event])).field("step", 2).field("repeatability", "once").page().await?;
        let wizard = Fields::read(&wizard);
        let offered = wizard.field("selected_items").ok_or_else(|| wizard.lacks("selected_items"))?;
        let is_ticked = |item: &str| offered.values.iter().any(|ticked| ticked == item);
        let is_wanted = |item: &str| {
            let is_extra = extras.iter().any(|extra| extra.items().contains(&item));
            is_extra || USUAL_ITEMS.contains(&item) || (is_ticked(item) && ![REGISTRANTS, REMINDERS].contains(&item))
        };
        let chosen = offered.choices.iter().filter(|choice| is_wanted(&choice.value));
        let (items, names): (Vec<_>, _) = chosen.map(|choice| (choice.value.clone(), choice.label.clone())).unzip();
        if !items.iter().any(|item| item == PROTECTION) {
            return Err(Error::unsupported(
                "This Indico does not offer to copy the event's protection, so nothing was copied.",
            ));
        }
        let schedules_call = items.iter().any(|item| item == ABSTRACT_SETTINGS) && !extras.contains(&Extra::CallDates);
        Ok(Self { items, names, schedules_call, drops_reminders: is_ticked(REMINDERS) && !is_wanted(REMINDERS) })
    }

    /// Makes one copy. Indico's own repetitions would not tell the new ids.
    pub async fn copy(
        &self,
        client: &Client,
        original: &Event,
        category: CategoryId,
        dates: &Dates,
    ) -> Result<EventId> {
        let (start, _) = dates.checked()?;
        let newcomers = Newcomers::watch(client, Some(category), dates).await?;
        let mut form = Form::unloaded(client, CLONE.at(&[&original.id]));
        form.add("step", "5");
        form.add("repeatability", "once");
        form.set_json("category", &json!({"id": category}))?;
        form.set_all("selected_items", self.items.clone())?;
        // Without an offset, Indico reads the time in the server's timezone rather than the event's.
        form.set_all("start_dt", Zone::UTC.local(start).for_forms_in_utc())?;
        let sent = form.old_submit_for_redirect(format!("copying event {} to {}", original.id, dates.start)).await;
        // A copy that is not found cannot be closed as its original is.
        newcomers.identify(&client.old_uncancellable(), sent, &original.title).await
    }
}

/// Takes the dates from a copy's call for abstracts, which would otherwise open by itself.
pub async fn unschedule_call(client: &Client, event: EventId) -> Result<()> {
    let mut form = match Form::load(client, UNSCHEDULE_CALL.at(&[&event])).await {
        Err(error) if error.code == Code::Disabled => return Ok(()),
        loaded => loaded?,
    };
    for field in ["start_dt", "end_dt", "modification_end_dt"] {
        if form.time(field).is_some() {
            form.set_all(field, vec![String::new(); 2])?;
        }
    }
    form.old_save(format!("taking the dates from the call for abstracts of event {event}")).await
}

/// Where the caller may only propose events, Indico files a request and answers the same, so the category is read back.
pub async fn move_to(client: &Client, event: EventId, category: CategoryId) -> Result<Event> {
    let request = client.old_writer().write(MOVE.at(&[&event]), format!("moving event {event} to category {category}"));
    let sent = request.field("target_category_id", category).done().await;
    let is_there = |event: &Event| event.category.as_ref().is_some_and(|(id, _)| *id == category);
    confirm(sent, async { Ok(Some(Event::read(client, event).await?).filter(is_there)) }).await
}
