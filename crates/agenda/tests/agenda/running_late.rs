//! `shift_later` across rooms.

use fastrand::Rng;
use indico_agenda::{Activity, Destination, Draft, Programme, Session, Shift, ShiftRule};
use indico_model::time::SignedDuration;
use indico_model::{Code, EntryKind, Result};

use crate::{applied, carry_out, cases, conference, instant, outline, properties, titled};

pub fn any_shift(rng: &mut Rng) -> Shift {
    rng.choice([Shift::Nothing, Shift::Nothing, Shift::OneRoom, Shift::AllRooms, Shift::AsNeeded]).unwrap()
}

const TRACKS: &str = "27 March 10:30,30,A1,A,Room 1,\n11:00,30,A2,A,Room 1,\n10:30,30,B1,B,Room 2,\n11:00,30,B2,B,Room 2,\n\
    11:30,60,Lunch,,Canteen,break\n28 March 10:00,20,Tomorrow,,Aula,";

/// `opening` is what lasts from 09:00 to the coffee at 10:00.
fn day(opening: &str) -> Programme {
    let csv =
        format!("start,duration,title,session,room,type\n27 March {opening}\n10:00,30,Coffee,,Foyer,break\n{TRACKS}");
    applied(&conference(), &csv)
}

fn with_keynote() -> Programme {
    day("09:00,60,Keynote,,Aula,")
}

fn with_block() -> Programme {
    day("09:00,40,Keynote,Opening,Aula,\n09:40,20,News,Opening,Aula,")
}

struct Outcome {
    all_rooms: bool,
    explanation: String,
    /// The lines of the outline that are new.
    changed: Vec<String>,
    warnings: Vec<String>,
}

fn outcome(before: &Programme, change: impl FnOnce(&mut Draft) -> Result<Option<ShiftRule>>) -> Result<Outcome> {
    let mut draft = Draft::new(before.clone());
    let (all_rooms, explanation) =
        change(&mut draft)?.map(|rule| (rule.all_rooms, rule.explanation)).unwrap_or_default();
    let (plan, old) = (draft.plan()?, outline(before));
    let changed = outline(&carry_out(&plan)).into_iter().filter(|line| !old.contains(line));
    let changed = changed.map(|line| line.split_at(3).1.to_owned()).collect();
    let warnings = plan.warnings(&plan.after).into_iter().map(|warning| warning.message).collect();
    Ok(Outcome { all_rooms, explanation, changed, warnings })
}

fn resized(before: &Programme, title: &str, minutes: i64, shift: Shift) -> Result<Outcome> {
    outcome(before, |draft| draft.resize(titled(before, title), SignedDuration::from_mins(minutes), shift))
}

fn inserted(before: &Programme, kind: EntryKind, room: Option<&str>, start: &str) -> Outcome {
    let new = Activity { room: room.map(str::to_owned), ..Activity::new(kind, "New", SignedDuration::from_mins(15)) };
    let insert = |draft: &mut Draft| {
        let key = draft.add(new);
        draft.place(key, Destination { start: instant(start), block: None, shift: Shift::AsNeeded })
    };
    outcome(before, insert).unwrap()
}

const LATE: [&str; 8] = [
    "10:15-10:45 Coffee",
    "10:45-11:45 [A]",
    "10:45-11:45 [B]",
    "10:45-11:15 >A1",
    "10:45-11:15 >B1",
    "11:15-11:45 >A2",
    "11:15-11:45 >B2",
    "11:45-12:45 Lunch",
];

#[test]
fn a_longer_or_later_keynote_or_block_moves_the_rest_of_its_day() {
    let (keynote, block) = (with_keynote(), with_block());
    let to = Destination { start: instant("27T09:15"), block: None, shift: Shift::AsNeeded };
    let outcomes = [
        (resized(&keynote, "Keynote", 75, Shift::AsNeeded), &["09:00-10:15 Keynote"][..]),
        (outcome(&keynote, |draft| draft.move_entry(titled(&keynote, "Keynote"), to)), &["09:15-10:15 Keynote"]),
        (resized(&block, "Opening", 75, Shift::AsNeeded), &["09:00-10:15 [Opening]"]),
        (
            resized(&block, "Keynote", 55, Shift::AsNeeded),
            &["09:00-10:15 [Opening]", "09:00-09:55 >Keynote", "09:55-10:15 >News"],
        ),
    ];
    for (outcome, first) in outcomes {
        let Outcome { all_rooms, explanation, changed, warnings } = outcome.unwrap();
        assert!(all_rooms && explanation.ends_with("would run into the break \"Coffee\"."), "{explanation}");
        assert_eq!(changed, [first, &LATE].concat());
        assert_eq!(warnings, [""; 0]);
    }
}

#[test]
fn a_late_track_holds_up_no_other_unless_asked() {
    let alone = resized(&with_keynote(), "A1", 45, Shift::AsNeeded).unwrap();
    assert_eq!(
        alone.explanation,
        "Only what follows in its block moves, as the block \"B\" runs beside the block \"A\"."
    );
    assert_eq!(alone.changed, ["10:30-11:45 [A]", "10:30-11:15 >A1", "11:15-11:45 >A2"]);
    assert!(matches!(&alone.warnings[..], [only] if only.contains("Lunch")), "{:?}", alone.warnings);
    let all = resized(&with_keynote(), "A1", 45, Shift::AllRooms).unwrap();
    assert_eq!(all.changed, [&["10:30-11:45 [A]", "10:30-11:45 [B]", "10:30-11:15 >A1"], &LATE[5..]].concat());
}

