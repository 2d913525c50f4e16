//! Carries out a plan, batch by batch.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use futures::StreamExt;
use indico::http::REQUESTS_PER_TOKEN;
use indico::{Client, sessions};
use indico_agenda::{Key, Plan, Programme, State, Step};
use indico_model::ids::ContributionId;
use indico_model::{Changes, Error, EventType, Result};

use super::LiveProgramme;
use super::load::adopt_ids;
use super::step::{StepOutcome, StepRunner};
use crate::workflows::protection::Opening;

/// The programme after a plan, with the ids that Indico gave.
pub struct Executed {
    pub programme: Programme,
    /// What each edited form reported.
    pub(super) changes: BTreeMap<Key, Changes>,
}

impl LiveProgramme<'_> {
    /// Warns of the plan's side effects once it is done. `client` decides whether a cancelled call stops halfway.
    pub async fn execute(&self, plan: &Plan, client: &Client) -> Result<Executed> {
        // A single step checks all that it sends, and leaves nothing half done.
        if plan.steps.len() > 1 {
            self.rehearse(plan).await?;
        }
        for (opening, contributions) in self.openings(plan).await? {
            opening.prevent(self.call.client(), &self.event, &contributions).await?;
        }
        if self.event.kind == EventType::Lecture && !plan.steps.is_empty() {
            self.call
                .warn("This event is a lecture, whose page shows no timetable. Its type can be changed in Indico.");
        }
        let (mut state, mut changes) = (plan.start(), BTreeMap::<Key, Changes>::new());
        let done = AtomicU64::new(0);
        for batch in plan.batches() {
            let runner = self.runner(client, plan, &state);
            let failed = AtomicBool::new(false);
            // After a failure no step starts, but those under way finish, so that the error can tell what was done.
            let take = async |step: &Step| {
                if failed.load(Ordering::Relaxed) {
                    return None;
                }
                let outcome = runner.take(step).await.inspect_err(|_| failed.store(true, Ordering::Relaxed));
                let count = done.fetch_add(1, Ordering::Relaxed) + 1;
                self.call.client().progress(count, plan.steps.len() as u64, plan.describe(step));
                Some(outcome)
            };
            let running: Vec<_> = batch.iter().map(|step| take(step)).collect();
            let outcome: Vec<_> = futures::stream::iter(running).buffered(REQUESTS_PER_TOKEN).collect().await;
            for (step, outcome) in batch.into_iter().zip(outcome).filter_map(|(step, outcome)| Some((step, outcome?))) {
                let outcome =
                    outcome.map_err(|error| error.about(format_args!("Could not {}", plan.describe(step))))?;
                state.take(step);
                record(&mut state, &mut changes, step, outcome);
            }
        }
        self.runner(client, plan, &state).verify().await?;
        self.call.client().warn_of(plan.warnings(&state.programme));
        self.call.client().warn_of(self.directory.notes());
        Ok(Executed { programme: state.programme, changes })
    }

    pub(super) fn runner<'a>(&'a self, client: &'a Client, plan: &'a Plan, state: &'a State) -> StepRunner<'a> {
        let Self { creation_forms, directory, drop_formatting, .. } = self;
        StepRunner {
            client,
            event: self.event.id,
            plan,
            state,
            creation_forms,
            directory,
            drop_formatting: *drop_formatting,
        }
    }

    /// The contributions that change session, with what that does to their audience. A break has no protection of its
    /// own, so one that more people would see is refused.
    pub(super) async fn openings(&self, plan: &Plan) -> Result<Vec<(Opening, Vec<ContributionId>)>> {
        let id = |programme: &Programme, key: Key| programme[programme[key].session?].id;
        let mut moving = BTreeMap::<_, Vec<Key>>::new();
        for (key, _) in plan.before.activities().filter(|(key, old)| old.session != plan.after[*key].session) {
            moving.entry((id(&plan.before, key), id(&plan.after, key))).or_default().push(key);
        }
        if moving.is_empty() {
            return Ok(Vec::new());
        }
        let sessions = sessions::list(self.call.client(), self.event.id).await?;
        let mut openings = Vec::new();
        for ((from, to), keys) in moving {
            let opening = Opening::of(self.call.client(), &self.event, &sessions, from, to).await?;
            let pause = keys.iter().find(|key| !plan.before[**key].is_contribution());
            if let Some(key) = pause.filter(|_| !matches!(opening, Opening::None)) {
                return Err(Error::conflict(format!(
                    "In its new place, more people would see the {} than its protected session or event lets in. Add a new break instead.",
                    plan.before.name(*key)
                )));
            }
            openings.push((opening, keys.iter().filter_map(|key| plan.before[*key].contribution_id).collect()));
        }
        Ok(openings)
    }
}

fn record(state: &mut State, changes: &mut BTreeMap<Key, Changes>, step: &Step, outcome: StepOutcome) {
    let programme = &mut state.programme;
    match (outcome, step, step.key()) {
        (StepOutcome::Session(id), Step::CreateSession(session), _) => programme[*session].id = Some(id),
        (StepOutcome::Subcontribution(id), Step::WriteSubcontribution { contribution, position, .. }, _) => {
            programme[*contribution]
                .subcontributions
                .get_mut(*position)
                .into_iter()
                .for_each(|subcontribution| subcontribution.id = Some(id));
        }
        (StepOutcome::Entry(entry), _, Some(key)) => adopt_ids(&mut programme[key], &entry),
        (StepOutcome::Contribution(contribution, entry), _, Some(key)) => {
            let activity = &mut programme[key];
            (activity.contribution_id, activity.public_id, activity.entry_id) =
                (Some(contribution.id), Some(contribution.public_id), Some(entry));
        }
        (StepOutcome::Slot(id, length), _, Some(key)) => {
            (programme[key].entry_id, programme[key].length) = (Some(id), length)
        }
        (StepOutcome::Changes(outcome), _, Some(key)) => changes.entry(key).or_default().merge(outcome),
        _ => {}
    }
}
