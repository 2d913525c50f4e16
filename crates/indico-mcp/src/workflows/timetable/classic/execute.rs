//! Carries out a plan, batch by batch.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use futures::StreamExt;
use indico::Writer;
use indico::http::REQUESTS_PER_TOKEN;
use indico_agenda::{Key, Plan, State, Step};
use indico_model::{Changes, Result};

use super::step::{StepOutcome, StepRunner};
use crate::workflows::timetable::load::adopt_ids;
use crate::workflows::timetable::{LiveProgramme, Outcome};

pub async fn carry_out(live: &LiveProgramme, plan: &Plan, writer: &Writer) -> Result<Outcome> {
    let (mut state, mut changes) = (plan.start(), BTreeMap::<Key, Changes>::new());
    let done = AtomicU64::new(0);
    for batch in plan.batches() {
        let runner = StepRunner::new(writer, live, plan, &state);
        let failed = AtomicBool::new(false);
        // After a failure no step starts, but those under way finish, so that the error can tell what was done.
        let take = async |step: &Step| {
            if failed.load(Ordering::Relaxed) {
                return None;
            }
            let outcome = runner.take(step).await.inspect_err(|_| failed.store(true, Ordering::Relaxed));
            let count = done.fetch_add(1, Ordering::Relaxed) + 1;
            writer.progress(count, plan.steps.len() as u64, plan.describe(step));
            Some(outcome)
        };
        let running: Vec<_> = batch.iter().map(|step| take(step)).collect();
        let outcome: Vec<_> = futures::stream::iter(running).buffered(REQUESTS_PER_TOKEN).collect().await;
        for (step, outcome) in batch.into_iter().zip(outcome).filter_map(|(step, outcome)| Some((step, outcome?))) {
            let outcome = outcome.map_err(|error| error.about(format_args!("Could not {}", plan.describe(step))))?;
            // A length that is only now known may stretch a block.
            record(&mut state, &mut changes, step, outcome);
            state.take(step);
        }
    }
    StepRunner::new(writer, live, plan, &state).verify().await?;
    Ok(Outcome { programme: state.programme, details: changes })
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
                (Some(contribution.id), Some(contribution.public_id), entry);
        }
        (StepOutcome::Slot(id, length), _, Some(key)) => {
            (programme[key].entry_id, programme[key].length) = (Some(id), length)
        }
        (StepOutcome::Changes(outcome), _, Some(key)) => changes.entry(key).or_default().merge(outcome),
        _ => {}
    }
}
