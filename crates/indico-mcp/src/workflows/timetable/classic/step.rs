//! Takes one step, by the cheapest route that is open to the caller.

use indico::contributions;
use indico::events::{Dates, DatesForm};
use indico::people::keeping_submitters;
use indico::sessions::{self, SessionEdit};
use indico::timetable::Entry;
use indico::timetable_dialogs::{Dialogs, Editor};
use indico::{Owner, Writer};
use indico_agenda::{Details, Key, Period, Plan, Programme, State, Step};
use indico_model::ids::{ContributionId, EntryId, EventId, PublicId, SessionId, SubcontributionId};
use indico_model::time::{SignedDuration, Timestamp};
use indico_model::{Changes, Code, Result};

use super::forms::{PlanForms, form_values, known};
use super::records::entry_reversal;
use crate::workflows::timetable::LiveProgramme;
use crate::workflows::track_assignment::TrackChanged;

/// What a step brought back.
pub(super) enum StepOutcome {
    Nothing,
    Session(SessionId),
    Entry(Box<Entry>),
    /// A contribution's new entry, and its length.
    Slot(EntryId, SignedDuration),
    /// A new contribution, and its entry if it has one.
    Contribution((ContributionId, PublicId), Option<EntryId>),
    Subcontribution(SubcontributionId),
    Changes(Changes),
}

/// A plan under way.
pub(super) struct StepRunner<'a> {
    pub writer: &'a Writer,
    pub event: EventId,
    pub plan: &'a Plan,
    pub state: &'a State,
    pub forms: PlanForms<'a>,
}

impl<'a> StepRunner<'a> {
    pub fn new(writer: &'a Writer, live: &'a LiveProgramme, plan: &'a Plan, state: &'a State) -> Self {
        let forms = PlanForms { client: writer, live, plan, programme: &state.programme };
        Self { writer, event: live.event.id, plan, state, forms }
    }

    pub fn programme(&self) -> &Programme {
        &self.state.programme
    }

    pub async fn take(&self, step: &Step) -> Result<StepOutcome> {
        let sent = self.send(step).await;
        let has_looked = match *step {
            Step::Create { .. } | Step::Remove(_) => true,
            Step::Reassign { key, .. } => self.programme()[key].start.is_none(),
            _ => !step.changes_slot(),
        };
        if has_looked { sent } else { self.resolve_doubt(step, sent).await }
    }

    /// Looks at the timetable if the answer was lost.
    pub async fn resolve_doubt(&self, step: &Step, sent: Result<StepOutcome>) -> Result<StepOutcome> {
        match sent {
            Err(doubt) if doubt.code == Code::UnknownOutcome => self.find_effect(step, doubt).await,
            outcome => outcome,
        }
    }

    async fn send(&self, step: &Step) -> Result<StepOutcome> {
        let (writer, event, programme) = (self.writer, self.event, self.programme());
        let entry = |key: Key| known(programme[key].entry_id);
        let contribution = |key: Key| known(programme[key].contribution_id);
        let editor = |key: Key| self.editor(step, self.forms.session_of(key));
        let remover = |key: Key| self.editor(step, self.forms.session_of(key).filter(|_| !programme.manages_event));
        let nothing = |()| StepOutcome::Nothing;
        match *step {
            Step::SetEventPeriod(Period { start, end }) => {
                let zone = &programme.zone;
                let dates = Dates { start: zone.local(start), end: zone.local(end), timezone: zone.clone() };
                DatesForm::load(writer, event).await?.save(writer, &dates, false).await.map(nothing)
            }
            Step::CreateSession(session) => {
                let (title, poster) = (programme[session].title.parse()?, programme[session].is_poster.then_some(true));
                let new = SessionEdit { title: Some(title), poster, ..SessionEdit::default() };
                new.prepare_unlike_any(writer, event).await?.create(writer).await.map(StepOutcome::Session)
            }
            Step::DeleteSession(session) => {
                sessions::delete(writer, event, known(programme[session].id)?).await.map(nothing)
            }
            Step::Create { key, period, parent } => self.create(step, key, period, parent).await,
            Step::CreateUnscheduled(key) => self.create_unscheduled(key).await,
            Step::SetTrack(key) => self.set_track(key).await.map(nothing),
            Step::Edit(key) if let Some(edited) = self.forms.live.restorations.get(&key) => {
                entry_reversal(writer, event, programme, key, edited).await?.apply(writer).await.map(nothing)
            }
            Step::Edit(key) => {
                let edit = self.forms.edit(key, self.plan.describe(step)).await?;
                let writer = match programme[key].contribution_id {
                    Some(id) => keeping_submitters(writer, Owner::Contribution(event, id), &edit).await?,
                    None => writer.clone(),
                };
                edit.save(&writer).await.map(StepOutcome::Changes)
            }
            Step::SetLength { key, length } => {
                contributions::resize(writer, event, contribution(key)?, length, &self.plan.describe(step))
                    .await
                    .map(nothing)
            }
            Step::Place { key, period } => self.place(step, key, period).await.map(nothing),
            Step::SetBlock { key, period } if programme.ends_on_its_day(period) => {
                editor(key).set_period(entry(key)?, period.start, period.end).await.map(nothing)
            }
            Step::SetBlock { key, period } => {
                editor(key).set_overnight(entry(key)?, period.start, period.end).await.map(nothing)
            }
            Step::Carry { key, start } => editor(key).shift(entry(key)?, start).await.map(nothing),
            Step::Fit(key) => editor(key).fit(known(programme[key].block_id)?).await.map(nothing),
            Step::Unschedule(key) | Step::RemovePlaceholder(key) => remover(key).remove(entry(key)?).await.map(nothing),
            Step::Remove(key) => remover(key).remove_and_confirm(entry(key)?).await.map(nothing),
            Step::Reassign { key, session } => {
                let session = session.map(|session| known(programme[session].id)).transpose()?;
                contributions::set_session(writer, event, contribution(key)?, session)
                    .await
                    .map(|_| StepOutcome::Nothing)
            }
            Step::Schedule { key, start, parent } => self.schedule(step, key, start, parent).await,
            Step::MoveInto { key, block } => editor(key).move_into(entry(key)?, entry(block)?).await.map(nothing),
            Step::MoveOut { key, utc_day } => editor(key).move_out(entry(key)?, utc_day).await.map(nothing),
            Step::WriteSubcontribution { contribution, position, length, ref details } => {
                if let Some(edit) = self.forms.edit_subcontribution(contribution, position, length, details).await? {
                    return edit.save(writer).await.map(|_| StepOutcome::Nothing);
                }
                let others: Vec<_> =
                    programme[contribution].subcontributions.iter().filter_map(|other| other.id).collect();
                let new = form_values(Details::clone(details), &[], false)?.of_contribution()?;
                let (forms, empty) = (self.forms.subcontributions_of(contribution)?, &self.forms.live.creation_forms);
                forms.add(writer, &new, length, &others, empty).await.map(StepOutcome::Subcontribution)
            }
        }
    }

