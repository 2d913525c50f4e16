//! Opening, scheduling and closing a call for abstracts or papers, and the questions that its reviewers rate.

use indico_model::ids::EventId;
use indico_model::text::fold;
use indico_model::time::{LocalTime, Timestamp, Zone};
use indico_model::{Changes, Error, Result, Title};
use schemars::JsonSchema;
use scraper::Html;
use serde::{Deserialize, Serialize};

use crate::events::features::{self, Feature};
use crate::events::{self, Event, clocks};
use crate::form::Form;
use crate::html::{select, text_of};
use crate::http::{Client, Route, Verb, confirm};

/// The routes of one kind of call.
pub struct CallFor {
    name: &'static str,
    feature: Feature,
    overview: Route,
    schedule: Route,
    open: Route,
    close: Route,
    questions: Route,
    add_question: Route,
}

macro_rules! call_for {
    ($call:ident, $routes:ident, $name:literal, $feature:ident, $questions:literal) => {
        pub const $call: Self = Self {
            name: $name,
            feature: Feature::$feature,
            overview: Route::get(concat!("event/{event}/manage/", $name, "/")),
            schedule: Route::form(concat!("event/{event}/manage/", $name, "/schedule"), &["start_dt", "end_dt"]),
            open: Route::new(Verb::Post, concat!("event/{event}/manage/", $name, "/open")),
            close: Route::new(Verb::Post, concat!("event/{event}/manage/", $name, "/close")),
            questions: Route::get(concat!("event/{event}/manage/", $name, $questions)),
            add_question: Route::new(Verb::Post, concat!("event/{event}/manage/", $name, $questions, "/create")),
        };
        pub const $routes: Route = {
            const CALL: CallFor = CallFor::$call;
            Route::group(&[CALL.overview, CALL.schedule, CALL.open, CALL.close, CALL.questions, CALL.add_question])
        };
    };
}

// What to change of a call, which tools flatten into their parameters.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub struct CallEdit {
    /// Open or close it now.
    open: Option<bool>,
    /// When it opens, local to the event: 2026-10-05T14:30.
    start: Option<LocalTime>,
    /// The deadline.
    end: Option<LocalTime>,
    /// Questions for reviewers to rate, added unless they exist. Ratings make the score.
    rating_questions: Option<Vec<Title>>,
}

#[derive(Debug, Clone, Serialize)]
pub struct CallState {
    open: bool,
    start: Option<LocalTime>,
    end: Option<LocalTime>,
    /// Until when authors may edit what they submitted.
    modification_end: Option<LocalTime>,
    timezone: Zone,
    review_questions: Vec<String>,
}

/// What [`CallFor::prepare`] found.
pub struct Prepared {
    zone: Zone,
    /// The call as it was, if that has been read.
    before: Option<CallState>,
}

impl CallFor {
    call_for!(ABSTRACTS, FOR_ABSTRACTS, "abstracts", Abstracts, "/questions");
    call_for!(PAPERS, FOR_PAPERS, "papers", Papers, "/questions/content");
    /// The routes that either kind of call needs besides its own.
    pub const FOR_ANY: Route = Route::group(&[events::READ, clocks::ASK, features::ENABLE_CHECKED]);

    /// Checks an edit, and turns the feature on unless the call is being closed.
    pub async fn prepare(&self, client: &Client, event: EventId, edit: &CallEdit) -> Result<Prepared> {
        let zone = Event::read(client, event).await?.zone;
        let times = [edit.start, edit.end, Some(zone.local(Timestamp::now()))];
        let spans: Vec<_> = times.into_iter().flatten().map(|time| (time, time)).collect();
        let zone = clocks::around(client, &zone, &spans).await?;
        edit.check(&zone)?;
        let disabled = if edit.open == Some(false) { None } else { self.feature.if_disabled(client, event).await? };
        let before = match disabled {
            None => None,
            Some(feature) if edit.open == Some(true) => feature.enable(client.old_writer()).await.map(|()| None)?,
            Some(feature) => {
                let zone = &zone;
                let check = |writer: crate::Writer| async move { self.hold_back(&writer, event, zone, edit).await };
                Some(feature.enable_checked(client.old_writer(), check).await?)
            }
        };
        Ok(Prepared { zone, before })
    }

    /// A call that has just come back with its feature must not open on its old dates. Gives it as it was.
    async fn hold_back(&self, client: &Client, event: EventId, zone: &Zone, edit: &CallEdit) -> Result<CallState> {
        let (before, mut schedule) = self.read(client, event, zone).await?;
        let has_ended = edit.end.or(before.end).is_some_and(|end| end <= zone.local(Timestamp::now()));
        if let Some(start) = before.start.filter(|_| edit.start.is_none() && !has_ended) {
            return Err(Error::conflict(format!(
                "The {} feature is off, and turning it on would bring back an earlier call that is open from {start}. \
                 Give open: true, or a start.",
                self.name
            )));
        }
        if before.start.is_some() {
            edit.reschedule(&mut schedule, zone)?;
            schedule.old_save(format!("scheduling the call for {}", self.name)).await?;
        }
        Ok(CallState { open: false, ..before })
    }

