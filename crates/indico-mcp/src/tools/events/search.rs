use indico::contents::Contents;
use indico::contributions;
use indico::events::{self, Scan};
use indico::search::{self, Kind};
use indico_model::text::Words;
use indico_model::time::{Day, Window};

use crate::tools::prelude::*;
use crate::workflows::scan::in_contents;
use crate::workflows::search::{Found, Question, confirm_times, warn_of_draft};

pub fn tool() -> Tool {
    let description = "Search talks, minutes and the titles of material, newest event first. Within an event, a \
        category or dates, accents are ignored, speaker works, and talks come with their attachment_id for read_material.";
    Tool::read("search", description, run).prefers_linked_event().lists(&["results"]).default_limit(20).routes(&[
        events::SCAN_CONTENTS,
        search::SEARCH,
        contributions::SLOTS,
    ])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    /// Words that must all occur.
    query: Option<String>,
    /// Part of a name. Finds talks, unless kind says otherwise.
    speaker: Option<String>,
    kind: Option<Kind>,
    event_id: Option<EventId>,
    category_id: Option<CategoryId>,
    /// YYYY-MM-DD, today or an offset like -30d.
    from_date: Option<Day>,
    to_date: Option<Day>,
}

#[derive(Serialize)]
struct Results {
    results: Vec<Found>,
}

async fn run(call: Call, given: Parameters) -> Result<Results> {
    // "Müller, Anna" is a name too.
    let speaker = given.speaker.map(|name| Words::new(Some(&name.replace(',', " ")))).filter(|words| !words.is_empty());
    let kinds = match given.kind {
        Some(kind) => vec![kind],
        None if speaker.is_some() => vec![Kind::Contribution],
        None => vec![Kind::Contribution, Kind::Minutes, Kind::Material],
    };
    let window = Window::new(given.from_date, given.to_date)?;
    let question = Question {
        words: Words::new(given.query.as_deref()),
        query: given.query.unwrap_or_default(),
        speaker,
        kinds,
        window,
    };
    if question.words.is_empty() && question.speaker.is_none() {
        return Err(Error::invalid_input("Give query or speaker."));
    }
    let mut results = match (given.event_id, given.category_id) {
        (Some(_), Some(_)) => return Err(Error::invalid_input("Give an event or category_id, not both.")),
        (Some(event), None) => in_event(&call, &question, event).await?,
        (None, category) if category.is_some() || window.is_given() => in_category(&call, &question, category).await?,
        _ if question.speaker.is_some() => {
            return Err(Error::invalid_input(
                "Indico does not index people, so speaker needs event_id, category_id or dates.",
            ));
        }
        _ => question.in_index(&call, None).await?,
    };
    confirm_times(&call, &mut results).await?;
    Ok(Results { results })
}

async fn in_event(call: &Call, question: &Question, event: EventId) -> Result<Vec<Found>> {
    let mut contents = match question.kinds[..] {
        [Kind::Contribution] => Contents::read_contributions(call.client(), event).await?,
        _ => Contents::read(call.client(), event).await?,
    };
    if question.kinds.contains(&Kind::Material) {
        contents.add_hidden_material(call.client()).await?;
    }
    warn_of_draft(call, &contents);
    Ok(question.in_contents(&contents))
}

async fn in_category(call: &Call, question: &Question, category: Option<CategoryId>) -> Result<Vec<Found>> {
    let scan = Scan::new(call.client(), category.unwrap_or(CategoryId(0)), question.window, true);
    let scan = scan.adding_hidden_material(question.kinds.contains(&Kind::Material));
    let mut found = in_contents(call, scan, call.items_wanted(), |contents| question.in_contents(&contents)).await?;
    if let Some((start, local)) = found.gave_up_at.take_if(|_| !question.words.is_empty()) {
        call.warn(format!(
            "Events before {local} were searched in Indico's index, which needs the accents and the beginnings of words."
        ));
        found
            .rows
            .extend(question.in_index(call, category).await?.into_iter().filter(|older| older.event_start < start));
    }
    Ok(found.reported(call))
}