    async fn set_track(&self, key: Key) -> Result<()> {
        let (live, talk) = (self.forms.live, &self.programme()[key]);
        let (event, contribution) = (self.event, known(talk.contribution_id)?);
        let track = known(live.track_called(&talk.labels.track))?;
        // The record of a new contribution has its track.
        let recording = self.plan.before.known(key).map(|old| {
            let before = live.track_called(&old.labels.track).map(|track| track.id);
            self.writer.recording(&TrackChanged { event, contribution, before, written: Some(track.id) })
        });
        let writer = recording.as_deref().unwrap_or(self.writer);
        contributions::set_track(writer, event, contribution, Some(track)).await.map(drop)
    }

    /// The dialog can do anything, but answers with a whole timetable.
    async fn place(&self, step: &Step, key: Key, period: Period) -> Result<()> {
        let (programme, activity) = (self.programme(), &self.programme()[key]);
        let (editor, entry) = (self.editor(step, self.session_for(activity.parent, period)), known(activity.entry_id)?);
        let stretches_nothing = programme.manages_event && self.state.has_room(activity.parent, period);
        if stretches_nothing && activity.length == period.length() {
            return editor.set_start(entry, period.start).await;
        }
        let within_a_day =
            programme.ends_on_its_day(period) && activity.period().is_some_and(|old| programme.ends_on_its_day(old));
        let Some(contribution) =
            activity.contribution_id.filter(|_| stretches_nothing && within_a_day && activity.parent.is_none())
        else {
            return editor.set_period(entry, period.start, period.end).await;
        };
        // It moves while it has the shorter of its two lengths, and so stays inside the event.
        if period.length() < activity.length {
            editor.set_length(contribution, period.length()).await?;
        }
        if activity.start != Some(period.start) {
            editor.set_start(entry, period.start).await?;
        }
        if period.length() > activity.length {
            editor.set_length(contribution, period.length()).await?;
        }
        Ok(())
    }

    async fn schedule(&self, step: &Step, key: Key, start: Timestamp, parent: Option<Key>) -> Result<StepOutcome> {
        let (programme, activity) = (self.programme(), &self.programme()[key]);
        let (contribution, editor) = (known(activity.contribution_id)?, self.editor(step, self.forms.session_of(key)));
        let block = parent.map(|block| known(programme[block].block_id)).transpose()?;
        let Some((session, block)) = editor.dialogs.session.zip(block).filter(|_| !programme.manages_event) else {
            return Ok(StepOutcome::Slot(editor.schedule(contribution, start, block).await?, activity.length));
        };
        let appending =
            Editor { action: format!("add {} to its block", programme.name(key)), ..self.editor(step, Some(session)) };
        let entry = appending.append(contribution, session, block, programme.day(start)).await?;
        let length = if activity.length.is_zero() { entry.end.duration_since(entry.start) } else { activity.length };
        if entry.start != start {
            editor.set_period(entry.id, start, Period::new(start, length).end).await?;
        }
        Ok(StepOutcome::Slot(entry.id, length))
    }

    pub fn editor(&self, step: &Step, session: Option<SessionId>) -> Editor<'_> {
        let zone = &self.programme().zone;
        Editor {
            writer: self.writer,
            dialogs: Dialogs { event: self.event, session },
            zone,
            action: self.plan.describe(step),
        }
    }

    /// A session's dialogs fail on what starts after midnight in a block of the day before.
    pub fn session_for(&self, block: Option<Key>, period: Period) -> Option<SessionId> {
        let programme = self.programme();
        let on_its_day = |block: &Key| {
            programme[*block].start.map(|start| programme.day(start)) == Some(programme.day(period.start))
        };
        self.forms.session_of(block.filter(on_its_day)?)
    }
}
