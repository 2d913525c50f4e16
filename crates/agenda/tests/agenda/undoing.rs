//! Random changes, taken back newest first, give each earlier programme again.

use fastrand::Rng;
use indico_agenda::{Activity, Destination, Draft, Past, Plan, Programme, Step, Who};
use indico_model::{EntryKind, Result};

use crate::properties::programme;
use crate::{applied, carry_out, cases, conference, instant, outline, plan, simulator};

const SEEDS: u64 = 300;

/// All that a plan's steps change besides details, by the ids that last.
fn slots(programme: &Programme) -> Vec<String> {
    let activities = programme.activities().map(|(key, activity)| {
        let block = activity.parent.map(|block| Who::of(programme, block));
        let (session, Activity { start, length, .. }) = (activity.session.map(|it| programme[it].id), activity);
        format!("{:?} {start:?} {length:?} {block:?} {session:?}", Who::of(programme, key))
    });
    let sessions = programme.sessions().map(|(_, session)| format!("{:?} {}", session.id, session.title));
    let mut slots: Vec<_> = activities.chain(sessions).chain([programme.times(programme.period)]).collect();
    slots.sort();
    slots
}

/// An agenda, or what one of the tools for a single entry may ask.
fn random_plan(rng: &mut Rng, before: &Programme, tag: &str) -> Option<Plan> {
    let (mut draft, shift) = (Draft::new(before.clone()), crate::running_late::any_shift(rng));
    let blocks: Vec<_> = before.activities().filter(|(_, it)| it.is_block()).map(|(key, _)| key).collect();
    let (start, length) = (before.zone.instant(cases::start(rng, before)).unwrap(), cases::minutes(rng).duration());
    let to = Destination { start, block: rng.choice(blocks).filter(|_| rng.bool()), shift };
    let key = rng.choice(before.activities().map(|(key, _)| key).collect::<Vec<_>>())?;
    match rng.u8(..8) {
        0..3 => draft.apply(&cases::agenda(rng, before, tag), None).map(drop),
        3 => draft.resize(key, length, shift).map(drop),
        4 => {
            let new = draft.add(Activity::new(EntryKind::Break, tag, length));
            draft.place(new, to).map(drop)
        }
        5 if before.is_conference && before[key].is_contribution() && before[key].start.is_some() => {
            draft.remove(key);
            Ok(())
        }
        _ => draft.move_entry(key, to).map(drop),
    }
    .and_then(|()| draft.plan())
    .ok()
    .filter(|plan| plan.lasting_blocks().is_empty())
}

/// The programme after the first `count` steps, and what the history has by then. The last reply of a run that is cut
/// short is never seen.
fn run(plan: &Plan, count: usize, is_cut: bool) -> (Programme, Past) {
    let steps = &plan.steps[..count];
    let (outcome, read) = simulator::outcome(plan, steps);
    let mut past =
        Past { trails: vec![if is_cut { plan.trail() } else { plan.trail_to(&outcome) }], ..Past::default() };
    for (position, step) in plan.steps.iter().enumerate().take(count + 1) {
        match *step {
            Step::CreateSession(session) => {
                past.sessions.extend(outcome[session].id);
            }
            Step::Create { key, .. } | Step::CreateUnscheduled(key) => {
                let Some(creation) = plan.creation(key) else { continue };
                let creation = if plan.after[key].start.is_none() { creation.without_slot() } else { creation };
                let is_answered = !is_cut || position + 1 < count;
                past.creations.push(if is_answered { creation.answered(Who::of(&outcome, key)) } else { creation });
                past.contributions.extend(outcome[key].contribution_id);
            }
            _ => {}
        }
    }
    (read, past)
}

fn undo_plan(programme: &Programme, past: &Past) -> Result<Plan> {
    let mut draft = Draft::new(programme.clone());
    draft.take_back(past)?;
    draft.plan()
}

fn words(plan: &Plan) -> Vec<String> {
    plan.steps.iter().map(|step| plan.describe(step)).collect()
}

