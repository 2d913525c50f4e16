//! Taking entries out of the timetable.

use indico_agenda::{Activity, Draft, Plan, Programme};
use indico_model::EntryKind;
use indico_model::time::SignedDuration;

use crate::{applied, carry_out, conference, outline, titled};

fn one_block(is_conference: bool) -> Programme {
    let mut programme =
        applied(&conference(), "title,session,duration\nLenses,Optics,20\nMirrors,Optics,20\nClosing,,20");
    programme.is_conference = is_conference;
    programme
}

fn without(programme: &Programme, title: &str) -> Plan {
    let mut draft = Draft::new(programme.clone());
    draft.remove(titled(programme, title));
    draft.plan().unwrap()
}

fn deleted(plan: &Plan) -> Vec<&str> {
    let mut titles: Vec<_> = plan.deleted.iter().map(|key| plan.before.title(*key)).collect();
    titles.sort_unstable();
    titles
}

#[test]
fn a_conference_keeps_a_removed_blocks_contributions_in_their_session() {
    let plan = without(&one_block(true), "Optics");
    let after = carry_out(&plan);
    assert_eq!(deleted(&plan), ["Optics"]);
    assert_eq!(outline(&after), ["27T09:40-10:00 Closing"]);
    assert!(after[titled(&after, "Lenses")].session.is_some());
}

#[test]
fn a_meeting_loses_them() {
    let plan = without(&one_block(false), "Optics");
    assert_eq!(deleted(&plan), ["Lenses", "Mirrors", "Optics"]);
    assert_eq!(carry_out(&plan).activities().count(), 1);
}

#[test]
fn a_block_keeps_its_times_when_its_first_contribution_goes() {
    let plan = without(&one_block(true), "Lenses");
    assert!(plan.deleted.is_empty());
    assert_eq!(outline(&carry_out(&plan))[..2], ["27T09:00-09:40 [Optics]", "27T09:20-09:40 >Mirrors"]);
}

#[test]
fn an_unscheduled_contribution_leaves_the_session_that_goes_with_a_meetings_last_block() {
    let mut programme = one_block(false);
    let session = programme[titled(&programme, "Optics")].session;
    let later = Activity::new(EntryKind::Contribution, "Later", SignedDuration::from_mins(5));
    let later = programme.add(Activity { session, ..later });
    assert_eq!(without(&programme, "Optics").after[later].session, None);
    assert_eq!(without(&programme, "Lenses").after[later].session, session);
}
