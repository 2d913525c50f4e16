use futures::future::try_join_all;
use indico::contents::Contents;
use indico::contributions::{self, Contribution, ContributionPage, Slots};
use indico::events::{self, CalendarDetails, Event, Scan};
use indico::minutes::{self, Note, RevisionId};
use indico::{Client, Owner};
use indico_model::text::Words;
use indico_model::time::{Day, Window};
use indico_model::{Code, if_allowed};

use crate::tools::common::owner::Within;
use crate::tools::common::rows::When;
use crate::tools::prelude::*;
use crate::workflows::scan::in_contents;
use crate::workflows::search::warn_of_draft;

/// Beyond this many minutes in one event, their Markdown is made from Indico's HTML, which spares a request each.
const MOST_SOURCES: usize = 20;
const USUAL_LIMIT: usize = 50;
/// Whoever asks for more than the first page is reading them all. A whole answer is kept for its further pages,
/// whereas a partial one is exported again for each.
const READ_AHEAD: usize = 1000;

pub fn tool() -> Tool {
    let description = "Read minutes as Markdown: of an event with its sessions and talks, of one of those, or of all \
        meetings in a category between two dates. Gives revision_id for write_minutes.";
    Tool::read("read_minutes", description, run)
        .prefers_linked_event()
        .lists(&["minutes"])
        .default_limit(USUAL_LIMIT)
        .routes(&[
            events::SCAN_CONTENTS,
            events::CALENDAR,
            contributions::READ,
            contributions::SLOTS,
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
    fn all(Contents { event, parts }: Contents) -> Vec<Self> {
        let row = |part: indico::contents::Part| {
            let title = Some(part.title).filter(|_| part.owner != Owner::Event(event.id));
            let Note { text, revision, .. } = part.note?;
            Some(Self {
                event_id: event.id,
                event_title: Some(event.title.clone()),
                within: part.owner.into(),
                title,
                when: When::new(part.start, Some(&event)),
                revision_id: revision,
                text,
                url: part.url,
            })
        };
        parts.into_iter().filter_map(row).collect()
    }
}

async fn run(call: Call, given: Parameters) -> Result<AllMinutes> {
    let (words, window) = (&Words::new(given.query.as_deref()), Window::new(given.from_date, given.to_date)?);
    let matching = |rows: Vec<Row>| {
        rows.into_iter().filter(|row| words.all_in([&row.text].into_iter().chain(&row.title))).collect()
    };
    let minutes = match (given.event_id, given.category_id) {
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
    let (client, event_id) = (call.client(), owner.event());
    let setting = async {
        let event = match Event::read(client, event_id).await {
            // A speaker may see their talk and not its event.
            Err(error) if error.code == Code::Forbidden => None,
            event => Some(event?),
        };
        let (title, when) = title_and_time(client, owner, event.as_ref()).await?;
        Ok::<_, Error>((event, title, when))
    };
    let (shown, source, setting) = tokio::join!(minutes::read(client, owner), source_of(call, owner), setting);
    let (shown, (event, title, when)) = (shown?, setting?);
    let url = match owner.contribution() {
        Some(contribution) => contributions::url(client, event_id, contribution),
        None => events::url(client, event_id),
    };
    let row = |Note { text, revision, .. }| {
        let event_title = event.map(|event| event.title);
        Row { event_id, event_title, within: owner.into(), title, when, revision_id: revision, text, url }
    };
    Ok(source?.or(shown).map(row).into_iter().collect())
}

async fn title_and_time(client: &Client, owner: Owner, event: Option<&Event>) -> Result<(Option<String>, When)> {
    let event_id = owner.event();
    let id = match owner {
        Owner::Contribution(_, id) | Owner::Subcontribution(_, id, _) => id,
        Owner::Session(_, session) => {
            let start = if_allowed(CalendarDetails::session_start(client, event_id, session).await)?;
            return Ok((None, When::new(start.flatten(), event)));
        }
        Owner::Event(_) => return Ok((None, When::new(event.map(|event| event.start), event))),
    };
    let (title, slot) = match Contribution::read(client, event_id, id).await {
        Ok(contribution) => {
            let slot = contribution.slot(client, event_id, event, ContributionPage::read(client, event_id, id)).await?;
            (Some(contribution.title).filter(|_| matches!(owner, Owner::Contribution(..))), slot)
        }
        Err(error) if error.code == Code::Auth => (None, Slots::read(client, &[event_id]).await?.get(id).cloned()),
        Err(error) if error.is_denial() => (None, None),
        Err(error) => return Err(error),
    };
    Ok((title, slot.map_or_else(|| When::new(None, event), |slot| When::of(&slot))))
}

/// The text as it was typed, which is the better start for an edit.
async fn source_of(call: &Call, owner: Owner) -> Result<Option<Note>> {
    Ok(call.client().if_entitled(minutes::read_source(call.client(), owner)).await?.flatten())
}
