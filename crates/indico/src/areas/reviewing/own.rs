//! Whether the caller reviews for an event.

use indico_model::ids::EventId;
use indico_model::{Code, Result};

use crate::html::numbers_after;
use crate::http::{Client, Route};

pub const IS_REVIEWER: Route = Route::group(&[OWN_TRACKS, OWN_PAPERS]);
const OWN_TRACKS: Route = Route::get("event/{event}/abstracts/reviewing/");
const OWN_PAPERS: Route = Route::get("event/{event}/papers/reviewing/");

/// Of abstracts or papers; conveners, judges and paper managers count.
pub async fn is_reviewer(client: &Client, event: EventId) -> Result<bool> {
    let page = async |route: Route| match client.read(route.at(&[&event])).page().await {
        Err(error) if error.is_denial() || error.code == Code::Disabled => Ok(None),
        page => page.map(Some),
    };
    let (tracks, papers) = tokio::try_join!(page(OWN_TRACKS), page(OWN_PAPERS))?;
    // Anyone may open the first page, but only the team the second.
    let has_track = tracks.is_some_and(|page| numbers_after::<u32>(&page, "/abstracts/reviewing/").next().is_some());
    Ok(has_track || papers.is_some())
}
