//! Reading a log as evidence. Indico translates neither its modules nor the names of changed fields.

use std::collections::HashMap;

use futures::future::try_join_all;
use indico_model::ids::EventId;
use indico_model::{Error, Result};

use super::digest;
use crate::events::log::{Log, LogEntry};
use crate::http::Client;

const MOST_PAGES: usize = 100;

/// Oldest first, and without mails.
pub async fn whole_log(client: &Client, event: EventId) -> Result<Vec<LogEntry>> {
    let log = Log::of_event(client, event, None, None);
    let first = log.page(1).await?;
    if first.total_page_count > MOST_PAGES {
        return Err(Error::conflict(format!("Event {event} has a log too long to rule out later work.")));
    }
    let rest = try_join_all((2..=first.total_page_count).map(|page| log.page(page)).collect::<Vec<_>>()).await?;
    let mut entries: Vec<_> = rest.into_iter().chain([first]).flat_map(|page| page.entries).collect();
    entries.retain(|entry| !entry.is_mail());
    entries.sort_by_key(|entry| entry.id);
    entries.dedup_by_key(|entry| entry.id);
    Ok(entries)
}

/// The id of the newest entry. Ids rise across all events.
pub async fn newest_in_log(client: &Client, event: EventId) -> Result<u64> {
    let page = Log::of_event(client, event, None, None).page(1).await?;
    Ok(page.entries.iter().map(|entry| entry.id).max().unwrap_or_default())
}

/// The newest entry that the others do not cancel out. They cancel out if each module has as many removals as
/// additions, and each field has left every value as often as it has got it. A change that names no values never does.
pub fn uncancelled<'a>(entries: &[&'a LogEntry]) -> Option<&'a LogEntry> {
    let steps = |entry: &'a LogEntry| -> Vec<(_, i64)> {
        let module = entry.module.as_str();
        let fields = entry
            .changed_fields()
            .flat_map(|(field, from, to)| [((module, field, digest(from)), -1), ((module, field, digest(to)), 1)]);
        match (fields.collect::<Vec<_>>(), entry.kind.as_str()) {
            (fields, _) if !fields.is_empty() => fields,
            (_, "positive") => vec![((module, "", String::new()), 1)],
            (_, "negative") => vec![((module, "", String::new()), -1)],
            _ => vec![((module, "", entry.id.to_string()), 1)],
        }
    };
    let mut balances = HashMap::<_, i64>::new();
    entries.iter().flat_map(|entry| steps(entry)).for_each(|(key, step)| *balances.entry(key).or_default() += step);
    // A label's message goes with the label, and that is not logged.
    balances.retain(|(_, field, _), _| *field != "Label message");
    let is_left = |(key, step): &(_, i64)| balances.get(key).is_some_and(|balance| balance * step > 0);
    entries.iter().rev().copied().find(|entry| steps(entry).iter().any(is_left))
}
