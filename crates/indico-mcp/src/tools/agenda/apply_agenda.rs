use std::io::Read;

use indico_agenda::{Agenda, Item, ItemKind, ItemOutcome, Programme, SameTitle, Status, sheet};
use indico_model::time::{LocalTime, Zone};

use crate::tools::common::drawing::Drawing;
use crate::tools::prelude::*;
use crate::workflows::timetable::{self, LiveProgramme, Outcome, TimetableChange};

/// With more items, only those that change are listed, and without their titles.
const MOST_ITEMS_IN_FULL: usize = 100;
/// Titles are shown whole or not at all, for a cut one could be handed back. Together they get this many bytes.
const ROOM_FOR_TITLES: usize = 8000;
const ROOM_FOR_CHANGES: usize = 4000;
const MAY_STAY: &str =
    "The first block of a meeting's existing session; formatting of old HTML; a free-text affiliation";

pub fn tool() -> Tool {
    let description = "Build or change a whole agenda in one call, with its sessions and blocks. An item with an id edits \
        that thing. Others match by title, start, session and room, or an unscheduled talk by title, or are created. \
        Never deletes; run it again to finish an interrupted call.";
    let effects = Effects { undo: Undo::Except(MAY_STAY), ..Effects::EDITS };
    Tool::write("apply_agenda", effects, description, prepare).draws().routes(&[timetable::WRITE])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    #[schemars(length(max = indico_agenda::MAX_ITEMS))]
    items: Option<Vec<Item>>,
    /// A CSV, XLSX or ODS sheet, in place of items.
    file_path: Option<String>,
    /// Names the sheet's columns: ["Was=title", "Wer=speakers"].
    #[serde(default)]
    columns: Vec<String>,
    /// grid: times down the side, rooms or days across.
    layout: Option<sheet::Layout>,
    /// Of a CSV file, if guessed wrongly.
    encoding: Option<String>,
    /// For an item that shares only its title with something.
    same_title: Option<SameTitle>,
    #[serde(default)]
    drop_formatting: bool,
}

#[derive(Serialize)]
struct Applied {
    event_id: EventId,
    timezone: Zone,
    url: String,
    created: usize,
    updated: usize,
    unchanged: usize,
    new_sessions: Vec<NewSession>,
    steps: Vec<String>,
    items: Vec<ItemRow>,
}

#[derive(Serialize)]
struct NewSession {
    session_id: Option<SessionId>,
    title: String,
}

#[derive(Serialize)]
struct ItemRow {
    /// Its row in the sheet, or else its index in `items`.
    row: Option<usize>,
    index: Option<usize>,
    status: Status,
    /// Left out for a talk.
    kind: Option<ItemKind>,
    title: Option<String>,
    start: Option<LocalTime>,
    contribution_id: Option<ContributionId>,
    subcontribution_id: Option<SubcontributionId>,
    entry_id: Option<EntryId>,
    session_block_id: Option<SessionBlockId>,
    /// Of an item that is updated.
    changed: Option<Changes>,
}

enum Source {
    Items(Agenda),
    Sheet(Vec<u8>),
}

struct AgendaChange {
    call: Call,
    agenda: Agenda,
    outcomes: Vec<ItemOutcome>,
    change: TimetableChange,
}

async fn prepare(
    call: Call,
    Parameters { event_id, items, file_path, columns, layout, encoding, same_title, drop_formatting }: Parameters,
) -> Result<AgendaChange> {
    let source = match (items, file_path) {
        (Some(items), None) if !items.is_empty() => Source::Items(Agenda::new(items)?),
        (None, Some(path)) => Source::Sheet(read_file(&call, &path)?),
        _ => return Err(Error::invalid_input("Give either items, at least one, or file_path.")),
    };
    let (mut live, has_contributions) = LiveProgramme::read_with_contributions(call.client(), event_id).await?;
    if !has_contributions {
        return Err(Error::unpublished(
            "In a draft, only the event's managers see all of its talks, which an agenda must be compared with. Use \
             schedule_contribution and move_timetable_entry.",
        ));
    }
    let mut agenda = match source {
        Source::Items(agenda) => agenda,
        Source::Sheet(bytes) => {
            crate::files::read_sheet(&bytes, &sheet::Reading { columns, layout, encoding }, &live.programme).await?
        }
    };
    call.client().warn_of(&agenda.notes);
    live.drop_formatting = drop_formatting;
    live.prepare_for(&mut agenda).await?;
    let mut draft = live.draft();
    let outcomes = draft.apply(&agenda, same_title)?;
    Ok(AgendaChange { change: live.prepare(draft).await?, call, agenda, outcomes })
}

impl Change for AgendaChange {
    async fn preview(&self, _: &Client) -> Result<Preview> {
        let outcome = self.change.preview().await?;
        self.draw(&outcome, true).await;
        // The steps tell of all that is new.
        let result = self.report(outcome, &[Status::Updated]);
        Ok(Preview::itemised(Applied { steps: self.change.plan.in_words(), ..result }))
    }

