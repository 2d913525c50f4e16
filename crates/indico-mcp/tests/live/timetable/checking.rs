//! `check_timetable`.

use super::on;
use crate::support::*;

#[test]
fn check_timetable_finds_each_kind_of_problem() {
    let talk = |title: &str, start: &str| json!({"title": title, "start": start, "speakers": ["Ann Ames"], "files": [{"title": "s.txt", "content": "x"}]});
    let event = lab().fixture("event", json!({
        "sessions": [{"title": "S", "blocks": [{"start": "09:00", "minutes": 60, "room": "Aula", "entries": [talk("A", "09:00"), {"title": "B", "start": "09:10"}]}]}],
        "entries": [with(&talk("C", "09:00"), json!({"room": "Library"}))],
        "unscheduled": [{"title": "Later", "speakers": ["Bo Best"]}],
    }));
    let result = Agent::manager().ok("check_timetable", on(&event, json!({})));
    let kinds = json!(["room_overlap", "speaker_overlap", "gap", "unscheduled", "no_speaker", "no_material"]);
    assert_eq!(each(&result["problems"], "kind"), kinds);
    assert_eq!(
        result["problems"][0]["entry_ids"],
        json!([event["talks"]["A"]["entry_id"], event["talks"]["B"]["entry_id"]])
    );
    let reader = Agent::seeded("reader").ok("check_timetable", on(&event, json!({"day": "2027-05-03"})));
    assert_eq!(reader["total"], 5);
}

#[test]
fn plenaries_chairs_and_subcontributions_are_checked_for_managers_and_readers() {
    let slides = json!([{"title": "s.txt", "content": "x"}]);
    let talk =
        |title: &str, speaker: &str| json!({"title": title, "minutes": 60, "speakers": [speaker], "files": slides});
    let parts = json!([{"title": "One", "minutes": 40, "speakers": ["Di Dunn"], "files": slides}, {"title": "Two", "minutes": 40}]);
    let event = lab().fixture("event", json!({
        "entries": [{"title": "Reports", "start": "09:00", "minutes": 75, "room": "Aula", "subcontributions": parts}],
        "sessions": [
            {"title": "A", "blocks": [{"start": "10:00", "conveners": ["Bo Best"], "entries": [talk("A1", "Ann Ames")]}]},
            {"title": "B", "blocks": [{"start": "10:00", "minutes": 70, "entries": [talk("B1", "Bo Best")]}]},
        ],
    }));
    for mut agent in [Agent::manager(), Agent::seeded("reader")] {
        let all = agent.ok("check_timetable", on(&event, json!({})));
        assert_eq!(each(&all["problems"], "kind"), json!(["plenary_overlap", "chair_overlap", "overrun"]));
        assert_mentions_all(&all["problems"], &["Bo Best chairs", "subcontributions take 80"]);
        for kind in ["plenary_overlap", "chair_overlap", "overrun"] {
            assert_eq!(agent.ok("check_timetable", on(&event, json!({"kinds": [kind]})))["counts"], json!({kind: 1}));
        }
        agent.refuses("check_timetable", on(&event, json!({"kinds": ["clash"]})), "invalid_input", "room_overlap");
    }
}
