use futures::future::try_join_all;
use indico::Owner;
use indico::events::{self, Contents, Event, Scan};
use indico::minutes::{self, Note, RevisionId};
use indico::text::Words;
use indico::time::{Day, LocalTime, Timestamp, Window, Zone};

use crate::operations::scan::in_contents;
use crate::operations::search::warn_of_draft;
use crate::shapes::owner::Within;
use crate::tools::prelude::*;

/// Beyond this many minutes in one event, their Markdown is made from Indico's HTML, which spares a request each.
const MOST_SOURCES: usize = 20;
const USUAL_LIMIT: usize = 50;
/// Whoever asks for more than the first page is reading them all. A whole answer is kept for its further pages,
/// whereas a partial one is exported again for each.
const READ_AHEAD: usize = 1000;

pub fn tool() -> Tool {
    let description = "Read minutes as Markdown: of an event with its sessions and talks, of one of those, or of all \
        meetings in a category between two dates. Gives revision_id for write_minutes.";
    Tool::new("read_minutes", Effect::Read, description, run).lists(&["minutes"]).default_limit(USUAL_LIMIT).routes(&[
        events::SCAN_CONTENTS,
        minutes::READ,
        minutes::READ_SOURCE,
    ])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: Option<EventId>,
    #[serde(flatten)]
    within: Within,
    category_id: Option<CategoryId>,
    /// Needed with category_id. YYYY-MM-DD or an offset like -90d.
    from_date: Option<Day>,
    to_date: Option<Day>,
    /// Only minutes with these words.
    query: Option<String>,
}

#[derive(Serialize)]
struct AllMinutes {
    minutes: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    event_id: EventId,
    event_title: String,
    #[serde(flatten)]
    within: Within,
    /// The session's or talk's.
    title: Option<String>,
    start: LocalTime,
    timezone: Zone,
    revision_id: RevisionId,
    text: String,
    url: String,
}

impl Row {
    fn new(event: &Event, owner: Owner, start: Option<Timestamp>, note: Note) -> Self {
        Self {
            event_id: event.id,
            event_title: event.title.clone(),
            within: owner.into(),
            title: None,
            start: event.zone.local(start.unwrap_or(event.start)),
            timezone: event.zone.clone(),
            revision_id: note.revision,
            text: note.text,
            url: event.url.clone(),
        }
    }

    fn all(Contents { event, parts }: Contents) -> Vec<Self> {
        let row = |part: events::Part| {
            let title = Some(part.title).filter(|_| part.owner != Owner::Event(event.id));
            Some(Self { title, url: part.url, ..Self::new(&event, part.owner, part.start, part.note?) })
        };
        parts.into_iter().filter_map(row).collect()
    }
}

async fn run(call: Call, given: Parameters) -> Result<AllMinutes> {
    let (words, window) = (&Words::new(given.query.as_deref()), Window::new(given.from_date, given.to_date)?);
    let matching = |rows: Vec<Row>| {
        rows.into_iter().filter(|row| words.all_in([&row.text].into_iter().chain(&row.title))).collect()
    };
    let event = match (given.event_id, given.category_id) {
        (None, None) => call.linked_event().await?,
        (event, _) => event,
    };
    let minutes = match (event, given.category_id) {
        (Some(event), None) if !window.is_given() => matching(match given.within.owner(event)? {
            Owner::Event(_) => of_event(&call, event).await?,
            owner => of_one(&call, owner).await?,
        }),
        (None, Some(category)) if given.from_date.is_some() && !given.within.is_given() => {
            let wanted =
                if call.items_wanted() > USUAL_LIMIT { call.items_wanted().max(READ_AHEAD) } else { USUAL_LIMIT };
            let scan = Scan::new(call.client(), category, window, false);
            in_contents(&call, scan, wanted, |contents| matching(Row::all(contents))).await?.reported(&call)
        }
        _ => {
            return Err(Error::invalid_input(
                "Give either event_id (perhaps with a session or talk), or category_id and from_date.",
            ));
        }
    };
    Ok(AllMinutes { minutes })
}

async fn of_event(call: &Call, event: EventId) -> Result<Vec<Row>> {
    let mut contents = Contents::read(call.client(), event).await?;
    warn_of_draft(call, &contents);
    contents.parts.retain(|part| part.note.is_some());
    if contents.event.can_manage && contents.parts.len() <= MOST_SOURCES {
        let sources = try_join_all(contents.parts.iter().map(|part| source_of(call, part.owner))).await?;
        for (part, source) in contents.parts.iter_mut().zip(sources) {
            part.note = source.or(part.note.take());
        }
    }
    Ok(Row::all(contents))
}

async fn of_one(call: &Call, owner: Owner) -> Result<Vec<Row>> {
    let client = call.client();
    let (event, shown, source) =
        tokio::join!(Event::read(client, owner.event()), minutes::read(client, owner), source_of(call, owner));
    let (event, shown) = (event?, shown?);
    Ok(source?.or(shown).map(|note| Row::new(&event, owner, None, note)).into_iter().collect())
}

/// The text as it was typed, which is the better start for an edit.
async fn source_of(call: &Call, owner: Owner) -> Result<Option<Note>> {
    Ok(call.client().if_entitled(minutes::read_source(call.client(), owner)).await?.flatten())
}
