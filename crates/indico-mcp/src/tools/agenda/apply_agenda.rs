use indico_agenda::{Agenda, Item, ItemOutcome, SameTitle, sheet};
use indico_model::text::comma_list;

use super::agenda_report::Applied;
use crate::tools::common::drawing::Drawing;
use crate::tools::prelude::*;
use crate::workflows::timetable::{self, LiveProgramme, Outcome, TimetableChange};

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
    #[serde(flatten)]
    reading: sheet::Reading,
    /// For an item that shares only its title with something.
    same_title: Option<SameTitle>,
    #[serde(default)]
    drop_formatting: bool,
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
    Parameters { event_id, items, file_path, reading, same_title, drop_formatting }: Parameters,
) -> Result<AgendaChange> {
    let source = match (items, file_path) {
        (Some(_), None) if reading != sheet::Reading::default() => {
            return Err(Error::invalid_input(
                "columns, cells, layout, encoding and tabs are for a sheet in file_path.",
            ));
        }
        (Some(items), None) if !items.is_empty() => Source::Items(Agenda::new(items)?),
        (None, Some(path)) => Source::Sheet(crate::files::sheet_bytes(call.uploads(), &path)?),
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
        Source::Sheet(bytes) => crate::files::read_sheet(&bytes, &reading, &live.programme).await?,
    };
    live.drop_formatting = drop_formatting;
    live.prepare_for(&mut agenda).await?;
    call.client().warn_of(&agenda.notes);
    if !agenda.skipped.is_empty() {
        let rows = agenda.skipped.iter().map(|skipped| skipped.row.to_string());
        call.warn(format!("Skipped rows: {}.", comma_list(rows, 300)));
    }
    let mut draft = live.draft();
    let outcomes = draft.apply(&agenda, same_title)?;
    Ok(AgendaChange { change: live.prepare(draft).await?, call, agenda, outcomes })
}

impl Change for AgendaChange {
    async fn preview(&self, _: &Client) -> Result<Preview> {
        let outcome = self.change.preview().await?;
        self.draw(&outcome, true).await;
        Ok(Preview::without_changed(self.report(&outcome, true)))
    }

    async fn apply(self, writer: &Writer) -> Result<Receipt> {
        let outcome = self.change.apply(writer).await.map_err(|error| match writer.written().len() {
            0 => error,
            _ => error.and("The same call again finishes the job, and repeats nothing."),
        })?;
        self.draw(&outcome, false).await;
        Ok(Receipt::new(self.report(&outcome, false)))
    }
}

impl AgendaChange {
    async fn draw(&self, outcome: &Outcome, is_preview: bool) {
        let drawing = async {
            let drawing = Drawing::of_change(&self.change, &self.outcomes, outcome, is_preview);
            drawing.with_subcontributions(self.call.client(), &self.change.live.event).await
        };
        self.call.draw(drawing).await;
    }

    fn report(&self, outcome: &Outcome, is_preview: bool) -> Applied {
        Applied::of(self.call.client(), &self.change, (&self.agenda, &self.outcomes), outcome, is_preview)
    }
}
