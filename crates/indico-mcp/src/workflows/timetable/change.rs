//! A plan that is checked against Indico, with nothing sent yet.

use std::collections::BTreeMap;

use indico::{Writer, sessions};
use indico_agenda::{Draft, Key, Plan, Programme};
use indico_model::{Changes, Error, EventType, Result};

use super::{LiveProgramme, classic};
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
        let id = |programme: &Programme, key: Key| programme[programme[key].session?].id;
        let mut moving = BTreeMap::<_, Vec<Key>>::new();
        for (key, _) in plan.before.activities().filter(|(key, old)| old.session != plan.after[*key].session) {
            moving.entry((id(&plan.before, key), id(&plan.after, key))).or_default().push(key);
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
        let details = match &self.rehearsed {
            Some(details) => details.clone(),
            None => classic::rehearse(&self.live, &self.plan).await?,
        };
        self.precautions.iter().for_each(|precaution| precaution.announce(&self.live.client));
        Ok(self.with_warnings(Outcome { programme: self.plan.after.clone(), details }))
    }

    /// Warns of the plan's side effects once it is done. `writer` decides whether a cancelled call stops halfway.
    pub async fn apply(&self, writer: &Writer) -> Result<Outcome> {
        for precaution in &self.precautions {
            precaution.take(writer).await?;
        }
        Ok(self.with_warnings(classic::carry_out(&self.live, &self.plan, writer).await?))
    }

    fn with_warnings(&self, outcome: Outcome) -> Outcome {
        self.live.client.warn_of(self.plan.warnings(&outcome.programme));
        self.live.client.warn_of(self.live.directory.notes());
        outcome
    }
}
