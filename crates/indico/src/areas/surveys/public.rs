//! Surveys as the people who answer them see them.

use indico_model::ids::{EventId, SurveyId};
use indico_model::text::Format;
use indico_model::{Cause, Code, Error, Result, if_visible};
use scraper::{ElementRef, Html};

use super::{Survey, SurveyState, SurveySummary, TextBlock};
use crate::form::Fields;
use crate::html::{first, numbers_after, select, text_at, text_of};
use crate::http::{Client, Reply, Right, Route, Target, WebSession};
use crate::questions;

pub(super) const FORM: Route = Route::form("event/{event}/surveys/{survey}", &[]);
const OFFERED: Route = Route::get("event/{event}/surveys/");
pub(super) const ROUTES: Route = Route::group(&[FORM, OFFERED]);

pub(super) enum Visit {
    Form(String),
    Answered,
    Closed,
}

pub(super) async fn visit(
    client: &Client,
    event: EventId,
    form: Target,
    session: Option<WebSession>,
) -> Result<(Visit, Option<WebSession>)> {
    let read = |reply: &Reply| Ok((reply.redirect.is_none().then(|| reply.page()).transpose()?, reply.session.clone()));
    let (markup, begun) = client.read(form.clone()).session(session.as_ref()).expect_redirect().parse(read).await?;
    let visit = match markup {
        Some(markup) => Visit::Form(markup),
        None if reception(client, event, form).await? == Reception::Closed => Visit::Closed,
        None => Visit::Answered,
    };
    Ok((visit, begun.or(session)))
}

/// What a survey does with a visitor who has not signed in.
#[derive(PartialEq, Eq)]
enum Reception {
    Admitted,
    Denied,
    Closed,
}

/// Indico sends both those who have answered and those who come too late to the list of surveys, with a translated
/// message. A visitor has answered nothing, and is sent there before any right is checked.
async fn reception(client: &Client, event: EventId, form: Target) -> Result<Reception> {
    let list = OFFERED.at(&[&event]).path;
    let read = |reply: &Reply| match &reply.redirect {
        Some(to) if *to == list => Ok(Reception::Closed),
        Some(_) => Ok(Reception::Denied),
        None => reply.page().map(|_| Reception::Admitted),
    };
    Ok(if_visible(client.anonymous().read(form).expect_redirect().parse(read).await)?.unwrap_or(Reception::Denied))
}

/// An event's list of surveys. Where there is just one to answer, Indico goes straight to it.
pub(super) enum Landing {
    List(String),
    Only(SurveyId),
}

pub(super) async fn landing(client: &Client, event: EventId, session: Option<&WebSession>) -> Result<Landing> {
    let read = |reply: &Reply| match reply.redirect.as_ref().and_then(|to| numbers_after(to, "/surveys/").next()) {
        Some(only) => Ok(Landing::Only(only)),
        None => reply.page().map(Landing::List),
    };
    client.read(OFFERED.at(&[&event])).session(session).expect_redirect().parse(read).await
}

pub(super) fn target(event: EventId, survey: SurveyId, link_token: Option<&str>) -> Target {
    link_token.into_iter().fold(FORM.at(&[&event, &survey]), |target, token| target.query("token", token.trim()))
}

/// A survey for someone who can answer it.
pub(super) async fn read(
    client: &Client,
    event: EventId,
    survey: SurveyId,
    link_token: Option<&str>,
) -> Result<Survey> {
    let (mut shown, ..) = load(client, event, survey, link_token).await?;
    // Only an anonymous survey can do without signing in.
    if shown.anonymous.is_none()
        && reception(client, event, target(event, survey, link_token)).await? == Reception::Admitted
    {
        shown.anonymous = Some(true);
    }
    Ok(shown)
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
            return Err(Error::not_found(format!("Event {event} has no survey {survey} that has been opened."))
                .and(format_args!("Seeing others takes {}.", Right::Permission("Surveys").in_words()))
                .because(Cause::SurveyMayBePrivate));
        }
        Err(error) => return Err(error),
    };
    let (page, fields) = (Html::parse_document(&markup), Fields::read(&markup));
    let root = page.root_element();
    // In a meeting, the event's title follows in an element of its own.
    let title = first(root, ".subtitle-container h3").and_then(|heading| heading.text().next()).unwrap_or_default();
    // Nothing but this sentence tells. In any language but Indico's own, it is passed on for the caller to read.
    let notice = text_at(root, ".form-group-footer .form-field-description");
    let anonymous = match notice.as_str() {
        "Your answers will be submitted anonymously." => Some(true),
        "Your answers will be associated with your account." => Some(false),
        _ => None,
    };
    let shown = Survey {
        summary: SurveySummary { survey_id: Some(survey), title: title.trim().to_owned(), state: SurveyState::Open },
        introduction: first(root, ".page-description")
            .map(|it| Format::Html.read(&it.inner_html()))
            .unwrap_or_default(),
        anonymous,
        anonymity_notice: anonymous.is_none().then_some(notice),
        private: link_token.is_some(),
        texts: first(root, "#survey-questionnaire").map(texts).unwrap_or_default(),
        questions: questions::in_form(&page, &fields, "question_"),
    };
    Ok((shown, fields, session))
}

/// The descriptions of sections, and the blocks of text between questions.
fn texts(form: ElementRef) -> Vec<TextBlock> {
    let is_row = |element: &ElementRef| element.value().classes().any(|class| class == "form-group");
    let (mut texts, mut questions) = (Vec::new(), 0);
    for part in select(form, ".fieldset-content, .form-group[id*=question_], .static-text") {
        if is_row(&part) {
            questions += 1;
            continue;
        }
        let section = part.ancestors().filter_map(ElementRef::wrap).find(|outer| outer.value().name() == "fieldset");
        let html = match section.filter(|section| part.parent() == Some(**section)) {
            Some(_) => part.child_elements().take_while(|child| !is_row(child)).map(|child| child.html()).collect(),
            // Indico shows each line break that a browser has stored twice.
            None => part.inner_html().replace("<br>\n<br>", "<br>"),
        };
        let section = section.and_then(|section| select(section, "legend").pop()).map(text_of).unwrap_or_default();
        texts.extend(TextBlock::new(section, questions, Format::Html.read(&html)));
    }
    texts
}

pub(super) async fn offered(client: &Client, event: EventId) -> Result<Vec<SurveySummary>> {
    let in_row = |row: ElementRef| {
        let link = select(row, ".survey-actions a").pop().and_then(|link| link.attr("href"));
        let survey_id = link.and_then(|link| numbers_after(link, "/surveys/").next());
        let state = if survey_id.is_some() { SurveyState::Open } else { SurveyState::Answered };
        Some(SurveySummary { survey_id, title: text_of(first(row, "td:not([colspan])")?), state })
    };
    match landing(client, event, None).await? {
        Landing::List(markup) => {
            let page = Html::parse_document(&markup);
            Ok(select(page.root_element(), "#survey-list tbody tr").into_iter().filter_map(in_row).collect())
        }
        Landing::Only(only) => Ok(vec![load(client, event, only, None).await?.0.summary]),
    }
}
