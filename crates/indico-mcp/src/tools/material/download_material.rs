use std::path::PathBuf;

use indico::events::Scan;
use indico::material::DOWNLOAD;
use indico_model::text::{Words, shorten};
use indico_model::time::{Timestamp, Window};
use tokio::time::Instant;

use crate::files::{DownloadFolder, Fetching, Tally};
use crate::runtime::bad_cursor;
use crate::tools::common::days::{self, Days, UserClock};
use crate::tools::common::owner::Within;
use crate::tools::prelude::*;
use crate::workflows::material_choice::{self, MaterialChoice, Source};
use crate::workflows::speaker::{self, Speaker};

/// Of failures, and of files that the user has edited. The command line names all.
const MOST_NAMED: usize = 10;

pub fn tool() -> Tool {
    let description = "Save the files of an event, session or talk, or of a category from from_date, into folders by \
        date, event and talk. A repeat fetches only what changed, and keeps the user's edits.";
    Tool::read("download_material", description, run).saves_files().prefers_linked_event().routes(&[
        material_choice::ROUTES,
        DOWNLOAD,
        speaker::ROUTES,
        days::ROUTES,
    ])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: Option<EventId>,
    #[serde(flatten)]
    within: Within,
    category_id: Option<CategoryId>,
    #[serde(flatten)]
    days: Days,
    /// Part of a name, an email, or "me".
    speaker: Option<String>,
    /// Words of the file's name or title, or of its talk's.
    query: Option<String>,
}

#[derive(Serialize)]
struct Saved {
    /// Only when false, which also sets the command's exit status.
    ok: Option<bool>,
    folder: Option<PathBuf>,
    manifest: Option<PathBuf>,
    new: usize,
    updated: usize,
    unchanged: usize,
    bytes: u64,
    links: Option<usize>,
    failed: Option<usize>,
    left: Option<usize>,
    kept_edits: Vec<KeptEdit>,
    failures: Vec<Failure>,
    #[serde(flatten)]
    clock: UserClock,
}

#[derive(Serialize)]
struct KeptEdit {
    file: PathBuf,
    new_version: PathBuf,
}

#[derive(Serialize)]
struct Failure {
    event_id: EventId,
    attachment_id: AttachmentId,
    title: String,
    error: String,
}

/// Where a call goes on.
#[derive(Default)]
struct Bookmark {
    /// Of the first event that is not finished.
    start: Option<Timestamp>,
    /// Two calls may end at one event, and their cursors must differ, as a cursor's answer may be a kept copy.
    calls: u32,
}

struct Download<'a> {
    client: &'a Client,
    folder: DownloadFolder,
    /// When to start nothing further, and when to stop waiting for what was started.
    deadline: Option<Instant>,
    last_moment: Option<Instant>,
    /// The folder is not touched before there is something to save.
    fetching: Option<Fetching>,
}

async fn run(call: Call, given: Parameters) -> Result<Saved> {
    let (client, began, budget) = (call.client(), Instant::now(), call.time_budget());
    let bookmark = call.bookmark().map_or(Some(Bookmark::default()), |text| Bookmark::read(&text));
    let bookmark = bookmark.ok_or_else(bad_cursor)?;
    let has_start = given.days.from_date.is_some();
    let (window, clock) = given.days.resolve(&call).await?;
    let category = |id, window: Window| Box::new(Scan::new(client, id, window, false).resuming_at(bookmark.start));
    let source = match (given.event_id, given.category_id) {
        (Some(event), None) => Source::Owner(given.within.owner(event)?),
        (None, Some(id)) if has_start && !given.within.is_given() => Source::Category(category(id, window)),
        _ => return Err(Error::invalid_input("Give either event_id, or category_id and from_date.")),
    };
    let speaker = Speaker::of(client, given.speaker.as_deref().unwrap_or_default()).await?;
    let choice = MaterialChoice { speaker, words: Words::new(given.query.as_deref()), window };
    let mut run = Download {
        client,
        folder: DownloadFolder::new(call.downloads())?,
        deadline: budget.and_then(|budget| began.checked_add(budget)),
        last_moment: budget.and_then(|budget| began.checked_add(budget.checked_add(budget / 2)?)),
        fetching: None,
    };
    let outcome = client.unless_cancelled(run.save(source, &choice)).await;
    let (tally, rest) = run.end(outcome)?;
    if rest.is_some() {
        call.go_on_at(Bookmark { start: rest, calls: bookmark.calls.wrapping_add(1) });
        call.warn("Not finished in one call's time. Call again with next_cursor as cursor.");
    } else if tally.manifest.is_none() && bookmark.start.is_none() {
        call.warn("No file or link matches, so nothing was saved.");
    }
    Ok(report(&call, tally, clock))
}

