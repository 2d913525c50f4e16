//! The files that Indico, pretalx and Sessionize write.

use crate::sheets::{one_day, skipped_rows, summary};
use crate::{applied, conference, plan, sheet, titled};

const INDICO: &str = "Id,Title,Description,Date,Duration,Type,Session,Track,Presenters,Presenters (affiliation),\
    Presenters (email),Materials,Program Code,Authors,Board number\n";

#[test]
fn indicos_export_has_instants_types_and_emails_for_some_presenters() {
    let rows = "7,Lenses,,2027-03-27 09:00:00+00:00,1h 30m,Talk,Optics,Glass,\"Ada Example, Bo J. Test\",\
        \"Ada Example (Lab, North), Bo J. Test\",\"\"\"Bo J. Test\"\" <bo@example.org>\",,,Cy Sample,\n\
        8,Lunch,,,20 minutes,Poster,,,,,,,,,P12";
    let mut meeting = conference();
    meeting.is_conference = false;
    let agenda = sheet(&format!("{INDICO}{rows}"), &meeting);
    let lenses = "27T10:00 90 Lenses [Optics] Ada|Example (Lab, North) Bo J.|Test <bo@example.org>";
    assert_eq!(summary(&agenda), [lenses, "- 20 Lunch"]);
    let [first, second] = &agenda.items[..] else { panic!() };
    assert_eq!((first.r#type.as_deref(), first.track.as_deref()), (Some("Talk"), Some("Glass")));
    assert_eq!((first.contribution_id, second.board_number.as_deref()), (None, Some("P12")));
}

#[test]
fn indicos_workbooks_have_local_times_in_several_spellings() {
    for date in ["2027-03-27 14:00:00", "\"Mar 27, 2027, 2:00:00\u{202f}PM\"", "\"27 Mar 2027, 14:00:00\""] {
        let agenda = sheet(&format!("{INDICO}1,Lenses,,{date},1 hour,,,,,,,,,,"), &conference());
        assert_eq!(summary(&agenda), ["27T14:00 60 Lenses"], "{date}");
    }
}

#[test]
fn indicos_export_does_not_flatten_the_descriptions_that_it_came_from() {
    let mut programme = applied(&one_day(), "start,title\n09:00,Lenses");
    let lenses = titled(&programme, "Lenses");
    programme[lenses].description = "- one\n- two\n\nThree".into();
    let csv = format!("{INDICO}1,Lenses, one    - two    Three,2027-03-27 08:00:00+00:00,20 minutes,,,,,,,,,,");
    assert_eq!(plan(&programme, &sheet(&csv, &programme), None).unwrap().0.steps, []);
}

#[test]
fn a_file_for_indicos_import_needs_no_header() {
    let csv = "2027-03-27T09:00:00,30,Lenses,Ada,Example,North Lab,ada@example.org\n,20,Talk,,,,";
    let wanted = ["27T09:00 30 Lenses Ada|Example (North Lab) <ada@example.org>", "- 20 Talk"];
    assert_eq!(summary(&sheet(csv, &conference())), wanted);
}

#[test]
fn pretalx_gives_the_slot_and_leaves_out_what_is_called_off() {
    let csv = "ID,Proposal title,Proposal state,Pending proposal state,Session type,Abstract,Description,Duration,\
        Speaker names,Room,Start,Start (date),Start (time),End,End (date),End (time)\n\
        A1,Lenses,confirmed,,Talk,Short,Long,25,\"Ada Example\nBo\",Aula,2027-03-27T09:00:00+01:00,2027-03-27,09:00:00,\
        2027-03-27T09:30:00+01:00,2027-03-27,09:30:00\n\
        B2,Mirrors,canceled,,Talk,,,25,Cy Sample,,,,,,,\n\
        C3,Prisms,submitted,rejected,Talk,,,25,\"Cy Sample, Dee\",,,,,,,";
    let agenda = sheet(csv, &conference());
    assert_eq!(summary(&agenda), ["27T09:00 30 Lenses @Aula Ada|Example |Bo", "- 25 Prisms Cy|Sample |Dee"]);
    assert_eq!((agenda.items[0].description.as_deref(), skipped_rows(&agenda)), (Some("Short\n\nLong"), vec![3]));
    assert!(agenda.notes.contains(&"States whose rows are included: \"submitted\".".to_owned()));
}

#[test]
fn sessionize_has_a_row_for_each_further_speaker() {
    let csv = "Session Id,Title,Owner,Status,Room,Scheduled At,Scheduled Duration,FirstName,LastName,Email\n\
        1,Lenses,Ada Example,Accepted,Aula,2027-03-28 14:00,45,Ada,Example,ada@example.org\n\
        1,,,,,,,Bo,Test,\n\
        2,Mirrors,Cy Sample,Decline Queue,,,,Cy,Sample,\n\
        2,,,,,,,Dee,Demo,";
    let agenda = sheet(csv, &conference());
    assert_eq!(summary(&agenda), ["28T14:00 45 Lenses @Aula Ada|Example <ada@example.org> Bo|Test"]);
    assert_eq!(skipped_rows(&agenda), [4, 5]);
}
