//! Single changes, and what `shift_later` moves with them.

use indico_agenda::{Activity, Destination, Draft, Programme, Shift};
use indico_model::time::SignedDuration;
use indico_model::{Code, EntryKind, Result};

use crate::applying::morning;
use crate::{applied, carry_out, conference, instant, outline, titled};

fn changed<T>(programme: &Programme, change: impl FnOnce(&mut Draft) -> Result<T>) -> Result<Vec<String>> {
    let mut draft = Draft::new(programme.clone());
    change(&mut draft)?;
    Ok(outline(&carry_out(&draft.plan()?)))
}

fn moved(programme: &Programme, title: &str, start: &str, shift_later: bool) -> Result<Vec<String>> {
    let shift = if shift_later { Shift::OneRoom } else { Shift::Nothing };
    let to = Destination { start: instant(start), block: None, shift };
    changed(programme, |draft| draft.move_entry(titled(programme, title), to))
}

fn meeting() -> Programme {
    applied(&conference(), "title,duration\nA,20\nB,20\nC,20")
}

#[test]
fn a_break_inserted_at_the_first_contributions_time_stays_there_and_the_contributions_follow() {
    let result = changed(&meeting(), |draft| {
        let tea = draft.add(Activity::new(EntryKind::Break, "Tea", SignedDuration::from_mins(10)));
        draft.place(tea, Destination { start: instant("27T09:00"), block: None, shift: Shift::AsNeeded })
    });
    assert_eq!(result.unwrap(), ["27T09:00-09:10 Tea", "27T09:10-09:30 A", "27T09:30-09:50 B", "27T09:50-10:10 C"]);
}

#[test]
fn a_delay_is_passed_on_and_a_contribution_that_jumps_the_queue_pushes_only_those_it_passes() {
    assert_eq!(moved(&meeting(), "B", "27T09:30", true).unwrap()[1..], ["27T09:30-09:50 B", "27T09:50-10:10 C"]);
    let jumped = moved(&meeting(), "B", "27T09:00", true).unwrap();
    assert_eq!(jumped, ["27T09:00-09:20 B", "27T09:20-09:40 A", "27T09:40-10:00 C"]);
}

#[test]
fn a_longer_contribution_grows_its_block_and_a_shorter_one_closes_up() {
    let programme = morning();
    let resized = |minutes| {
        changed(&programme, |draft| {
            draft.resize(titled(&programme, "Lenses"), SignedDuration::from_mins(minutes), Shift::AsNeeded)
        })
    };
    let longer =
        ["27T09:00-10:10 [Optics]", "27T09:00-09:30 >Lenses", "27T09:30-10:10 >Mirrors", "27T10:00-10:30 Coffee"];
    assert_eq!(resized(30).unwrap()[..4], longer);
    assert_eq!(resized(10).unwrap()[2], "27T09:10-09:50 >Mirrors");
}

#[test]
fn shifting_leaves_other_rooms_and_days_alone() {
    let csv = "start,title,room\n27 March 09:00,A,Aula\n09:20,B,Aula\n09:20,C,Library\n28 March 09:20,D,Aula";
    let result = moved(&applied(&conference(), csv), "A", "27T09:05", true).unwrap();
    assert_eq!(result[1..], ["27T09:20-09:40 C", "27T09:25-09:45 B", "28T09:20-09:40 D"]);
}

#[test]
fn a_block_takes_its_contributions_across_a_clock_change_and_nothing_else_moves() {
    let (before, after) = (outline(&morning()), moved(&morning(), "Optics", "28T09:00", false).unwrap());
    assert_eq!(after[..3], before[3..]);
    assert_eq!(after[3..], ["28T09:00-10:00 [Optics]", "28T09:00-09:20 >Lenses", "28T09:20-10:00 >Mirrors"]);
}

#[test]
fn a_contribution_goes_to_its_sessions_block_at_that_time_or_nowhere() {
    assert_eq!(moved(&morning(), "Lenses", "27T10:50", false).unwrap()[3], "27T10:30-11:10 [Optics]");
    let error = moved(&morning(), "Lenses", "27T15:00", false).unwrap_err();
    assert!(error.message.contains("no block at that time") && error.message.contains("10:30 to 10:50"), "{error}");
}

#[test]
fn nothing_is_pushed_past_midnight() {
    assert!(moved(&meeting(), "A", "27T23:30", true).unwrap_err().message.contains("past midnight"));
}

#[test]
fn a_coordinator_is_told_that_the_event_cannot_grow() {
    let mut programme = morning();
    programme.manages_event = false;
    assert_eq!(moved(&programme, "Optics", "27T08:00", false).unwrap_err().code, Code::Forbidden);
}
