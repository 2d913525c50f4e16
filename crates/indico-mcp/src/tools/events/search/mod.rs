mod file_texts;

use indico_documents::as_ranges;
use indico_model::ContentKind::{self, Contribution, Material, Minutes};
use indico_model::text::Words;
use indico_model::time::{Day, LocalTime};

use self::file_texts::FileTexts;
use crate::runtime::{bad_cursor, result_size};
use crate::store::TextCache;
use crate::tools::common::days::{self, Days, UserClock};
use crate::tools::common::owner::Within;
use crate::tools::common::rows::{MaterialRow, When, abridged, rows_of};
use crate::tools::prelude::*;
use crate::workflows::scan::ListStart;
use crate::workflows::search::{Bookmark, Match, SEARCH, Scope, Search, Sweep, Swept, TextSource};
use crate::workflows::speaker::{self, Speaker};

/// The bytes of a sweep's rows. The rest of a result is for its counts, gaps and warnings.
const ROOM: usize = 18_000;
/// More never fit into that.
const MOST_ROWS: usize = 60;
const MOST_GAPS: usize = 10;

pub fn tool() -> Tool {
    let description = "Search talks, minutes and material, newest event first. Within an event, a category or dates, \
        accents are ignored, speaker works, and talks come with their attachment_id for read_material.";
    Tool::read("search", description, run).prefers_linked_event().lists(&["results"]).default_limit(20).routes(&[
        SEARCH,
        speaker::ROUTES,
        days::ROUTES,
    ])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    /// Words that must all occur.
    query: Option<String>,
    /// Also the text of slides, by page; "quotes" make a phrase. Needs an event, a category or dates.
    #[serde(default)]
    inside_files: bool,
    /// A date: files and minutes added or changed since, in events of any age. Needs no query.
    changed_since: Option<Day>,
    /// Part of a name, an email, or me. Finds talks, unless kind says otherwise.
    speaker: Option<String>,
    kind: Option<ContentKind>,
    event_id: Option<EventId>,
    category_id: Option<CategoryId>,
    #[serde(flatten)]
    days: Days,
}

#[derive(Default, Serialize)]
struct Results {
    #[serde(flatten)]
    clock: UserClock,
    #[serde(flatten)]
    files: Option<Files>,
    /// The start of the oldest event that a sweep came to.
    looked_back_to: Option<LocalTime>,
    not_searched: Option<&'static str>,
    results: Vec<Row>,
    not_read: Vec<Gap>,
}

#[derive(Serialize)]
struct Files {
    files_read: usize,
    files_unreadable: usize,
    /// Links, pictures, recordings and archives.
    files_skipped: usize,
    files_left: usize,
}

#[derive(Serialize)]
struct Gap {
    event_id: EventId,
    attachment_id: Option<AttachmentId>,
    title: String,
    reason: String,
}

#[derive(Serialize)]
struct Row {
    kind: ContentKind,
    title: String,
    owner_title: Option<String>,
    page: Option<usize>,
    /// Further pages of the file that match, as `pages` takes them.
    more_pages: String,
    snippet: String,
    event_id: EventId,
    event_title: String,
    #[serde(flatten)]
    within: Within,
    attachment_id: Option<AttachmentId>,
    /// Only when true: Indico's pages do not show its folder.
    hidden: Option<bool>,
    #[serde(flatten)]
    when: When,
    speakers: Vec<String>,
    material: Vec<MaterialRow>,
    url: String,
}

impl Row {
    fn new(found: Match, clock: &UserClock) -> Self {
        Self {
            kind: found.kind,
            title: found.title,
            // The snippet of a file that is found by its name is this title.
            owner_title: found.owner_title.filter(|_| found.page.is_some()),
            page: found.page,
            more_pages: as_ranges(&found.more_pages),
            snippet: found.snippet,
            event_id: found.owner.event(),
            event_title: found.event_title,
            within: found.owner.into(),
            attachment_id: found.attachment,
            hidden: found.is_hidden.then_some(true),
            when: When::new(found.timing, clock).modified(found.modified),
            speakers: abridged(found.speakers),
            material: MaterialRow::all(found.material),
            url: found.url,
        }
    }
}

