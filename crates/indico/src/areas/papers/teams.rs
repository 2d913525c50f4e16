//! The event's teams of reviewers and judges, which only managers can see and change.

use indico_model::Result;
use indico_model::ids::EventId;
use scraper::Html;

use crate::form::{Fields, Form};
use crate::html::{select, text_of};
use crate::http::{Client, Route, Verb, Writer, confirm};
use crate::users::principals::{SEARCH_USERS, UserSearch};

const FORM: Route = Route::form("event/{event}/manage/papers/teams/", &["managers", "judges"]);
pub(super) const EDIT: Route = Route::group(&[FORM, SEARCH_USERS]);
pub(super) const NAMES: Route = Route::get("event/{event}/manage/papers/teams/competences");
const LAYOUT_PATH: &str = "event/{event}/manage/papers/enable/layout";
const LAYOUT_ON: Route = Route::new(Verb::Put, LAYOUT_PATH);
const LAYOUT_OFF: Route = Route::new(Verb::Delete, LAYOUT_PATH);
pub const SET_LAYOUT_REVIEWING: Route = Route::group(&[LAYOUT_ON, LAYOUT_OFF, FORM]);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum PaperRole {
    ContentReviewer,
    Judge,
    LayoutReviewer,
}

impl PaperRole {
    pub fn name(self) -> &'static str {
        match self {
            Self::ContentReviewer => "content_reviewer",
            Self::Judge => "judge",
            Self::LayoutReviewer => "layout_reviewer",
        }
    }

    /// The name of its team, in the form and to callers.
    pub(super) fn team(self) -> String {
        format!("{}s", self.name())
    }
}

pub(super) struct TeamsForm {
    form: Form,
    pub search: UserSearch,
}

impl TeamsForm {
    pub async fn load(client: &Client, event: EventId) -> Result<Self> {
        let markup = client.read(FORM.at(&[&event])).page().await?;
        let form = Form::with_fields(FORM.at(&[&event]), Fields::read(&markup));
        Ok(Self { form, search: UserSearch::offered_by(client, &markup) })
    }

    /// A kind of reviewing that is off has no team.
    pub fn has(&self, role: PaperRole) -> bool {
        self.form.has(&role.team())
    }

    /// Nobody is ever taken off, as Indico would drop their assignments.
    pub fn add(&mut self, role: PaperRole, identifier: &str) -> Result<()> {
        let mut members: Vec<String> = self.form.json(&role.team())?;
        if members.iter().any(|member| member == identifier) {
            return Ok(());
        }
        members.push(identifier.to_owned());
        self.form.set_json(&role.team(), &members)
    }

    pub async fn save(mut self, writer: &Writer) -> Result<()> {
        self.form.save(writer, "adding people to the reviewing teams").await
    }
}

/// The full names of all who are on any team.
pub(super) async fn names(client: &Client, event: EventId) -> Result<Vec<String>> {
    let page = Html::parse_document(&client.read(NAMES.at(&[&event])).page().await?);
    Ok(select(page.root_element(), ".competences-user").into_iter().map(text_of).collect())
}

pub async fn has_layout_reviewing(client: &Client, event: EventId) -> Result<bool> {
    Ok(TeamsForm::load(client, event).await?.has(PaperRole::LayoutReviewer))
}

/// Says whether it was on before.
pub async fn set_layout_reviewing(writer: &Writer, event: EventId, on: bool) -> Result<bool> {
    if has_layout_reviewing(writer, event).await? == on {
        return Ok(on);
    }
    let route = if on { LAYOUT_ON } else { LAYOUT_OFF };
    let sent = writer.write(route.at(&[&event]), "switching layout reviewing").done().await;
    confirm(sent, async { Ok((has_layout_reviewing(writer, event).await? == on).then_some(!on)) }).await
}