#[test]
fn what_runs_into_nothing_elsewhere_stays_in_its_room() {
    let outcome =
        resized(&day("09:00,30,Keynote,,Aula,\n09:30,15,News,,Aula,"), "Keynote", 45, Shift::AsNeeded).unwrap();
    assert!(!outcome.all_rooms);
    assert_eq!(outcome.changed, ["09:00-09:45 Keynote", "09:45-10:00 News"]);
    assert_eq!(resized(&with_keynote(), "Keynote", 45, Shift::AsNeeded).unwrap().changed, ["09:00-09:45 Keynote"]);
}

#[test]
fn an_overlap_that_is_left_is_warned_of() {
    for shift in [Shift::Nothing, Shift::OneRoom] {
        for (title, minutes, met) in [("Keynote", 75, "\"Coffee\""), ("Coffee", 45, "\"B\"")] {
            let Outcome { changed, warnings, .. } = resized(&with_keynote(), title, minutes, shift).unwrap();
            assert_eq!(changed.len(), 1);
            assert!(matches!(&warnings[..], [only] if only.contains(title) && only.contains(met)), "{warnings:?}");
        }
    }
}

#[test]
fn time_that_is_made_up_shortens_the_block_and_brings_all_rooms_forward() {
    let Outcome { changed, warnings, .. } = resized(&with_block(), "Keynote", 30, Shift::AllRooms).unwrap();
    assert_eq!(
        changed[..4],
        ["09:00-09:50 [Opening]", "09:00-09:30 >Keynote", "09:30-09:50 >News", "09:50-10:20 Coffee"]
    );
    assert_eq!((changed.len(), warnings.len()), (11, 0));
}

#[test]
fn a_new_break_holds_up_the_tracks_unless_it_is_in_one() {
    for room in [None, Some("Foyer")] {
        let outcome = inserted(&with_keynote(), EntryKind::Break, room, "27T10:30");
        assert_eq!(outcome.changed, [&["10:30-10:45 New"], &LATE[1..]].concat());
    }
    for kind in [EntryKind::Break, EntryKind::Contribution] {
        let outcome = inserted(&with_keynote(), kind, Some("Room 1"), "27T10:30");
        assert_eq!(outcome.changed, ["10:30-10:45 New", LATE[1], LATE[3], LATE[5]]);
    }
    assert!(!inserted(&with_keynote(), EntryKind::Break, None, "27T11:20").all_rooms);
}

#[test]
fn posters_go_with_their_block_and_one_under_way_stays() {
    let mut programme = with_keynote();
    for title in ["Early", "Late"] {
        programme.add_session(Session { is_poster: true, ..Session::new(title) });
    }
    let csv = "start,duration,title,session,room\n27 March 09:30,30,P1,Early,Hall\n10:00,30,P2,Early,Hall\n14:00,30,P3,Late,Hall";
    let outcome = resized(&applied(&programme, csv), "Keynote", 75, Shift::AllRooms).unwrap();
    assert_eq!(outcome.changed[1..], [&LATE[..], &["14:15-14:45 [Late]", "14:15-14:45 >P3"]].concat());
}

#[test]
fn nothing_in_any_room_comes_to_end_after_midnight() {
    let programme = applied(&with_keynote(), "start,duration,title,room\n27 March 22:00,110,Dinner,Castle");
    assert!(
        resized(&programme, "Keynote", 70, Shift::AsNeeded).unwrap().changed.contains(&"22:10-00:00 Dinner".into())
    );
    let error = resized(&programme, "Keynote", 75, Shift::AsNeeded).err().unwrap();
    assert!(error.message.contains("Dinner") && error.message.contains("past midnight"), "{error}");
}

#[test]
fn only_a_manager_moves_all_rooms() {
    let mut programme = with_block();
    programme.manages_event = false;
    let error = resized(&programme, "Keynote", 55, Shift::AsNeeded).err().unwrap();
    assert!(error.code == Code::Forbidden && error.message.contains("all_rooms: false"), "{error}");
    assert_eq!(resized(&programme, "Keynote", 55, Shift::OneRoom).unwrap().changed.len(), 3);
}

#[test]
fn in_all_rooms_exactly_what_starts_from_the_old_end_that_day_moves() {
    let mut moved = 0;
    for seed in 0..300 {
        let rng = &mut Rng::with_seed(seed);
        let before = properties::programme(rng);
        let Some((key, activity, old)) = rng.choice(before.scheduled().collect::<Vec<_>>()) else { continue };
        let (mut draft, by) = (Draft::new(before.clone()), cases::minutes(rng).duration());
        let Ok(plan) = draft.resize(key, activity.length + by, Shift::AllRooms).and_then(|_| draft.plan()) else {
            continue;
        };
        assert_eq!(outline(&carry_out(&plan)), outline(&plan.after), "seed {seed}");
        for (other, _, period) in before.scheduled() {
            let is_due = period.start >= old.end && before.day(period.start) == before.day(old.start);
            let wanted = if is_due { period.start + by } else { period.start };
            assert_eq!(plan.after[other].start, Some(wanted), "seed {seed}");
            moved += usize::from(is_due);
        }
    }
    assert!(moved > 300, "only {moved} entries moved");
}
