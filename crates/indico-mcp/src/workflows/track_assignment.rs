//! The record of a contribution's move to another track, which is on no form.

use indico::contributions::{self, Contribution};
use indico::undo::{Record, Reversal, Undoing, changed_since, must_restore};
use indico::{Route, tracks};
use indico_model::ids::{ContributionId, EventId, TrackId};
use indico_model::{Changes, Error, Result};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct TrackChanged {
    pub event: EventId,
    pub contribution: ContributionId,
    pub before: Option<TrackId>,
    pub written: Option<TrackId>,
}

impl Record for TrackChanged {
    const KIND: &'static str = "contribution_track_changed";
    const ROUTES: Route = Route::group(&[contributions::SET_SESSION_OR_TRACK, tracks::LIST_TITLES]);

    async fn reverse(self, undoing: &Undoing) -> Result<Reversal> {
        let (client, Self { event, contribution, before, written }) = (&undoing.client, self);
        let (now, tracks) =
            tokio::try_join!(Contribution::read(client, event, contribution), tracks::list_titles(client, event))?;
        let (thing, present) = (now.name(), now.track.unwrap_or_default());
        let is_due = must_restore(&thing, "track", [&before, &written], &now.track_id);
        if !is_due.map_err(|_| changed_since(&thing, "track", &present))? {
            return Ok(Reversal::default());
        }
        let track = tracks.into_iter().find(|track| Some(track.id) == before);
        if before.is_some() && track.is_none() {
            return Err(Error::conflict(format!("The track that {thing} had has been deleted since.")));
        }
        let mut changes = Changes::default();
        changes.note("track", present.as_str(), track.as_ref().map_or("", |track| &track.title));
        Ok(Reversal::new(vec![(thing, changes)], async move |writer| {
            contributions::set_track(&writer, event, contribution, track.as_ref()).await.map(drop)
        }))
    }
}
