//! Which abstracts have a contribution type.

use indico_model::Result;
use indico_model::ids::EventId;
use serde::Deserialize;

use super::EXPORT;
use crate::http::Client;

#[derive(Deserialize)]
struct Export {
    abstracts: Vec<Typed>,
}

#[derive(Deserialize)]
struct Typed {
    title: String,
    submitted_contrib_type: Option<Type>,
    accepted_contrib_type: Option<Type>,
    reviews: Vec<Review>,
}

#[derive(Deserialize)]
struct Review {
    proposed_contrib_type: Option<Type>,
}

#[derive(Deserialize)]
struct Type {
    id: u32,
}

/// Of those that were submitted or accepted with it, or for which a review proposes it. It takes [`EXPORT`].
pub async fn titles_with_type(client: &Client, event: EventId, id: u32) -> Result<Vec<String>> {
    let has_it = |it: &Typed| {
        let proposed = it.reviews.iter().map(|review| &review.proposed_contrib_type);
        proposed.chain([&it.submitted_contrib_type, &it.accepted_contrib_type]).flatten().any(|used| used.id == id)
    };
    let Export { abstracts } = client.read(EXPORT.at(&[&event])).json().await?;
    Ok(abstracts.into_iter().filter(has_it).map(|it| it.title).collect())
}
