//! A contribution's session and track, which are on no form.

use indico_model::Result;
use indico_model::ids::{ContributionId, EventId, SessionId};
use indico_model::text::fold;
use serde_json::{Value, json};

use super::{Contribution, READ};
use crate::http::{Route, Verb, Writer, confirm};
use crate::tracks::Track;

pub const SET_SESSION_OR_TRACK: Route =
    Route::new(Verb::Patch, "event/{event}/manage/contributions/{contribution}").also(&[READ]);

/// A scheduled contribution loses its slot unless that is in a block of the new session.
pub async fn set_session(
    writer: &Writer,
    event: EventId,
    contribution: ContributionId,
    session: Option<SessionId>,
) -> Result<Contribution> {
    let action = match session {
        Some(session) => format!("putting talk {contribution} into session {session}"),
        None => format!("taking talk {contribution} out of its session"),
    };
    patch(writer, event, contribution, json!({"session_id": session}), action, |contribution| {
        contribution.session_id == session
    })
    .await
}

pub async fn set_track(
    writer: &Writer,
    event: EventId,
    contribution: ContributionId,
    track: Option<&Track>,
) -> Result<Contribution> {
    let body = json!({"track_id": track.map(|track| track.id)});
    let landed =
        |contribution: &Contribution| contribution.track.as_deref().map(fold) == track.map(|track| fold(&track.title));
    patch(writer, event, contribution, body, format!("setting the track of talk {contribution}"), landed).await
}

async fn patch(
    writer: &Writer,
    event: EventId,
    contribution: ContributionId,
    body: Value,
    action: String,
    landed: impl FnOnce(&Contribution) -> bool,
) -> Result<Contribution> {
    let sent = writer.write(SET_SESSION_OR_TRACK.at(&[&event, &contribution]), action).body(body).done().await;
    confirm(sent, async { Ok(Some(Contribution::read(writer, event, contribution).await?).filter(landed)) }).await
}
