//! An event's surveys.

use indico_model::ids::{EventId, SurveyId};
use indico_model::{Cause, Error, IdKind, Result, if_allowed};
use scraper::ElementRef;

use super::{SurveyState, SurveySummary, public};
use crate::html::{has, is_same_title, numbers_after, select, text_of};
use crate::http::{Client, Route};

pub(super) const MANAGED: Route = Route::get("event/{event}/manage/surveys/");
pub const LIST: Route = Route::group(&[MANAGED, public::ROUTES]);

/// All surveys for their managers, and for anyone else those that are open and not private.
pub async fn list(client: &Client, event: EventId) -> Result<Vec<SurveySummary>> {
    match if_allowed(managed(client, event).await)? {
        Some(surveys) => Ok(surveys),
        None => public::offered(client, event).await,
    }
}

pub(super) async fn managed(client: &Client, event: EventId) -> Result<Vec<SurveySummary>> {
    let in_box = |survey: ElementRef| {
        let state = match (has(survey, ".survey-active"), has(survey, ".survey-finished")) {
            (true, _) => SurveyState::Open,
            (_, true) => SurveyState::Closed,
            _ => SurveyState::NotOpen,
        };
        let id = numbers_after(select(survey, "a.icon-settings").pop()?.attr("href")?, "/surveys/").next()?;
        Some(SurveySummary { survey_id: Some(id), title: text_of(select(survey, ".label").pop()?), state })
    };
    let page = client.read(MANAGED.at(&[&event])).document().await?;
    Ok(select(page.root_element(), ".action-box").into_iter().filter_map(in_box).collect())
}

/// Indico allows each title once in an event, in whatever case.
pub(super) fn has_title(survey: &SurveySummary, title: &str) -> bool {
    is_same_title(&survey.title.to_lowercase(), &title.to_lowercase())
}

pub(super) async fn find(client: &Client, event: EventId, survey: SurveyId) -> Result<SurveySummary> {
    let found = managed(client, event).await?.into_iter().find(|summary| summary.survey_id == Some(survey));
    found.ok_or_else(|| {
        Error::not_found(format!("Event {event} has no survey {survey}.")).because(Cause::Unknown(IdKind::Survey))
    })
}
