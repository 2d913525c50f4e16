//! Taking a submitted abstract back by deleting it. Its authors could only withdraw it, which leaves it on record.

use std::collections::BTreeSet;

use indico_model::ids::{AbstractId, EventId, TrackId, UserId};
use indico_model::reviewing::AbstractState;
use indico_model::time::Timestamp;
use indico_model::{Changes, Error, Result};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::list::{FILTER, export_as, without_list};
use super::{EXPORT, EXPORT_SOME, Heading, Usage, export_some};
use crate::http::{Client, Route, Verb, confirm};
use crate::undo::{Record, Reversal, Undoing, added_under, as_conflict, changed_since};
use crate::wire::WithId;
use crate::{contributions, users};

const DELETE: Route = Route::new(Verb::Post, "event/{event}/manage/abstracts/delete");

#[derive(Serialize, Deserialize)]
pub struct AbstractSubmitted {
    pub(super) event: EventId,
    pub(super) title: String,
    /// Of the abstracts that the caller could see.
    pub(super) highest_id: Option<AbstractId>,
    pub(super) id: Option<AbstractId>,
}

#[derive(Deserialize)]
struct Submission {
    #[serde(flatten)]
    heading: Heading,
    state: AbstractState,
    submitter: WithId<UserId>,
    modified_dt: Option<Timestamp>,
    submitted_for_tracks: Vec<WithId<TrackId>>,
    reviewed_for_tracks: Vec<WithId<TrackId>>,
    reviews: Vec<IgnoredAny>,
    comments: Vec<IgnoredAny>,
}

impl AbstractSubmitted {
    async fn find(&self, client: &Client) -> Result<Option<Submission>> {
        if let Some(id) = self.id {
            return Ok(export_as(client, self.event, Some(&[id])).await?.pop());
        }
        let (mut abstracts, caller) =
            tokio::try_join!(export_as::<Submission>(client, self.event, None), users::who(client))?;
        let caller = caller.map(|caller| caller.user_id);
        abstracts.retain(|it| Some(it.heading.id) > self.highest_id && Some(it.submitter.id) == caller);
        abstracts.retain(|it| it.heading.title == self.title);
        match abstracts.len() {
            0 | 1 => Ok(abstracts.pop()),
            _ => Err(Error::conflict(format!("Which abstract titled {:?} this call made cannot be told.", self.title))),
        }
    }
}

impl Submission {
    async fn require_untouched(&self, client: &Client, event: EventId, thing: &str) -> Result<()> {
        let [submitted_for, reviewed_for] = [&self.submitted_for_tracks, &self.reviewed_for_tracks]
            .map(|tracks| BTreeSet::from_iter(tracks.iter().map(|track| track.id)));
        if self.state != AbstractState::Submitted {
            return Err(changed_since(thing, "state", self.state));
        } else if let Some(time) = self.modified_dt {
            return Err(Error::conflict(format!("The {thing} has been edited since, at {time:.0}.")));
        } else if submitted_for != reviewed_for {
            return Err(changed_since(thing, "reviewed_for", reviewed_for));
        }
        let (usage, talks) = tokio::try_join!(Usage::read(client, event), contributions::list(client, event))?;
        let mut additions = usage.of_abstract(self.heading.id);
        additions.extend(self.reviews.first().map(|_| "a review".to_owned()));
        additions.extend(self.comments.first().map(|_| "a comment".to_owned()));
        // A talk takes its abstract's number, and outlasts the reset of an acceptance.
        let talk = talks.iter().find(|talk| talk.public_id == self.heading.public_id);
        additions.extend(talk.map(|talk| format!("talk {}", talk.id)));
        added_under(thing, additions)
    }
}

impl Record for AbstractSubmitted {
    const KIND: &'static str = "abstract_submitted";
    const ROUTES: Route = Route::group(&[DELETE, FILTER, EXPORT, EXPORT_SOME, users::WHO, contributions::LIST]);

    async fn reverse(self, undoing: &Undoing) -> Result<Reversal> {
        let (client, event) = (&undoing.client, self.event);
        let unreadable = |error| as_conflict(format_args!("the abstract {:?}", self.title), error);
        let Some(ours) = self.find(client).await.map_err(unreadable)? else { return Ok(Reversal::default()) };
        let (id, thing) = (ours.heading.id, format!("abstract {} {:?}", ours.heading.id, ours.heading.title));
        ours.require_untouched(client, event, &thing).await.map_err(unreadable)?;
        let changes = vec![(thing, Changes::removing(json!({"title": ours.heading.title})))];
        Ok(Reversal::new(changes, async move |writer| {
            let session = without_list(&writer, event).await?;
            let request = writer.write(DELETE.at(&[&event]), format!("deleting abstract {id}"));
            let sent = request.session(session.as_ref()).field("abstract_id", id).done().await;
            confirm(sent, async { Ok(export_some(&writer, event, &[id]).await?.is_empty().then_some(())) }).await
        }))
    }
}
