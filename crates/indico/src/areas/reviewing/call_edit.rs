//! Opening, scheduling and closing a call, which turns its feature on. It takes the routes of [`CallFor::edit`].

use indico_model::ids::EventId;
use indico_model::questions::QuestionEdit;
use indico_model::time::{LocalTime, Timestamp, Zone};
use indico_model::{Cause, Changes, Error, Result, Title};
use serde_json::{Map, Value, json};

use super::call::{Call, CallFor, CallState, is_among};
use super::{AddedQuestion, CallScheduled};
use crate::events::features::DisabledFeature;
use crate::events::{Event, clocks};
use crate::form::{Fields, Form};
use crate::http::{Client, Writer};
use crate::questions::QuestionUpdate;
use crate::undo::Record;

/// `None` leaves a value as it is.
#[derive(Debug, Clone)]
pub struct CallEdit {
    /// Whether to open or close it now.
    pub open: Option<bool>,
    pub start: Option<LocalTime>,
    pub end: Option<LocalTime>,
    /// To be added unless they exist.
    pub rating_questions: Vec<Title>,
    pub change_questions: Vec<QuestionEdit>,
}

/// A checked edit. While the feature is off, nothing of the call can be read.
pub struct CallUpdate {
    edit: CheckedEdit,
    reading: CallReading,
}

enum CallReading {
    FeatureOff(DisabledFeature),
    Loaded(Box<LoadedCall>),
}

struct CheckedEdit {
    call: Call,
    zone: Zone,
    wanted: CallEdit,
}

struct LoadedCall {
    stored: CallState,
    /// With the edit's dates, like `schedule`, and the titles of its `questions`.
    rescheduled: CallState,
    schedule: Form,
    questions: Vec<QuestionUpdate>,
}

/// A checked edit of a call whose feature is on.
pub struct EnabledCallUpdate {
    edit: CheckedEdit,
    loaded: LoadedCall,
    before: CallState,
    changed: Changes,
}

impl CallEdit {
    pub async fn prepare(self, client: &Client, kind: &'static CallFor, event: EventId) -> Result<CallUpdate> {
        let zone = Event::read(client, event).await?.zone;
        let times = [self.start, self.end, Some(zone.local(Timestamp::now()))];
        let spans: Vec<_> = times.into_iter().flatten().map(|time| (time, time)).collect();
        let zone = clocks::around(client, &zone, &spans).await?;
        self.check(&zone)?;
        let needs_a_call = self.open == Some(false) || !self.change_questions.is_empty();
        let disabled = if needs_a_call { None } else { kind.feature.if_disabled(client, event).await? };
        let edit = CheckedEdit { call: Call { kind, event }, zone, wanted: self };
        let reading = match disabled {
            Some(feature) => CallReading::FeatureOff(feature),
            None => CallReading::Loaded(Box::new(edit.load(client).await?)),
        };
        Ok(CallUpdate { edit, reading })
    }

    fn check(&self, zone: &Zone) -> Result<()> {
        let instant = |time: Option<LocalTime>, name| time.map(|it| zone.instant(it).map_err(|e| e.about(name)));
        let (start, end) = (instant(self.start, "start").transpose()?, instant(self.end, "end").transpose()?);
        let complaint = match (self.open, start, end) {
            (Some(true), _, Some(end)) if end <= Timestamp::now() => "end is in the past, so the call cannot be open.",
            (_, Some(start), Some(end)) if end <= start => "end must be after start.",
            _ => return Ok(()),
        };
        Err(Error::invalid_input(complaint))
    }
}

impl CallUpdate {
    pub fn zone(&self) -> &Zone {
        &self.edit.zone
    }

    pub fn is_feature_off(&self) -> bool {
        matches!(self.reading, CallReading::FeatureOff(_))
    }

    /// Whether [`Self::enable_feature`] will refuse if the event holds an earlier call.
    pub fn must_not_revive_a_call(&self) -> bool {
        self.is_feature_off() && self.edit.wanted.open.is_none() && self.edit.wanted.start.is_none()
    }

