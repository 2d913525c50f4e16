use indico::abstracts::teams::{self, Member, Role, TeamsEdit};
use indico::events;
use indico::reviewing::access_gained;
use indico::tracks::{self, NewTrack};
use indico_model::{Email, Title};

use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Create a track, with its reviewers. set_call_for_abstracts changes those later.";
    Tool::old_write("create_track", Effects::ADDS, description, run).routes(&[
        tracks::CREATE,
        teams::EDIT,
        events::READ,
    ])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    title: Title,
    code: Option<String>,
    description: Option<String>,
    /// Emails of Indico accounts.
    reviewers: Option<Vec<Email>>,
    /// Emails of those who see all of the track's reviews.
    conveners: Option<Vec<Email>>,
}

#[derive(Serialize)]
struct Created {
    event_id: EventId,
    track_id: TrackId,
    title: Title,
    reviewers: Option<Vec<Email>>,
    conveners: Option<Vec<Email>>,
}

async fn run(call: Call, given: Parameters) -> Result<Created> {
    let Parameters { event_id, title, code, description, reviewers, conveners } = given;
    let client = call.client();
    let members =
        [(&reviewers, Role::Reviewer), (&conveners, Role::Convener)].into_iter().flat_map(|(emails, role)| {
            emails.iter().flatten().map(move |email| Member { email: email.clone(), track_id: None, role: Some(role) })
        });
    let members: Vec<_> = members.collect();
    let team = TeamsEdit::prepare(client, event_id, &members, &[]).await?;
    let track_id = NewTrack { title: title.clone(), code, description }
        .prepare(client, event_id)
        .await?
        .create(client.old_writer())
        .await?;
    let joining = team.joining();
    let staffed = team.for_track(track_id).save(client, event_id).await;
    staffed.map_err(|error| error.and(format_args!("The track exists (track_id {track_id}).")))?;
    if let Some(gain) = access_gained(client, event_id, &joining).await {
        call.warn(gain);
    }
    Ok(Created { event_id, track_id, title, reviewers, conveners })
}
