//! Who has yet to review an abstract.

use indico_model::Result;
use indico_model::ids::EventId;
use indico_model::reviewing::{AbstractState, TrackRole};

use super::ExportedAbstract;
use super::teams::{self, Member};
use crate::http::{Client, Route};
use crate::tracks::Track;
use crate::users::principals::Principal;

pub const REVIEWERS: Route = teams::READ;

/// Those who review an event's tracks.
pub struct Reviewers(Vec<Member>);

impl Reviewers {
    /// For those who manage abstracts.
    pub async fn read(client: &Client, event: EventId) -> Result<Self> {
        let mut members = teams::members(client, event).await?;
        members.retain(|member| member.role == TrackRole::Reviewer);
        Ok(Self(members))
    }

    pub fn all(&self) -> Vec<&Principal> {
        each_once(self.0.iter().map(|member| &member.who))
    }

    /// Nobody, once it is judged or withdrawn.
    pub fn owing(&self, exported: &ExportedAbstract) -> Vec<&Principal> {
        let tracks = exported.reviewed_for_tracks.iter().filter(|_| exported.state == AbstractState::Submitted);
        each_once(tracks.flat_map(|track| self.owing_in(track, exported)))
    }

    fn owing_in(&self, track: &Track, exported: &ExportedAbstract) -> Vec<&Principal> {
        let team = self.0.iter().filter(|member| member.track.is_none_or(|own| own == track.id));
        let team: Vec<_> = team.map(|member| &member.who).collect();
        let reviews =
            exported.reviews.iter().filter(|review| review.track.as_ref().is_some_and(|it| it.id == track.id));
        let done: Vec<_> = reviews.map(|review| review.user.id).collect();
        let has_reviewed = |who: &Principal| match who.user_id() {
            Some(user) => done.contains(&user),
            // Indico does not say who is in a group, so a review by anyone who is not named counts as the group's.
            None => done.iter().any(|user| team.iter().all(|named| named.user_id() != Some(*user))),
        };
        team.iter().copied().filter(|who| !has_reviewed(who)).collect()
    }
}

fn each_once<'a>(all: impl Iterator<Item = &'a Principal>) -> Vec<&'a Principal> {
    let mut all: Vec<_> = all.collect();
    all.sort_by_key(|who| (&who.name, &who.identifier));
    all.dedup();
    all
}