async fn run(call: Call, given: Parameters) -> Result<Results> {
    let (inside_files, kind) = (given.inside_files, given.kind);
    let query = given.query.unwrap_or_default();
    let words = if inside_files { Words::for_documents(&query) } else { Words::new(Some(&query)) };
    let is_by_change = given.changed_since.is_some();
    let scope = match (given.event_id, given.category_id) {
        (Some(_), Some(_)) => return Err(Error::invalid_input("Give an event or category_id, not both.")),
        (Some(event), None) => Some(Scope::Event(event)),
        (None, Some(category)) => Some(Scope::Category(category)),
        (None, None) => (given.days.is_given() || is_by_change).then_some(Scope::Category(CategoryId(0))),
    };
    let speaker = Speaker::of(call.client(), &given.speaker.unwrap_or_default()).await?;
    let refusal = match () {
        _ if inside_files && words.is_empty() => "inside_files needs a query.",
        _ if words.is_empty() && speaker.is_none() && !is_by_change => "Give query, speaker or changed_since.",
        _ if inside_files && scope.is_none() => "inside_files needs event_id, category_id or dates.",
        _ if inside_files && kind.is_some_and(|kind| kind != Material) => {
            "With inside_files, kind can only be material."
        }
        _ if is_by_change && kind == Some(Contribution) => {
            "Indico does not tell when a talk changed, so with changed_since, kind can be minutes or material."
        }
        _ if speaker.is_some() && scope.is_none() => {
            "Indico does not index people, so speaker needs event_id, category_id or dates."
        }
        _ => "",
    };
    if !refusal.is_empty() {
        return Err(Error::invalid_input(refusal));
    }
    let kinds = match kind {
        Some(kind) => vec![kind],
        None if is_by_change => vec![Minutes, Material],
        None if speaker.is_some() => vec![Contribution],
        None => vec![Contribution, Minutes, Material],
    };
    let (window, mut clock) = given.days.resolve(&call).await?;
    let changed_since = match given.changed_since {
        Some(day) => Some(clock.start_of(&call, day).await?),
        None => None,
    };
    let not_searched = match scope {
        _ if inside_files || words.is_empty() || kind.is_some_and(|kind| kind != Material) => None,
        Some(_) => Some("The text inside files. Add inside_files for that."),
        None => Some(
            "The text inside files, unless this site indexes it. Add inside_files, with event_id, category_id or dates.",
        ),
    };
    let search = Search { query, words, speaker, kinds, window, changed_since };
    let (client, wanted, mut results) = (call.client(), call.items_wanted(), Results::default());
    let found = match scope {
        Some(scope) if inside_files || is_by_change => {
            let swept = sweep(&call, &search, scope, inside_files, &clock).await?;
            ListStart::whole(results.take_in(&call, swept, inside_files))
        }
        Some(Scope::Event(event)) => ListStart::whole(search.in_event(client, event).await?),
        Some(Scope::Category(_)) => search.in_category(client, given.category_id, wanted).await?,
        None => search.in_index(client, wanted).await?,
    };
    let found: Vec<Match> = rows_of(&call, found);
    clock.align_at(client, found.iter().map(|found| &found.timing)).await?;
    let rows = found.into_iter().map(|found| Row::new(found, &clock)).collect();
    Ok(Results { results: rows, not_searched, clock, ..results })
}

async fn sweep(call: &Call, search: &Search, scope: Scope, inside_files: bool, clock: &UserClock) -> Result<Swept> {
    let client = call.client();
    let cache = call.data_dir().map(|folder| TextCache::new(folder, client.site()));
    let from = call.bookmark().map(|bookmark| Bookmark::parse(&bookmark).ok_or_else(bad_cursor)).transpose()?;
    let (wanted, room) = match call.wants_all() {
        true => (call.items_wanted(), usize::MAX),
        false => (call.items_wanted().min(MOST_ROWS), ROOM),
    };
    let (mut count, mut used) = (0, 0);
    let fits = |found: &Match| {
        (count, used) = (count + 1, used + result_size(&Row::new(found.clone(), clock)));
        count == 1 || count <= wanted && used <= room
    };
    let file_texts = FileTexts::new(client, cache);
    let texts = inside_files.then_some::<&dyn TextSource>(&file_texts);
    Sweep { search, client, texts, from, time_budget: call.time_budget(), wanted }.run(scope, fits).await
}

impl Results {
    /// Says how far the sweep came, and gives its matches.
    fn take_in(&mut self, call: &Call, swept: Swept, inside_files: bool) -> Vec<Match> {
        let Swept { files_read, files_unreadable, files_skipped, files_left, .. } = swept;
        if let Some(bookmark) = swept.next {
            call.go_on_at(bookmark);
            call.warn(
                match (inside_files, swept.has_unlisted_events) {
                    (true, true) => {
                        format!("Not complete: {files_left} files are left, and those of any older events.")
                    }
                    (true, false) => format!("Not complete: {files_left} files are left."),
                    (false, _) => "Not complete: there may be more, in this event or older ones.".to_owned(),
                } + " next_cursor goes on from there.",
            );
        }
        let shown = if call.wants_all() { usize::MAX } else { MOST_GAPS };
        let gap = |file: Match| Gap {
            event_id: file.owner.event(),
            attachment_id: file.attachment,
            title: file.title,
            reason: file.snippet,
        };
        self.not_read = swept.gaps.into_iter().take(shown).map(gap).collect();
        self.files = inside_files.then_some(Files { files_read, files_unreadable, files_skipped, files_left });
        self.looked_back_to = swept.looked_back_to;
        swept.matches
    }
}