impl Download<'_> {
    /// Gives the start of the first event that is left. The first batch is always read, so that each call gets on.
    async fn save(&mut self, mut source: Source, choice: &MaterialChoice) -> Result<Option<Timestamp>> {
        let mut events = source.next(self.client, choice).await?;
        loop {
            if let Some(first) = events.iter().map(|contents| contents.event.start).min() {
                let fetching = match &mut self.fetching {
                    Some(fetching) => fetching,
                    none => match until(self.deadline, Fetching::begin(&self.folder, self.client)).await {
                        Some(fetching) => none.insert(fetching?),
                        None => {
                            self.client.warn("Earlier downloads into this folder are still under way.");
                            return Ok(Some(first));
                        }
                    },
                };
                fetching.add(&events)?;
                until(self.last_moment, fetching.fetch(self.deadline)).await;
                if let Some(start) = fetching.first_unfinished() {
                    return Ok(Some(start));
                }
            }
            let rest = source.rest();
            if rest.is_none() || self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                return Ok(rest);
            }
            match until(self.last_moment, source.next(self.client, choice)).await {
                Some(next) => events = next?,
                None => return Ok(rest),
            }
        }
    }

    /// Whatever ended the run, the manifest has what was saved.
    fn end<T>(self, outcome: Result<T>) -> Result<(Tally, T)> {
        match (self.fetching, outcome) {
            (None, outcome) => Ok((Tally::default(), outcome?)),
            (Some(fetching), Ok(rest)) => Ok((fetching.finish()?, rest)),
            (Some(fetching), Err(error)) => {
                fetching.abandon();
                Err(error.and("What was saved so far stays, and a repeat does not fetch it again."))
            }
        }
    }
}

async fn until<T>(deadline: Option<Instant>, work: impl Future<Output = T>) -> Option<T> {
    match deadline {
        Some(deadline) => tokio::time::timeout_at(deadline, work).await.ok(),
        None => Some(work.await),
    }
}

fn report(call: &Call, tally: Tally, clock: UserClock) -> Saved {
    let Tally { folder, manifest, new, updated, unchanged, links, bytes, edited, failures, left } = tally;
    let most = if call.wants_all() { usize::MAX } else { MOST_NAMED };
    if !edited.is_empty() {
        let count = edited.len();
        call.warn(format!(
            "{count} file(s) that may hold the user's own work were kept, with the new versions beside them."
        ));
    }
    let [links, failed, left] = [links, failures.len(), left].map(|count| (count > 0).then_some(count));
    let failures = failures.into_iter().take(most).map(|failure| Failure {
        event_id: failure.event,
        attachment_id: failure.attachment,
        title: shorten(&failure.title, 100),
        error: call.advised(failure.error).to_string(),
    });
    let kept_edits = edited.into_iter().take(most).map(|(file, new_version)| KeptEdit { file, new_version }).collect();
    let (ok, failures) = (failed.map(|_| false), failures.collect());
    Saved { ok, folder, manifest, new, updated, unchanged, bytes, links, failed, left, kept_edits, failures, clock }
}

impl Bookmark {
    fn read(text: &str) -> Option<Self> {
        let (start, calls) = text.split_once('_')?;
        Some(Self { start: Some(Timestamp::from_microsecond(start.parse().ok()?).ok()?), calls: calls.parse().ok()? })
    }
}

impl std::fmt::Display for Bookmark {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}_{}", self.start.unwrap_or_default().as_microsecond(), self.calls)
    }
}
