//! Searching in Indico's index, or in a search plugin's.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

use futures::future::try_join_all;
use indico::Client;
use indico::contributions::{ContributionPage, Slots};
use indico::events::{self, Event, clocks};
use indico::search::{self, Hit, Hits, Kind};
use indico_model::ids::{CategoryId, ContributionId};
use indico_model::text::{Words, shorten};
use indico_model::time::{SignedDuration, Window, Zone};
use indico_model::{Code, EventType, Result, if_allowed};

use super::{Found, LONGEST_SNIPPET, Question};
use crate::runtime::Call;
use crate::tools::common::owner::Within;
use crate::tools::common::rows::When;

/// Of ten rows each, for each kind.
const MOST_PAGES: usize = 10;

/// The index has a contribution's own time in UTC. Indico's pages show another for a poster, and in the event's zone.
pub(super) struct Doubt {
    contribution: ContributionId,
    /// `None` where the contribution's page cannot settle it.
    length: Option<SignedDuration>,
}

impl Question {
    /// Newest event first. The times of contributions still need [`confirm_times`].
    pub async fn in_index(&self, call: &Call, category: Option<CategoryId>) -> Result<Vec<Found>> {
        let client = call.client();
        let searches = self.kinds.iter().map(|kind| search::find(client, &self.query, *kind, category, MOST_PAGES));
        // Indico's own index drops punctuation, so it offers any word with a C for "C++".
        let punctuated = self.query.split_whitespace().filter(|word| word.contains(['+', '#', '/']));
        let punctuated = Words::new(Some(&punctuated.collect::<Vec<_>>().join(" ")));
        let mut all = Vec::new();
        for (kind, Hits { hits, has_more, is_from_plugin }) in self.kinds.iter().zip(try_join_all(searches).await?) {
            if has_more {
                call.warn(format!(
                    "Not complete: only the {} {} matches of each kind were taken from Indico's index. Add words, or \
                     give event_id, category_id or dates.",
                    hits.len(),
                    if is_from_plugin { "most relevant" } else { "most recently added" },
                ));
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
        let row = |(kind, hit): (Kind, Hit)| self.row(client, kind, events.get(&hit.event_id).copied(), hit);
        let mut found: Vec<_> = all.into_iter().filter_map(row).collect();
        found.sort_by_key(|found| (Reverse((found.event_start, found.event_id)), found.when.start));
        Ok(found)
    }

    /// `event` is `None` where the caller may see only a contribution of it.
    fn row(&self, client: &Client, kind: Kind, event: Option<&Event>, hit: Hit) -> Option<Found> {
        let is_in_window = match (event, hit.start) {
            (Some(event), start) => self.in_window(event, start),
            (None, Some(start)) => self.window.overlaps(start, start, &Zone::UTC),
            (None, None) => !self.window.is_given(),
        };
        let speakers = hit.people();
        let is_by_speaker = self.speaker.as_ref().is_none_or(|words| speakers.iter().any(|name| words.all_in([name])));
        if !is_in_window || !is_by_speaker {
            return None;
        }
        let within = Within {
            contribution_id: hit.contribution_id,
            subcontribution_id: hit.subcontribution_id,
            session_id: None,
        };
        let is_in_doubt = hit.start.is_some() && event.is_none_or(|event| event.kind == EventType::Conference);
        let length = hit.duration.and_then(|minutes| SignedDuration::try_from_secs_f64(60.0 * minutes).ok());
        let length = length.filter(|_| event.is_some() && hit.subcontribution_id.is_none());
        Some(Found {
            event_title: event.map(|event| event.title.as_str()).or(hit.event_title()).unwrap_or_default().to_owned(),
            attachment_id: hit.attachment_id,
            speakers,
            snippet: hit.highlight().map_or_else(|| self.snippet(&hit.text), |text| shorten(&text, LONGEST_SNIPPET)),
            url: hit.url(client),
            doubt: hit.contribution_id.filter(|_| is_in_doubt).map(|contribution| Doubt { contribution, length }),
            title: hit.title,
            ..Found::new(kind, hit.event_id, event, within, hit.start)
        })
    }
}

/// Gives contributions from the index the times that Indico's pages show. That takes a request for each contribution of
/// a conference, so it goes only as far as the page needs.
pub async fn confirm_times(call: &Call, found: &mut Vec<Found>) -> Result<()> {
    let (client, shown) = (call.client(), call.items_wanted().saturating_add(1));
    if found.iter().skip(shown).any(|row| row.doubt.is_some()) {
        found.truncate(shown);
        call.mark_incomplete();
    }
    let in_need = try_join_all(found.iter().map(|row| needs_timetable(client, row))).await?;
    let events: BTreeSet<_> =
        found.iter().zip(in_need).filter(|(_, needs)| *needs).map(|(row, _)| row.event_id).collect();
    let slots = if_allowed(Slots::read(client, &Vec::from_iter(events)).await)?.unwrap_or_default();
    for row in found {
        if let Some(slot) = row.doubt.take().and_then(|doubt| slots.get(doubt.contribution)) {
            row.when = When::of(slot);
        }
    }
    Ok(())
}

async fn needs_timetable(client: &Client, row: &Found) -> Result<bool> {
    let Some(Doubt { contribution, length }) = row.doubt else { return Ok(false) };
    let Some(length) = length else { return Ok(true) };
    match ContributionPage::read(client, row.event_id, contribution).await {
        // The index has the contributions of drafts, and a plugin's may lag behind.
        Err(error) if error.is_denial() || error.code == Code::NotFound => Ok(false),
        page => Ok(page?.is_some_and(|page| !page.shows_length(length))),
    }
}