#[test]
fn changes_undone_newest_first_give_each_earlier_programme() {
    let mut undone = 0;
    for seed in 0..SEEDS {
        let rng = &mut Rng::with_seed(seed);
        let (mut now, mut history) = (programme(rng), Vec::new());
        for tag in ["c", "d", "e", "f", "g"] {
            let Some(plan) = random_plan(rng, &now, tag) else { continue };
            let (after, past) = run(&plan, plan.steps.len(), false);
            history.push((std::mem::replace(&mut now, after), past));
        }
        for (before, past) in history.into_iter().rev() {
            let undo = undo_plan(&now, &past).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
            now = carry_out(&undo);
            assert_eq!(slots(&now), slots(&before), "seed {seed}: {:#?}", words(&undo));
            assert_eq!(undo_plan(&now, &past).unwrap().steps, [], "seed {seed}");
            undone += 1;
        }
    }
    assert!(undone > SEEDS * 3, "only {undone} changes were undone");
}

#[test]
fn a_change_cut_after_any_step_is_undone_also_by_an_undo_that_is_cut() {
    for seed in 0..SEEDS / 3 {
        let rng = &mut Rng::with_seed(seed);
        let before = programme(rng);
        let Some(plan) = random_plan(rng, &before, "c") else { continue };
        for cut in 0..=plan.steps.len() {
            let (mut now, mut past) = run(&plan, cut, true);
            for is_cut in [true, true, false] {
                let undo = undo_plan(&now, &past).unwrap_or_else(|error| panic!("seed {seed}, cut {cut}: {error}"));
                let count = if is_cut { rng.usize(..=undo.steps.len()) } else { undo.steps.len() };
                now = simulator::run(&undo, &undo.steps[..count]);
                past.trails.push(undo.trail());
            }
            assert_eq!(slots(&now), slots(&before), "seed {seed}, cut {cut} of {:#?}", words(&plan));
        }
    }
}

#[test]
fn an_older_change_is_refused_or_leaves_what_a_newer_one_did() {
    let (mut refused, mut undone) = (0, 0);
    for seed in 0..SEEDS * 2 {
        let rng = &mut Rng::with_seed(seed);
        let first = programme(rng);
        let Some(older) = random_plan(rng, &first, "c") else { continue };
        let (second, past) = run(&older, older.steps.len(), false);
        let Some(newer) = random_plan(rng, &second, "d") else { continue };
        let third = carry_out(&newer);
        let Ok(undo) = undo_plan(&third, &past) else {
            refused += 1;
            continue;
        };
        undone += 1;
        let result = carry_out(&undo);
        let values = |programme: &Programme, who| {
            let found = programme.activities().find(|(key, _)| Who::of(programme, *key) == who).map(|(_, it)| it);
            (found.map(|it| (it.start, it.parent.map(|block| Who::of(programme, block)))), found.map(|it| it.length))
        };
        for who in third.activities().map(|(key, _)| Who::of(&third, key)) {
            let [first, second, third, result] = [&first, &second, &third, &result].map(|it| values(it, who));
            assert_eq!(result.0, if second.0 == third.0 { first.0 } else { third.0 }, "seed {seed}: {who:?}");
            assert_eq!(result.1, if second.1 == third.1 { first.1 } else { third.1 }, "seed {seed}: {who:?}");
        }
    }
    assert!(refused > SEEDS / 5 && undone > SEEDS / 5, "{refused} were refused and {undone} undone");
}

#[test]
fn a_meetings_session_keeps_one_of_its_new_blocks() {
    let mut meeting =
        applied(&Programme::new(conference().zone, conference().period), "title,start\nNews,2027-03-27T09:00");
    let session =
        indico_agenda::Session { id: Some(indico_model::ids::SessionId(1)), ..indico_agenda::Session::new("Optics") };
    meeting.add_session(session);
    let csv = "title,start,session\nLenses,2027-03-27T08:00,Optics\nMirrors,2027-03-28T10:00,Optics";
    let (plan, _) = plan(&meeting, &crate::sheet(csv, &meeting), None).unwrap();
    assert_eq!(plan.lasting_blocks().len(), 1);
    let (after, past) = run(&plan, plan.steps.len(), false);
    let undo = undo_plan(&after, &past).unwrap();
    let result = carry_out(&undo);
    assert_eq!(outline(&result), ["27T08:00-08:20 [Optics]", "27T09:00-09:20 News"]);
    assert_eq!(result.period.start, instant("27T08:00"));
    assert!(undo.remarks[0].contains("stays"), "{:?}", undo.remarks);
}
