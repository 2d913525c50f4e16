use indico::abstracts::teams::{self, Team};
use indico::tracks::{self, Track};
use indico_model::Code;

use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "List a conference's tracks with their track_id and, for managers, who reviews them.";
    Tool::read("list_tracks", description, run).lists(&["tracks"]).routes(&[tracks::LIST, teams::READ])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
}

#[derive(Serialize)]
struct Tracks {
    event_id: EventId,
    every_track: Option<TeamResult>,
    tracks: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    track_id: TrackId,
    title: String,
    code: String,
    description: String,
    #[serde(flatten)]
    team: Option<TeamResult>,
}

#[derive(Serialize)]
struct TeamResult {
    reviewers: Vec<String>,
    conveners: Vec<String>,
}

async fn run(call: Call, Parameters { event_id }: Parameters) -> Result<Tracks> {
    let (tracks, teams) = tokio::join!(tracks::list(call.client(), event_id), teams::read(call.client(), event_id));
    // Tracks exist without a call for abstracts, and for people who may not see its teams.
    let (tracks, mut teams) = match teams {
        Err(error) if error.is_denial() || error.code == Code::Disabled => (tracks?, Default::default()),
        teams => (tracks?, teams?),
    };
    let mut team_of =
        |track| teams.remove(&track).map(|Team { reviewers, conveners }| TeamResult { reviewers, conveners });
    let row = |Track { id, title, code, description }| Row {
        track_id: id,
        title,
        code,
        description,
        team: team_of(Some(id)),
    };
    let tracks = tracks.into_iter().map(row).collect();
    Ok(Tracks { event_id, every_track: team_of(None), tracks })
}
