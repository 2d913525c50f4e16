//! Carries out a plan, batch by batch.

use std::collections::BTreeMap;

use indico::Writer;
use indico_agenda::{Key, Plan, State, Step};
use indico_model::{Changes, Result};

use super::import::ROWS_PER_IMPORT;
use super::queue::StepQueue;
use super::step::{StepOutcome, StepRunner};
use crate::workflows::timetable::load::adopt_ids;
use crate::workflows::timetable::{LiveProgramme, Outcome};

pub async fn carry_out(live: &LiveProgramme, plan: &Plan, writer: &Writer) -> Result<Outcome> {
    let (mut state, mut changes) = (plan.start(), BTreeMap::<Key, Changes>::new());
    let queue = StepQueue::new(writer, plan);
    for batch in plan.batches() {
        let runner = StepRunner::new(writer, live, plan, &state);
        let (imports, others) = runner.split_off_imports(batch);
        let mut imports = imports.chunks(ROWS_PER_IMPORT);
        let others: Vec<_> = others.into_iter().map(|step| (step, runner.take(step))).collect();
        let first_import = Box::pin(runner.import(imports.next().unwrap_or_default(), &queue));
        let (taken, imported) = tokio::join!(queue.take_all(others), first_import);
        let mut taken = taken?;
        taken.extend(imported?);
        // One after another, so that the contributions' numbers follow the agenda.
        for import in imports {
            taken.extend(Box::pin(runner.import(import, &queue)).await?);
        }
        for (step, outcome) in taken {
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
        (StepOutcome::Contribution((id, public_id), entry), _, Some(key)) => {
            let activity = &mut programme[key];
            (activity.contribution_id, activity.public_id, activity.entry_id) = (Some(id), Some(public_id), entry);
        }
        (StepOutcome::Slot(id, length), _, Some(key)) => {
            (programme[key].entry_id, programme[key].length) = (Some(id), length)
        }
        (StepOutcome::Changes(outcome), _, Some(key)) => changes.entry(key).or_default().merge(outcome),
        _ => {}
    }
}
