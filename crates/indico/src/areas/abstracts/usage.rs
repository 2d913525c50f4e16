//! What abstracts and their reviews refer to, and so would lose if it were deleted. For those who manage abstracts.

use indico_model::Result;
use indico_model::ids::{AbstractId, EventId, TrackId};
use serde::Deserialize;

use super::list::Rating;
use super::{EXPORT, Heading};
use crate::http::Client;

#[derive(Deserialize)]
pub struct Usage {
    abstracts: Vec<Referrer>,
}

#[derive(Deserialize)]
pub(super) struct Reference<Id> {
    pub id: Id,
}

#[derive(Deserialize)]
struct Referrer {
    #[serde(flatten)]
    heading: Heading,
    accepted_track: Option<Reference<TrackId>>,
    submitted_for_tracks: Vec<Reference<TrackId>>,
    reviewed_for_tracks: Vec<Reference<TrackId>>,
    merged_into: Option<Reference<AbstractId>>,
    duplicate_of: Option<Reference<AbstractId>>,
    reviews: Vec<ReferringReview>,
}

#[derive(Deserialize)]
struct ReferringReview {
    track: Option<Reference<TrackId>>,
    proposed_tracks: Vec<Reference<TrackId>>,
    proposed_related_abstract: Option<Reference<AbstractId>>,
    ratings: Vec<Rating>,
}

impl Usage {
    pub async fn read(client: &Client, event: EventId) -> Result<Self> {
        client.read(EXPORT.at(&[&event])).json().await
    }

    /// Each in words, like those of the other methods.
    pub fn of_track(&self, track: TrackId) -> Vec<String> {
        self.named("the abstract", |it| {
            let reviewed = it.reviews.iter().flat_map(|review| review.track.iter().chain(&review.proposed_tracks));
            let own = it.accepted_track.iter().chain(&it.submitted_for_tracks).chain(&it.reviewed_for_tracks);
            own.chain(reviewed).any(|used| used.id == track)
        })
    }

    pub fn of_question(&self, question: u32) -> Vec<String> {
        self.named("a rating of the abstract", |it| {
            let mut ratings = it.reviews.iter().flat_map(|review| &review.ratings);
            ratings.any(|rating| rating.question == question && !rating.value.is_null())
        })
    }

    pub(super) fn of_abstract(&self, id: AbstractId) -> Vec<String> {
        self.named("a merge or duplicate, done or proposed, with the abstract", |it| {
            let proposed = it.reviews.iter().flat_map(|review| &review.proposed_related_abstract);
            it.merged_into.iter().chain(&it.duplicate_of).chain(proposed).any(|other| other.id == id)
        })
    }

    fn named(&self, what: &str, uses: impl Fn(&Referrer) -> bool) -> Vec<String> {
        self.abstracts.iter().filter(|it| uses(it)).map(|it| format!("{what} {:?}", it.heading.title)).collect()
    }
}
