//! Surveys as the people who answer them see them.

use scraper::{ElementRef, Html};

use super::{Listed, State, Survey};
use crate::form::{Fields, Form};
use crate::html::{numbers_after, select, text_of};
use crate::http::{Client, Reply, Route, Target, WebSession, confirm};
use crate::ids::{EventId, SurveyId};
use crate::questions::{self, Answer, Question};
use crate::text::html_to_markdown;
use crate::{Code, Error, Result};

const FORM: Route = Route::form("event/{event}/surveys/{survey}", &[]);
const OFFERED: Route = Route::get("event/{event}/surveys/");
pub const ANSWER: Route = Route::group(&[FORM, OFFERED]);

/// Indico redirects alike after an answer, a second answer and one that comes too late. Only its message differs.
enum Visit {
    Form(String),
    Answered,
    Closed,
}

async fn visit(
    client: &Client,
    event: EventId,
    form: Target,
    session: Option<WebSession>,
) -> Result<(Visit, Option<WebSession>)> {
    let read = |reply: &Reply| Ok((reply.redirect.is_none().then(|| reply.page()).transpose()?, reply.session.clone()));
    let (markup, begun) = client.read(form).session(session.as_ref()).expect_redirect().parse(read).await?;
    let session = begun.or(session);
    if let Some(markup) = markup {
        return Ok((Visit::Form(markup), session));
    }
    let browser = client.as_browser();
    let messages = match landing(&browser, event, session.as_ref()).await? {
        Landing::List(markup) => markup,
        Landing::Only(other) => browser.read(FORM.at(&[&event, &other])).session(session.as_ref()).page().await?,
    };
    // The answer that takes the last place closes the survey.
    let is_closed = messages.contains("survey is not active") && !messages.contains("survey has been submitted");
    Ok((if is_closed { Visit::Closed } else { Visit::Answered }, session))
}

/// An event's list of surveys. Where there is just one to answer, Indico goes straight to it.
enum Landing {
    List(String),
    Only(SurveyId),
}

async fn landing(client: &Client, event: EventId, session: Option<&WebSession>) -> Result<Landing> {
    let read = |reply: &Reply| match reply.redirect.as_ref().and_then(|to| numbers_after(to, "/surveys/").next()) {
        Some(only) => Ok(Landing::Only(only)),
        None => reply.page().map(Landing::List),
    };
    client.read(OFFERED.at(&[&event])).session(session).expect_redirect().parse(read).await
}

fn target(event: EventId, survey: SurveyId, link_token: Option<&str>) -> Target {
    link_token.into_iter().fold(FORM.at(&[&event, &survey]), |target, token| target.query("token", token.trim()))
}

pub(super) async fn load(
    client: &Client,
    event: EventId,
    survey: SurveyId,
    link_token: Option<&str>,
) -> Result<(Survey, Fields, Option<WebSession>)> {
    let (markup, session) = match visit(client, event, target(event, survey, link_token), None).await {
        Ok((Visit::Form(markup), session)) => (markup, session),
        Ok((Visit::Answered, _)) => {
            return Err(Error::conflict("The token's user has already answered this survey, and can only do so once."));
        }
        Ok((Visit::Closed, _)) => return Err(Error::conflict("The survey is closed. Its managers can open it again.")),
        Err(error) if error.code == Code::NotFound => {
            return Err(Error::not_found(format!(
                "Event {event} has no survey {survey} that has been opened. A private one needs its link_token."
            )));
        }
        Err(error) => return Err(error),
    };
    let (page, fields) = (Html::parse_document(&markup), Fields::read(&markup));
    let first = |css| select(page.root_element(), css).first().copied();
    // In a meeting, the event's title follows in an element of its own.
    let title = first(".subtitle-container h3").and_then(|heading| heading.text().next()).unwrap_or_default();
    let shown = Survey {
        listed: Listed { survey_id: Some(survey), title: title.trim().to_owned(), state: State::Open },
        introduction: first(".page-description").map(|it| html_to_markdown(&it.inner_html())).unwrap_or_default(),
        anonymous: markup.contains("Your answers will be submitted anonymously."),
        private: link_token.is_some(),
        questions: Question::in_form(&page, &fields, "question_"),
    };
    Ok((shown, fields, session))
}

pub(super) async fn offered(client: &Client, event: EventId) -> Result<Vec<Listed>> {
    let in_row = |row: ElementRef| {
        let link = select(row, ".survey-actions a").pop().and_then(|link| link.attr("href"));
        let survey_id = link.and_then(|link| numbers_after(link, "/surveys/").next());
        let state = if survey_id.is_some() { State::Open } else { State::Answered };
        Some(Listed { survey_id, title: text_of(*select(row, "td:not([colspan])").first()?), state })
    };
    match landing(client, event, None).await? {
        Landing::List(markup) => {
            let page = Html::parse_document(&markup);
            Ok(select(page.root_element(), "#survey-list tbody tr").into_iter().filter_map(in_row).collect())
        }
        Landing::Only(only) => Ok(vec![load(client, event, only, None).await?.0.listed]),
    }
}

/// Submits the caller's answers, and gives the survey's title.
pub async fn answer(
    client: &Client,
    event: EventId,
    survey: SurveyId,
    link_token: Option<&str>,
    answers: &[Answer],
) -> Result<String> {
    if answers.is_empty() {
        return Err(Error::invalid_input("answers is empty, and a survey can be answered only once."));
    }
    let (shown, mut fields, session) = load(client, event, survey, link_token).await?;
    questions::fill(&mut fields, &shown.questions, answers)?;
    let mut form = Form::with_fields(client, target(event, survey, link_token), fields);
    form.use_session(session.clone());
    let sent = form.submit_for_redirect(format!("answering survey {survey}")).await;
    confirm(sent, async {
        let (now, _) = visit(client, event, target(event, survey, link_token), session).await?;
        Ok(matches!(now, Visit::Answered).then_some(shown.listed.title))
    })
    .await
}
