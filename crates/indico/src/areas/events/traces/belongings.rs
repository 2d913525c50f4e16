//! What is under an event besides its programme and material. Indico logs little of it, and 3.3.6 less.

use futures::future::try_join_all;
use indico_model::ids::EventId;
use indico_model::{Code, Result};
use scraper::Html;
use serde_json::Value;

use super::digest;
use crate::events::features::{self, Holdings};
use crate::html::{select, text_of};
use crate::http::{Client, Route};
use crate::layout::{LAYOUT, MENU};

const BOOKINGS: Route = Route::get("event/{event}/manage/rooms/");
const VIDEO_CALLS: Route = Route::get("event/{event}/manage/videoconference/");
const REMINDERS: Route = Route::get("event/{event}/manage/reminders/");
const TRACKS: Route = Route::get("event/{event}/manage/tracks/");
const QUESTIONNAIRE: Route = Route::get("event/{event}/manage/surveys/{survey}/questionnaire/survey.json");
pub(super) const READ: Route =
    Route::group(&[BOOKINGS, VIDEO_CALLS, REMINDERS, TRACKS, MENU, LAYOUT, QUESTIONNAIRE, features::READ]);

/// One thing, told without ids, so that a copy's equals its original's.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Belonging {
    /// The module under which the log has such things.
    pub module: &'static str,
    /// Such as `the track "Mosses"`.
    pub words: String,
    /// What the words leave out. `None` for a thing that Indico never copies.
    pub content: Option<String>,
}

impl Belonging {
    pub fn new(module: &'static str, words: impl Into<String>) -> Self {
        Self { module, words: words.into(), content: Some(String::new()) }
    }

    fn never_copied(self) -> Self {
        Self { content: None, ..self }
    }
}

/// For managers only.
pub async fn belongings(client: &Client, event: EventId) -> Result<Vec<Belonging>> {
    type Describe = fn(String) -> Belonging;
    let pages: [(Route, &str, Describe); 6] = [
        (BOOKINGS, ".js-bookings-table tbody tr:not(.disabled) td:first-child", |room| {
            Belonging::new("Room Booking", format!("a booking of {room}")).never_copied()
        }),
        (VIDEO_CALLS, ".vc-room-entry td:nth-child(3)", |name| {
            Belonging::new("Videoconference", format!("the video call {name:?}"))
        }),
        (REMINDERS, ".reminders .group-list > li", |_| Belonging::new("Reminder", "a reminder")),
        (TRACKS, ".track-row .i-box-title", |title| Belonging::new("Tracks", format!("the track {title:?}"))),
        (MENU, ".menu-entry .delete-entry", |_| Belonging::new("Menu", "a page or link in its menu")),
        (LAYOUT, "input.change-trigger[value=initial-file]", |_| Belonging::new("Layout", "a logo or stylesheet")),
    ];
    let listed = pages.map(|(route, css, describe)| async move {
        let page = match client.read(route.at(&[&event])).page().await {
            // The site or this type of event does not have that part.
            Err(error) if matches!(error.code, Code::NotFound | Code::Disabled) => String::new(),
            page => page?,
        };
        Ok(select(Html::parse_document(&page).root_element(), css).into_iter().map(text_of).map(describe).collect())
    });
    let (listed, in_features): (Vec<Vec<_>>, _) = tokio::try_join!(try_join_all(listed), in_features(client, event))?;
    Ok(listed.into_iter().flatten().chain(in_features).collect())
}

async fn in_features(client: &Client, event: EventId) -> Result<Vec<Belonging>> {
    use features::Feature::{Abstracts, Papers, Registration, Surveys};

    let held = features::enabled(client, event).await?.into_iter().map(|feature| async move {
        let (module, form, submission) = match feature {
            Abstracts => ("Abstracts", "", "an abstract"),
            Papers => ("Papers", "", "a paper"),
            Registration => ("Registration", "a registration form", "a registration"),
            Surveys => ("Surveys", "a survey", "an answer to a survey"),
            features::Feature::Payment => ("Payment", "a registration form", "a payment"),
        };
        let (held, thing) = (Holdings::read(client, event, feature).await?, |words| Belonging::new(module, words));
        let counted = [
            (held.ids.len(), thing(form)),
            (held.open_count, thing("a form that is open")),
            (
                held.submission_count,
                if feature == Registration { thing(submission) } else { thing(submission).never_copied() },
            ),
            (held.call_dates.len(), thing("a date for a call")),
            (held.question_count, thing("a question for reviewers")),
        ];
        let mut things: Vec<_> = counted.into_iter().flat_map(|(count, thing)| vec![thing; count]).collect();
        if feature == Surveys {
            things.extend(questionnaires(client, event, &held).await?);
        }
        Ok(things)
    });
    let held: Result<Vec<_>> = try_join_all(held.collect::<Vec<_>>()).await;
    Ok(held?.concat())
}

async fn questionnaires(client: &Client, event: EventId, surveys: &Holdings) -> Result<Vec<Belonging>> {
    let files = surveys.ids.iter().map(|id| client.read(QUESTIONNAIRE.at(&[&event, &id.to_string()])).json::<Value>());
    let questions =
        |file| Belonging { content: Some(digest(&file)), ..Belonging::new("Surveys", "questions in a survey") };
    Ok(try_join_all(files.collect::<Vec<_>>()).await?.into_iter().map(questions).collect())
}
