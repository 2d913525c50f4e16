//! Searching in Indico's index, or in a search plugin's.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

use futures::future::try_join_all;
use indico::contributions::{ContributionPage, Slots};
use indico::events::{self, Event, clocks};
use indico::search::{self, Hit, Hits};
use indico::{Client, Owner};
use indico_model::ids::{CategoryId, ContributionId};
use indico_model::text::{Words, shorten};
use indico_model::time::{SignedDuration, Window, Zone};
use indico_model::{Cause, ContentKind, EventType, Result, Warning, if_allowed, if_visible};

use super::{LONGEST_SNIPPET, Match, Search, snippet};
use crate::workflows::scan::ListStart;
use crate::workflows::speaker::Speaker;
use crate::workflows::timing::Timing;

/// Of ten rows each, for each kind.
const MOST_PAGES: usize = 10;

/// The index has a contribution's own time in UTC. Indico's pages show another for a poster, and in the event's zone.
#[derive(Clone)]
pub(super) struct UnconfirmedTime {
    contribution: ContributionId,
    /// `None` where the contribution's page cannot settle it.
    length: Option<SignedDuration>,
}

impl Search {
    /// Newest event first.
    pub async fn in_index(&self, client: &Client, wanted: usize) -> Result<ListStart<Match>> {
        confirm_times(client, self.index_matches(client, None).await?, wanted).await
    }

    /// The times of contributions still need [`confirm_times`].
    pub(super) async fn index_matches(&self, client: &Client, category: Option<CategoryId>) -> Result<Vec<Match>> {
        let searches = self.kinds.iter().map(|kind| search::find(client, &self.query, *kind, category, MOST_PAGES));
        // Indico's own index drops punctuation, so it offers any word with a C for "C++".
        let punctuated = self.query.split_whitespace().filter(|word| word.contains(['+', '#', '/']));
        let punctuated = Words::new(Some(&punctuated.collect::<Vec<_>>().join(" ")));
        let mut all = Vec::new();
        for (kind, Hits { hits, has_more, is_from_plugin }) in self.kinds.iter().zip(try_join_all(searches).await?) {
            if has_more {
                let (count, order) = (hits.len(), if is_from_plugin { "most relevant" } else { "most recently added" });
                let message = format!(
                    "Not complete: only the {count} {order} matches of each kind were taken from Indico's index."
                );
                client.warn(Warning::because(Cause::TooManyHits, message));
            }
            // A plugin also matches text that we are not given, such as that of a file.
            let is_match = |hit: &Hit| is_from_plugin || punctuated.all_in([&hit.title, &hit.text]);
            all.extend(hits.into_iter().filter(is_match).map(|hit| (*kind, hit)));
        }
        let ids = Vec::from_iter(all.iter().map(|(_, hit)| hit.event_id).collect::<BTreeSet<_>>());
        let mut events = events::read_many(client, &ids, Window::default()).await?;
        let has_timed_hit =
            |event: &&mut Event| all.iter().any(|(_, hit)| hit.event_id == event.id && hit.start.is_some());
        clocks::align_contents(client, events.iter_mut().filter(has_timed_hit).collect::<Vec<_>>()).await?;
        let events: HashMap<_, _> = events.iter().map(|event| (event.id, event)).collect();
        let match_of =
            |(kind, hit): (ContentKind, Hit)| self.match_of(client, kind, events.get(&hit.event_id).copied(), hit);
        let mut found: Vec<_> = all.into_iter().filter_map(match_of).collect();
        found.sort_by_key(|found| (Reverse((found.event_start, found.owner.event())), found.timing.start()));
        Ok(found)
    }

    /// `event` is `None` where the caller may see only a contribution of it.
    fn match_of(&self, client: &Client, kind: ContentKind, event: Option<&Event>, hit: Hit) -> Option<Match> {
        let is_in_window = match (event, hit.start) {
            (Some(event), start) => self.has_in_window(event, start),
            (None, Some(start)) => self.window.overlaps(start, start, &Zone::UTC),
            (None, None) => !self.window.is_given(),
        };
        let speakers = hit.people();
        let is_theirs = |speaker: &Speaker| matches!(speaker, Speaker::Named(words) if speakers.iter().any(|name| words.all_in([name])));
        if !is_in_window || !self.speaker.as_ref().is_none_or(is_theirs) {
            return None;
        }
        let owner = hit.owner();
        let is_in_doubt = hit.start.is_some() && event.is_none_or(|event| event.kind == EventType::Conference);
        let length = hit.duration.and_then(|minutes| SignedDuration::try_from_secs_f64(60.0 * minutes).ok());
        let length = length.filter(|_| event.is_some() && matches!(owner, Owner::Contribution(..)));
        Some(Match {
            event_title: event.map(|event| event.title.as_str()).or(hit.event_title()).unwrap_or_default().to_owned(),
            attachment: hit.attachment_id,
            speakers,
            snippet: hit
                .highlight()
                .map_or_else(|| snippet(&self.words, &hit.text), |text| shorten(&text, LONGEST_SNIPPET)),
            url: hit.url(client),
            unconfirmed: owner
                .contribution()
                .filter(|_| is_in_doubt)
                .map(|contribution| UnconfirmedTime { contribution, length }),
            title: hit.title,
            ..Match::new(kind, owner, event, hit.start)
        })
    }
}

/// Gives contributions from the index the times that Indico's pages show. That takes a request for each contribution of
/// a conference, so it goes only as far as the page needs.
pub(super) async fn confirm_times(client: &Client, mut found: Vec<Match>, wanted: usize) -> Result<ListStart<Match>> {
    let shown = wanted.saturating_add(1);
    let is_incomplete = found.iter().skip(shown).any(|row| row.unconfirmed.is_some());
    if is_incomplete {
        found.truncate(shown);
    }
    let in_need = try_join_all(found.iter().map(|row| needs_timetable(client, row))).await?;
    let events: BTreeSet<_> =
        found.iter().zip(in_need).filter(|(_, needs)| *needs).map(|(row, _)| row.owner.event()).collect();
    let slots = if_allowed(Slots::read(client, &Vec::from_iter(events)).await)?.unwrap_or_default();
    for row in &mut found {
        if let Some(slot) = row.unconfirmed.take().and_then(|time| slots.get(time.contribution)) {
            row.timing = Timing::of(slot);
        }
    }
    Ok(ListStart { items: found, is_incomplete })
}

async fn needs_timetable(client: &Client, row: &Match) -> Result<bool> {
    let Some(UnconfirmedTime { contribution, length }) = row.unconfirmed else { return Ok(false) };
    let Some(length) = length else { return Ok(true) };
    // The index has the contributions of drafts, and a plugin's may lag behind.
    let page = if_visible(ContributionPage::read(client, row.owner.event(), contribution).await)?;
    Ok(page.flatten().is_some_and(|page| !page.shows_length(length)))
}
