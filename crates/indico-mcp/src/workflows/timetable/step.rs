//! Takes one step, by the cheapest route that is open to the caller.

use indico::contributions::{self, Contribution, ContributionEdit, CreationForms, SubcontributionForms};
use indico::events::{Dates, DatesForm};
use indico::people::Directory;
use indico::sessions::SessionEdit;
use indico::timetable::{Editor, Entry, EntryEdit};
use indico::{Client, Edit};
use indico_agenda::{Details, Key, Period, Plan, Programme, State, Step, speakers};
use indico_model::ids::{EntryId, EventId, SessionId, SubcontributionId};
use indico_model::people::StoredPerson;
use indico_model::text::TextChange;
use indico_model::time::{SignedDuration, Timestamp};
use indico_model::{Changes, Code, Error, Result};

use super::cost::{lightest_session, should_create_unscheduled};

/// What a step brought back.
pub(super) enum StepOutcome {
    Nothing,
    Session(SessionId),
    Entry(Box<Entry>),
    /// A contribution's new entry, and its length.
    Slot(EntryId, SignedDuration),
    /// A new contribution, and its entry.
    Contribution(Box<Contribution>, EntryId),
    Subcontribution(SubcontributionId),
    Changes(Changes),
}

/// A plan under way.
pub(super) struct StepRunner<'a> {
    pub client: &'a Client,
    pub event: EventId,
    pub plan: &'a Plan,
    pub state: &'a State,
    pub creation_forms: &'a CreationForms,
    pub directory: &'a Directory,
    pub drop_formatting: bool,
}

/// An id that an earlier step must have brought back.
pub(super) fn known<T>(id: Option<T>) -> Result<T> {
    id.ok_or_else(|| Error::unsupported("Indico did not tell an id that this step needs."))
}

