//! Copying an event, and moving one to another category.

use serde_json::json;

use super::create::Newcomers;
use super::{Event, READ};
use crate::form::{Fields, Form};
use crate::http::{Client, Route, Verb, confirm};
use crate::ids::{CategoryId, EventId};
use crate::time::{Timestamp, Zone};
use crate::{Error, Result};

const WIZARD: &str = "event/{event}/manage/clone";
pub const CLONE: Route = Route::new(Verb::Post, WIZARD).also(&[CONTENTS, super::SCAN, READ]);
/// The wizard's second step, which only shows what can be copied.
const CONTENTS: Route = Route::new(Verb::ReadByPost, WIZARD);
pub const MOVE: Route = Route::new(Verb::Post, "event/{event}/manage/move").also(&[READ]);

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
            Self::AbstractSettings => &["abstracts_settings", "tracks"],
        }
    }
}

/// Without this, a protected event's copy may be public.
const PROTECTION: &str = "event_protection";
/// Indico ticks this by itself for a meeting.
const REGISTRANTS: &str = "registrations";
/// Copied besides what Indico ticks by itself.
const USUAL_ITEMS: &[&str] = &[PROTECTION, "timetable", "tracks", "layout", "images"];

/// The parts of an event that will be copied.
pub struct CloneItems {
    items: Vec<String>,
    /// As Indico words them.
    pub names: Vec<String>,
}

impl CloneItems {
    pub async fn choose(client: &Client, event: EventId, extras: &[Extra]) -> Result<Self> {
        let wizard = client.read(CONTENTS.at(&[&event])).field("step", 2).field("repeatability", "once").page().await?;
        let wizard = Fields::read(&wizard);
        let offered = wizard.field("selected_items").ok_or_else(|| wizard.lacks("selected_items"))?;
        let is_wanted = |item: &str| {
            let is_extra = extras.iter().any(|extra| extra.items().contains(&item));
            let is_ticked = item != REGISTRANTS && offered.values.iter().any(|ticked| ticked == item);
            is_extra || USUAL_ITEMS.contains(&item) || is_ticked
        };
        let chosen = offered.choices.iter().filter(|choice| is_wanted(&choice.value));
        let (items, names): (Vec<_>, _) = chosen.map(|choice| (choice.value.clone(), choice.label.clone())).unzip();
        if !items.iter().any(|item| item == PROTECTION) {
            return Err(Error::unsupported(
                "This Indico does not offer to copy the event's protection, so nothing was copied.",
            ));
        }
        Ok(Self { items, names })
    }

    /// Makes one copy. Indico's own repetitions would not tell the new ids.
    pub async fn copy(
        &self,
        client: &Client,
        original: &Event,
        category: CategoryId,
        start: Timestamp,
    ) -> Result<Event> {
        let newcomers = Newcomers::watch(client, Some(category), start).await?;
        let mut form = Form::blank(client, CLONE.at(&[&original.id]));
        form.add("step", "5");
        form.add("repeatability", "once");
        form.set_json("category", &json!({"id": category}))?;
        form.set_all("selected_items", self.items.clone())?;
        // Without an offset, Indico reads the time in the server's timezone rather than the event's.
        let [date, time] = Zone::UTC.local(start).for_forms();
        form.set_all("start_dt", vec![date, format!("{time}+00:00")])?;
        let sent =
            form.submit_for_redirect(format!("copying event {} to {}", original.id, original.zone.local(start))).await;
        newcomers.identify(client, sent, &original.title).await
    }
}

/// Where the caller may only propose events, Indico files a request and answers the same, so the category is read back.
pub async fn move_to(client: &Client, event: EventId, category: CategoryId) -> Result<Event> {
    let request = client.write(MOVE.at(&[&event]), format!("moving event {event} to category {category}"));
    let sent = request.field("target_category_id", category).done().await;
    let is_there = |event: &Event| event.category.as_ref().is_some_and(|(id, _)| *id == category);
    confirm(sent, async { Ok(Some(Event::read(client, event).await?).filter(is_there)) }).await
}
