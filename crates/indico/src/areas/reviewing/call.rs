//! A call for abstracts or papers: its dates, whether it is open, and the questions that its reviewers rate.

use indico_model::Result;
use indico_model::ids::EventId;
use indico_model::text::fold;
use indico_model::time::LocalTime;
use scraper::Html;

use crate::events::features::{self, Feature};
use crate::events::{self, clocks};
use crate::form::Form;
use crate::html::{select, text_of};
use crate::http::{Client, Route, Verb, Writer, confirm};

/// One kind of call, with its routes.
pub struct CallFor {
    pub(super) feature: Feature,
    overview: Route,
    schedule: Route,
    open: Route,
    close: Route,
    questions: Route,
    add_question: Route,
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
        CallFor {
            feature: Feature::$feature,
            overview: OVERVIEW,
            schedule: SCHEDULE,
            open: OPEN,
            close: CLOSE,
            questions: QUESTIONS,
            add_question: ADD_QUESTION,
            edit: Route::group(&[OF_THE_EVENT, OVERVIEW, SCHEDULE, OPEN, CLOSE, QUESTIONS, ADD_QUESTION]),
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
        let (schedule, open, review_questions) =
            tokio::try_join!(schedule, self.is_open(client), self.questions(client))?;
        let [start, end, modification_end] = ["start_dt", "end_dt", "modification_end_dt"].map(|it| schedule.time(it));
        Ok((CallState { open, start, end, modification_end, review_questions }, schedule))
    }

    /// By Indico's clock, not ours.
    async fn is_open(self, client: &Client) -> Result<bool> {
        let page = Html::parse_document(&client.read(self.kind.overview.at(&[&self.event])).page().await?);
        Ok(!select(page.root_element(), "[data-href$='/close']").is_empty())
    }

    async fn questions(self, client: &Client) -> Result<Vec<String>> {
        let page = Html::parse_document(&client.read(self.kind.questions.at(&[&self.event])).page().await?);
        Ok(select(page.root_element(), ".sortable-item .title").into_iter().map(text_of).collect())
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

    /// Gives all the questions as they are then.
    pub async fn add_rating_question(self, writer: &Writer, title: &str) -> Result<Vec<String>> {
        let mut form = Form::unloaded(self.kind.add_question.at(&[&self.event]).query("field_type", "rating"));
        form.add("title", title);
        form.add("description", "");
        let sent = form.submit_for_redirect(writer, format!("adding the review question {title:?}")).await;
        confirm(sent, async { Ok(Some(self.questions(writer).await?).filter(|now| is_among(title, now))) }).await
    }
}

pub(super) fn is_among(title: &str, questions: &[String]) -> bool {
    questions.iter().any(|known| fold(known) == fold(title))
}