    /// Carries out an edit that was prepared.
    pub async fn apply(
        &self,
        client: &Client,
        event: EventId,
        Prepared { zone, before }: Prepared,
        edit: &CallEdit,
    ) -> Result<(CallState, Changes)> {
        let zone = &zone;
        let (mut now, mut schedule) = self.read(client, event, zone).await?;
        let before = before.unwrap_or_else(|| now.clone());
        edit.reschedule(&mut schedule, zone)?;
        if schedule.has_changes() {
            schedule.old_save(format!("scheduling the call for {}", self.name)).await?;
            (now, _) = self.read(client, event, zone).await?;
        }
        for title in edit.rating_questions.iter().flatten() {
            if !is_among(title, &now.review_questions) {
                now.review_questions = self.add_question(client, event, title).await?;
            }
        }
        if let Some(open) = edit.open.filter(|open| *open != now.open) {
            now = self.switch(client, event, zone, open).await?;
        }
        let changed = Changes::between(&serde_json::json!(before), &serde_json::json!(now));
        Ok((now, changed))
    }

    async fn read(&self, client: &Client, event: EventId, zone: &Zone) -> Result<(CallState, Form)> {
        let schedule = Form::load(client, self.schedule.at(&[&event]));
        let (schedule, open, review_questions) =
            tokio::try_join!(schedule, self.is_open(client, event), self.questions(client, event))?;
        let [start, end, modification_end] = ["start_dt", "end_dt", "modification_end_dt"].map(|it| schedule.time(it));
        Ok((CallState { open, start, end, modification_end, timezone: zone.clone(), review_questions }, schedule))
    }

    /// By Indico's clock, not ours.
    async fn is_open(&self, client: &Client, event: EventId) -> Result<bool> {
        let page = Html::parse_document(&client.read(self.overview.at(&[&event])).page().await?);
        Ok(!select(page.root_element(), "[data-href$='/close']").is_empty())
    }

    async fn switch(&self, client: &Client, event: EventId, zone: &Zone, open: bool) -> Result<CallState> {
        let (route, verb) = if open { (self.open, "opening") } else { (self.close, "closing") };
        let request = client.old_writer().write(route.at(&[&event]), format!("{verb} the call for {}", self.name));
        let sent = request.expect_redirect().done().await;
        confirm(sent, async { Ok(Some(self.read(client, event, zone).await?.0).filter(|now| now.open == open)) }).await
    }

    async fn questions(&self, client: &Client, event: EventId) -> Result<Vec<String>> {
        let page = Html::parse_document(&client.read(self.questions.at(&[&event])).page().await?);
        Ok(select(page.root_element(), ".sortable-item .title").into_iter().map(text_of).collect())
    }

    /// Gives all the questions as they are then.
    async fn add_question(&self, client: &Client, event: EventId, title: &Title) -> Result<Vec<String>> {
        let mut form = Form::unloaded(client, self.add_question.at(&[&event]).query("field_type", "rating"));
        form.add("title", title);
        form.add("description", "");
        let sent = form.old_submit_for_redirect(format!("adding the review question {:?}", &**title)).await;
        confirm(sent, async { Ok(Some(self.questions(client, event).await?).filter(|now| is_among(title, now))) }).await
    }
}

fn is_among(title: &str, questions: &[String]) -> bool {
    questions.iter().any(|known| fold(known) == fold(title))
}

impl CallEdit {
    fn check(&self, zone: &Zone) -> Result<()> {
        let instant = |time: Option<LocalTime>, name| time.map(|it| zone.instant(it).map_err(|e| e.about(name)));
        let (start, end) = (instant(self.start, "start").transpose()?, instant(self.end, "end").transpose()?);
        let complaint = match (self.open, start, end) {
            (Some(true), Some(_), _) => "Give open to open the call now, or start to schedule it, but not both.",
            (Some(false), Some(_), _) | (Some(false), _, Some(_)) => "open: false closes the call now; give no times.",
            (Some(true), _, Some(end)) if end <= Timestamp::now() => "end is in the past, so the call cannot be open.",
            (_, Some(start), Some(end)) if end <= start => "end must be after start.",
            _ => return Ok(()),
        };
        Err(Error::invalid_input(complaint))
    }

    fn reschedule(&self, form: &mut Form, zone: &Zone) -> Result<()> {
        let now = zone.local(Timestamp::now());
        if let Some(start) = self.start {
            form.set_time("start_dt", start)?;
        } else if self.open.is_some() && form.time("start_dt").is_some_and(|start| start > now) {
            // Otherwise a call that is closed now would open by itself on that day.
            form.set_all("start_dt", vec![String::new(); 2])?;
        }
        if let Some(end) = self.end {
            form.set_time("end_dt", end)?;
            // Indico refuses a deadline for edits that comes before the one for submitting.
            if form.time("modification_end_dt").is_some_and(|last_edit| last_edit < end) {
                form.set_time("modification_end_dt", end)?;
            }
        }
        match (self.start.or(form.time("start_dt")), self.end.or(form.time("end_dt"))) {
            (Some(start), Some(end)) if end <= start && (self.start.is_some() || self.end.is_some()) => {
                Err(Error::invalid_input(format!("The call would end ({end}) before it starts ({start}). Give both.")))
            }
            _ => Ok(()),
        }
    }
}
