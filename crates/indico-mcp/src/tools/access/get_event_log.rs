use std::collections::HashSet;

use futures::future::try_join_all;
use indico::events::log::{self, Log};
use indico::events::{self, Event};
use indico_model::events::LogRealm;
use indico_model::time::{LocalTime, Zone};
use serde_json::Value;

use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Read who changed what in an event that you manage, and the mails it sent, newest first.";
    Tool::read("get_event_log", description, run)
        .lists(&["entries"])
        .default_limit(30)
        .routes(&[events::READ, log::READ])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    /// Words of a user's name, a module (Protection), a description or a mail.
    query: Option<String>,
    realm: Option<LogRealm>,
}

#[derive(Serialize)]
struct Entries {
    event_id: EventId,
    timezone: Zone,
    entries: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    time: LocalTime,
    user: Option<String>,
    module: String,
    description: String,
    details: Value,
}

async fn run(call: Call, Parameters { event_id, query, realm }: Parameters) -> Result<Entries> {
    let log = Log::of_event(call.client(), event_id, realm, query.as_deref());
    let (Event { zone, .. }, first) = tokio::try_join!(Event::read(call.client(), event_id), log.page(1))?;
    let last = call.items_wanted().div_ceil(first.entries.len().max(1)).min(first.total_page_count);
    if last < first.total_page_count {
        call.mark_incomplete();
    }
    let later = try_join_all((2..=last).map(|number| log.page(number))).await?;
    // An entry that is written meanwhile pushes another onto the next page.
    let mut seen = HashSet::new();
    let entries = [first].into_iter().chain(later).flat_map(|page| page.entries).filter(|entry| seen.insert(entry.id));
    let entries = entries.map(|entry| Row {
        time: LocalTime(entry.time),
        user: entry.user().map(str::to_owned),
        details: entry.details(),
        module: entry.module,
        description: entry.description,
    });
    Ok(Entries { event_id, entries: entries.collect(), timezone: zone })
}
