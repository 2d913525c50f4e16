//! Exporting an agenda, editing the file and applying it.

use std::path::Path;

use crate::agendas::counts;
use crate::support::*;
use crate::timetable::on;

fn run(arguments: &[&str], event: &Value, file: &Path) -> std::process::Output {
    let settings = [("INDICO_URL", lab().url()), ("INDICO_TOKEN", lab().token("manager"))];
    let mut command = lab::program(PROGRAM, &settings);
    command.args(arguments).arg(file).args(["--event-id", &event["event_id"].to_string()]).output().unwrap()
}

fn succeeds(arguments: &[&str], event: &Value, file: &Path) -> Value {
    let output = run(arguments, event, file);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
fn an_exported_full_event_changes_nothing_in_either_format() {
    let (full, folder) = (lab().fixture("full_event", json!({})), tempfile::tempdir().unwrap());
    let before = lab().snapshot(full["event_id"].clone());
    for file in ["agenda.xlsx", "agenda.csv"].map(|name| folder.path().join(name)) {
        let rows = succeeds(&["export-agenda"], &full, &file)["rows"].clone();
        assert_eq!(counts(&succeeds(&["apply-agenda", "--file-path"], &full, &file)), [&json!(0), &json!(0), &rows]);
        assert_mentions(String::from_utf8_lossy(&run(&["export-agenda"], &full, &file).stderr), "--overwrite");
    }
    assert_eq!(before.diff(&lab().snapshot(full["event_id"].clone())), []);
}

#[test]
fn an_edited_export_changes_exactly_the_times_rooms_and_speakers_edited() {
    let talks = json!([{"title": "=1+1", "speakers": ["Ann Ames"]}, {"title": "B"}, {"title": "C"}]);
    let event = lab().fixture("event", json!({"sessions": [{"title": "S", "blocks": [{"start": "09:00", "minutes": 90, "room": "Aula", "entries": talks}]}]}));
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("agenda.csv");
    succeeds(&["export-agenda"], &event, &file);
    let edit = |from: &str, to: &str, columns: &[&str]| {
        let text = std::fs::read_to_string(&file).unwrap();
        assert_mentions(&text, from);
        std::fs::write(&file, text.replace(from, to)).unwrap();
        let before = lab().snapshot(event["event_id"].clone());
        succeeds(&["apply-agenda", "--file-path"], &event, &file);
        assert_eq!(before.changed(&lab().snapshot(event["event_id"].clone())), columns);
    };
    edit("09:40,20,talk,C", "10:00,20,talk,C", &["timetable_entries.start_dt"]);
    edit("talk,B,,", "talk,B,Bo Best,", &["+contribution_person_links", "+persons"]);
    edit("talk,C,,S,Aula", "talk,C,,S,Annex", &["contributions.inherit_location", "contributions.room_name"]);
    // The talks' rooms are not edited, so they go on inheriting.
    edit("block,S,,S,Aula", "block,S,,S,Hall", &["session_blocks.room_name"]);
    let entries = &Agent::manager().ok("get_timetable", on(&event, json!({})))["entries"];
    assert_eq!(
        (each(entries, "room"), &entries[1]["title"]),
        (json!(["Hall", "Hall", "Hall", "Annex"]), &json!("=1+1"))
    );
}

#[test]
fn an_export_spares_what_others_did_since_and_stops_where_both_changed_a_cell() {
    let talks = json!([{"title": "A", "description": "Bell\u{7}"}, {"title": "B"}, {"title": "C"}, {"title": "Gone"}]);
    let event = lab().fixture("event", json!({"entries": talks, "unscheduled": [{"title": "D", "subcontributions": [{"title": "E", "description": "Old"}]}]}));
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("agenda.csv");
    assert_eq!(succeeds(&["export-agenda"], &event, &file)["rows"], 6);
    let id = |title: &str| &event["talks"][title]["contribution_id"];
    for change in [
        format!("update events.contributions set title = 'A2', duration = '5 minutes' where id = {}", id("A")),
        format!(
            "update events.timetable_entries set start_dt = start_dt + '3 hours' where contribution_id = {}",
            id("B")
        ),
        format!("delete from events.timetable_entries where contribution_id = {}", id("Gone")),
        format!("update events.contributions set is_deleted = true where id = {}", id("Gone")),
    ] {
        assert_eq!(lab().sql(&format!("{change} returning id")).len(), 1);
    }
    let exported = std::fs::read_to_string(&file).unwrap();
    let before = lab().snapshot(event["event_id"].clone());
    std::fs::write(&file, exported.replace("talk,A,", "talk,A3,").replace("talk,C,", "talk,C3,")).unwrap();
    let refusal = run(&["apply-agenda", "--file-path"], &event, &file).stderr;
    assert_mentions_all(String::from_utf8_lossy(&refusal), &["conflict", "E2", "A2", "A3"]);
    assert_eq!(before.diff(&lab().snapshot(event["event_id"].clone())), []);

    std::fs::write(&file, exported.replace("talk,B,", "talk,B3,").replace(",Old,", ",New,")).unwrap();
    let result = succeeds(&["apply-agenda", "--file-path"], &event, &file);
    assert_eq!(
        before.changed(&lab().snapshot(event["event_id"].clone())),
        ["contributions.title", "subcontributions.description"]
    );
    assert_eq!(
        (counts(&result), each(&result["skipped"], "title")),
        ([&json!(0), &json!(2), &json!(3)], json!(["Gone"]))
    );
    assert_eq!(counts(&succeeds(&["apply-agenda", "--file-path"], &event, &file)), [0, 0, 5]);
}
