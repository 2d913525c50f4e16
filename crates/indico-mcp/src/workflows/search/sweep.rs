//! A search that may take long: it goes through events and files until its page is full or its time is up, and
//! tells how far it came.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use futures::{StreamExt, future, stream};
use indico::Client;
use indico::contents::{ContentItem, Contents};
use indico::events::clocks::Span;
use indico::http::REQUESTS_PER_TOKEN;
use indico::material::{Attachment, Folder};
use indico_model::time::LocalTime;
use indico_model::{ContentKind, Result};
use tokio::time::{Instant, timeout_at};

use super::batches::{Batches, Scope};
use super::inside::{self, Coverage, TextSource};
use super::{Bookmark, Match, Search};

/// Some are being parsed while as many arrive.
const FILES_AT_ONCE: usize = 2 * REQUESTS_PER_TOKEN;
/// For what is under way when the time is up.
const GRACE: Duration = Duration::from_secs(25);
const FOR_EVER: Duration = Duration::from_hours(24 * 365);

pub struct Sweep<'a> {
    pub search: &'a Search,
    pub client: &'a Client,
    /// `None` to stay outside the files.
    pub texts: Option<&'a dyn TextSource>,
    pub from: Option<Bookmark>,
    pub time_budget: Option<Duration>,
    /// It starts on no further file once it has more rows.
    pub wanted: usize,
}

#[derive(Default)]
pub struct Swept {
    pub matches: Vec<Match>,
    pub files_read: usize,
    pub files_unreadable: usize,
    pub files_skipped: usize,
    /// Of the events that were listed.
    pub files_left: usize,
    /// Files that were not read, or not all their pages, with the reason as their snippet.
    pub gaps: Vec<Match>,
    /// The start of the oldest event that it came to.
    pub looked_back_to: Option<LocalTime>,
    pub has_unlisted_events: bool,
    pub next: Option<Bookmark>,
}

/// One file, or all of an event that is not inside a file.
struct Step<'a> {
    place: Bookmark,
    contents: &'a Contents,
    file: Option<(&'a ContentItem, &'a Folder, &'a Attachment)>,
}

type Outcome = (Vec<Match>, Option<Coverage>);

