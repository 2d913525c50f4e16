//! A plan that is checked against Indico, with nothing sent yet.

use std::collections::BTreeMap;

use indico::{Writer, sessions};
use indico_agenda::{Draft, Key, Plan, Programme};
use indico_model::{Changes, Error, EventType, Result};

use super::{LiveProgramme, TimetableChanged, classic, session_id};
use crate::workflows::protection::{Opening, Precaution};

pub struct TimetableChange {
    pub live: LiveProgramme,
    pub plan: Plan,
    precautions: Vec<Precaution>,
    /// `None` if a real call needs no rehearsal.
    rehearsed: Option<BTreeMap<Key, Changes>>,
}

/// What a plan has made, or would make, of the programme.
pub struct Outcome {
    /// Once the plan is applied, it has the ids that Indico gave.
    pub programme: Programme,
    /// What changes of each edited activity, besides its slot.
    pub details: BTreeMap<Key, Changes>,
}

impl LiveProgramme {
    pub async fn prepare(self, draft: Draft) -> Result<TimetableChange> {
        let plan = draft.plan()?;
        classic::require_manager_where_needed(&plan)?;
        if classic::spans_sessions(&plan) {
            classic::require_rights(&self, &plan).await?;
        }
        let rehearsal = async {
            match classic::needs_rehearsal(&plan) {
                true => Box::pin(classic::rehearse(&self, &plan)).await.map(Some),
                false => Ok(None),
            }
        };
        let (rehearsed, precautions) = tokio::try_join!(rehearsal, self.precautions(&plan))?;
        if self.event.kind == EventType::Lecture && !plan.is_empty() {
            self.client
                .warn("This event is a lecture, whose page shows no timetable. Its type can be changed in Indico.");
        }
        Ok(TimetableChange { live: self, plan, precautions, rehearsed })
    }

    /// For the contributions that change session. A break has no protection of its own, so one that more people would
    /// see is refused.
    async fn precautions(&self, plan: &Plan) -> Result<Vec<Precaution>> {
        let mut moving = BTreeMap::<_, Vec<Key>>::new();
        for (key, _) in plan.before.activities().filter(|(key, old)| old.session != plan.after[*key].session) {
            moving.entry((session_id(&plan.before, key), session_id(&plan.after, key))).or_default().push(key);
        }
        if moving.is_empty() {
            return Ok(Vec::new());
        }
        let (client, event) = (&self.client, &self.event);
        let sessions = sessions::list(client, event.id).await?;
        let mut precautions = Vec::new();
        for ((from, to), keys) in moving {
            let opening = Opening::of(client, event, &sessions, from, to).await?;
            let exposed_break = keys.iter().find(|key| !plan.before[**key].is_contribution());
            if let Some(key) = exposed_break.filter(|_| !matches!(opening, Opening::None)) {
                return Err(Error::conflict(format!(
                    "In its new place, more people would see the {} than its protected session or event lets in. Add \
                     a new break instead.",
                    plan.before.name(*key)
                )));
            }
            let contributions = keys.iter().filter_map(|key| plan.before[*key].contribution_id).collect();
            precautions.push(opening.precaution(client, event.id, contributions).await?);
        }
        Ok(precautions)
    }
}

impl TimetableChange {
    /// Warns of the same as [`Self::apply`].
    pub async fn preview(&self) -> Result<Outcome> {
        classic::require_rights(&self.live, &self.plan).await?;
        self.name_what_lasts();
        let details = match &self.rehearsed {
            Some(details) => details.clone(),
            None => classic::rehearse(&self.live, &self.plan).await?,
        };
        self.precautions.iter().for_each(|precaution| precaution.announce(&self.live.client));
        Ok(self.with_warnings(Outcome { programme: self.plan.after.clone(), details }))
    }

    /// Warns of the plan's side effects once it is done. `writer` decides whether a cancelled call stops halfway.
    pub async fn apply(&self, writer: &Writer) -> Result<Outcome> {
        self.name_what_lasts();
        for precaution in &self.precautions {
            precaution.take(writer).await?;
        }
        if !writer.keeps_records() || classic::only_edits_one(&self.plan) {
            return self.carry_out(writer).await;
        }
        let record = |trail| TimetableChanged { event: self.live.event.id, trail };
        let recording = writer.recording(&record(self.plan.trail()));
        let outcome = self.carry_out(&recording).await?;
        recording.amend(&record(self.plan.trail_to(&outcome.programme)));
        Ok(outcome)
    }

    pub(super) async fn carry_out(&self, writer: &Writer) -> Result<Outcome> {
        Ok(self.with_warnings(classic::carry_out(&self.live, &self.plan, writer).await?))
    }

    fn name_what_lasts(&self) {
        let (client, plan) = (&self.live.client, &self.plan);
        if !plan.deleted.is_empty() {
            client.cannot_undo("Something is deleted, and Indico cannot bring it back.");
        }
        if plan.schedules_for_good() {
            client.cannot_undo("Only a meeting's managers can take a talk out of its slot without deleting it.");
        }
        if self.live.hides_poster_times && classic::slots_a_poster(plan) {
            client.cannot_undo("In a draft, Indico tells only the event's managers a poster's own time.");
        }
        for block in plan.lasting_blocks() {
            let reason = format!(
                "The {} stays, as Indico deletes a meeting's session along with its last block.",
                plan.after.name(block)
            );
            let is_all = plan.after.activities().all(|(key, it)| key == block || plan.before.known(key) == Some(it));
            if is_all { client.cannot_undo(reason) } else { client.cannot_undo_part(reason) }
        }
    }

    fn with_warnings(&self, outcome: Outcome) -> Outcome {
        self.live.client.warn_of(self.plan.warnings(&outcome.programme));
        self.live.client.warn_of(self.live.directory.notes());
        outcome
    }
}
