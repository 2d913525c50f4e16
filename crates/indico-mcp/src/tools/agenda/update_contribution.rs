use indico::contributions::{self, Contribution, ContributionEdit, Track};
use indico::people::PeopleEdit;
use indico::text::pick;
use indico::{Changes, Client, Minutes, Place, Title};

use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description =
        "Change a talk; what is not given stays. People keep every detail and right that the call does not mention.";
    let routes = &[contributions::EDIT, contributions::TRACKS, contributions::SET_SESSION_OR_TRACK];
    Tool::new("update_contribution", Effect::Update, description, run).routes(routes)
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    contribution_id: ContributionId,
    title: Option<Title>,
    description: Option<String>,
    duration_minutes: Option<Minutes>,
    #[serde(flatten)]
    people: PeopleEdit,
    #[serde(flatten)]
    place: Place,
    /// By name, as is type; empty for none.
    track: Option<String>,
    r#type: Option<String>,
    keywords: Option<Vec<String>>,
}

#[derive(Serialize)]
struct Updated {
    event_id: EventId,
    contribution_id: ContributionId,
    title: String,
    url: String,
    changed: Changes,
}

async fn run(call: Call, given: Parameters) -> Result<Updated> {
    let Parameters { event_id, contribution_id, title, description, people, place, keywords, .. } = given;
    let client = call.client();
    let edit = ContributionEdit {
        title,
        description,
        duration: given.duration_minutes,
        people,
        place,
        kind: given.r#type,
        keywords,
    };
    let (edit, track_change) = tokio::try_join!(
        edit.prepare(client, event_id, contribution_id),
        prepare_track(client, event_id, contribution_id, given.track)
    )?;

    let (title, mut changed) = (edit.title(), call.save(edit).await?);
    if let Some((from, to)) = track_change {
        let stored = contributions::set_track(client, event_id, contribution_id, to.as_ref()).await?.track;
        changed.note("track", from.unwrap_or_default(), stored.unwrap_or_default());
    }
    Ok(Updated {
        event_id,
        contribution_id,
        title,
        url: contributions::url(client, event_id, contribution_id),
        changed,
    })
}

/// The talk's current track and the wanted one, if one is given.
async fn prepare_track(
    client: &Client,
    event: EventId,
    talk: ContributionId,
    name: Option<String>,
) -> Result<Option<(Option<String>, Option<Track>)>> {
    let Some(name) = name else { return Ok(None) };
    let (talk, tracks) =
        tokio::try_join!(Contribution::read(client, event, talk), contributions::tracks(client, event))?;
    let wanted = (!name.trim().is_empty()).then(|| pick(&tracks, &name, |track| vec![&track.title]).cloned());
    Ok(Some((talk.track, wanted.transpose().map_err(|error| error.about("track"))?)))
}
