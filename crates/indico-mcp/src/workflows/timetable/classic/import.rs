//! Creates many contributions of a batch with one import, under the same records as any other creation.

use std::collections::HashSet;

use futures::future::try_join_all;
use indico::http::only_new;
use indico::timetable::Timetable;
use indico::timetable_dialogs::{self, ImportRow};
use indico::{confirm, contributions};
use indico_agenda::{Key, Period, Step, Who};
use indico_model::ids::{ContributionId, EntryId, PublicId};
use indico_model::{Error, Result};

use super::Progress;
use super::cost::{should_create_unscheduled, should_import};
use super::create::namesakes;
use super::forms::known;
use super::queue::{StepQueue, Taken};
use super::step::{StepOutcome, StepRunner};

/// A cancelled call finishes the import that is under way, so this bounds its wait too.
pub(super) const ROWS_PER_IMPORT: usize = 100;

/// A step that an import takes.
pub(super) struct ImportStep<'a> {
    step: &'a Step,
    key: Key,
    /// `None` if it gets none, or gets it by a further request.
    slot: Option<Period>,
}

#[derive(Clone, Copy)]
struct NewIds {
    contribution: (ContributionId, PublicId),
    entry: Option<EntryId>,
}

impl StepRunner<'_> {
    /// The steps to import, and the others.
    pub fn split_off_imports<'s>(&self, batch: Vec<&'s Step>) -> (Vec<ImportStep<'s>>, Vec<&'s Step>) {
        let (mut imports, mut others) = (Vec::new(), Vec::new());
        for step in batch.iter().copied() {
            match self.as_import(step) {
                Some(import) => imports.push(import),
                None => others.push(step),
            }
        }
        match should_import(self.plan, &Vec::from_iter(imports.iter().map(|import| import.key))) {
            true => (imports, others),
            false => (Vec::new(), batch),
        }
    }

    fn as_import<'s>(&self, step: &'s Step) -> Option<ImportStep<'s>> {
        let (after, key) = (&self.plan.after, step.key()?);
        let wanted = &after[key];
        // Until it is in its session, a contribution lacks that session's protection.
        if !wanted.is_contribution() || wanted.session.is_some() || !ImportRow::can_have(&wanted.title) {
            return None;
        }
        let slot = match *step {
            Step::CreateUnscheduled(_) => None,
            Step::Create { period, parent: None, .. } if self.state.has_room(None, period) => {
                // Without its details, it must still be known again: by us, and by a run that follows one cut short.
                let is_plain = after.room_of(key) == after.inherited_room(key)
                    && after
                        .activities()
                        .filter(|(_, it)| it.start == wanted.start && it.title == wanted.title)
                        .count()
                        == 1;
                if !is_plain && !should_create_unscheduled(after, key) {
                    return None;
                }
                is_plain.then_some(period)
            }
            _ => return None,
        };
        Some(ImportStep { step, key, slot })
    }

    pub async fn import<'s>(&self, imports: &[ImportStep<'s>], queue: &StepQueue<'_>) -> Result<Vec<Taken<'s>>> {
        if imports.is_empty() {
            return Ok(Vec::new());
        }
        let about = |error: Error| error.about(format_args!("Could not create {} talks", imports.len()));
        let rows: Vec<_> = imports.iter().map(|import| self.row(import)).collect();
        let mut rows = try_join_all(rows).await.map_err(about)?;
        self.writer.require_uncancelled()?;

        let progress = |creation| Progress::Created { creation, values: None };
        let (mut writer, mut recordings) = (self.writer.uncancellable(), Vec::new());
        for (import, row) in imports.iter().zip(&rows) {
            let creation = known(self.plan.creation(import.key))?;
            let creation = if import.slot.is_some() { creation } else { creation.without_slot() };
            let of_step = writer.recording(&progress(creation.clone()));
            let of_contribution = of_step.recording(&row.record);
            writer = (*of_contribution).clone();
            recordings.push((creation, of_step, of_contribution));
        }
        let runner = StepRunner::new(&writer, self.forms.live, self.plan, self.state);
        let sent = timetable_dialogs::import(&writer, self.event, &rows).await;
        let ids = confirm(sent, runner.find_imported(imports, &rows)).await.map_err(about)?;
        for ((row, ids), (creation, of_step, of_contribution)) in rows.iter_mut().zip(&ids).zip(&recordings) {
            row.record.id = Some(ids.contribution.0);
            of_contribution.amend(&row.record);
            of_step.amend(&progress(creation.clone().answered(Who::Contribution(ids.contribution.0))));
        }

        let mut finishing = Vec::new();
        for ((import, row), ids) in imports.iter().zip(&rows).zip(ids) {
            finishing.push((import.step, runner.finish_import(import.step, row, ids)));
        }
        let taken = queue.take_all(finishing).await?;
        timetable_dialogs::confirm_details(&writer, self.event, &mut rows).await.map_err(about)?;
        for (row, (.., of_contribution)) in rows.iter().zip(&recordings) {
            of_contribution.amend(&row.record);
        }
        Ok(taken)
    }

    async fn row(&self, import: &ImportStep<'_>) -> Result<ImportRow> {
        let (live, programme, key) = (self.forms.live, self.programme(), import.key);
        let (new, start) = (self.new_contribution(key)?, import.slot.map(|slot| programme.zone.local(slot.start)));
        let (day, forms) = (*programme.days().start(), (&live.creation_forms, &live.directory));
        let namesakes = namesakes(&self.plan.before, &programme[key].title).collect();
        let mut row = ImportRow::prepare(self.writer, (self.event, day), (&new, start), forms, namesakes).await?;
        row.record.track = self.track_of(key);
        Ok(row)
    }

    /// `None` unless all are there.
    async fn find_imported(&self, imports: &[ImportStep<'_>], rows: &[ImportRow]) -> Result<Option<Vec<NewIds>>> {
        let mut present = Vec::new();
        if imports.iter().any(|import| import.slot.is_some()) {
            for entry in Timetable::read_in(self.writer, self.event, &self.programme().zone).await?.entries {
                let ids = entry.contribution.filter(|_| entry.parent.is_none());
                let ids = ids.map(|contribution| NewIds { contribution, entry: Some(entry.id) });
                present.extend(ids.map(|ids| (Some(Period { start: entry.start, end: entry.end }), entry.title, ids)));
            }
        }
        if imports.iter().any(|import| import.slot.is_none()) {
            for loose in contributions::list_loose(self.writer, self.event).await? {
                present.push((None, loose.title, NewIds { contribution: (loose.id, loose.public_id), entry: None }));
            }
        }
        let old: HashSet<_> = self.programme().activities().filter_map(|(_, it)| it.contribution_id).collect();
        present.retain(|(.., ids)| !old.contains(&ids.contribution.0));
        let find = |(import, row): (&ImportStep, &ImportRow)| -> Result<Option<NewIds>> {
            let found = present.iter().filter(|(slot, title, _)| *slot == import.slot && title == row.title());
            let mut found: Vec<_> = found.map(|(.., ids)| *ids).collect();
            only_new(found.iter().map(|ids| ids.contribution.0).collect())?;
            Ok(found.pop())
        };
        imports.iter().zip(rows).map(find).collect()
    }

    async fn finish_import(&self, step: &Step, row: &ImportRow, ids: NewIds) -> Result<StepOutcome> {
        row.add_details(self.writer, ids.contribution.0).await?;
        match *step {
            Step::Create { period, .. } if ids.entry.is_none() => {
                self.schedule_new(step, ids.contribution, period).await
            }
            _ => Ok(StepOutcome::Contribution(ids.contribution, ids.entry)),
        }
    }
}
