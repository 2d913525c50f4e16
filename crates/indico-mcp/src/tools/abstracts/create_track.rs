use indico::abstracts::teams::{self, TeamsEdit, TeamsUpdate};
use indico::tracks::{self, NewTrack, TrackValues};
use indico_model::reviewing::{TrackMember, TrackRole};
use indico_model::{Email, Title};

use crate::tools::prelude::*;
use crate::workflows::{reviewing_teams, track_creation};

pub fn tool() -> Tool {
    let description = "Create a track. To give it reviewers or conveners, use set_call_for_abstracts first. \
                       update_track changes it later.";
    // A second track of the same title is refused.
    let effects = Effects { repeatable: true, ..Effects::ADDS };
    let routes = &[tracks::CREATE, teams::EDIT, reviewing_teams::ROUTES];
    Tool::write("create_track", effects, description, prepare).routes(routes)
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
    reviewers: Vec<Email>,
    conveners: Vec<Email>,
}

struct Creation {
    event_id: EventId,
    title: Title,
    reviewers: Vec<Email>,
    conveners: Vec<Email>,
    track: NewTrack,
    team: TeamsUpdate,
}

async fn prepare(call: Call, given: Parameters) -> Result<Creation> {
    let Parameters { event_id, title, code, description, reviewers, conveners } = given;
    let (client, reviewers, conveners) = (call.client(), reviewers.unwrap_or_default(), conveners.unwrap_or_default());
    let mut team = TeamsEdit::default();
    for (emails, role) in [(&reviewers, TrackRole::Reviewer), (&conveners, TrackRole::Convener)] {
        team.add.extend(emails.iter().map(|email| TrackMember::of_every_track(email.clone(), role)));
    }
    let team = team.prepare(client, event_id).await.map_err(|it| Right::ManageEvent.in_place_of_lesser(it))?;
    reviewing_teams::warn_of_access(client, event_id, &team.joining()).await;
    let track = TrackValues { title: title.clone(), code, description }.prepare(client, event_id).await?;
    Ok(Creation { event_id, title, reviewers, conveners, track, team })
}

impl Change for Creation {
    async fn preview(&self, _: &Client) -> Result<Preview> {
        let mut changes = self.track.changes();
        changes.merge(Changes::creating(json!({"reviewers": self.reviewers, "conveners": self.conveners})));
        Ok(Preview::new(json!({"event_id": self.event_id, "title": self.title}), changes))
    }

    async fn apply(self, writer: &Writer) -> Result<Receipt> {
        let Self { event_id, title, reviewers, conveners, track, team } = self;
        let track_id = track_creation::create(writer, event_id, track).await?;
        let staffed = team.for_track(track_id).save(writer).await;
        staffed.map_err(|error| error.and(format_args!("The track exists (track_id {track_id}).")))?;
        Ok(Receipt::new(Created { event_id, track_id, title, reviewers, conveners }))
    }
}
