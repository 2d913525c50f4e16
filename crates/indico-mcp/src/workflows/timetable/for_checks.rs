//! Reads as much of a programme as its checks need.

use indico::Client;
use indico::contributions::{self, Contribution};
use indico::timetable::Timetable;
use indico_agenda::checks::ProblemKind;
use indico_model::ids::EventId;
use indico_model::{Result, if_allowed};

use super::LiveProgramme;
use crate::workflows::sessions::warn_if_partial;

impl LiveProgramme {
    /// No `kinds` means all.
    pub async fn read_for_checks(client: &Client, event: EventId, kinds: &[ProblemKind]) -> Result<Self> {
        let ((event, timetable), contributions) =
            tokio::try_join!(Timetable::read_for_editing(client, event), contributions_for(client, event, kinds))?;
        warn_if_partial(client, &timetable);
        let mut live = Self::of(client, event, timetable);
        live.merge(contributions.iter().cloned());
        live.adopt_subcontributions(&contributions);
        Ok(live)
    }
}

/// In a draft, a coordinator gets none.
async fn contributions_for(client: &Client, event: EventId, kinds: &[ProblemKind]) -> Result<Vec<Contribution>> {
    let wants = |needs: fn(ProblemKind) -> bool| kinds.is_empty() || kinds.iter().copied().any(needs);
    if !wants(|kind| !kind.needs_only_slots()) {
        return Ok(Vec::new());
    }
    let read = if wants(ProblemKind::needs_subcontributions)
        && contributions::may_have_subcontributions(client, event).await?
    {
        contributions::list_from_export(client, event, true).await
    } else {
        contributions::list(client, event).await
    };
    Ok(if_allowed(read)?.unwrap_or_default())
}