    /// Without the time that is [`Self::set_to_now`]. While the feature is off, they are the values that were given.
    pub fn changes(&self) -> Result<Changes> {
        match &self.reading {
            CallReading::Loaded(loaded) => {
                let mut expected = view(&self.edit.expected(loaded).0);
                expected.retain(|field, _| Some(field.as_str()) != self.set_to_now());
                let mut changes = Changes::between(&view(&loaded.stored).into(), &expected.into());
                for question in &loaded.questions {
                    changes.merge(question.changes()?);
                }
                Ok(changes)
            }
            CallReading::FeatureOff(feature) => {
                let CallEdit { open, start, end, rating_questions, .. } = &self.edit.wanted;
                let mut changes = feature.changes();
                changes.note("open", false, *open == Some(true));
                changes.merge(Changes::creating(
                    json!({"start": start, "end": end, "review_questions": rating_questions}),
                ));
                Ok(changes)
            }
        }
    }

    /// `start` or `end`, if Indico is known to make that the moment at which it opens or closes the call.
    pub fn set_to_now(&self) -> Option<&'static str> {
        match &self.reading {
            CallReading::Loaded(loaded) => self.edit.expected(loaded).1,
            CallReading::FeatureOff(_) => None,
        }
    }

    /// Sends nothing if the feature is on.
    pub async fn enable_feature(self, writer: &Writer) -> Result<EnabledCallUpdate> {
        let edit = self.edit;
        let (loaded, before, changed) = match self.reading {
            CallReading::Loaded(loaded) => (*loaded, None, Changes::default()),
            CallReading::FeatureOff(feature) => {
                let before = if edit.wanted.open == Some(true) {
                    feature.enable(writer).await.map(|()| None)?
                } else {
                    Some(feature.enable_checked(writer, |writer| edit.keep_from_reviving(writer)).await?)
                };
                (edit.load(writer).await?, before, feature.changes())
            }
        };
        Ok(EnabledCallUpdate { edit, before: before.unwrap_or_else(|| loaded.stored.clone()), loaded, changed })
    }
}

impl EnabledCallUpdate {
    /// Gives the call as it is then. Each new question is recorded as an `R`.
    pub async fn save<R: Record + From<AddedQuestion>>(mut self, writer: &Writer) -> Result<(CallState, Changes)> {
        let (mut expected, set_to_now) = self.edit.expected(&self.loaded);
        match set_to_now {
            Some("start") => expected.start = Some(self.edit.now()),
            Some(_) => expected.end = Some(self.edit.now()),
            None => {}
        }
        let (CheckedEdit { call, wanted, zone }, LoadedCall { stored: mut now, rescheduled, mut schedule, questions }) =
            (self.edit, self.loaded);
        let stored = now.clone();
        let mut record = CallScheduled::new(call, &zone, [&stored, &expected], false);
        record.passes_without_start = stored.start.is_some() && rescheduled.start.is_none();
        for question in questions {
            self.changed.merge(question.save(writer).await?);
        }
        now.review_questions = rescheduled.review_questions;
        let scheduling = writer.recording(&record);
        if schedule.has_changes() {
            call.save_schedule(&scheduling, &mut schedule).await?;
            (now, _) = call.read(writer).await?;
        }
        for title in &wanted.rating_questions {
            if !is_among(title, &now.review_questions) {
                call.add_rating_question::<R>(writer, title, &mut now).await?;
            }
        }
        if let Some(open) = wanted.open.filter(|open| *open != now.open) {
            now = call.set_open(&scheduling, open).await?;
        }
        scheduling.amend(&CallScheduled::new(call, &zone, [&stored, &now], true));
        self.changed.merge(Changes::between(&view(&self.before).into(), &view(&now).into()));
        Ok((now, self.changed))
    }
}

impl CheckedEdit {
    fn now(&self) -> LocalTime {
        self.zone.local(Timestamp::now())
    }

