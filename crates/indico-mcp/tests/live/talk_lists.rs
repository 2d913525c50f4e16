//! Agendas of talks without slots, and with tracks, types and boards.

use crate::agendas::counts;
use crate::support::*;
use crate::timetable::{on, outline};

/// `title|session|track|type|board|minutes` for each talk without a slot.
fn unscheduled(event: &Value) -> Value {
    stored(&format!(
        "select json_agg(concat(c.title, '|', s.title, '|', t.title, '|', y.name, '|', c.board_number, '|', extract(epoch from c.duration)::int / 60) order by c.title, c.id)
         from events.contributions c left join events.sessions s on s.id = c.session_id left join events.tracks t on t.id = c.track_id
         left join events.contribution_types y on y.id = c.type_id
         where c.event_id = {} and not c.is_deleted and not exists (select from events.timetable_entries where contribution_id = c.id)",
        event["event_id"]
    ))
}

#[test]
fn a_sheet_without_times_gives_unscheduled_talks_once_and_names_an_unknown_track() {
    let full = lab().fixture("full_event", json!({}));
    let sheet = "Title,Speakers,Session,Track,Contribution type,Board number\n\
        Lenses,Ada Example,Optics,software,oral,\nTBA,Bo Test,,Firmware,Flash,7\nTBA,Cy Sample,,,,\n";
    let (mut agent, _folder) = Agent::uploading(lab().token("manager"), &[("talks.csv", sheet)]);
    let (arguments, before) = (on(&full, json!({"file_path": "talks.csv"})), outline(&full));
    let result = agent.ok("apply_agenda", arguments.clone());
    assert_eq!(
        (&result["unscheduled"], each(&result["items"], "scheduled")),
        (&json!(3), json!([false, false, false]))
    );
    assert_mentions_all(&result["warnings"], &["Firmware", "Hardware", "Software", "Flash", "Oral", "Poster"]);
    assert_eq!(unscheduled(&full), json!(["Lenses|Optics|Software|Oral||20", "TBA||||7|20", "TBA|||||20"]));
    assert_eq!(outline(&full), before);
    assert_eq!(counts(&agent.changes_only("apply_agenda", arguments, &[])), [0, 0, 3]);
}

#[test]
fn an_item_by_id_changes_only_its_labels_and_reports_old_and_new() {
    let (full, mut agent) = (lab().fixture("full_event", json!({})), Agent::manager());
    // A site that restricts keywords would sort them at the save.
    lab().sql(&format!(
        "update events.contributions set keywords = '{{}}' where id = {} returning id",
        full["contribution_id"]
    ));
    let item =
        json!({"contribution_id": full["contribution_id"], "track": "Software", "type": "Poster", "board_number": "9"});
    let arguments = on(&full, json!({"items": [item]}));
    let preview = agent.changes_only("apply_agenda", with(&arguments, json!({"dry_run": true})), &[]);
    let columns = ["contributions.board_number", "contributions.track_id", "contributions.type_id"];
    let result = agent.changes_only("apply_agenda", arguments, &columns);
    let change = |from, to| json!({"from": from, "to": to});
    let changed = json!({"track": change("Hardware", "Software"), "type": change("Oral", "Poster"), "board_number": change("B7", "9")});
    assert_eq!([&preview["items"][0]["changed"], &result["items"][0]["changed"]], [&changed; 2]);
}

#[test]
fn posters_get_a_poster_session_and_everything_is_undone() {
    let (full, mut agent) = (lab().fixture("full_event", json!({})), Agent::manager());
    let poster = |board: &str| {
        json!({"title": format!("P{board}"), "session": "Posters", "board_number": board, "track": "Software", "type": "Poster",
            "start": "2027-05-03T16:00", "duration_minutes": 60})
    };
    let items = json!([
        poster("1"),
        poster("2"),
        {"title": "Later", "scheduled": false, "session": "Spare", "track": "Hardware", "room_name": "Shed", "persons": [{"last_name": "Abel"}]},
        {"kind": "subcontribution", "title": "Part"},
        {"contribution_id": full["contribution_id"], "scheduled": false, "track": "Software", "board_number": "3"},
    ]);
    agent.is_undone_exactly("apply_agenda", on(&full, json!({"items": items})), false);
    let result = agent.ok("apply_agenda", on(&full, json!({"items": items})));
    let is_poster = "select t.is_poster from events.sessions s join events.session_types t on t.id = s.type_id";
    assert_eq!(stored(&format!("{is_poster} where s.id = {}", result["new_sessions"][0]["session_id"])), true);
    assert_eq!(unscheduled(&full).as_array().unwrap().len(), 2);

    let first = &result["items"][0]["contribution_id"];
    lab().sql(&format!("update events.contributions set board_number = '11' where id = {first} returning id"));
    agent.cannot_undo(&result, &full["event_id"], &["board_number", "11"]);
}

#[test]
fn a_long_preview_fits_and_says_what_it_leaves_out() {
    let (event, mut agent) = (lab().fixture("event", json!({"entries": [{"title": "Old"}]})), Agent::manager());
    let talk =
        |n| json!({"title": format!("Talk {n}"), "scheduled": false, "persons": [{"last_name": format!("No{n}")}]});
    let rename = json!({"contribution_id": event["talks"]["Old"]["contribution_id"], "title": "New"});
    let items: Vec<_> = (0..500).map(talk).chain([rename]).collect();
    let preview = agent.ok("apply_agenda", on(&event, json!({"items": items, "dry_run": true})));
    assert!(preview.get("truncated").is_none());
    assert_mentions(&preview["warnings"], "of the 501");
    assert_eq!(preview["items"].as_array().unwrap().last().unwrap()["changed"]["title"]["from"], "Old");
}
