//! The event's teams of reviewers and judges, which only managers can see and change.

use indico_model::Result;
use indico_model::ids::{EventId, UserId};
use serde::{Deserialize, Serialize};

use crate::form::Form;
use crate::html::{select, text_of};
use crate::http::{Client, Route, Writer};
use crate::users::principals::{SEARCH_USERS, UserSearch, user_id_of};

pub(super) const FORM: Route = Route::form("event/{event}/manage/papers/teams/", &["managers", "judges"]);
pub(super) const EDIT: Route = Route::group(&[FORM, SEARCH_USERS]);
pub(super) const NAMES: Route = Route::get("event/{event}/manage/papers/teams/competences");

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PaperRole {
    ContentReviewer,
    Judge,
    LayoutReviewer,
}

impl PaperRole {
    pub(super) const ALL: [Self; 3] = [Self::ContentReviewer, Self::LayoutReviewer, Self::Judge];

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
        let (form, markup) = Form::load_with_markup(client, FORM.at(&[&event])).await?;
        Ok(Self { form, search: UserSearch::offered_by(client, &markup) })
    }

    /// A kind of reviewing that is off has no team.
    pub fn has(&self, role: PaperRole) -> bool {
        self.form.has(&role.team())
    }

    pub fn identifiers(&self, role: PaperRole) -> Result<Vec<String>> {
        self.form.json(&role.team())
    }

    pub fn members(&self, role: PaperRole) -> Result<Vec<UserId>> {
        Ok(self.identifiers(role)?.iter().filter_map(|member| user_id_of(member)).collect())
    }

    /// Says whether they were on the team. Indico drops all their assignments in that role.
    pub fn remove(&mut self, role: PaperRole, user: UserId) -> Result<bool> {
        let members = self.identifiers(role)?;
        let others: Vec<_> = members.iter().filter(|member| user_id_of(member) != Some(user)).collect();
        self.form.set_json(&role.team(), &others)?;
        Ok(others.len() < members.len())
    }

    pub fn add(&mut self, role: PaperRole, identifier: &str) -> Result<()> {
        let mut members = self.identifiers(role)?;
        if members.iter().any(|member| member == identifier) {
            return Ok(());
        }
        members.push(identifier.to_owned());
        self.form.set_json(&role.team(), &members)
    }

    pub async fn save(mut self, writer: &Writer, action: &str) -> Result<()> {
        self.form.save(writer, action).await
    }
}

/// The full names of all who are on any team.
pub(super) async fn names(client: &Client, event: EventId) -> Result<Vec<String>> {
    let page = client.read(NAMES.at(&[&event])).document().await?;
    Ok(select(page.root_element(), ".competences-user").into_iter().map(text_of).collect())
}
