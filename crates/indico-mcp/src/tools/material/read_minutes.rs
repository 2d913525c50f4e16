use indico_model::RevisionId;
use indico_model::text::Words;

use crate::tools::common::days::{self, Days, UserClock};
use crate::tools::common::owner::Within;
use crate::tools::common::rows::{When, rows_of};
use crate::tools::prelude::*;
use crate::workflows::minutes::{self, OwnedNote};
use crate::workflows::scan::ListStart;

const USUAL_LIMIT: usize = 50;
/// Whoever asks for more than the first page is reading them all. A whole answer is kept for its further pages,
/// whereas a partial one is exported again for each.
const READ_AHEAD: usize = 1000;

pub fn tool() -> Tool {
    let description = "Read minutes as Markdown: of an event with its sessions and talks, of one of those, or of all \
        meetings in a category from from_date on. Gives revision_id for write_minutes.";
    Tool::read("read_minutes", description, run)
        .prefers_linked_event()
        .lists(&["minutes"])
        .default_limit(USUAL_LIMIT)
        .routes(&[minutes::READ, days::ROUTES])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: Option<EventId>,
    #[serde(flatten)]
    within: Within,
    category_id: Option<CategoryId>,
    #[serde(flatten)]
    days: Days,
    /// Only minutes with these words.
    query: Option<String>,
}

#[derive(Serialize)]
struct AllMinutes {
    #[serde(flatten)]
    clock: UserClock,
    minutes: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    event_id: EventId,
    /// Not for someone who may see only their own talk.
    event_title: Option<String>,
    #[serde(flatten)]
    within: Within,
    /// The session's or talk's.
    title: Option<String>,
    #[serde(flatten)]
    when: When,
    revision_id: RevisionId,
    text: String,
    url: String,
}

impl Row {
    fn new(OwnedNote { owner, event_title, title, timing, note, url }: OwnedNote, clock: &UserClock) -> Self {
        let (event_id, within, when) = (owner.event(), owner.into(), When::new(timing, clock).modified(note.modified));
        Self { event_id, event_title, within, title, when, revision_id: note.revision, text: note.text, url }
    }
}

async fn run(call: Call, given: Parameters) -> Result<AllMinutes> {
    let (words, has_start) = (&Words::new(given.query.as_deref()), given.days.from_date.is_some());
    let (window, mut clock) = given.days.resolve(&call).await?;
    let found = match (given.event_id, given.category_id) {
        (Some(event), None) if !window.is_given() => {
            ListStart::whole(minutes::of(call.client(), given.within.owner(event)?, words).await?)
        }
        (None, Some(category)) if has_start && !given.within.is_given() => {
            let wanted =
                if call.items_wanted() > USUAL_LIMIT { call.items_wanted().max(READ_AHEAD) } else { USUAL_LIMIT };
            minutes::in_category(call.client(), category, window, words, wanted).await?
        }
        _ => {
            return Err(Error::invalid_input(
                "Give either event_id (perhaps with a session or talk), or category_id and from_date.",
            ));
        }
    };
    let notes: Vec<OwnedNote> = rows_of(&call, found);
    clock.align_at(call.client(), notes.iter().map(|note| &note.timing)).await?;
    Ok(AllMinutes { minutes: notes.into_iter().map(|note| Row::new(note, &clock)).collect(), clock })
}
