//! What an export with sessions leaves out: sessions without a block, and a session's contributions that are in none.

use std::collections::HashSet;

use futures::future::try_join_all;
use indico_model::ids::{EventId, SessionId};
use indico_model::{Code, EventType, Result, if_allowed};

use super::export::WITH_CONTRIBUTIONS;
use super::{ContentItem, Contents};
use crate::contributions::{self, Contribution};
use crate::events::Event;
use crate::form::Fields;
use crate::http::{Client, Route};
use crate::{Owner, material, minutes, sessions};

pub(super) const OMITTED: Route = Route::group(&[
    contributions::LIST_FOR_MANAGERS,
    sessions::LIST,
    CONTRIBUTION_FILTER,
    minutes::READ,
    material::LIST,
]);
/// The dialog that filters a conference's list of contributions: the one light page that names every session to a
/// reader.
const CONTRIBUTION_FILTER: Route = Route::get("event/{event}/contributions/customize");

pub(super) struct Omitted {
    contributions: Vec<ContentItem>,
    /// All sessions, with their titles. Only managers get them.
    sessions: Option<Vec<(SessionId, String)>>,
}

impl Omitted {
    pub async fn read(client: &Client, event: EventId) -> Result<Self> {
        // The managers' list shows, at a tenth of the cost, whether a second export would add anything.
        let contributions = async {
            let is_omitted =
                |contribution: &Contribution| contribution.session_id.is_some() && contribution.block.is_none();
            match contributions::list_for_managers(client, event).await? {
                Some(contributions) if !contributions.iter().any(is_omitted) => Ok(Vec::new()),
                _ => Ok(Event::read_as::<Contents>(client, event, WITH_CONTRIBUTIONS).await?.parts),
            }
        };
        let (contributions, sessions) =
            tokio::try_join!(contributions, client.if_entitled(sessions::list(client, event)))?;
        let sessions = sessions.map(|all| all.into_iter().map(|session| (session.id, session.title)).collect());
        Ok(Self { contributions, sessions })
    }

    pub async fn add_to(self, client: &Client, mut contents: Contents) -> Result<Contents> {
        let event = contents.event.id;
        let exported: HashSet<_> = contents.parts.iter().map(|part| part.owner).collect();
        let sessions = match self.sessions {
            None if contents.event.kind == EventType::Conference => sessions_in_filter(client, event).await?,
            sessions => sessions.unwrap_or_default(),
        };
        let blockless = sessions.into_iter().filter(|(id, _)| !exported.contains(&Owner::Session(event, *id)));
        let parts =
            blockless.map(|(id, title)| async move { if_allowed(blockless_session(client, event, id, title).await) });
        contents.parts.extend(try_join_all(parts).await?.into_iter().flatten());
        contents.parts.extend(self.contributions);
        Ok(contents.in_order())
    }
}

/// None where the conference does not show its list of contributions.
async fn sessions_in_filter(client: &Client, event: EventId) -> Result<Vec<(SessionId, String)>> {
    let dialog = match client.read(CONTRIBUTION_FILTER.at(&[&event])).page().await {
        // A draft's is a 404.
        Err(error) if error.is_denial() || error.code == Code::NotFound => return Ok(Vec::new()),
        dialog => dialog?,
    };
    let fields = Fields::read(&dialog);
    let choices = fields.field("field_session").into_iter().flat_map(|field| &field.choices);
    Ok(choices.filter_map(|choice| Some((choice.value.parse().ok()?, choice.label.clone()))).collect())
}

async fn blockless_session(client: &Client, event: EventId, id: SessionId, title: String) -> Result<ContentItem> {
    let (owner, url) = (Owner::Session(event, id), sessions::url(client, event, id));
    let (note, material) =
        tokio::try_join!(minutes::read_of_existing(client, owner), material::folders_of(client, owner))?;
    let (start, description, speakers, session) = Default::default();
    Ok(ContentItem {
        owner,
        title,
        start,
        description,
        speakers,
        session,
        note,
        material,
        has_unlisted_material: true,
        url,
    })
}
