//! A call for abstracts or papers: its dates, whether it is open, and the questions that its reviewers rate.

use indico_model::Result;
use indico_model::ids::EventId;
use indico_model::text::fold;
use indico_model::time::LocalTime;
use scraper::ElementRef;
use serde::{Deserialize, Serialize};

use super::AddedQuestion;
use crate::events::features::{self, Feature};
use crate::events::{self, clocks};
use crate::form::{Form, ScheduleDialog};
use crate::html::{has, select, text_of};
use crate::http::{Client, Route, Verb, Writer, confirm};
use crate::undo::Record;

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CallSubject {
    Abstracts,
    Papers,
}

impl CallSubject {
    pub(super) fn of(self, event: EventId) -> Call {
        match self {
            Self::Abstracts => Call { kind: &CallFor::ABSTRACTS, event },
            Self::Papers => Call { kind: &CallFor::PAPERS, event },
        }
    }
}

/// One kind of call, with its routes.
pub struct CallFor {
    pub(super) subject: CallSubject,
    pub(super) feature: Feature,
    overview: Route,
    pub(super) schedule: Route,
    open: Route,
    close: Route,
    questions: Route,
    add_question: Route,
    pub(super) question_form: Route,
    pub(super) remove_question: Route,
    /// All that an edit of it takes.
    pub edit: Route,
}

macro_rules! call_for {
    ($feature:ident, $path:literal, $questions:literal) => {{
        const OVERVIEW: Route = Route::get($path);
        const SCHEDULE: Route = Route::form(concat!($path, "schedule"), &["start_dt", "end_dt"]);
        const OPEN: Route = Route::new(Verb::Post, concat!($path, "open"));
        const CLOSE: Route = Route::new(Verb::Post, concat!($path, "close"));
        const QUESTIONS: Route = Route::get(concat!($path, $questions));
        const ADD_QUESTION: Route = Route::new(Verb::Post, concat!($path, $questions, "/create"));
        const QUESTION_FORM: Route = Route::form(concat!($path, $questions, "/{question}/edit"), &["title"]);
        const REMOVE_QUESTION: Route =
            Route::new(Verb::Delete, concat!($path, $questions, "/{question}")).also(&[QUESTIONS, QUESTION_FORM]);
        CallFor {
            subject: CallSubject::$feature,
            feature: Feature::$feature,
            overview: OVERVIEW,
            schedule: SCHEDULE,
            open: OPEN,
            close: CLOSE,
            questions: QUESTIONS,
            add_question: ADD_QUESTION,
            question_form: QUESTION_FORM,
            remove_question: REMOVE_QUESTION,
            edit: Route::group(&[
                OF_THE_EVENT,
                OVERVIEW,
                SCHEDULE,
                OPEN,
                CLOSE,
                QUESTIONS,
                ADD_QUESTION,
                QUESTION_FORM,
            ]),
        }
    }};
}

const OF_THE_EVENT: Route = Route::group(&[events::READ, clocks::ASK, features::ENABLE_CHECKED]);

impl CallFor {
    pub const ABSTRACTS: Self = call_for!(Abstracts, "event/{event}/manage/abstracts/", "questions");
    pub const PAPERS: Self = call_for!(Papers, "event/{event}/manage/papers/", "questions/content");
}

/// Its times are local to the event.
#[derive(Debug, Clone)]
pub struct CallState {
    pub open: bool,
    pub start: Option<LocalTime>,
    pub end: Option<LocalTime>,
    /// Until when authors may edit what they submitted.
    pub modification_end: Option<LocalTime>,
    pub review_questions: Vec<String>,
    pub(super) highest_question_id: u32,
}

impl CallState {
    fn set_questions(&mut self, questions: Vec<ReviewQuestion>) {
        self.highest_question_id = questions.iter().map(|question| question.id).max().unwrap_or_default();
        self.review_questions = questions.into_iter().map(|question| question.title).collect();
    }
}

pub(super) struct ReviewQuestion {
    pub id: u32,
    pub title: String,
}

impl ReviewQuestion {
    pub fn is_titled(&self, title: &str) -> bool {
        is_among(title, std::slice::from_ref(&self.title))
    }
}

/// One event's call.
#[derive(Clone, Copy)]
pub(super) struct Call {
    pub kind: &'static CallFor,
    pub event: EventId,
}

