//! An abstract, as far as the caller may see it.

use futures::future::try_join_all;
use indico_model::ids::{AbstractId, ContributionId, EventId, TrackId};
use indico_model::people::StoredPerson;
use indico_model::reviewing::AbstractState;
use indico_model::text::Format;
use indico_model::time::Timestamp;
use indico_model::{Code, Error, Result, if_allowed};
use serde_json::{Map, Value};

use super::list::{EXPORT_SOME, export_one};
use super::{Heading, missing, page};
use crate::form::Fields;
use crate::http::{Client, Route};
use crate::reviewing::{Comment, Review};

const FOR_MANAGERS: Route = Route::get("event/{event}/manage/abstracts/{abstract}/");
pub const READ: Route = Route::get("event/{event}/abstracts/{abstract}/").also(&[FOR_MANAGERS]);
pub const READ_WITH_EXPORT: Route = Route::group(&[READ, EXPORT_SOME]);

#[derive(Debug)]
pub struct Abstract {
    pub heading: Heading,
    pub state: AbstractState,
    /// The contribution that it became.
    pub contribution: Option<ContributionId>,
    /// The one that it was merged into, or is a duplicate of.
    pub other_abstract: Option<AbstractId>,
    pub score: Option<f64>,
    pub description: String,
    pub persons: Vec<StoredPerson>,
    pub submitter: String,
    pub submitted: Option<Timestamp>,
    pub submitted_for: Vec<String>,
    /// Shown to those who may change it, until it is judged.
    pub reviewed_for: Vec<String>,
    pub accepted_for: Option<String>,
    pub contribution_type: String,
    pub submission_comment: String,
    /// The event's own fields, by title.
    pub answers: Map<String, Value>,
    /// Their addresses.
    pub files: Vec<String>,
    pub judged: Option<Timestamp>,
    pub judgment_comment: String,
    pub reviews: Vec<Review>,
    pub comments: Vec<Comment>,
    /// One for each of `reviewed_for`. The page has the ids of those that the caller reviews or convenes.
    pub(super) reviewed_for_ids: Vec<Option<TrackId>>,
    pub(super) review_slots: Vec<ReviewSlot>,
    pub(super) comment_form: Option<Fields>,
    pub(super) judgment_form: Option<Fields>,
    /// What its page asks before a withdrawal, if the caller may withdraw it.
    pub(super) withdrawal_prompt: Option<String>,
}

/// A track in which the caller may review an abstract now.
#[derive(Debug, Clone, Copy)]
pub(super) struct ReviewSlot {
    pub track: TrackId,
    /// The caller's review there, if they have written it.
    pub review: Option<u32>,
}

impl Abstract {
    /// What its page shows.
    pub async fn read(client: &Client, event: EventId, id: AbstractId) -> Result<Self> {
        page::parse(client, &fetch_page(client, event, id).await?, id)
    }

    pub async fn read_each(client: &Client, event: EventId, ids: &[AbstractId]) -> Result<Vec<Self>> {
        try_join_all(ids.iter().map(|id| Self::read(client, event, *id))).await
    }

    /// For those who may export it, also the text as it was typed and the authors' addresses.
    pub async fn read_with_export(client: &Client, event: EventId, id: AbstractId) -> Result<Self> {
        let (shown, exported) = tokio::join!(Self::read(client, event, id), export_one(client, event, id));
        let mut shown = shown?;
        if let Some((exported, mut answers)) = if_allowed(exported)?.flatten() {
            shown.score = exported.score();
            shown.description = Format::Markdown.read(&exported.content);
            shown.persons = exported.persons;
            for review in &mut shown.reviews {
                review.answers = answers.remove(&review.id).unwrap_or(std::mem::take(&mut review.answers));
            }
        }
        Ok(shown)
    }

    /// For the abstract that a merge or a duplicate refers to. Indico's forms answer the id of one that the caller
    /// cannot read with "This field is required".
    pub async fn require_other(client: &Client, event: EventId, other: Option<AbstractId>) -> Result<()> {
        let Some(other) = other else { return Ok(()) };
        fetch_page(client, event, other).await.map(drop).map_err(|error| error.about("other_abstract_id"))
    }

    pub fn count_reviewing_tracks(&self) -> usize {
        self.reviewed_for_ids.len()
    }

    /// The tracks in which the caller may write or change a review.
    pub fn review_track_ids(&self) -> Vec<TrackId> {
        self.review_slots.iter().map(|slot| slot.track).collect()
    }

    /// For something that its page does not offer: the `refusal`, unless its state is the reason.
    pub(super) fn why_not(&self, refusal: Error) -> Error {
        match self.state {
            AbstractState::Submitted => refusal,
            state => Error::conflict(format!("The abstract is {state}, so reviewing it is over.")),
        }
    }
}

async fn fetch_page(client: &Client, event: EventId, id: AbstractId) -> Result<String> {
    client.require_token()?;
    let read = |route: Route| client.read(route.at(&[&event, &id])).page();
    let markup = match read(READ).await {
        // An abstract that someone has only been invited to write has a page in the management area alone.
        Err(denial) if denial.code == Code::Forbidden => if_allowed(read(FOR_MANAGERS).await)?.ok_or(denial),
        markup => markup,
    };
    markup.map_err(|error| error.or_missing(missing(event, id)))
}