    async fn load(&self, client: &Client) -> Result<LoadedCall> {
        let (stored, mut schedule) = self.call.read(client).await?;
        let (mut rescheduled, mut questions) = (self.reschedule(stored.clone(), &mut schedule)?, Vec::new());
        if !self.wanted.change_questions.is_empty() {
            (questions, rescheduled.review_questions) =
                self.call.edit_questions(client, &self.wanted.change_questions).await?;
        }
        Ok(LoadedCall { stored, rescheduled, schedule, questions })
    }

    /// A call that has just come back with its feature must not open on its old dates. Gives it as it was.
    async fn keep_from_reviving(&self, writer: Writer) -> Result<CallState> {
        let (before, mut schedule) = self.call.read(&writer).await?;
        let has_ended = self.wanted.end.or(before.end).is_some_and(|end| end <= self.now());
        if let Some(start) = before.start.filter(|_| self.wanted.start.is_none() && !has_ended) {
            let refusal = format!(
                "The {} feature is off, and turning it on would bring back an earlier call that is open from {start}.",
                self.call.subject()
            );
            return Err(Error::conflict(refusal).because(Cause::EarlierCall));
        }
        if before.start.is_some() {
            let rescheduled = self.reschedule(before.clone(), &mut schedule)?;
            let writer = writer.recording(&CallScheduled::new(self.call, &self.zone, [&before, &rescheduled], true));
            self.call.save_schedule(&writer, &mut schedule).await?;
        }
        Ok(CallState { open: false, ..before })
    }

    /// Puts the new dates into `call` and into its `form`.
    fn reschedule(&self, mut call: CallState, form: &mut Fields) -> Result<CallState> {
        let CallEdit { open, start, end, .. } = self.wanted;
        // Otherwise a call that is closed now would open by itself on that day.
        if open.is_some() && call.start.take_if(|start| *start > self.now()).is_some() {
            form.set_all("start_dt", vec![String::new(); 2])?;
        }
        // Indico refuses a deadline for edits that comes before the one for submitting.
        let modification_end = end.filter(|end| call.modification_end.is_some_and(|last_edit| last_edit < *end));
        for (field, wanted, time) in [
            ("start_dt", start, &mut call.start),
            ("end_dt", end, &mut call.end),
            ("modification_end_dt", modification_end, &mut call.modification_end),
        ] {
            if let Some(wanted) = wanted {
                form.set_time(field, *time.insert(wanted))?;
            }
        }
        match (call.start, call.end) {
            (Some(from), Some(until)) if until <= from && start.or(end).is_some() => {
                let refusal = format!("The call would end ({until}) before it starts ({from}).");
                Err(Error::invalid_input(refusal).because(Cause::CallEndsBeforeStart))
            }
            _ => Ok(call),
        }
    }

    /// What saving will make of a call, and which of its times Indico will set by its own clock.
    fn expected(&self, LoadedCall { rescheduled, schedule, .. }: &LoadedCall) -> (CallState, Option<&'static str>) {
        let mut call = rescheduled.clone();
        let has_ended = call.end.is_some_and(|end| end <= self.now());
        if schedule.has_changes() {
            call.open = call.start.is_some_and(|start| start <= self.now()) && !has_ended;
        }
        for title in &self.wanted.rating_questions {
            if !is_among(title, &call.review_questions) {
                call.review_questions.push(title.to_string());
            }
        }
        let mut set_to_now = None;
        match self.wanted.open.filter(|open| *open != call.open) {
            Some(true) if has_ended => (call.end, call.modification_end) = (None, None),
            Some(open) => set_to_now = Some(if open { "start" } else { "end" }),
            None => {}
        }
        (CallState { open: self.wanted.open.unwrap_or(call.open), ..call }, set_to_now)
    }
}

fn view(call: &CallState) -> Map<String, Value> {
    let fields = [
        ("open", json!(call.open)),
        ("start", json!(call.start)),
        ("end", json!(call.end)),
        ("modification_end", json!(call.modification_end)),
        ("review_questions", json!(call.review_questions)),
    ];
    fields.into_iter().map(|(field, value)| (field.to_owned(), value)).collect()
}
