//! Creating a track so that it can be taken back, which depends on the talks, abstracts and teams that use it.

use indico::abstracts::notifications::{self, Templates};
use indico::abstracts::{self, TeamsChanged, Usage};
use indico::tracks::{self, NewTrack, SentTrack};
use indico::undo::{Record, Reversal, Undoing, added_under, as_conflict};
use indico::{Route, Writer, contributions};
use indico_model::ids::{EventId, TrackId};
use indico_model::{Changes, Code, Result};
use serde::{Deserialize, Serialize};
use serde_json::json;

pub async fn create(writer: &Writer, event: EventId, track: NewTrack) -> Result<TrackId> {
    let record = TrackCreated { event, track: track.as_sent(), id: None };
    let writer = writer.recording(&record);
    let id = track.create(&writer).await?;
    writer.amend(&TrackCreated { id: Some(id), ..record });
    Ok(id)
}

#[derive(Serialize, Deserialize)]
pub struct TrackCreated {
    event: EventId,
    track: SentTrack,
    id: Option<TrackId>,
}

impl TrackCreated {
    /// Nothing while the event has no call for abstracts.
    async fn uses_in_reviewing(&self, undoing: &Undoing, id: TrackId) -> Result<Vec<String>> {
        let (client, event, teams) = (&undoing.client, self.event, undoing.records::<TeamsChanged>()?);
        let rules = async { Templates::read(client, event).await?.rules(client, event).await };
        match tokio::try_join!(Usage::read(client, event), TeamsChanged::count_others(client, event, id, &teams), rules)
        {
            Err(error) if error.code == Code::Disabled => Ok(Vec::new()),
            read => read.map(|(usage, others, rules)| {
                let team = (others > 0).then(|| "other reviewers or conveners".to_owned());
                let rule = rules.name_track(id).then(|| "a rule for mail to authors".to_owned());
                usage.of_track(id).into_iter().chain(team).chain(rule).collect()
            }),
        }
    }
}

impl Record for TrackCreated {
    const KIND: &'static str = "track_created";
    const ROUTES: Route = Route::group(&[
        tracks::DELETE,
        contributions::LIST,
        abstracts::EXPORT,
        TeamsChanged::ROUTES,
        notifications::READ_RULES,
    ]);

    async fn reverse(self, undoing: &Undoing) -> Result<Reversal> {
        let (client, event, title) = (&undoing.client, self.event, &self.track.title);
        let Some(id) = self.track.find(client, event, self.id).await? else { return Ok(Reversal::default()) };
        let thing = format!("track {id} {title:?}");
        let read = tokio::try_join!(
            self.track.require_unedited(client, event, id, &thing),
            contributions::list(client, event),
            self.uses_in_reviewing(undoing, id),
        );
        let ((), talks, mut uses) = read.map_err(|error| as_conflict(&thing, error))?;
        let talks = talks.iter().filter(|talk| talk.track.as_ref() == Some(title));
        uses.extend(talks.map(|talk| format!("the talk {:?}", talk.title)));
        added_under(&thing, uses)?;
        let changes = vec![(thing, Changes::removing(json!({"title": title})))];
        Ok(Reversal::new(changes, async move |writer| tracks::delete(&writer, event, id).await))
    }
}
