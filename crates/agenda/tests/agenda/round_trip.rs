//! An exported sheet changes only what was edited in it.

use indico_agenda::{Agenda, Programme, sheet};
use indico_model::Code;
use indico_model::ids::EventId;
use serde_json::{Value, json};

use crate::unscheduled::with_items;
use crate::{applied, conference, outline, plan, sheet, titled};

fn workshop() -> Programme {
    let mut programme = conference();
    programme.event_id = Some(EventId(7));
    let ada = json!([{"first_name": "Ada", "last_name": "Example", "email": "ada@example.org", "affiliation": "Lab"}]);
    let items = json!([
        {"title": "Lenses", "session": "Optics", "room_name": "Aula", "persons": ada, "description": "Bent\u{8} glass"},
        {"title": "North", "kind": "subcontribution"},
        {"title": "Mirrors of α", "session": "Optics", "track": "Light", "type": "Oral"},
        {"title": "Coffee", "kind": "break"},
        {"title": "May 5", "scheduled": false, "board_number": "01"},
    ]);
    with_items(&programme, items)
}

fn exported(programme: &Programme) -> String {
    String::from_utf8(sheet::Spreadsheet::of_programme(programme).to_csv().unwrap()).unwrap()
}

fn edited(csv: &str, edits: &[(&str, &str)]) -> String {
    edits.iter().fold(csv.to_owned(), |csv, (from, to)| {
        assert!(csv.contains(from), "{from:?} is not in {csv}");
        csv.replace(from, to)
    })
}

/// What someone else does in Indico to the talk with this title.
fn changed(programme: &Programme, title: &str, mut fields: Value) -> Programme {
    fields["contribution_id"] = json!(programme[titled(programme, title)].contribution_id);
    with_items(programme, json!([fields]))
}

fn steps(programme: &Programme, agenda: &Agenda) -> Vec<String> {
    plan(programme, agenda, None).unwrap().0.in_words(usize::MAX)
}

#[test]
fn what_others_changed_since_the_export_stays() {
    let exported_from = workshop();
    let others = json!({"title": "Lenses II", "start": "2027-03-28T10:00", "duration_minutes": 5, "room_name": "Hall",
        "persons": [{"last_name": "Test"}], "description": "Flat", "track": "Dark", "type": "Poster", "board_number": "9"});
    let now = changed(&changed(&exported_from, "Lenses", others), "May 5", json!({"start": "2027-03-28T12:00"}));
    for file in [sheet::Spreadsheet::to_csv, sheet::Spreadsheet::to_xlsx]
        .map(|write| write(&sheet::Spreadsheet::of_programme(&exported_from)).unwrap())
    {
        assert_eq!(steps(&now, &sheet::read(&file, &now).unwrap()), [""; 0]);
    }
    let csv = edited(&exported(&exported_from), &[("North", "South"), (",Coffee,", ",Tea,")]);
    assert_eq!(
        steps(&now, &sheet(&csv, &now)),
        ["change the title of break \"Coffee\"", "write subcontribution \"South\" of talk \"Lenses II\""]
    );
}

#[test]
fn a_cell_that_both_sides_changed_is_a_conflict_unless_they_agree() {
    let before = workshop();
    for (from, to, others, cell) in [
        ("talk,Lenses", "talk,Prisms", json!({"title": "Lasers"}), "E3"),
        ("09:00,20,talk", "11:00,20,talk", json!({"start": "2027-03-28T09:00"}), "B3"),
        ("Ada Example (Lab) <ada@example.org>", "Bo Test", json!({"persons": [{"last_name": "Sample"}]}), "F3"),
    ] {
        let (csv, now) = (edited(&exported(&before), &[(from, to)]), changed(&before, "Lenses", others));
        let conflict = plan(&now, &sheet(&csv, &now), None).unwrap_err();
        assert!(conflict.code == Code::Conflict && conflict.message.contains(cell), "{conflict}");
        assert_ne!(applied(&before, &csv), before);
    }
    let csv = edited(&exported(&before), &[("Ada Example (Lab) <ada@example.org>", "Bo Test")]);
    let bo = json!([{"first_name": "Bo", "last_name": "Test", "email": "bo@example.org"}]);
    let now = changed(&before, "Lenses", json!({"persons": bo}));
    assert_eq!(steps(&now, &sheet(&csv, &now)), [""; 0]);
}

#[test]
fn another_spelling_of_a_value_is_no_edit() {
    let before = workshop();
    let now =
        changed(&before, "Lenses", json!({"start": "2027-03-28T10:00", "duration_minutes": 5, "description": "Flat"}));
    let resaved = [("2027-03-27", "3/27/2027"), ("09:00,20", "9:00:00 AM,20.0"), ("\u{8}", ""), ("\n", "\r\n")];
    assert_eq!(steps(&now, &sheet(&edited(&exported(&before), &resaved), &now)), [""; 0]);
}

#[test]
fn text_that_a_spreadsheet_would_turn_into_a_number_or_a_date_is_guarded() {
    let csv = exported(&workshop());
    assert!(csv.contains(",'May 5,") && csv.contains(",'01,"), "{csv}");
}

