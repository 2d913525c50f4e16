mod own;
mod page;
mod protected;
mod slots;

use indico_model::ids::{ContributionId, EventId, PublicId};
use indico_model::{Cause, Error, IdKind, Result, if_found};
use serde::Deserialize;
use serde::de::IgnoredAny;

pub use own::{OWN, OwnContribution, own};
pub use page::{ContributionPage, PAGE};
pub(crate) use protected::{PROTECTED, protected_among};
pub use slots::{SLOTS, Slot, Slots, timetable_with_posters};

use super::Contribution;
use super::wire::{Exported, Full};
use crate::Owner;
use crate::events::{self, Event};
use crate::http::{Client, Route};
use crate::timetable::{self, Timetable};

pub const READ: Route = Route::get("event/{event}/contributions/{contribution}.json");
pub const LIST_FOR_MANAGERS: Route = Route::get("event/{event}/manage/contributions/contributions.json");
pub const LIST: Route = Route::group(&[LIST_FOR_MANAGERS, events::READ, timetable::READ, PROTECTED]);

/// With more contributions, an event's export takes Indico seconds.
pub const MOST_IN_A_QUICK_EXPORT: usize = 150;

impl Contribution {
    pub async fn read(client: &Client, event: EventId, contribution: ContributionId) -> Result<Self> {
        client
            .read(READ.at(&[&event, &contribution]))
            .json::<Full>()
            .await
            .map(Self::from)
            .map_err(|error| explain_missing(error, event, contribution))
    }
}

/// People often give a contribution's visible number for its id.
pub(super) fn explain_missing(error: Error, event: EventId, contribution: ContributionId) -> Error {
    let missing = Error::not_found(format!("Event {event} has no talk with contribution_id {contribution}."));
    error.or_missing(missing.because(Cause::Unknown(IdKind::Contribution)))
}

/// Every contribution that the caller may see, by the cheapest route that they may use.
pub async fn list(client: &Client, event: EventId) -> Result<Vec<Contribution>> {
    match list_for_managers(client, event).await? {
        Some(contributions) => Ok(contributions),
        None => list_from_export(client, event, false).await,
    }
}

/// The same with their subcontributions, for which a manager pays only in an event that has some.
pub async fn list_with_subcontributions(client: &Client, event: EventId) -> Result<Vec<Contribution>> {
    let (listed, may_have_any) =
        tokio::try_join!(list_for_managers(client, event), super::may_have_subcontributions(client, event))?;
    let Some(mut contributions) = listed else { return list_from_export(client, event, true).await };
    if may_have_any {
        let mut by_contribution = super::subcontributions_in(client, event).await?;
        for contribution in &mut contributions {
            contribution.subcontributions = by_contribution.remove(&contribution.id).unwrap_or_default();
        }
    }
    Ok(contributions)
}

/// Ten times faster than the export; `None` for anyone but a manager, and on releases without it.
pub async fn list_for_managers(client: &Client, event: EventId) -> Result<Option<Vec<Contribution>>> {
    let listed = client.if_entitled(client.read(LIST_FOR_MANAGERS.at(&[&event])).json::<Vec<Full>>()).await;
    Ok(if_found(listed)?.flatten().map(|all| all.into_iter().map(Contribution::from).collect()))
}

pub async fn list_from_export(
    client: &Client,
    event: EventId,
    with_subcontributions: bool,
) -> Result<Vec<Contribution>> {
    #[derive(Deserialize)]
    struct Programme {
        contributions: Vec<Exported>,
        /// Only managers get it.
        allowed: Option<IgnoredAny>,
    }

    let detail = if with_subcontributions { "subcontributions" } else { "contributions" };
    let Programme { contributions, allowed } = Event::read_as(client, event, detail).await?;
    let mut contributions: Vec<_> = contributions.into_iter().map(Contribution::from).collect();
    if allowed.is_none() {
        let owner = |contribution: &Contribution| Owner::Contribution(event, contribution.id);
        let protected = protected_among(client, contributions.iter().map(owner).collect()).await?;
        contributions.retain(|contribution| !protected.contains(&owner(contribution)));
    }
    // A draft looks empty here; the timetable can tell.
    if contributions.is_empty() && Timetable::read(client, event).await?.is_partial {
        return Err(
            Error::unpublished(format!("The programme of event {event} is a draft.")).because(Cause::PartialDraft)
        );
    }
    Ok(contributions)
}

/// Indico has no lookup by number. Each source here costs several times the one before.
pub async fn numbered(client: &Client, event: EventId, wanted: PublicId) -> Result<ContributionId> {
    let contributions = match list_for_managers(client, event).await? {
        Some(contributions) => contributions,
        None => {
            if let Some(id) = Slots::read(client, &[event]).await?.numbered(wanted) {
                return Ok(id);
            }
            list_from_export(client, event, false).await?
        }
    };
    let found =
        contributions.iter().find(|contribution| contribution.public_id == wanted).map(|contribution| contribution.id);
    found.ok_or_else(|| Error::not_found(format!("Event {event} has no talk number {wanted} that you may see.")))
}
