use indico_model::ContentKind;
use indico_model::text::Words;
use indico_model::time::{Day, Window};

use crate::tools::common::owner::Within;
use crate::tools::common::rows::{MaterialRow, When, abridged, rows_of};
use crate::tools::prelude::*;
use crate::workflows::scan::ListStart;
use crate::workflows::search::{Match, SEARCH, Search};

pub fn tool() -> Tool {
    let description = "Search talks, minutes and the titles of material, newest event first. Within an event, a \
        category or dates, accents are ignored, speaker works, and talks come with their attachment_id for read_material.";
    Tool::read("search", description, run)
        .prefers_linked_event()
        .lists(&["results"])
        .default_limit(20)
        .routes(&[SEARCH])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    /// Words that must all occur.
    query: Option<String>,
    /// Part of a name. Finds talks, unless kind says otherwise.
    speaker: Option<String>,
    kind: Option<ContentKind>,
    event_id: Option<EventId>,
    category_id: Option<CategoryId>,
    /// YYYY-MM-DD, today or an offset like -30d.
    from_date: Option<Day>,
    to_date: Option<Day>,
}

#[derive(Serialize)]
struct Results {
    results: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    kind: ContentKind,
    title: String,
    event_id: EventId,
    event_title: String,
    #[serde(flatten)]
    within: Within,
    attachment_id: Option<AttachmentId>,
    /// Only when true: Indico's pages do not show its folder.
    hidden: Option<bool>,
    #[serde(flatten)]
    when: When,
    speakers: Vec<String>,
    snippet: String,
    material: Vec<MaterialRow>,
    url: String,
}

impl From<Match> for Row {
    fn from(found: Match) -> Self {
        Self {
            kind: found.kind,
            title: found.title,
            event_id: found.owner.event(),
            event_title: found.event_title,
            within: found.owner.into(),
            attachment_id: found.attachment,
            hidden: found.is_hidden.then_some(true),
            when: found.timing.into(),
            speakers: abridged(found.speakers),
            snippet: found.snippet,
            material: MaterialRow::all(found.material),
            url: found.url,
        }
    }
}

async fn run(call: Call, given: Parameters) -> Result<Results> {
    // "Müller, Anna" is a name too.
    let speaker = given.speaker.map(|name| Words::new(Some(&name.replace(',', " ")))).filter(|words| !words.is_empty());
    let kinds = match given.kind {
        Some(kind) => vec![kind],
        None if speaker.is_some() => vec![ContentKind::Contribution],
        None => vec![ContentKind::Contribution, ContentKind::Minutes, ContentKind::Material],
    };
    let (words, window) = (Words::new(given.query.as_deref()), Window::new(given.from_date, given.to_date)?);
    if words.is_empty() && speaker.is_none() {
        return Err(Error::invalid_input("Give query or speaker."));
    }
    let search = Search { query: given.query.unwrap_or_default(), words, speaker, kinds, window };
    let (client, wanted) = (call.client(), call.items_wanted());
    let found = match (given.event_id, given.category_id) {
        (Some(_), Some(_)) => return Err(Error::invalid_input("Give an event or category_id, not both.")),
        (Some(event), None) => ListStart::whole(search.in_event(client, event).await?),
        (None, category) if category.is_some() || window.is_given() => {
            search.in_category(client, category, wanted).await?
        }
        _ if search.speaker.is_some() => {
            return Err(Error::invalid_input(
                "Indico does not index people, so speaker needs event_id, category_id or dates.",
            ));
        }
        _ => search.in_index(client, wanted).await?,
    };
    Ok(Results { results: rows_of(&call, found) })
}
