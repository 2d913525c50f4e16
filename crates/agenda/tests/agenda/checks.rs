//! What `check_timetable` and the warnings of a write find.

use indico_agenda::checks::{ProblemKind, new_overlaps, problems};
use indico_agenda::{Programme, Session};

use crate::{applied, conference, local, titled};

fn found(programme: &Programme, kind: ProblemKind) -> Vec<String> {
    let problems = problems(programme, None).into_iter().filter(|problem| problem.kind == kind);
    problems.map(|problem| problem.keys.iter().map(|key| programme.title(*key)).collect::<Vec<_>>().join("+")).collect()
}

fn parallel() -> Programme {
    let csv = "start,title,session,room,speakers\n\
        27 March 09:00,A1,A,Aula,Ada Example\n09:10,A2,A,Aula,Bo Test <bo@example.org>\n09:50,A3,A,Aula,\n\
        09:00,B1,B,Library,ADA EXAMPLE\n09:20,B2,B,Library,Bo Test <other.bo@example.org>\n\
        09:30,Tour,,Library,Cy Sample";
    applied(&conference(), csv)
}

#[test]
fn clashes_are_found_in_one_room_or_for_one_person_only() {
    assert_eq!(found(&parallel(), ProblemKind::RoomOverlap), ["A1+A2", "B+Tour"]);
    assert_eq!(found(&parallel(), ProblemKind::SpeakerOverlap), ["A1+B1"]);
}

#[test]
fn gaps_and_missing_speakers_are_found_on_their_day() {
    let programme = parallel();
    let gap = problems(&programme, None).into_iter().find(|problem| problem.kind == ProblemKind::Gap).unwrap();
    assert_eq!(gap.message, "The block \"A\" has nothing on from 2027-03-27T09:30 to 09:50.");
    assert_eq!(found(&programme, ProblemKind::NoSpeaker), ["A3"]);
    assert_eq!(problems(&programme, Some(local("28T09:00").date())), []);
}

#[test]
fn posters_do_not_clash_with_each_other() {
    let mut programme = conference();
    programme.add_session(Session { is_poster: true, ..Session::new("Posters") });
    let programme = applied(&programme, "title,session,speaker\nP1,Posters,Ada Example\nP2,Posters,Ada Example");
    assert!(problems(&programme, None).iter().all(|problem| problem.kind == ProblemKind::NoMaterial));
}

#[test]
fn a_moved_block_is_not_warned_of_the_overlaps_inside_it() {
    let before = parallel();
    let block = before[titled(&before, "A")].entry_id.unwrap();
    let after = applied(&before, &format!("start,entry id\n27 March 15:00,{block}"));
    assert_eq!(new_overlaps(&before, &after), []);
}

#[test]
fn a_write_is_warned_of_its_own_overlaps_only() {
    let before = parallel();
    let after = applied(&before, "start,title,room\n27 March 10:00,Late,Aula");
    let warnings = new_overlaps(&before, &after);
    assert!(
        matches!(warnings.as_slice(), [only] if only.message.contains("\"Late\"") && only.message.ends_with("in Aula.")),
        "{warnings:?}"
    );
}
