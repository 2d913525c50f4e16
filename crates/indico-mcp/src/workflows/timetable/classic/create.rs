//! Creates an activity, under records that tell which it is.

use indico::Writer;
use indico::contributions::{self, ContributionEdit};
use indico::timetable_dialogs::EntryEdit;
use indico_agenda::{Creation, Key, Period, Programme, Step, Who};
use indico_model::ids::{ContributionId, PublicId, TrackId};
use indico_model::{Error, Result};

use super::Progress;
use super::cost::{lightest_session, should_create_unscheduled};
use super::forms::known;
use super::step::{StepOutcome, StepRunner};

impl StepRunner<'_> {
    pub async fn create(&self, step: &Step, key: Key, period: Period, parent: Option<Key>) -> Result<StepOutcome> {
        let (programme, activity, live) = (self.programme(), &self.programme()[key], self.forms.live);
        let new = self.values_of_new(key)?;
        let session = match parent {
            _ if activity.is_block() => self.forms.session_of(key),
            Some(_) => self.session_for(parent, period),
            None if activity.is_contribution() && should_create_unscheduled(&self.plan.after, key) => {
                return self.schedule_new(step, self.create_loose(self.writer, key).await?, period).await;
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
        let record = activity
            .is_contribution()
            .then(|| new.record(namesakes(&self.plan.before, &activity.title).collect()))
            .transpose()?;
        let contribution = record.map(|mut record| {
            record.track = self.track_of(key);
            (writer.recording(&record), record)
        });
        let writer = contribution.as_ref().map_or(writer, |(recording, _)| recording);

        let sent = editor.create(writer, new).await.map(|entry| StepOutcome::Entry(entry.into()));
        let outcome = self.resolve_doubt(step, sent).await?;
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

    pub async fn schedule_new(
        &self,
        step: &Step,
        ids: (ContributionId, PublicId),
        period: Period,
    ) -> Result<StepOutcome> {
        let sent = self.editor(step, None).schedule(ids.0, period.start, None).await;
        self.resolve_doubt(step, sent.map(|entry| StepOutcome::Contribution(ids, Some(entry)))).await
    }

    pub async fn create_unscheduled(&self, key: Key) -> Result<StepOutcome> {
        // Outside its session, it lacks that session's protection, so the two requests are not parted.
        self.writer.require_uncancelled()?;
        let writer = &self.writer.uncancellable();
        let ids = self.create_loose(writer, key).await?;
        if let Some(session) = self.forms.session_of(key) {
            contributions::set_session(writer, self.event, ids.0, Some(session)).await?;
        }
        Ok(StepOutcome::Contribution(ids, None))
    }

    /// Without a slot or a session.
    async fn create_loose(&self, writer: &Writer, key: Key) -> Result<(ContributionId, PublicId)> {
        let (live, wanted, new) = (self.forms.live, &self.plan.after[key], self.new_contribution(key)?);
        let (forms, namesakes) = ((&live.creation_forms, &live.directory), namesakes(self.programme(), &wanted.title));
        let mut new = new.prepare_one_of_many(writer, self.event, forms, namesakes.collect()).await?;
        new.track = self.track_of(key);
        let creation = known(self.plan.creation(key))?.without_slot();
        let progress = |creation: Creation| Progress::Created { creation, values: None };
        let recording = writer.recording(&progress(creation.clone()));
        let contribution = new.create(&recording).await?;
        recording.amend(&progress(creation.answered(Who::Contribution(contribution.id))));
        Ok((contribution.id, contribution.public_id))
    }

    pub fn new_contribution(&self, key: Key) -> Result<ContributionEdit> {
        let duration = Some(self.plan.after[key].length.as_mins().try_into().map_err(Error::invalid_input)?);
        Ok(ContributionEdit { duration, ..self.values_of_new(key)?.of_contribution()? })
    }

    fn values_of_new(&self, key: Key) -> Result<EntryEdit> {
        Ok(EntryEdit { title: Some(self.programme()[key].title.clone()), ..self.forms.entry_edit(key)? })
    }

    pub fn track_of(&self, key: Key) -> Option<TrackId> {
        self.forms.live.track_called(&self.plan.after[key].labels.track).map(|track| track.id)
    }
}

pub(super) fn namesakes(programme: &Programme, title: &str) -> impl Iterator<Item = ContributionId> {
    programme.activities().filter(move |(_, it)| it.title == title).filter_map(|(_, it)| it.contribution_id)
}
