//! Contributions as their managers read them back, to check what a write made.

use futures::future::try_join_all;
use indico_model::ids::{ContributionId, EventId, SessionId, TrackId};
use indico_model::time::Timestamp;
use indico_model::{Place, Result, if_allowed, if_found};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::wire::Named;
use super::{CustomField, READ, edit};
use crate::form::Form;
use crate::http::{Client, Route, Verb};
use crate::people::ListedPerson;

const READ_SOME: Route = Route::new(Verb::ReadByPost, "event/{event}/manage/contributions/contributions.json");
pub(crate) const READ_STORED: Route = Route::group(&[READ_SOME, READ, edit::EDIT, super::EDIT_SUBCONTRIBUTION]);

/// A contribution's JSON, with the details that only its managers get.
#[derive(Deserialize)]
pub(crate) struct StoredContribution {
    pub id: ContributionId,
    pub title: String,
    pub(super) description: String,
    pub(super) start_dt: Option<Timestamp>,
    /// Seconds.
    pub(super) duration: f64,
    session: Option<Named<SessionId>>,
    pub(super) inherit_location: bool,
    #[serde(flatten)]
    pub(super) place: Place,
    persons: Vec<Map<String, Value>>,
    pub(super) track: Option<Named<TrackId>>,
    pub(super) r#type: Option<Named<u32>>,
    pub(super) keywords: Vec<String>,
    pub(super) code: String,
    pub(super) board_number: String,
    pub(super) custom_fields: Vec<CustomField>,
}

impl StoredContribution {
    /// Those of `ids` that exist. The event's managers need one request for them all.
    pub async fn read_all(client: &Client, event: EventId, ids: &[ContributionId]) -> Result<Vec<Self>> {
        if ids.is_empty() {
            return Ok(Vec::new());
        }
        let request = client.read(READ_SOME.at(&[&event])).field_for_each("contribution_id", ids);
        if let Some(all) = if_allowed(request.json().await)? {
            return Ok(all);
        }
        let read = async |id: &ContributionId| if_found(client.read(READ.at(&[&event, id])).json::<Self>().await);
        Ok(try_join_all(ids.iter().map(read).collect::<Vec<_>>()).await?.into_iter().flatten().collect())
    }

    /// Whether it has anything that an import cannot give it.
    pub fn has_details(&self) -> bool {
        let has_text = !self.description.is_empty() || !self.board_number.is_empty();
        has_text || !self.inherit_location || !self.persons.is_empty() || self.r#type.is_some()
    }

    pub fn session_id(&self) -> Option<SessionId> {
        self.session.as_ref().map(|session| session.id)
    }

    pub fn people(&self) -> Vec<ListedPerson> {
        self.persons.iter().cloned().map(ListedPerson::in_json).collect()
    }
}

/// Whether a contribution has external ids, which its JSON does not tell.
pub(crate) async fn has_references(client: &Client, event: EventId, contribution: ContributionId) -> Result<bool> {
    let form = Form::load(client, edit::EDIT.at(&[&event, &contribution])).await?;
    Ok(!form.json::<Vec<Value>>("references")?.is_empty())
}
