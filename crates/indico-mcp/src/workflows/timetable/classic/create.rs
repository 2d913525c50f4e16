//! Creates an activity in its slot, under records that tell which it is.

use indico::contributions::ContributionEdit;
use indico::timetable_dialogs::EntryEdit;
use indico_agenda::{Creation, Key, Period, Step, Who};
use indico_model::{Error, Result};

use super::Progress;
use super::cost::{lightest_session, should_create_unscheduled};
use super::forms::known;
use super::step::{StepOutcome, StepRunner};

impl StepRunner<'_> {
    pub async fn create(&self, step: &Step, key: Key, period: Period, parent: Option<Key>) -> Result<StepOutcome> {
        let (programme, activity, live) = (self.programme(), &self.programme()[key], self.forms.live);
        let new = EntryEdit { title: Some(activity.title.clone()), ..self.forms.entry_edit(key)? };
        let session = match parent {
            _ if activity.is_block() => self.forms.session_of(key),
            Some(_) => self.session_for(parent, period),
            None if activity.is_contribution() && should_create_unscheduled(&self.plan.after, key) => {
                return self.create_and_schedule(step, key, period, &new).await;
            }
            None => lightest_session(programme).and_then(|session| programme[session].id),
        };
        let (editor, block) =
            (self.editor(step, session), parent.map(|block| known(programme[block].block_id)).transpose()?);
        let forms = (&live.creation_forms, &live.directory);
        let new = editor.prepare_new(activity.kind, (period.start, period.end), block, &new, forms).await?;

        let values = (!activity.is_contribution()).then(|| new.values()).transpose()?;
        let progress = |creation| Progress::Created { creation, values: values.clone() };
        let creation = self.plan.creation(key).map(|it| (self.writer.recording(&progress(it.clone())), it));
        let writer = creation.as_ref().map_or(self.writer, |(recording, _)| recording);
        let namesakes = self.plan.before.activities().filter(|(_, old)| old.title == activity.title);
        let namesakes = namesakes.filter_map(|(_, old)| old.contribution_id);
        let record = activity.is_contribution().then(|| new.record(namesakes.collect())).transpose()?;
        let contribution = record.map(|record| (writer.recording(&record), record));
        let writer = contribution.as_ref().map_or(writer, |(recording, _)| recording);

        let sent = editor.create(writer, new).await.map(|entry| StepOutcome::Entry(entry.into()));
        let outcome = self.settled(step, sent).await?;
        let StepOutcome::Entry(entry) = &outcome else { return Ok(outcome) };
        if let Some((recording, mut record)) = contribution {
            record.id = entry.contribution_id();
            recording.amend(&record);
        }
        if let Some((recording, creation)) = creation {
            let id = entry.contribution_id().map_or(Who::Entry(entry.id), Who::Contribution);
            recording.amend(&progress(creation.answered(id)));
        }
        if !programme.is_poster(key) && (entry.start, entry.end) != (period.start, period.end) {
            let stored = programme.times(Period { start: entry.start, end: entry.end });
            return Err(Error::unsupported(format!("Indico put it at {stored} instead, as entry {}.", entry.id)));
        }
        Ok(outcome)
    }

    async fn create_and_schedule(&self, step: &Step, key: Key, period: Period, new: &EntryEdit) -> Result<StepOutcome> {
        let duration = Some(period.length().as_mins().try_into().map_err(Error::invalid_input)?);
        let new = ContributionEdit { duration, ..new.of_contribution()? };
        let new = new.prepare_new(self.writer, self.event, &self.forms.live.directory).await?;
        let creation = known(self.plan.creation(key))?.without_slot();
        let progress = |creation: Creation| Progress::Created { creation, values: None };
        let recording = self.writer.recording(&progress(creation.clone()));
        let contribution = new.create(&recording).await?;
        recording.amend(&progress(creation.answered(Who::Contribution(contribution.id))));
        let sent = self.editor(step, None).schedule(contribution.id, period.start, None).await;
        self.settled(step, sent.map(|entry| StepOutcome::Contribution(contribution.into(), entry))).await
    }
}