    async fn apply(self, writer: &Writer) -> Result<Receipt> {
        let outcome = self.change.apply(writer).await.map_err(|error| match writer.written().len() {
            0 => error,
            _ => error.and("The same call again finishes the job, and repeats nothing."),
        })?;
        self.draw(&outcome, false).await;
        let shown: &[_] = match self.is_short() {
            true => &[Status::Created, Status::Updated, Status::Unchanged],
            false => &[Status::Created, Status::Updated],
        };
        Ok(Receipt::new(self.report(outcome, shown)))
    }
}

impl AgendaChange {
    fn is_short(&self) -> bool {
        self.outcomes.len() <= MOST_ITEMS_IN_FULL
    }

    async fn draw(&self, outcome: &Outcome, is_preview: bool) {
        let drawing = async {
            let drawing = Drawing::of_change(&self.change, outcome, is_preview);
            drawing.with_subcontributions(self.call.client(), &self.change.live.event).await
        };
        self.call.draw(drawing).await;
    }

    /// Lists the items that have one of the statuses `shown`.
    fn report(&self, outcome: Outcome, shown: &[Status]) -> Applied {
        let count = |status| self.outcomes.iter().filter(|item| item.status == status).count();
        let items = self.outcomes.iter().enumerate().filter(|(_, item)| shown.contains(&item.status));
        let mut items: Vec<_> = items.map(|(index, item)| self.item_row(&outcome, index, item)).collect();
        fit_in_a_result(&mut items);
        let new_sessions = outcome.programme.sessions().skip(self.change.plan.before.sessions().count());
        let event_id = self.change.live.event.id;
        Applied {
            event_id,
            url: indico::timetable::url(self.call.client(), event_id),
            created: count(Status::Created),
            updated: count(Status::Updated),
            unchanged: count(Status::Unchanged),
            new_sessions: new_sessions
                .map(|(_, it)| NewSession { session_id: it.id, title: it.title.clone() })
                .collect(),
            steps: Vec::new(),
            items,
            timezone: outcome.programme.zone,
        }
    }

    fn item_row(&self, Outcome { programme, details }: &Outcome, index: usize, item: &ItemOutcome) -> ItemRow {
        let (plan, activity, row) = (&self.change.plan, &programme[item.key], self.agenda.row(index));
        let subcontribution = item.subcontribution.and_then(|position| activity.subcontributions.get(position));
        let kind = if subcontribution.is_some() { ItemKind::Subcontribution } else { activity.kind.into() };
        let period = programme.shown_period(item.key).filter(|_| self.is_short() && subcontribution.is_none());
        let changed = || match item.subcontribution {
            Some(position) => plan.subcontribution_changes(item.key, position),
            None => {
                let mut changed = details.get(&item.key).cloned().unwrap_or_default();
                changed.merge(plan.slot_changes(item.key, programme));
                changed
            }
        };
        let title = subcontribution.map_or(programme.title(item.key), |subcontribution| &subcontribution.title);
        ItemRow {
            row,
            index: row.is_none().then_some(index),
            status: item.status,
            kind: Some(kind).filter(|kind| *kind != ItemKind::Contribution),
            title: self.is_short().then(|| title.to_owned()),
            start: period.map(|period| programme.zone.local(period.start)),
            contribution_id: activity.contribution_id,
            subcontribution_id: subcontribution.and_then(|subcontribution| subcontribution.id),
            entry_id: activity.entry_id.filter(|_| subcontribution.is_none()),
            session_block_id: activity.block_id,
            changed: (item.status == Status::Updated).then(changed),
        }
    }
}

fn read_file(call: &Call, path: &str) -> Result<Vec<u8>> {
    let upload = call.uploads().open(path)?;
    if upload.size > sheet::MAX_BYTES {
        let (size, limit) = (upload.size, sheet::MAX_BYTES >> 20);
        return Err(Error::too_large(format!("{path:?} has {size} bytes; the limit for a sheet is {limit} MiB.")));
    }
    let mut bytes = Vec::new();
    let read = upload.file.take(sheet::MAX_BYTES).read_to_end(&mut bytes);
    read.map(|_| bytes).map_err(|error| Error::invalid_input(format!("{path:?} cannot be read: {error}.")))
}

/// Drops the longest titles, and the old and new values of the later items, so that every item keeps its ids.
fn fit_in_a_result(items: &mut [ItemRow]) {
    let mut used = 0;
    for changed in items.iter_mut().map(|item| &mut item.changed).filter(|changed| changed.is_some()) {
        used += json!(changed).to_string().len();
        changed.take_if(|_| used > ROOM_FOR_CHANGES);
    }
    let mut titles: Vec<_> = items.iter_mut().map(|item| &mut item.title).collect();
    titles.sort_by_key(|title| title.as_ref().map(String::len));
    let mut used = 0;
    for title in titles {
        used += title.as_ref().map_or(0, String::len);
        title.take_if(|_| used > ROOM_FOR_TITLES);
    }
}
