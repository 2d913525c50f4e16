//! Contributions, which users call talks.

mod create;
mod created;
mod creation_forms;
mod delete;
mod description;
mod edit;
mod edited;
mod filter;
mod placement;
mod read;
mod stored;
mod subcontribution_edit;
mod subcontribution_forms;
mod subcontribution_page;
mod subcontributions;
pub mod types;
mod wire;

use serde::Deserialize;

pub use create::{CREATE, LooseContribution, NewContribution, list_loose};
pub use created::{ContributionCreated, SubcontributionCreated};
pub use creation_forms::CreationForms;
pub use delete::{
    DELETE, DELETE_ALL, DELETE_SUBCONTRIBUTION, delete, delete_all, delete_subcontribution, require_right_to_delete,
};
pub use edit::{ContributionEdit, EDIT, SET_LENGTH, resize};
pub(crate) use edit::{PEOPLE, set_length};
pub use edited::{ContributionEdited, SubcontributionEdited};
pub(crate) use filter::{FILTER_LIST, without_list};
pub use placement::{SET_SESSION_OR_TRACK, set_session, set_track};
pub use read::*;
pub(crate) use stored::{READ_STORED, StoredContribution, has_references};
pub use subcontribution_edit::{EDIT_SUBCONTRIBUTION, subcontribution_title};
pub use subcontribution_forms::{SubcontributionForms, WRITE_SUBCONTRIBUTION};
pub use subcontributions::{
    ANY_SUBCONTRIBUTIONS, SUBCONTRIBUTIONS, Subcontribution, may_have_subcontributions, subcontributions_in,
    subcontributions_of,
};

use crate::Client;
use indico_model::Place;
use indico_model::ids::{ContributionId, EventId, PublicId, SessionBlockId, SessionId, SubcontributionId, TrackId};
use indico_model::people::StoredPerson;
use indico_model::time::{SignedDuration, Timestamp};

#[derive(Debug, Clone)]
pub struct Contribution {
    pub id: ContributionId,
    pub public_id: PublicId,
    pub title: String,
    /// As stored: Markdown, or HTML in an old contribution.
    pub description: String,
    /// `None` while it is unscheduled.
    pub start: Option<Timestamp>,
    pub duration: SignedDuration,
    /// The export, which readers get lists from, names the session but has no id for it.
    pub session_id: Option<SessionId>,
    pub session_title: Option<String>,
    pub block: Option<SessionBlockId>,
    pub place: Place,
    pub people: Vec<StoredPerson>,
    pub track: Option<String>,
    /// Not in the export.
    pub track_id: Option<TrackId>,
    pub kind: Option<String>,
    pub keywords: Vec<String>,
    pub code: String,
    pub board_number: String,
    /// Not in the export.
    pub custom_fields: Vec<CustomField>,
    /// Only in the export, when asked for.
    pub subcontributions: Vec<Subcontribution>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct CustomField {
    pub name: String,
    pub value: serde_json::Value,
}

impl Contribution {
    /// For messages.
    pub fn name(&self) -> String {
        format!("talk {} {:?}", self.id, self.title)
    }

    pub fn end(&self) -> Option<Timestamp> {
        self.start?.checked_add(self.duration).ok()
    }

    pub fn speakers(&self) -> impl Iterator<Item = &StoredPerson> {
        self.people.iter().filter(|person| person.speaker == Some(true))
    }
}

/// The address of a contribution's page.
pub fn url(client: &Client, event: EventId, contribution: ContributionId) -> String {
    client.link(format_args!("event/{event}/contributions/{contribution}/"))
}

/// In a meeting it leads to the subcontribution's place on the event's page.
pub fn subcontribution_url(
    client: &Client,
    event: EventId,
    contribution: ContributionId,
    id: SubcontributionId,
) -> String {
    format!("{}subcontributions/{id}", url(client, event, contribution))
}
