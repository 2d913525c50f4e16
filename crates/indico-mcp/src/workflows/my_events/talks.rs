//! The talks that the caller gives.

use futures::future::try_join_all;
use indico::contents::{self, ContentItem, Selection};
use indico::contributions::{self, Contribution, ContributionPage, OwnContribution};
use indico::events::Event;
use indico::timetable::{self, Entry, Timetable};
use indico::{Client, Owner, Route, material};
use indico_model::ids::EventId;
use indico_model::people::AuthorType;
use indico_model::time::{SignedDuration, Timestamp, Zone};
use indico_model::{Result, if_allowed, if_visible};

use crate::workflows::speaker::Speaker;

pub(super) const ROUTES: Route = Route::group(&[
    contents::SELECT,
    contributions::OWN,
    contributions::READ,
    contributions::SLOTS,
    timetable::READ,
    material::LIST_ALL,
]);

pub struct Talk {
    /// A lecture is its own talk.
    pub owner: Owner,
    pub title: String,
    pub start: Option<Timestamp>,
    /// `None` if the caller cannot tell.
    pub has_material: Option<bool>,
}

/// Indico tells an event's size only by exporting it, which takes seconds for a large conference. Those last longer.
pub(super) fn is_short(start: Timestamp, end: Timestamp) -> bool {
    end.duration_since(start) <= SignedDuration::from_hours(48)
}

/// From the events' exports, which have subcontributions too, but cost by the size of the event.
pub(super) async fn exported(client: &Client, me: &Speaker, events: &[EventId]) -> Result<Vec<Selection>> {
    Selection::read(client, events, &|part| me.is_among(&part.speakers)).await
}

pub(super) async fn of_parts(client: &Client, parts: &[ContentItem]) -> Result<Vec<Talk>> {
    let talk = async |part: &ContentItem| {
        let has_material = part.has_material(client).await?;
        Ok(Talk { owner: part.owner, title: part.title.clone(), start: part.start, has_material })
    };
    try_join_all(parts.iter().map(talk).collect::<Vec<_>>()).await
}

/// What Indico's own list of the caller's contributions adds.
#[derive(Default)]
pub(super) struct OwnListing {
    pub talks: Vec<Talk>,
    pub is_author: bool,
    /// Whether it names a talk that the caller may not open.
    pub has_closed: bool,
}

/// `None` where Indico does not give that list. It has drafts too.
pub(super) async fn listed(client: &Client, me: &Speaker, event: &Event, known: &[Talk]) -> Result<Option<OwnListing>> {
    let Some(own) = contributions::own(client, event.id).await? else { return Ok(None) };
    let each = try_join_all(own.into_iter().map(|own| one_listed(client, me, event, own, known))).await?;
    Ok(Some(OwnListing {
        is_author: each.iter().any(|one| one.is_author),
        has_closed: each.iter().any(|one| one.has_closed),
        talks: each.into_iter().flat_map(|one| one.talks).collect(),
    }))
}

async fn one_listed(
    client: &Client,
    me: &Speaker,
    event: &Event,
    own: OwnContribution,
    known: &[Talk],
) -> Result<OwnListing> {
    let (id, is_spoken) = match own {
        OwnContribution::Authored => return Ok(OwnListing { is_author: true, ..OwnListing::default() }),
        OwnContribution::Spoken(id) => (id, true),
        OwnContribution::Linked(id) => (id, false),
    };
    let owner = Owner::Contribution(event.id, id);
    let is_known = known.iter().any(|talk| talk.owner == owner);
    if is_spoken && is_known {
        return Ok(OwnListing::default());
    }
    let Some(contribution) = if_allowed(Contribution::read(client, event.id, id).await)? else {
        return Ok(OwnListing { has_closed: true, ..OwnListing::default() });
    };
    let is_author = contribution.people.iter().any(|person| person.author_type != AuthorType::None && me.is(person));
    if is_known || !(is_spoken || contribution.speakers().any(|person| me.is(person))) {
        return Ok(OwnListing { is_author, ..OwnListing::default() });
    }
    let slot = contribution.slot(client, event.id, Some(event), ContributionPage::read(client, event.id, id));
    let (slot, has_material) = tokio::try_join!(slot, material::has_any(client, owner))?;
    let start = slot.filter(|slot| slot.is_poster).map(|slot| event.zone.stored(slot.start)).or(contribution.start);
    let talks = vec![Talk { owner, title: contribution.title, start, has_material }];
    Ok(OwnListing { talks, is_author, has_closed: false })
}

/// In an event that the caller may not open, the timetable still has what they may see, and names the event's zone.
pub(super) async fn in_closed(client: &Client, me: &Speaker, event: EventId) -> Result<Option<(Zone, Vec<Talk>)>> {
    let Some(timetable) = if_visible(Timetable::read(client, event).await)? else { return Ok(None) };
    let own = timetable.entries.iter().filter(|entry| me.is_among(&entry.people));
    let own: Vec<_> =
        own.filter_map(|entry| Some((Owner::Contribution(event, entry.contribution_id()?), entry))).collect();
    let talks = try_join_all(own.into_iter().map(|(owner, entry)| of_entry(client, owner, entry)).collect::<Vec<_>>());
    Ok(Some((timetable.zone.clone(), talks.await?)))
}

async fn of_entry(client: &Client, owner: Owner, entry: &Entry) -> Result<Talk> {
    let has_material = material::has_any(client, owner).await?;
    Ok(Talk { owner, title: entry.title.clone(), start: Some(entry.start), has_material })
}
