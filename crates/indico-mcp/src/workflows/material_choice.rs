//! Which material of an event or a category is meant, a batch of events at a time.

use std::collections::HashMap;

use futures::future::try_join_all;
use indico::contents::{self, ContentItem, Contents, InSession};
use indico::events::Scan;
use indico::material::{self, Attachment};
use indico::{Client, Owner, Route};
use indico_model::text::Words;
use indico_model::time::{Timestamp, Window};
use indico_model::{Error, Result, if_visible};

use super::scan::IN_CONTENTS;
use super::speaker::{Speaker, presented_by};

pub const ROUTES: Route = Route::group(&[IN_CONTENTS, contents::READ_ONE, material::LIST]);

const EVENTS_PER_BATCH: usize = 25;

pub enum Source {
    /// With all that is inside it.
    Owner(Owner),
    /// Oldest first.
    Category(Box<Scan>),
}

pub struct MaterialChoice {
    pub speaker: Option<Speaker>,
    pub words: Words,
    pub window: Window,
}

impl Source {
    /// The next events that have chosen material, with no other left in them.
    pub async fn next(&mut self, client: &Client, choice: &MaterialChoice) -> Result<Vec<Contents>> {
        let (mut events, within) = match self {
            Self::Owner(owner) => (vec![contents_with(client, *owner).await?], Some(*owner)),
            Self::Category(scan) => {
                let mut events = Contents::read_many(client, &scan.next_ids(EVENTS_PER_BATCH).await?).await?;
                events.retain(|contents| scan.has_in_window(&contents.event));
                Contents::warn_of_drafts(client, &events);
                (events, None)
            }
        };
        try_join_all(events.iter_mut().map(|contents| contents.add_hidden_material(client))).await?;
        events.iter_mut().for_each(|contents| choice.narrow(contents, within));
        events.retain(|contents| contents.parts.iter().any(|part| !part.material.is_empty()));
        Ok(events)
    }

    /// After a batch: the start from which events are still to come, if any may.
    pub fn rest(&self) -> Option<Timestamp> {
        match self {
            Self::Category(scan) if !scan.is_done() => scan.frontier(),
            _ => None,
        }
    }
}

async fn contents_with(client: &Client, owner: Owner) -> Result<Contents> {
    // The exports need fewer scopes, and tell why a contribution is out of reach.
    if let Owner::Contribution(event, id) = owner
        && let Some(contents) = if_visible(Contents::read_one(client, event, id).await)?.flatten()
    {
        return Ok(contents);
    }
    let contents = Contents::read(client, owner.event()).await?;
    if matches!(owner, Owner::Event(_)) {
        Contents::warn_of_drafts(client, [&contents]);
    } else if contents.parts.iter().all(|part| part.owner != owner) {
        // This tells a missing one from a forbidden one.
        material::folders_of(client, owner).await.map_err(|error| error.about(owner))?;
        let event = owner.event();
        return Err(Error::unpublished(format!("Event {event} does not show {owner}; its programme may be a draft.")));
    }
    Ok(contents)
}

impl MaterialChoice {
    fn narrow(&self, contents: &mut Contents, within: Option<Owner>) {
        let Contents { event, parts } = &*contents;
        let is_presented = presented_by(self.speaker.as_ref(), contents);
        let by_owner: HashMap<_, _> = parts.iter().map(|part| (part.owner, part)).collect();
        let chosen = |part: &ContentItem| {
            let contribution = part.owner.contribution().map(|id| Owner::Contribution(event.id, id));
            let whole = contribution.and_then(|owner| by_owner.get(&owner).copied()).unwrap_or(part);
            let is_inside = within.and_then(|owner| by_owner.get(&owner)).is_none_or(|it| holds(it, part, whole));
            let start = part.start.filter(|_| contribution.is_some());
            let is_chosen = is_inside
                && is_presented(part)
                && self.window.overlaps(start.unwrap_or(event.start), start.unwrap_or(event.end), &event.zone);
            is_chosen.then(|| [part.title.clone(), whole.title.clone()])
        };
        let titles: Vec<_> = parts.iter().map(chosen).collect();
        for (part, titles) in contents.parts.iter_mut().zip(titles) {
            part.material.retain_mut(|folder| {
                let Some(titles) = &titles else { return false };
                // Slides are mostly called slides.pdf, so the titles of what they belong to count too.
                let matches = |it: &Attachment| {
                    self.words.all_in(titles.iter().chain(&folder.title).chain(&it.filename).chain([&it.title]))
                };
                folder.attachments.retain(matches);
                !folder.attachments.is_empty()
            });
        }
    }
}

/// `whole` is the contribution of a subcontribution, and otherwise the part itself.
fn holds(outer: &ContentItem, part: &ContentItem, whole: &ContentItem) -> bool {
    match (outer.owner, &whole.session) {
        (Owner::Event(_), _) => true,
        (Owner::Session(_, session), Some(InSession::Known(own))) => session == *own,
        (Owner::Session(..), Some(InSession::Titled(title))) => outer.title == *title,
        (owner, _) => owner == part.owner || owner == whole.owner,
    }
}