#[test]
fn letters_lost_to_an_encoding_are_no_edit_and_are_never_stored() {
    let programme = workshop();
    let csv = exported(&programme);
    assert_eq!(steps(&programme, &sheet(&edited(&csv, &[("α", "?")]), &programme)), [""; 0]);
    let refusal = plan(&programme, &sheet(&edited(&csv, &[("of α", "of ? and more")]), &programme), None).unwrap_err();
    assert!(refusal.message.contains("E5") && refusal.message.contains("UTF-8"), "{refusal}");
}

#[test]
fn the_rows_of_a_deleted_talk_are_skipped_and_listed() {
    let before = workshop();
    let mut now = before.clone();
    let lenses = titled(&now, "Lenses");
    (now[lenses].contribution_id, now[lenses].subcontributions) = (None, Vec::new());
    let mut agenda = sheet(&edited(&exported(&before), &[("talk,Lenses", "talk,Prisms")]), &now);
    agenda.reconcile(&now).unwrap();
    let skipped: Vec<_> = agenda.skipped.iter().map(|it| (it.row, it.title.as_deref().unwrap())).collect();
    assert_eq!((skipped, steps(&now, &agenda)), (vec![(3, "Prisms"), (4, "North")], vec![]));
}

#[test]
fn a_new_row_takes_its_day_from_the_file_and_without_a_start_gets_no_slot() {
    let before = workshop();
    let now = with_items(
        &before,
        json!([{"entry_id": before[titled(&before, "Coffee")].entry_id, "start": "2027-03-28T09:00"}]),
    );
    let result = applied(&now, &(exported(&before) + ",12:00,30,talk,Timed\n,,30,talk,Untimed\n"));
    assert_eq!(outline(&result)[3..], ["27T12:00-12:30 Timed", "28T09:00-09:20 Coffee"]);
    assert_eq!(result[titled(&result, "Untimed")].start, None);
}

#[test]
fn a_file_of_another_event_is_refused_and_a_cleared_cell_is_named() {
    let (programme, mut other) = (workshop(), workshop());
    other.event_id = Some(EventId(8));
    let refusal = sheet::read(exported(&programme).as_bytes(), &other).unwrap_err();
    assert!(refusal.message.contains("another event"), "{refusal}");
    let agenda = sheet(&edited(&exported(&programme), &[(",Light,", ",,")]), &programme);
    assert!(agenda.notes.concat().contains("M5") && steps(&programme, &agenda).is_empty(), "{:?}", agenda.notes);
}

#[test]
fn a_block_whose_start_is_edited_keeps_its_length_and_its_talks_keep_their_times() {
    let before = with_items(
        &conference(),
        json!([
            {"title": "Optics", "kind": "session_block", "start": "2027-03-27T10:00", "duration_minutes": 60},
            {"title": "Lenses", "session": "Optics"},
        ]),
    );
    let result = applied(&before, &edited(&exported(&before), &[("10:00,60,block", "09:50,60,block")]));
    assert_eq!(outline(&result), ["27T09:50-10:50 [Optics]", "27T10:00-10:20 >Lenses"]);
}

#[test]
fn a_block_that_is_moved_off_its_talks_takes_them_along() {
    let before = workshop();
    for (start, day_and_hour) in [("2027-03-27,09:30", "27T09:30"), ("2027-03-28,14:00", "28T14:00")] {
        let csv = edited(&exported(&before), &[("2027-03-27,09:00,40,block", &format!("{start},40,block"))]);
        let lines = outline(&applied(&before, &csv));
        assert_eq!(lines.iter().filter(|line| line.starts_with(day_and_hour)).count(), 2, "{lines:?}");
    }
}

#[test]
fn talks_that_move_to_a_time_without_a_block_keep_their_room() {
    let before = workshop();
    let csv = edited(&exported(&before), &[("27,09:00,20", "28,09:00,20"), ("27,09:20,20", "28,09:20,20")]);
    let result = applied(&before, &csv);
    assert_eq!(result.room_of(titled(&result, "Mirrors of α")), "Aula");
    assert!(plan(&before, &sheet(&csv, &before), None).unwrap().0.remarks.concat().contains("Left empty: block"));
}

#[test]
fn an_exported_row_never_takes_the_date_of_the_row_above() {
    let programme = workshop();
    let csv = exported(&programme);
    let unscheduled = ",,20,talk,'May 5";
    for edit in [
        ("2027-03-27,09:20", ",09:20"),
        (unscheduled, ",11:00,20,talk,'May 5"),
        (unscheduled, "2027-03-28,,20,talk,'May 5"),
    ] {
        let refusal = sheet::read(edited(&csv, &[edit]).as_bytes(), &programme).unwrap_err();
        assert!(refusal.message.contains("both a date and a time"), "{edit:?}: {refusal}");
    }
}

#[test]
fn a_session_that_was_renamed_since_is_not_made_again() {
    let before = workshop();
    let mut now = before.clone();
    let session = now[titled(&now, "Lenses")].session.unwrap();
    now[session].title = "Light".to_owned();
    let result = applied(&now, &edited(&exported(&before), &[("'May 5,,,", "'May 5,,Optics,")]));
    assert_eq!((result.sessions().count(), result[titled(&result, "May 5")].session), (1, Some(session)));
}

#[test]
fn a_file_that_was_opened_in_a_wrong_encoding_is_refused() {
    let garbled = exported(&workshop()).replace('\u{feff}', "ï»¿").replace('α', "Î±");
    assert!(sheet::read(garbled.as_bytes(), &workshop()).unwrap_err().message.contains("wrong encoding"));
}
