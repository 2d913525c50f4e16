//! What abstracts and their reviews refer to, and so would lose if it were deleted. For those who manage abstracts.

use indico_model::Result;
use indico_model::ids::{AbstractId, EventId, TrackId};
use serde::Deserialize;

use super::Heading;
use super::list::{Rating, export_as};
use crate::http::Client;
use crate::wire::WithId;

pub struct Usage {
    abstracts: Vec<Referrer>,
}

#[derive(Deserialize)]
struct Referrer {
    #[serde(flatten)]
    heading: Heading,
    accepted_track: Option<WithId<TrackId>>,
    submitted_for_tracks: Vec<WithId<TrackId>>,
    reviewed_for_tracks: Vec<WithId<TrackId>>,
    submitted_contrib_type: Option<WithId<u32>>,
    accepted_contrib_type: Option<WithId<u32>>,
    merged_into: Option<WithId<AbstractId>>,
    duplicate_of: Option<WithId<AbstractId>>,
    reviews: Vec<ReferringReview>,
}

#[derive(Deserialize)]
struct ReferringReview {
    track: Option<WithId<TrackId>>,
    proposed_tracks: Vec<WithId<TrackId>>,
    proposed_related_abstract: Option<WithId<AbstractId>>,
    proposed_contrib_type: Option<WithId<u32>>,
    ratings: Vec<Rating>,
}

impl Usage {
    pub async fn read(client: &Client, event: EventId) -> Result<Self> {
        Ok(Self { abstracts: export_as(client, event, None).await? })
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

/// Of the abstracts that were submitted or accepted with a contribution type, or for which a review proposes it.
pub async fn titles_with_type(client: &Client, event: EventId, id: u32) -> Result<Vec<String>> {
    let has_it = |it: &Referrer| {
        let proposed = it.reviews.iter().map(|review| &review.proposed_contrib_type);
        proposed.chain([&it.submitted_contrib_type, &it.accepted_contrib_type]).flatten().any(|used| used.id == id)
    };
    Ok(Usage::read(client, event).await?.abstracts.into_iter().filter(has_it).map(|it| it.heading.title).collect())
}
