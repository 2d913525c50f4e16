//! Surveys: creating, opening and answering them, and their results.

mod answer;
mod create;
mod questionnaire;
mod results;

use scraper::{ElementRef, Html};
use serde::Serialize;

pub use answer::{ANSWER, answer};
pub use create::{CREATE, NewSurvey};
pub use results::{RESULTS, Results};

use crate::events::features::{self, Feature};
use crate::form::Form;
use crate::html::{numbers_after, select, text_of};
use crate::http::{Client, Route, Verb, confirm};
use indico_model::ids::{EventId, SurveyId};
use indico_model::questions::Question;
use indico_model::text::{Format, comma_list};
use indico_model::{Code, Error, Result, if_allowed};

const MANAGED: Route = Route::get("event/{event}/manage/surveys/");
const SETTINGS: Route = Route::form("event/{event}/manage/surveys/{survey}/edit", &["title", "introduction"]);
const OVERVIEW: Route = Route::get("event/{event}/manage/surveys/{survey}/");
const OPEN: Route = Route::new(Verb::Post, "event/{event}/manage/surveys/{survey}/open");
const CLOSE: Route = Route::new(Verb::Post, "event/{event}/manage/surveys/{survey}/close");
const SCHEDULE: Route = Route::get("event/{event}/manage/surveys/{survey}/schedule");
const ENABLE: Route = Route::group(&[features::ENABLE_CHECKED, MANAGED, SCHEDULE]);
pub const LIST: Route = Route::group(&[MANAGED, ANSWER]);
pub const READ: Route = Route::group(&[MANAGED, SETTINGS, questionnaire::EXPORT, ANSWER]);
pub const SET_OPEN: Route = Route::group(&[MANAGED, SETTINGS, OVERVIEW, OPEN, CLOSE, ENABLE]);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    /// Not opened yet, or full.
    NotOpen,
    Open,
    Closed,
    /// By the caller, who is no manager.
    Answered,
}

#[derive(Debug, Clone, Serialize)]
pub struct Listed {
    /// Indico does not tell it to someone who has answered.
    pub survey_id: Option<SurveyId>,
    pub title: String,
    pub state: State,
}

#[derive(Debug, Serialize)]
pub struct Survey {
    #[serde(flatten)]
    pub listed: Listed,
    introduction: String,
    /// `None` if only `anonymity_notice` tells.
    anonymous: Option<bool>,
    /// What a page in another language than English says about it.
    anonymity_notice: Option<String>,
    private: bool,
    texts: Vec<Text>,
    questions: Vec<Question>,
}

/// A section's description, or a block of text between questions.
#[derive(Debug, Serialize)]
struct Text {
    section: String,
    /// The number of the question above it.
    after_question: Option<usize>,
    text: String,
}

impl Text {
    fn new(section: String, questions_above: usize, text: String) -> Option<Self> {
        let after_question = Some(questions_above).filter(|number| *number > 0);
        (!text.trim().is_empty()).then_some(Self { section, after_question, text })
    }
}

/// The address at which people answer it. For a private survey it lacks the token that opens it.
pub fn url(client: &Client, event: EventId, survey: SurveyId) -> String {
    client.link(format_args!("event/{event}/surveys/{survey}"))
}

/// All surveys for their managers, and for anyone else those that are open and not private.
pub async fn list(client: &Client, event: EventId) -> Result<Vec<Listed>> {
    match if_allowed(managed(client, event).await)? {
        Some(surveys) => Ok(surveys),
        None => answer::offered(client, event).await,
    }
}

async fn managed(client: &Client, event: EventId) -> Result<Vec<Listed>> {
    let in_box = |survey: ElementRef| {
        let has = |css| !select(survey, css).is_empty();
        let state = match (has(".survey-active"), has(".survey-finished")) {
            (true, _) => State::Open,
            (_, true) => State::Closed,
            _ => State::NotOpen,
        };
        let id = numbers_after(select(survey, "a.icon-settings").pop()?.attr("href")?, "/surveys/").next()?;
        Some(Listed { survey_id: Some(id), title: text_of(select(survey, ".label").pop()?), state })
    };
    let page = Html::parse_document(&client.read(MANAGED.at(&[&event])).page().await?);
    Ok(select(page.root_element(), ".action-box").into_iter().filter_map(in_box).collect())
}

async fn find(client: &Client, event: EventId, survey: SurveyId) -> Result<Listed> {
    let found = managed(client, event).await?.into_iter().find(|listed| listed.survey_id == Some(survey));
    found.ok_or_else(|| Error::not_found(format!("Event {event} has no survey {survey}. Take it from list_surveys.")))
}