impl Call {
    /// What it is for: `abstracts` or `papers`.
    pub fn subject(self) -> &'static str {
        self.kind.feature.name()
    }

    /// Also gives the form with its dates.
    pub async fn read(self, client: &Client) -> Result<(CallState, Form)> {
        let schedule = Form::load(client, self.kind.schedule.at(&[&self.event]));
        let (schedule, open, questions) = tokio::try_join!(schedule, self.is_open(client), self.questions(client))?;
        let [start, end, modification_end] = ["start_dt", "end_dt", "modification_end_dt"].map(|it| schedule.time(it));
        let mut state =
            CallState { open, start, end, modification_end, review_questions: Vec::new(), highest_question_id: 0 };
        state.set_questions(questions);
        Ok((state, schedule))
    }

    /// By Indico's clock, not ours.
    async fn is_open(self, client: &Client) -> Result<bool> {
        let page = client.read(self.kind.overview.at(&[&self.event])).document().await?;
        Ok(has(page.root_element(), "[data-href$='/close']"))
    }

    pub async fn questions(self, client: &Client) -> Result<Vec<ReviewQuestion>> {
        let page = client.read(self.kind.questions.at(&[&self.event])).document().await?;
        let question = |item: ElementRef| {
            let title = text_of(select(item, ".title").pop()?);
            Some(ReviewQuestion { id: item.attr("data-item-id")?.parse().ok()?, title })
        };
        Ok(select(page.root_element(), ".sortable-item").into_iter().filter_map(question).collect())
    }

    pub async fn question_form(self, client: &Client, id: u32) -> Result<Form> {
        Form::load(client, self.kind.question_form.at(&[&self.event, &id.to_string()])).await
    }

    pub async fn delete_question(self, writer: &Writer, id: u32) -> Result<()> {
        let target = self.kind.remove_question.at(&[&self.event, &id.to_string()]);
        let sent = writer.write(target, format!("deleting review question {id}")).done().await;
        confirm(sent, async { Ok(self.questions(writer).await?.iter().all(|it| it.id != id).then_some(())) }).await
    }

    pub async fn dialog(self, client: &Client) -> Result<ScheduleDialog> {
        ScheduleDialog::load(client, self.kind.schedule.at(&[&self.event])).await
    }

    pub async fn save_schedule(self, writer: &Writer, schedule: &mut Form) -> Result<()> {
        schedule.save(writer, format!("scheduling the call for {}", self.subject())).await
    }

    /// Closing ends it now. Opening starts it now or, if it has ended, takes away its deadlines.
    pub async fn set_open(self, writer: &Writer, open: bool) -> Result<CallState> {
        let (route, verb) = if open { (self.kind.open, "opening") } else { (self.kind.close, "closing") };
        let request = writer.write(route.at(&[&self.event]), format!("{verb} the call for {}", self.subject()));
        let sent = request.expect_redirect().done().await;
        confirm(sent, async { Ok(Some(self.read(writer).await?.0).filter(|now| now.open == open)) }).await
    }

    /// `state` gets all the questions as they are then.
    pub async fn add_rating_question<R>(self, writer: &Writer, title: &str, state: &mut CallState) -> Result<()>
    where
        R: Record + From<AddedQuestion>,
    {
        let (event, call, highest_id) = (self.event, self.kind.subject, state.highest_question_id);
        let question = AddedQuestion { event, call, title: title.to_owned(), highest_id, id: None };
        let writer = &writer.recording(&R::from(question.clone()));
        let mut form = Form::unloaded(self.kind.add_question.at(&[&self.event]).query("field_type", "rating"));
        form.add("title", title);
        form.add("description", "");
        let sent = form.submit_for_redirect(writer, format!("adding the review question {title:?}")).await;
        let look = async {
            let questions = self.questions(writer).await?;
            Ok(questions.iter().rfind(|it| it.is_titled(title)).map(|ours| ours.id).map(|id| (id, questions)))
        };
        let (id, questions) = confirm(sent, look).await?;
        writer.amend(&AddedQuestion { id: Some(id), ..question }.into());
        state.set_questions(questions);
        Ok(())
    }
}

pub(super) fn is_among(title: &str, questions: &[String]) -> bool {
    questions.iter().any(|known| fold(known) == fold(title))
}