impl StepRunner<'_> {
    pub fn programme(&self) -> &Programme {
        &self.state.programme
    }

    pub async fn take(&self, step: &Step) -> Result<StepOutcome> {
        match self.send(step).await {
            Err(doubt) if doubt.code == Code::UnknownOutcome && step.changes_slot() => self.look(step, doubt).await,
            outcome => outcome,
        }
    }

    async fn send(&self, step: &Step) -> Result<StepOutcome> {
        let (client, event, programme) = (self.client, self.event, self.programme());
        let entry = |key: Key| known(programme[key].entry_id);
        let contribution = |key: Key| known(programme[key].contribution_id);
        let editor = |key: Key| self.editor(step, self.session_of(key));
        let nothing = |()| StepOutcome::Nothing;
        match *step {
            Step::SetEventPeriod(Period { start, end }) => {
                let zone = &programme.zone;
                let dates = Dates { start: zone.local(start), end: zone.local(end), timezone: zone.clone() };
                DatesForm::load(client, event).await?.save(&dates, false).await.map(nothing)
            }
            Step::CreateSession(session) => {
                let new = SessionEdit { title: Some(programme[session].title.parse()?), ..SessionEdit::default() };
                new.prepare_unlike_any(client, event).await?.create(client.old_writer()).await.map(StepOutcome::Session)
            }
            Step::Create { key, period, parent } => self.create(step, key, period, parent).await,
            Step::Edit(key) => self.prepare_edit(step, key).await?.old_save().await.map(StepOutcome::Changes),
            Step::SetLength { key, length } => {
                contributions::resize(client, event, contribution(key)?, length, &self.plan.describe(step))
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
            Step::Unschedule(key) | Step::RemovePlaceholder(key) => {
                let session = self.session_of(key).filter(|_| !programme.manages_event);
                self.editor(step, session).remove(entry(key)?).await.map(nothing)
            }
            Step::Reassign { key, session } => {
                let session = session.map(|session| known(programme[session].id)).transpose()?;
                contributions::set_session(client, event, contribution(key)?, session)
                    .await
                    .map(|_| StepOutcome::Nothing)
            }
            Step::Schedule { key, start, parent } => self.schedule(step, key, start, parent).await,
            Step::MoveInto { key, block } => editor(key).move_into(entry(key)?, entry(block)?).await.map(nothing),
            Step::MoveOut { key, utc_day } => editor(key).move_out(entry(key)?, utc_day).await.map(nothing),
            Step::WriteSubcontribution { contribution, position, length, ref details } => {
                if let Some(edit) = self.prepare_subcontribution(contribution, position, length, details).await? {
                    return edit.old_save().await.map(|_| StepOutcome::Nothing);
                }
                let others: Vec<_> = programme[contribution]
                    .subcontributions
                    .iter()
                    .filter_map(|subcontribution| subcontribution.id)
                    .collect();
                let new = form_values(details.clone(), &[], false)?;
                self.parts(contribution)?
                    .add(&new, length, &others, self.creation_forms)
                    .await
                    .map(StepOutcome::Subcontribution)
            }
        }
    }

    pub async fn prepare_edit(&self, step: &Step, key: Key) -> Result<Edit> {
        let (edit, old) = (self.entry_edit(key)?, &self.plan.before[key]);
        if let Some(contribution) = old.contribution_id {
            return edit.of_contribution()?.prepare(self.client, self.event, contribution, self.directory).await;
        }
        let editor = self.editor(step, self.session_of(key));
        editor.prepare(known(old.entry_id)?, old.kind, &old.description, &edit, self.directory).await
    }

    /// `None` for a subcontribution that does not exist yet.
    pub async fn prepare_subcontribution(
        &self,
        contribution: Key,
        position: usize,
        length: Option<SignedDuration>,
        details: &Details,
    ) -> Result<Option<Edit>> {
        let subcontribution = known(self.programme()[contribution].subcontributions.get(position))?;
        let Some(id) = subcontribution.id else { return Ok(None) };
        let edit = form_values(details.clone(), &subcontribution.people, self.drop_formatting)?;
        self.parts(contribution)?.prepare(id, &edit, length).await.map(Some)
    }

    fn parts(&self, contribution: Key) -> Result<SubcontributionForms<'_>> {
        let contribution = known(self.programme()[contribution].contribution_id)?;
        Ok(SubcontributionForms { client: self.client, event: self.event, contribution, directory: self.directory })
    }

    async fn create(&self, step: &Step, key: Key, period: Period, parent: Option<Key>) -> Result<StepOutcome> {
        let (programme, activity) = (self.programme(), &self.programme()[key]);
        let new = EntryEdit { title: Some(activity.title.clone()), ..self.entry_edit(key)? };
        let session = match parent {
            _ if activity.is_block() => self.session_of(key),
            Some(_) => self.session_for(parent, period),
            None if activity.is_contribution() && should_create_unscheduled(&self.plan.after, key) => {
                let duration = Some(period.length().as_mins().try_into().map_err(Error::invalid_input)?);
                let new = ContributionEdit { duration, ..new.of_contribution()? };
                let contribution = contributions::create(self.client, self.event, &new, self.directory).await?;
                let entry = self.editor(step, None).schedule(contribution.id, period.start, None).await?;
                return Ok(StepOutcome::Contribution(contribution.into(), entry));
            }
            None => lightest_session(programme).and_then(|session| programme[session].id),
        };
        let block = parent.map(|block| known(programme[block].block_id)).transpose()?;
        let entry = self
            .editor(step, session)
            .add(activity.kind, (period.start, period.end), block, &new, (self.creation_forms, self.directory))
            .await?;
        if !programme.is_poster(key) && (entry.start, entry.end) != (period.start, period.end) {
            let stored = programme.times(Period { start: entry.start, end: entry.end });
            return Err(Error::unsupported(format!("Indico put it at {stored} instead, as entry {}.", entry.id)));
        }
        Ok(StepOutcome::Entry(entry.into()))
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
        let (contribution, editor) = (known(activity.contribution_id)?, self.editor(step, self.session_of(key)));
        let block = parent.map(|block| known(programme[block].block_id)).transpose()?;
        let Some((session, block)) = editor.session.zip(block).filter(|_| !programme.manages_event) else {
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

    fn editor(&self, step: &Step, session: Option<SessionId>) -> Editor<'_> {
        let zone = &self.programme().zone;
        Editor { client: self.client, event: self.event, zone, session, action: self.plan.describe(step) }
    }

    fn session_of(&self, key: Key) -> Option<SessionId> {
        self.programme()[self.programme()[key].session?].id
    }

    /// A session's dialogs fail on what starts after midnight in a block of the day before.
    fn session_for(&self, block: Option<Key>, period: Period) -> Option<SessionId> {
        let programme = self.programme();
        let on_its_day = |block: &Key| {
            programme[*block].start.map(|start| programme.day(start)) == Some(programme.day(period.start))
        };
        self.session_of(block.filter(on_its_day)?)
    }

    fn entry_edit(&self, key: Key) -> Result<EntryEdit> {
        let (details, old) = (self.plan.details(key), self.plan.before.known(key));
        // The form may show this very room, inherited from a block that is about to change.
        let owns_place =
            details.place.room_name.as_ref().is_some_and(|room| room != self.plan.after.inherited_room(key));
        Ok(EntryEdit { owns_place, ..form_values(details, old.map_or(&[], |old| &old.people), self.drop_formatting)? })
    }
}

pub(super) fn form_values(details: Details, people: &[StoredPerson], drop_formatting: bool) -> Result<EntryEdit> {
    let people =
        details.people.map(|wanted| speakers::replace(people, &wanted)).transpose()?.flatten().unwrap_or_default();
    Ok(EntryEdit {
        title: details.title,
        description: TextChange::of_description(details.description, details.description_edit, drop_formatting)?,
        drop_formatting,
        people,
        place: details.place,
        owns_place: false,
    })
}