impl Sweep<'_> {
    /// `fits` is asked about each row in turn, and ends the page with its first no.
    pub async fn run(&self, scope: Scope, mut fits: impl FnMut(&Match) -> bool + Send) -> Result<Swept> {
        let (began, budget) = (Instant::now(), self.time_budget.unwrap_or(FOR_EVER));
        let with_material = self.texts.is_some() || self.search.wants(ContentKind::Material);
        let mut batches = Batches::new(self.client, scope, self.search.window, self.from);
        let mut batch = batches.next(self.client, with_material).await?;
        // However long the listing took, a call must get somewhere.
        let deadline = (began + budget).max(Instant::now() + budget / 2);
        let (mut swept, mut is_first) = (Swept::default(), true);
        loop {
            let steps = self.steps_in(&batch);
            let outcomes = self.take(&steps, swept.matches.len(), deadline, std::mem::take(&mut is_first)).await?;
            swept.add(&steps, outcomes, &mut fits);
            let rest = batches.rest();
            swept.has_unlisted_events = rest.is_some();
            if swept.next.is_some() || rest.is_none() || Instant::now() >= deadline {
                swept.next = swept.next.or(rest);
                break;
            }
            let Ok(next) = timeout_at(deadline + GRACE, batches.next(self.client, with_material)).await else {
                swept.next = rest;
                break;
            };
            batch = next?;
        }
        swept.matches.sort_by_key(Match::place_in_programme);
        Ok(swept)
    }

    fn steps_in<'a>(&self, batch: &'a [Contents]) -> Vec<Step<'a>> {
        let mut steps = Vec::new();
        for contents in batch {
            self.search.warn_of_undated(self.client, contents);
            let place = Bookmark::of(&Span::of(&contents.event));
            steps.push(Step { place, contents, file: None });
            let parts = self.search.parts_in(contents).filter(|_| self.texts.is_some());
            let files =
                parts.flat_map(|part| self.search.material_of(part).map(move |(folder, it)| (part, folder, it)));
            steps.extend(files.map(|file| Step { place: place.in_file(file.2.id.0), contents, file: Some(file) }));
        }
        steps.retain(|step| Some(step.place) >= self.from.map(Bookmark::rewound));
        steps.sort_by_key(|step| step.place);
        if let Some((first, from)) = steps.first_mut().zip(self.from) {
            first.place = first.place.max(from);
        }
        steps
    }

    /// The outcomes of the first steps, as far as none is missing.
    async fn take(&self, steps: &[Step<'_>], found: usize, deadline: Instant, is_first: bool) -> Result<Vec<Outcome>> {
        let found = AtomicUsize::new(found);
        let must_be_taken = |index: usize| is_first && index == 0;
        let may_start = |index: &usize| {
            let has_room = found.load(Ordering::Relaxed) <= self.wanted;
            future::ready(must_be_taken(*index) || has_room && Instant::now() < deadline)
        };
        let outcome_of = |index: usize| async move {
            let outcome = match timeout_at(deadline + GRACE, self.outcome_of(steps.get(index)?)).await {
                Ok(outcome) => outcome,
                // It has had a whole call's time, so it would hold up every later call too.
                Err(_) if must_be_taken(index) => {
                    Ok((Vec::new(), Some(Coverage::Unreadable("It took too long to arrive and be read.".to_owned()))))
                }
                Err(_) => return None,
            };
            Some((index, outcome))
        };
        // A slow file does not hold up those after it.
        let mut running =
            stream::iter(0..steps.len()).take_while(may_start).map(outcome_of).buffer_unordered(FILES_AT_ONCE);
        let mut outcomes: Vec<_> = steps.iter().map(|_| None).collect();
        let (mut done, files) = (0, steps.iter().filter(|step| step.has_text()).count() as u64);
        while let Some(ended) = running.next().await {
            let Some((index, outcome)) = ended else { continue };
            let Some((step, slot)) = steps.get(index).zip(outcomes.get_mut(index)) else { continue };
            found.fetch_add(slot.insert(outcome?).0.len(), Ordering::Relaxed);
            if step.has_text() {
                done += 1;
                self.client.progress(done, files, format!("Read {done} of {files} files"));
            }
        }
        Ok(outcomes.into_iter().map_while(|outcome| outcome).collect())
    }

    async fn outcome_of(&self, step: &Step<'_>) -> Result<Outcome> {
        let (mut rows, coverage) = match (step.file, step.file_row(), self.texts) {
            (Some((.., attachment)), Some(row), Some(texts)) => {
                let (rows, coverage) = inside::search(texts, &self.search.words, attachment, row).await?;
                (rows, Some(coverage))
            }
            _ => (self.search.in_contents(step.contents), None),
        };
        rows.drain(..step.place.rows.min(rows.len()));
        Ok((rows, coverage))
    }
}

impl Step<'_> {
    fn has_text(&self) -> bool {
        self.file.is_some_and(|(.., attachment)| inside::may_have_text(attachment))
    }

    fn file_row(&self) -> Option<Match> {
        self.file.map(|(part, folder, attachment)| Match::of_material(&self.contents.event, part, folder, attachment))
    }
}

impl Swept {
    fn add(&mut self, steps: &[Step<'_>], outcomes: Vec<Outcome>, fits: &mut impl FnMut(&Match) -> bool) {
        let (mut steps, mut cut_at) = (steps.iter().peekable(), 0);
        for (rows, coverage) in outcomes {
            let (count, before) = (rows.len(), self.matches.len());
            self.matches.extend(rows.into_iter().take_while(|row| fits(row)));
            let given = self.matches.len() - before;
            if let Some(Contents { event, .. }) = steps.peek().filter(|_| given > 0 || count == 0).map(|it| it.contents)
            {
                self.looked_back_to = Some(event.zone.local(event.start));
            }
            let Some(step) = steps.next_if(|_| given == count) else {
                cut_at = given;
                break;
            };
            coverage.into_iter().for_each(|coverage| self.count(step, coverage));
        }
        self.next = steps.peek().map(|step| step.place.after(cut_at));
        self.files_left = steps.filter(|step| step.has_text()).count();
    }

    fn count(&mut self, step: &Step<'_>, coverage: Coverage) {
        let (counter, gap) = match coverage {
            Coverage::Read { gaps } => (&mut self.files_read, gaps),
            Coverage::Unreadable(reason) => (&mut self.files_unreadable, Some(reason)),
            Coverage::Skipped => (&mut self.files_skipped, None),
        };
        *counter += 1;
        self.gaps.extend(gap.and_then(|reason| Some(Match { snippet: reason, ..step.file_row()? })));
    }
}