impl Survey {
    /// Those who do not manage it can read it only while they can answer it.
    pub async fn read(client: &Client, event: EventId, survey: SurveyId, link_token: Option<&str>) -> Result<Self> {
        let (listed, settings, questions) = tokio::join!(
            find(client, event, survey),
            Form::load(client, SETTINGS.at(&[&event, &survey])),
            questionnaire::read(client, event, survey)
        );
        let Some(listed) = if_allowed(listed)? else {
            return answer::read(client, event, survey, link_token).await;
        };
        let (settings, (questions, texts)) = (settings?, questions?);
        let introduction = Format::Markdown.read(settings.text("introduction"));
        let (anonymous, private) = (Some(settings.is_ticked("anonymous")), settings.is_ticked("private"));
        Ok(Self { listed, introduction, anonymous, anonymity_notice: None, private, texts, questions })
    }
}

#[derive(Debug)]
pub struct Switched {
    pub before: State,
    pub after: Listed,
    /// Whether the survey's own notifications, which announce each opening, are on and have recipients.
    pub notifies: bool,
}

/// Turns the feature on, unless that would bring back open or scheduled surveys besides the one that is `opening`.
/// Says whether it was off.
async fn enable(client: &Client, event: EventId, opening: Option<SurveyId>) -> Result<bool> {
    let Some(feature) = Feature::Surveys.if_disabled(client, event).await? else { return Ok(false) };
    let check = |writer: crate::Writer| async move {
        let client = &writer;
        if let Some(survey) = opening {
            find(client, event, survey).await?;
        }
        let mut returning = Vec::new();
        for other in managed(client, event).await?.into_iter().filter(|it| it.state != State::Closed) {
            let Some(id) = other.survey_id.filter(|id| Some(*id) != opening) else { continue };
            if other.state == State::Open
                || Form::load(client, SCHEDULE.at(&[&event, &id])).await?.time("start_dt").is_some()
            {
                returning.push(format!("{:?} (survey_id {id})", other.title));
            }
        }
        if returning.is_empty() {
            return Ok(());
        }
        Err(Error::conflict(format!(
            "The surveys feature is off, and turning it on would bring back what is open or scheduled: {}. If that is \
             wanted, turn it on in Indico, under Features.",
            comma_list(returning, 20)
        )))
    };
    feature.enable_checked(client.old_writer(), check).await.map(|()| true)
}

/// Opening also turns the feature on.
pub async fn set_open(client: &Client, event: EventId, survey: SurveyId, open: bool) -> Result<Switched> {
    let (before, was_off) = match find(client, event, survey).await {
        Err(error) if open && error.code == Code::Disabled => {
            let was_off = enable(client, event, Some(survey)).await?;
            (find(client, event, survey).await?, was_off)
        }
        found => (found?, false),
    };
    let (route, wanted, doing) = if open { (OPEN, State::Open, "opening") } else { (CLOSE, State::Closed, "closing") };
    if before.state == wanted {
        return Ok(Switched { before: if was_off { State::NotOpen } else { wanted }, after: before, notifies: false });
    }
    let settings = async { Ok(open && announces(&Form::load(client, SETTINGS.at(&[&event, &survey])).await?)) };
    let ((), notifies) = tokio::try_join!(require_button(client, event, survey, before.state, open), settings)?;
    let request = client.old_writer().write(route.at(&[&event, &survey]), format!("{doing} survey {survey}"));
    let sent = request.expect_redirect().done().await;
    let look = async { Ok(Some(find(client, event, survey).await?).filter(|now| now.state == wanted)) };
    Ok(Switched { before: before.state, after: confirm(sent, look).await?, notifies })
}

fn announces(settings: &Form) -> bool {
    let has_addresses = settings.values("start_notification_emails").iter().any(|list| list.contains('@'));
    settings.is_ticked("notifications_enabled") && (has_addresses || settings.is_ticked("notify_participants"))
}

/// Where the survey's page has no button for it, opening or closing is a 500. That page lists every submission, so
/// it is not read for an open survey, which can always be closed.
async fn require_button(client: &Client, event: EventId, survey: SurveyId, state: State, open: bool) -> Result<()> {
    let (verb, why) = match open {
        true => ("open", "it has no questions, or has as many answers as it allows"),
        false if state == State::Open => return Ok(()),
        false => ("close", "it has not opened"),
    };
    match client.read(OVERVIEW.at(&[&event, &survey])).page().await?.contains(&format!("/surveys/{survey}/{verb}\"")) {
        true => Ok(()),
        false => Err(Error::conflict(format!("Indico cannot {verb} this survey: {why}."))),
    }
}
