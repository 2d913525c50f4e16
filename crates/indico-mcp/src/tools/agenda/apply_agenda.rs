use std::io::Read;

use indico_agenda::{Agenda, Item, ItemKind, Outcome, Programme, SameTitle, Status, sheet};
use indico_model::time::{LocalTime, Zone};

use crate::tools::common::drawing::Drawing;
use crate::tools::prelude::*;
use crate::workflows::timetable::{self, LiveProgramme};

/// With more items, only those that change are listed, and without their titles.
const MOST_ITEMS_IN_FULL: usize = 100;
/// Titles are shown whole or not at all, for a cut one could be handed back. Together they get this many bytes.
const ROOM_FOR_TITLES: usize = 8000;

pub fn tool() -> Tool {
    let description = "Build or change a whole agenda in one call, with its sessions and blocks. An item with an id edits \
        that thing. Others match by title, start, session and room, or an unscheduled talk by title, or are created. \
        Never deletes; run it again to finish an interrupted call.";
    Tool::old_write("apply_agenda", Effects::EDITS, description, run).draws().routes(&[timetable::WRITE])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    #[schemars(length(max = indico_agenda::MAX_ITEMS))]
    items: Option<Vec<Item>>,
    /// A CSV, XLSX or ODS sheet, in place of items.
    file_path: Option<String>,
    /// For an item that shares only its title with something.
    same_title: Option<SameTitle>,
    #[serde(default)]
    drop_formatting: bool,
    #[serde(default)]
    dry_run: bool,
}

#[derive(Serialize)]
struct Applied {
    event_id: EventId,
    timezone: Zone,
    url: String,
    dry_run: Option<bool>,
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
}

enum Source {
    Items(Agenda),
    Sheet(Vec<u8>),
}

async fn run(
    call: Call,
    Parameters { event_id, items, file_path, same_title, drop_formatting, dry_run }: Parameters,
) -> Result<Applied> {
    let source = match (items, file_path) {
        (Some(items), None) if !items.is_empty() => Source::Items(Agenda::new(items)?),
        (None, Some(path)) => Source::Sheet(read_file(&call, &path)?),
        _ => return Err(Error::invalid_input("Give either items, at least one, or file_path.")),
    };
    let (mut live, has_contributions) = LiveProgramme::read_with_contributions(&call, event_id).await?;
    if !has_contributions {
        return Err(Error::unpublished(
            "In a draft, only the event's managers see all of its talks, which an agenda must be compared with. Use \
             schedule_contribution and move_timetable_entry.",
        ));
    }
    let mut agenda = match source {
        Source::Items(agenda) => agenda,
        Source::Sheet(bytes) => crate::files::read_sheet(&bytes, &live.programme).await?,
    };
    call.client().warn_of(&agenda.notes);
    live.drop_formatting = drop_formatting;
    live.prepare_for(&mut agenda).await?;
    let mut draft = live.draft();
    let outcomes = draft.apply(&agenda, same_title)?;
    let plan = draft.plan()?;
    let (programme, steps) = if dry_run {
        live.rehearse_and_warn(&plan).await?;
        (plan.after.clone(), plan.in_words())
    } else {
        let done = live.execute(&plan, call.client()).await.map_err(|error| {
            match call.client().old_writer().written().len() {
                0 => error,
                _ => error.and("The same call again finishes the job, and repeats nothing."),
            }
        })?;
        (done.programme, Vec::new())
    };
    call.draw(async { Drawing::of_change(&live.event.title, &plan.before, &programme, dry_run) }).await;
    let count = |status| outcomes.iter().filter(|outcome| outcome.status == status).count();
    let in_full = outcomes.len() <= MOST_ITEMS_IN_FULL;
    let listed =
        outcomes.iter().enumerate().filter(|(_, outcome)| !dry_run && (in_full || outcome.status != Status::Unchanged));
    let mut items: Vec<_> =
        listed.map(|(index, outcome)| item_row(&programme, &agenda, index, outcome, in_full)).collect();
    drop_longest_titles(&mut items);
    let new_sessions = programme.sessions().skip(plan.before.sessions().count());
    Ok(Applied {
        event_id,
        url: indico::timetable::url(call.client(), event_id),
        dry_run: dry_run.then_some(true),
        created: count(Status::Created),
        updated: count(Status::Updated),
        unchanged: count(Status::Unchanged),
        new_sessions: new_sessions.map(|(_, it)| NewSession { session_id: it.id, title: it.title.clone() }).collect(),
        steps,
        items,
        timezone: programme.zone,
    })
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

fn drop_longest_titles(items: &mut [ItemRow]) {
    let mut titles: Vec<_> = items.iter_mut().map(|item| &mut item.title).collect();
    titles.sort_by_key(|title| title.as_ref().map(String::len));
    let mut used = 0;
    for title in titles {
        used += title.as_ref().map_or(0, String::len);
        title.take_if(|_| used > ROOM_FOR_TITLES);
    }
}

fn item_row(programme: &Programme, agenda: &Agenda, index: usize, outcome: &Outcome, in_full: bool) -> ItemRow {
    let (activity, row) = (&programme[outcome.key], agenda.row(index));
    let subcontribution = outcome.subcontribution.and_then(|position| activity.subcontributions.get(position));
    let kind = if subcontribution.is_some() { ItemKind::Subcontribution } else { activity.kind.into() };
    let slot = Some(activity).filter(|_| subcontribution.is_none());
    ItemRow {
        row,
        index: row.is_none().then_some(index),
        status: outcome.status,
        kind: Some(kind).filter(|kind| *kind != ItemKind::Contribution),
        title: in_full.then(|| {
            subcontribution.map_or(programme.title(outcome.key), |subcontribution| &subcontribution.title).to_owned()
        }),
        start: programme
            .shown_period(outcome.key)
            .filter(|_| in_full && slot.is_some())
            .map(|period| programme.zone.local(period.start)),
        contribution_id: activity.contribution_id,
        subcontribution_id: subcontribution.and_then(|subcontribution| subcontribution.id),
        entry_id: slot.and_then(|slot| slot.entry_id),
        session_block_id: activity.block_id,
    }
}
