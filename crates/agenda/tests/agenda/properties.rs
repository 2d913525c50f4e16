//! What holds for any agenda and any move. The simulator checks Indico's rules after every step.

use fastrand::Rng;
use indico_agenda::{Activity, Agenda, Destination, Draft, Plan, Programme, Shift, Step, sheet};
use indico_model::EntryKind;
use indico_model::ids::ContributionId;
use indico_model::time::SignedDuration;

use crate::{carry_out, cases, conference, outline, plan, simulator};

const SEEDS: u64 = 300;

/// A conference with accepted abstracts, or a meeting, filled by two agendas.
pub fn programme(rng: &mut Rng) -> Programme {
    let mut programme = conference();
    programme.is_conference = rng.bool();
    for id in 1..rng.u32(1..4) {
        let contribution =
            Activity::new(EntryKind::Contribution, &format!("abstract {id}"), SignedDuration::from_mins(30));
        programme.add(Activity { contribution_id: Some(ContributionId(id)), ..contribution });
    }
    for tag in ["a", "b"] {
        if let Ok((plan, _)) = plan(&programme, &cases::agenda(rng, &programme, tag), None) {
            programme = carry_out(&plan);
        }
    }
    programme
}

/// Checks every seed's agenda that is not refused, and that few are.
fn for_plans(check: impl Fn(&Agenda, &Plan)) {
    let mut refused = 0;
    for seed in 0..SEEDS {
        let rng = &mut Rng::with_seed(seed);
        let before = programme(rng);
        let agenda = cases::agenda(rng, &before, "c");
        let Ok((plan, _)) = plan(&before, &agenda, None) else {
            refused += 1;
            continue;
        };
        let checked = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| check(&agenda, &plan)));
        let steps = || plan.steps.iter().map(|step| plan.describe(step)).collect::<Vec<_>>();
        let items = || agenda.items.iter().map(|item| serde_json::to_string(item).unwrap()).collect::<Vec<_>>();
        assert!(checked.is_ok(), "seed {seed}: {:#?} {:#?} {:#?}", outline(&before), items(), steps());
    }
    assert!(refused < SEEDS / 4, "{refused} agendas were refused");
}

fn assert_done(agenda: &Agenda, before: &Programme, result: &Programme) {
    let (again, outcomes) = plan(result, agenda, None).unwrap();
    assert_eq!(again.steps.iter().map(|step| again.describe(step)).collect::<Vec<_>>(), [""; 0]);
    cases::assert_fulfilled(agenda, before, result, &outcomes);
}

#[test]
fn the_result_is_what_was_asked_and_a_second_run_has_no_steps() {
    for_plans(|agenda, plan| {
        let result = carry_out(plan);
        assert_eq!(outline(&result), outline(&plan.after));
        assert_done(agenda, &plan.before, &result);
    });
}

#[test]
fn a_run_cut_after_any_step_is_finished_by_a_second() {
    for_plans(|agenda, first| {
        // The contributions and breaks end up at the same times, though perhaps in blocks of other lengths.
        let slots = |programme: &Programme| {
            let mut slots: Vec<_> = outline(programme).into_iter().filter(|line| !line.ends_with(']')).collect();
            slots.sort();
            slots
        };
        for cut in 1..first.steps.len() {
            let halfway = simulator::run(first, &first.steps[..cut]);
            let second = plan(&halfway, agenda, None).unwrap_or_else(|error| panic!("cut after {cut}: {error}"));
            let result = carry_out(&second.0);
            assert_eq!(slots(&result), slots(&first.after), "cut after {cut}");
            assert_done(agenda, &first.before, &result);
        }
    });
}

#[test]
fn steps_of_one_batch_work_in_any_order_and_never_share_a_new_person() {
    for_plans(|_, plan| {
        let batches = plan.batches();
        let backwards = simulator::run(plan, batches.iter().flat_map(|batch| batch.iter().rev().copied()));
        assert_eq!(outline(&backwards), outline(&plan.after));
        let mut known: Vec<_> = plan.before.activities().flat_map(|(_, activity)| &activity.people).collect();
        for batch in batches {
            let created = batch.into_iter().filter_map(|step| match step {
                Step::Create { key, .. } => Some(&plan.after[*key]),
                _ => None,
            });
            let new: Vec<_> = created.flat_map(|activity| &activity.people).filter(|it| !known.contains(it)).collect();
            for person in new {
                assert!(!known.contains(&person));
                known.push(person);
            }
        }
    });
}

#[test]
fn an_exported_sheet_changes_nothing() {
    for seed in 0..SEEDS / 10 {
        let programme = programme(&mut Rng::with_seed(seed));
        for write in [sheet::Spreadsheet::to_csv, sheet::Spreadsheet::to_xlsx]
            .into_iter()
            .filter(|_| programme.scheduled().count() > 0)
        {
            let agenda =
                sheet::read(&write(&sheet::Spreadsheet::of_programme(&programme)).unwrap(), &programme).unwrap();
            assert_eq!(plan(&programme, &agenda, None).unwrap().0.steps, [], "seed {seed}");
        }
    }
}

#[test]
fn a_move_or_resize_arrives_and_touches_others_only_when_asked() {
    let mut planned = 0;
    for seed in 0..SEEDS {
        let rng = &mut Rng::with_seed(seed);
        let before = programme(rng);
        let Some((key, activity, old)) = rng.choice(before.scheduled().collect::<Vec<_>>()) else { continue };
        let blocks = before.activities().filter(|(_, other)| other.is_block()).map(|(key, _)| Some(key));
        let block = rng.choice(blocks.chain([None]).collect::<Vec<_>>()).unwrap().filter(|_| !activity.is_block());
        let (mut draft, shift) = (Draft::new(before.clone()), crate::running_late::any_shift(rng));
        let (mut start, mut length) = (old.start, activity.length);
        let edited = if rng.u8(..4) == 0 {
            length = cases::minutes(rng).duration();
            draft.resize(key, length, shift)
        } else {
            start = before.zone.instant(cases::start(rng, &before)).unwrap();
            draft.move_entry(key, Destination { start, block, shift })
        };
        let Ok(plan) = edited.and_then(|_| draft.plan()) else { continue };
        planned += 1;
        let result = carry_out(&plan);
        assert_eq!(outline(&result), outline(&plan.after), "seed {seed}");
        assert_eq!((result[key].start, result[key].length), (Some(start), length), "seed {seed}");
        for (other, was, period) in before.scheduled().filter(|(other, ..)| *other != key) {
            let now = result[other].period().unwrap();
            assert_eq!(result[other].entry_id, was.entry_id, "seed {seed}");
            if was.parent == Some(key) {
                assert_eq!(now.start.duration_since(start), period.start.duration_since(old.start), "seed {seed}");
            } else if shift == Shift::Nothing {
                assert!(now == period || result[key].parent == Some(other) && now.contains(period), "seed {seed}");
            }
        }
    }
    assert!(planned > SEEDS / 2, "only {planned} moves were planned");
}
