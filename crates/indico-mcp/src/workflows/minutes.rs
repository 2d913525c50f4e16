//! Reading minutes with what they belong to: of one thing, of an event, or of a category's events.

use futures::future::try_join_all;
use indico::contents::{ContentItem, Contents};
use indico::contributions::{self, Contribution, ContributionPage, Slots};
use indico::events::{self, Event, Scan};
use indico::minutes::{self, Note};
use indico::{Client, Owner, Route};
use indico_model::ids::{CategoryId, EventId};
use indico_model::text::Words;
use indico_model::time::Window;
use indico_model::{Code, Error, Result, if_allowed};

use super::scan::{self, ListStart};
use super::timing::Timing;

pub const READ: Route = Route::group(&[
    scan::IN_CONTENTS,
    events::CALENDAR,
    contributions::READ,
    contributions::SLOTS,
    minutes::READ,
    minutes::READ_SOURCE,
]);

/// Beyond this many minutes in one event, their Markdown is made from Indico's HTML, which spares a request each.
const MOST_SOURCES: usize = 20;

pub struct OwnedNote {
    pub owner: Owner,
    /// Not for someone who may see only their own contribution.
    pub event_title: Option<String>,
    /// The session's or contribution's.
    pub title: Option<String>,
    pub timing: Timing,
    pub note: Note,
    pub url: String,
}

impl OwnedNote {
    fn has(&self, words: &Words) -> bool {
        words.all_in([&self.note.text].into_iter().chain(&self.title))
    }

    fn all_in(Contents { event, parts }: &Contents, words: &Words) -> Vec<Self> {
        let of_part = |part: &ContentItem| {
            Some(Self {
                note: part.note.clone()?,
                owner: part.owner,
                event_title: Some(event.title.clone()),
                title: (part.owner != Owner::Event(event.id)).then(|| part.title.clone()),
                timing: Timing::new(part.start, Some(event)),
                url: part.url.clone(),
            })
        };
        parts.iter().filter_map(of_part).filter(|note| note.has(words)).collect()
    }
}

/// Oldest first.
pub async fn in_category(
    client: &Client,
    category: CategoryId,
    window: Window,
    words: &Words,
    wanted: usize,
) -> Result<ListStart<OwnedNote>> {
    let scan = Scan::new(client, category, window, false);
    let scanned = scan::in_contents(client, scan, false, wanted, |contents| OwnedNote::all_in(contents, words)).await?;
    Ok(scanned.finish(client))
}

/// An event's minutes include those of all that is in it.
pub async fn of(client: &Client, owner: Owner, words: &Words) -> Result<Vec<OwnedNote>> {
    match owner {
        Owner::Event(event) => in_event(client, event, words).await,
        _ => Ok(of_part(client, owner).await?.into_iter().filter(|note| note.has(words)).collect()),
    }
}

async fn in_event(client: &Client, event: EventId, words: &Words) -> Result<Vec<OwnedNote>> {
    let mut contents = Contents::read(client, event).await?;
    Contents::warn_of_drafts(client, [&contents]);
    contents.parts.retain(|part| part.note.is_some());
    if contents.event.can_manage && contents.parts.len() <= MOST_SOURCES {
        let sources = try_join_all(contents.parts.iter().map(|part| source_of(client, part.owner))).await?;
        for (part, source) in contents.parts.iter_mut().zip(sources) {
            part.note = source.or(part.note.take());
        }
    }
    Ok(OwnedNote::all_in(&contents, words))
}

async fn of_part(client: &Client, owner: Owner) -> Result<Option<OwnedNote>> {
    let event_id = owner.event();
    let context = async {
        let event = match Event::read(client, event_id).await {
            // A speaker may see their contribution and not its event.
            Err(error) if error.code == Code::Forbidden => None,
            event => Some(event?),
        };
        let (title, timing) = title_and_timing(client, owner, event.as_ref()).await?;
        Ok::<_, Error>((event.map(|event| event.title), title, timing))
    };
    let (rendered, source, context) = tokio::join!(minutes::read(client, owner), source_of(client, owner), context);
    let (rendered, (event_title, title, timing)) = (rendered?, context?);
    let url = match owner.contribution() {
        Some(contribution) => contributions::url(client, event_id, contribution),
        None => events::url(client, event_id),
    };
    Ok(source?.or(rendered).map(|note| OwnedNote { owner, event_title, title, timing, note, url }))
}

async fn title_and_timing(client: &Client, owner: Owner, event: Option<&Event>) -> Result<(Option<String>, Timing)> {
    let event_id = owner.event();
    let id = match owner {
        Owner::Contribution(_, id) | Owner::Subcontribution(_, id, _) => id,
        Owner::Session(_, session) => {
            let start = if_allowed(events::session_start(client, event_id, session).await)?;
            return Ok((None, Timing::new(start.flatten(), event)));
        }
        Owner::Event(_) => return Ok((None, Timing::new(event.map(|event| event.start), event))),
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
    Ok((title, slot.map_or_else(|| Timing::new(None, event), |slot| Timing::of(&slot))))
}

/// The text as it was typed, which is the better start for an edit.
async fn source_of(client: &Client, owner: Owner) -> Result<Option<Note>> {
    Ok(client.if_entitled(minutes::read_source(client, owner)).await?.flatten())
}
