use indico::abstracts::{self, ExportedAbstract, Heading, Reviewers};
use indico::tracks;
use indico_model::if_allowed;
use indico_model::people::StoredPerson;
use indico_model::reviewing::AbstractState;
use indico_model::text::Words;

use crate::tools::common::reviews::rank;
use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "List abstracts with their abstract_id. Managers get states, tracks, scores and who has \
                       yet to review, and can filter and rank; authors and reviewers get the titles of theirs.";
    let routes = &[abstracts::EXPORT, abstracts::VISIBLE, abstracts::REVIEWERS, tracks::LIST];
    Tool::read("list_abstracts", description, run).lists(&["abstracts"]).routes(routes)
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    /// submitted: not yet judged.
    state: Option<AbstractState>,
    /// From list_tracks.
    track_id: Option<TrackId>,
    /// Words of a title, text, author or affiliation.
    query: Option<String>,
    min_score: Option<f64>,
    /// 0 finds those that nobody has reviewed.
    max_reviews: Option<usize>,
    /// Highest score first.
    by_score: Option<bool>,
}

#[derive(Serialize)]
struct Abstracts {
    event_id: EventId,
    abstracts: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    abstract_id: AbstractId,
    public_id: PublicId,
    title: String,
    #[serde(flatten)]
    standing: Option<Standing>,
}

#[derive(Serialize)]
struct Standing {
    state: AbstractState,
    score: Option<f64>,
    reviews: usize,
    /// By email, or by name for a group.
    yet_to_review: Vec<String>,
    tracks: Vec<String>,
    r#type: String,
    speakers: Vec<String>,
}

async fn run(call: Call, given: Parameters) -> Result<Abstracts> {
    let (client, event_id) = (call.client(), given.event_id);
    client.require_token()?;
    let words = Words::new(given.query.as_deref());
    let (exported, reviewers) = tokio::join!(abstracts::export(client, event_id), Reviewers::read(client, event_id));
    let Some(mut all) = if_allowed(exported)? else {
        given.require_no_standing()?;
        let mut visible = abstracts::visible(client, event_id).await?;
        visible.retain(|heading| words.all_in([&heading.title]));
        return Ok(Abstracts { event_id, abstracts: visible.into_iter().map(|heading| row(heading, None)).collect() });
    };
    let reviewers = if_allowed(reviewers)?;
    client.warn_of(reviewers.is_none().then_some("This token may not read who reviews, so yet_to_review is left out."));
    all.retain(|found| given.admits(found) && words.all_in(searchable(found)));
    if let Some(track) = given.track_id.filter(|_| all.is_empty())
        && tracks::list(client, event_id).await?.iter().all(|known| known.id != track)
    {
        return Err(tracks::missing(event_id, track));
    }
    if given.by_score == Some(true) {
        rank(&mut all, ExportedAbstract::score);
    }
    let abstracts =
        all.iter().map(|found| row(found.heading.clone(), Some(standing(found, reviewers.as_ref())))).collect();
    Ok(Abstracts { event_id, abstracts })
}

impl Parameters {
    fn admits(&self, found: &ExportedAbstract) -> bool {
        self.state.is_none_or(|state| state == found.state)
            && self.track_id.is_none_or(|wanted| found.tracks().iter().any(|track| track.id == wanted))
            && self.min_score.is_none_or(|least| found.score().is_some_and(|score| score >= least))
            && self.max_reviews.is_none_or(|most| found.reviews.len() <= most)
    }

    fn require_no_standing(&self) -> Result<()> {
        let (by_place, by_reviews) = (self.state.is_some() || self.track_id.is_some(), self.max_reviews.is_some());
        if by_place || by_reviews || self.min_score.is_some() || self.by_score == Some(true) {
            return Err(Error::forbidden(
                "Indico lists states, tracks and scores for managers only. Filter by query alone, then use get_abstract.",
            ));
        }
        Ok(())
    }
}

fn searchable(found: &ExportedAbstract) -> impl Iterator<Item = &String> {
    let people = found.persons.iter().flat_map(|person| [&person.first_name, &person.last_name, &person.affiliation]);
    [&found.heading.title, &found.content].into_iter().chain(people)
}

fn row(Heading { id, public_id, title }: Heading, standing: Option<Standing>) -> Row {
    Row { abstract_id: id, public_id, title, standing }
}

fn standing(found: &ExportedAbstract, reviewers: Option<&Reviewers>) -> Standing {
    let owing = reviewers.into_iter().flat_map(|reviewers| reviewers.owing(found));
    Standing {
        state: found.state,
        score: found.score(),
        reviews: found.reviews.len(),
        yet_to_review: owing.map(|who| who.email.clone().unwrap_or_else(|| who.name.clone())).collect(),
        tracks: found.tracks().into_iter().map(|track| track.title.clone()).collect(),
        r#type: found.contribution_type().to_owned(),
        speakers: found.persons.iter().filter(|person| person.speaker == Some(true)).map(StoredPerson::name).collect(),
    }
}
