//! What `check_timetable` and the warnings of a write find.

use indico_agenda::checks::{ProblemKind, new_overlaps, problems};
use indico_agenda::{Programme, Session, Subcontribution};
use indico_model::time::SignedDuration;

use crate::{applied, conference, local, titled};

fn found(programme: &Programme, kind: ProblemKind) -> Vec<String> {
    let problems = problems(programme, None).into_iter().filter(|problem| problem.kind == kind);
    problems.map(|problem| problem.keys.iter().map(|key| programme.title(*key)).collect::<Vec<_>>().join("+")).collect()
}

fn parallel() -> Programme {
    let csv = "start,duration,title,session,room,speakers\n\
        27 March 09:00,20,A1,A,Aula,Ada Example\n09:10,20,A2,A,Aula,Bo Test <bo@example.org>\n09:50,20,A3,A,Aula,\n\
        09:00,20,B1,B,Library,ADA EXAMPLE\n09:20,20,B2,B,Library,Bo Test <other.bo@example.org>\n\
        09:30,20,Tour,,Library,Cy Sample";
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
    let programme =
        applied(&programme, "title,session,speaker,duration\nP1,Posters,Ada Example,20\nP2,Posters,Ada Example,20");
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

/// Rows of start, duration, title, session, room and type, on the first day.
fn programme(rows: &str) -> Programme {
    let mut programme = conference();
    programme.add_session(Session { is_poster: true, ..Session::new("Posters") });
    applied(&programme, &format!("start,duration,title,session,room,type\n27 March {rows}"))
}

fn overlaps(programme: &Programme) -> Vec<String> {
    [ProblemKind::RoomOverlap, ProblemKind::PlenaryOverlap]
        .into_iter()
        .flat_map(|kind| found(programme, kind))
        .collect()
}

const TRACKS: &str = "11:00,60,A1,A,Room 1,\n12:00,60,A2,A,Room 1,\n11:00,60,B1,B,Room 2,\n12:00,60,B2,B,Room 2,";

#[test]
fn a_plenary_or_break_that_overlaps_the_parallel_sessions_is_one_problem() {
    let cases = [
        ("10:00,75,Opening,,Aula,", "Opening+A+B"),
        ("10:00,75,Welcome,Morning,Aula,", "Morning+A+B"),
        ("12:45,60,Summary,Evening,Aula,", "Evening+A+B"),
        ("11:30,30,Prize,,Aula,", "Prize+A+B"),
        ("11:00,120,News,Séance plénière,Aula,", "Séance plénière+A+B"),
        ("10:45,30,Coffee,,Foyer,break", "Coffee+A+B"),
        ("11:30,30,Coffee,,,break", "Coffee+A+B"),
        ("12:30,60,Lunch,,Canteen,break", "Lunch+A+B"),
        ("09:00,75,Opening,,Aula,\n10:00,30,Coffee,,Foyer,break", "Coffee+Opening"),
        ("11:00,135,C1,C,Room 3,\n13:00,60,Lunch,,Canteen,break", "Lunch+C"),
    ];
    for (rows, wanted) in cases {
        assert_eq!(found(&programme(&format!("{TRACKS}\n{rows}")), ProblemKind::PlenaryOverlap), [wanted], "{rows}");
    }
    let roomless = programme("11:00,60,A1,A,,\n11:00,60,B1,B,,\n10:45,30,Coffee,,,break");
    assert_eq!(overlaps(&roomless), ["Coffee+A+B"]);
}

#[test]
fn what_real_programmes_do_on_purpose_is_no_problem() {
    let cases = [
        ("a third track", "11:30,60,C1,C,Room 3,"),
        ("a longer track", "10:00,170,C1,C,Room 3,\n12:50,130,C2,C,Room 3,"),
        ("a break in one track", "11:00,45,C1,C,Room 3,\n11:45,30,Tea,,Room 3,break\n12:15,45,C2,C,Room 3,"),
        ("breaks in turns", "11:00,45,C1,C,Room 3,\n11:45,30,Tea,,Foyer,break\n12:15,45,C2,C,Room 3,"),
        ("posters over lunch", "13:00,60,Lunch,,,break\n12:30,120,P1,Posters,,"),
        ("a meeting over lunch", "13:00,90,Lunch,,Canteen,break\n13:30,45,Board,,Room 1,"),
        ("registration", "09:00,480,Registration,,,break\n10:00,60,Opening,,,"),
        ("an exhibition", "09:00,480,Exhibition,,Hall,\n10:30,30,Coffee,,Foyer,break"),
    ];
    for (name, rows) in cases {
        assert_eq!(overlaps(&programme(&format!("{TRACKS}\n{rows}"))), [""; 0], "{name}");
    }
}

#[test]
fn blocks_may_stay_open_through_a_break() {
    let mut open =
        programme("11:00,30,A1,A,Room 1,\n12:00,30,A2,A,Room 1,\n11:00,30,B1,B,Room 2,\n12:00,30,B2,B,Room 2,");
    assert_eq!(found(&open, ProblemKind::Gap), ["A", "B"]);
    open = applied(&open, "start,duration,title,type\n27 March 11:30,30,Coffee,break");
    assert_eq!((overlaps(&open), found(&open, ProblemKind::Gap)), (vec![], vec![]));
}

#[test]
fn sessions_without_rooms_run_in_parallel_unless_one_just_runs_over() {
    for room in ["", "Aula"] {
        let mut before = conference();
        before.room = room.to_owned();
        let sheet = |rows: &str| applied(&before, &format!("start,duration,title,session\n27 March {rows}"));
        let after = sheet("09:00,20,A1,A\n09:25,20,A2,A\n09:00,20,B1,B\n09:30,20,B2,B");
        assert_eq!((overlaps(&after), found(&after, ProblemKind::Gap)), (vec![], vec![]));
        assert_eq!(new_overlaps(&before, &after), []);
        assert_eq!(overlaps(&sheet("09:00,70,A1,A\n10:00,60,B1,B")), ["A+B"]);
    }
    assert_eq!(overlaps(&programme("09:00,20,A1,A,Aula,\n09:00,20,B1,B,Aula,")), ["A+B"]);
}

#[test]
fn a_write_is_warned_of_an_overlap_that_only_the_earlier_timetable_shows_to_be_one() {
    let before = programme("09:00,60,Opening,,Aula,\n10:00,60,Tour,,Cellar,");
    let id = before[titled(&before, "Opening")].entry_id.unwrap();
    let longer = applied(&before, &format!("duration,entry id\n75,{id}"));
    assert_eq!((overlaps(&longer).len(), new_overlaps(&before, &longer).len()), (0, 1));
    assert_eq!(new_overlaps(&before, &applied(&before, &format!("start,entry id\n27 March 10:00,{id}"))), []);
}

#[test]
fn a_chair_may_speak_in_their_own_block_only() {
    let mut programme = parallel();
    let chairs = [("A", "A1"), ("A", "Tour"), ("B", "A2")];
    for (block, talk) in chairs {
        let (block, people) = (titled(&programme, block), programme[titled(&programme, talk)].people.clone());
        programme[block].people.extend(people);
    }
    let mut found = found(&programme, ProblemKind::ChairOverlap);
    found.sort();
    // Ada chairs A and speaks in B. The Bo who chairs B is the one of A2, and not the one of B2.
    assert_eq!(found, ["A+B1", "A+Tour", "B+A2"]);
}

#[test]
fn subcontributions_lend_their_speakers_and_slides_and_must_fit() {
    let mut programme = parallel();
    let (talk, people) = (titled(&programme, "A3"), programme[titled(&programme, "A1")].people.clone());
    let part = |minutes| Subcontribution { length: SignedDuration::from_mins(minutes), ..Subcontribution::default() };
    let kinds = |programme: &Programme| -> Vec<_> {
        problems(programme, None).into_iter().filter(|it| it.keys == [talk]).map(|it| it.kind).collect()
    };
    programme[talk].subcontributions = vec![part(10), part(11)];
    assert_eq!(kinds(&programme), [ProblemKind::Overrun, ProblemKind::NoSpeaker, ProblemKind::NoMaterial]);
    programme[talk].subcontributions[1] = Subcontribution { people, has_material: true, ..part(10) };
    assert_eq!(kinds(&programme), []);
}

#[test]
fn a_write_names_ten_overlaps_and_counts_the_rest() {
    let rows: String = (0..15).map(|number| format!("27 March 09:00,T{number}\n")).collect();
    let warnings = new_overlaps(&conference(), &applied(&conference(), &format!("start,title\n{rows}")));
    assert_eq!((warnings.len(), &*warnings[10].message), (11, "There are 4 more overlaps."));
}
