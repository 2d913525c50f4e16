//! The page of `apply_agenda`.

use super::*;

#[test]
fn every_change_is_shown_with_what_it_replaces_before_and_after_it_is_saved() {
    let talk = |title: &str, speaker: &str| json!({"title": title, "speakers": [speaker]});
    let block = |room: &str, entries: Value| json!([{"start": "2027-05-04T09:00", "room": room, "entries": entries}]);
    let filler = "and on the plans for the irradiation campaign that follows it in the autumn of next year.";
    let described = json!({"title": "Chips", "description": format!("We report on the run in March {filler}")});
    let sessions = json!([
        {"title": "Sensors", "blocks": block("B1", json!([talk("First", "Ann Ames"), talk("Leaver", "Bo Berg")]))},
        {"title": "Readout", "blocks": block("B2", json!([talk("Twin", "Ann Ames"), described]))},
    ]);
    let entries = json!([{"title": "Opening", "start": "09:00", "room": "B1"}]);
    let made = json!({"end": "2027-05-05T10:00", "sessions": sessions, "entries": entries, "unscheduled": [{"title": "Later"}]});
    let (made, folder) = (lab().fixture("event", made), tempfile::tempdir().unwrap());
    let (person, event) = (Person::manager().inside(folder.path()), &made["event_id"]);
    let item = |title: &str, values| {
        with(&json!({"contribution_id": made["talks"][title]["contribution_id"], "title": title}), values)
    };
    let persons = json!([{"first_name": "Bo", "last_name": "Berg"}, {"first_name": "Vic", "last_name": "Vale"}]);
    let items = json!([
        item("Chips", json!({"description": format!("We report on the run in April {filler}")})),
        item(
            "Leaver",
            json!({"title": MARKUP, "start": "2027-05-05T11:00", "room_name": "B3", "duration_minutes": 30, "persons": persons})
        ),
        item("Later", json!({"start": "2027-05-05T11:10", "room_name": "B3"})),
    ]);
    let apply = format!("apply-agenda {event} --items '{items}'");
    person.gets(&format!("{apply} --dry-run --html preview.html"));
    person.gets(&format!("{apply} --html saved.html"));

    let view = |name, actions| view(folder.path(), name, actions);
    let [opened, stepped, followed, saved] = look([
        view("preview.html", json!([])),
        view("preview.html", json!([{"click": "›"}, {"press": "Enter"}])),
        view("preview.html", json!([{"click": "→ Wed 5 May"}])),
        view("saved.html", json!([])),
    ]);

    assert_mentions(&opened["heading"], "Preview");
    assert_eq!((&opened["position"], pointed_at(&opened)), (&json!("1 of 4 changes"), json!(["Chips"])));
    assert_eq!(card(&opened, "Chips")["fields"], json!(["description …on the run in March → April and on the plans…"]));
    let trace = json!({"room": "B1", "block": "Sensors", "text": "09:20–09:40 Leaver → Wed 5 May 11:00 · B3"});
    assert_eq!(opened["traces"], json!([trace]));
    assert_eq!([&stepped, &followed].map(pointed_at), [json!([MARKUP]), json!([MARKUP])]);
    assert_eq!(card(&stepped, "Sensors")["marks"][0], "new");
    let moved = &card(&stepped, MARKUP)["fields"];
    for field in [
        "start Tue 4 May 09:20 → Wed 5 May 11:00",
        "length 20 min → 30 min",
        "room B1 → B3",
        "title Leaver → </script>",
        "people + Vic Vale",
    ] {
        assert_mentions(moved, field);
    }
    assert_mentions(&card(&stepped, "Later")["fields"], "start no slot → Wed 5 May 11:10");

    let marked = |page, title| json!(["marks", "tone"].map(|key| card(page, title)[key].clone()));
    assert_eq!(marked(&opened, "Twin"), json!([["speaker overlap, as before"], null]));
    assert_eq!(marked(&stepped, "Later"), json!([["newly scheduled", "new room overlap"], "clash"]));
    assert_mentions(&opened["list"]["New problems (1)"], "B3 is used twice");
    assert_mentions(&opened["warnings"], "The event is extended");
    assert!(!opened["warnings"].to_string().contains("overlap"), "the list has them: {}", opened["warnings"]);

    assert_mentions(&saved["heading"], "As saved");
    assert_eq!((&saved["list"], &saved["traces"]), (&opened["list"], &opened["traces"]));
}

#[test]
fn subcontributions_and_talks_without_a_slot_are_shown() {
    let parts = json!([{"title": "Staves", "minutes": 5}, {"title": "Rings", "minutes": 5}]);
    let entries = json!([
        {"title": "Supports", "start": "09:00", "room": "B1", "subcontributions": parts},
        {"title": "Dropped", "start": "10:00", "room": "B1"},
    ]);
    let (made, folder) = (lab().fixture("event", json!({"entries": entries})), tempfile::tempdir().unwrap());
    let id = |title: &str| &made["talks"][title]["contribution_id"];
    let edits = [
        json!({"contribution_id": id("Supports"), "board_number": "P7"}),
        json!({"kind": "subcontribution", "title": "Rings", "duration_minutes": 10}),
        json!({"kind": "subcontribution", "title": "Caps", "duration_minutes": 5}),
        json!({"contribution_id": id("Dropped"), "scheduled": false}),
    ];
    let accepted = (1..=120).map(|n| json!({"title": format!("Abstract {n}"), "scheduled": false}));
    let items = Value::from_iter(edits.into_iter().chain(accepted));
    let apply = format!("apply-agenda {} --items '{items}' --dry-run --html page.html", made["event_id"]);
    Person::manager().inside(folder.path()).gets(&apply);

    let view = |actions| view(folder.path(), "page.html", actions);
    let [day, last] = look([view(json!([])), view(json!([{"click": "‹"}]))]);

    let supports = card(&day, "Supports");
    assert_eq!(
        supports["parts"],
        json!(["Staves 5 min", "Rings 10 min changedlength 5 min → 10 min", "Caps 5 min new"])
    );
    assert_eq!(supports["fields"], json!(["board number none → P7"]));
    assert_eq!(day["warnings"], json!([]), "all fits on the page, if not into the result");
    assert_eq!(day["traces"][0]["text"], "10:00–10:20 Dropped → no slot");
    assert_eq!((&last["day"], &last["position"]), (&json!("No slot 121"), &json!("122 of 122 changes")));
    assert_eq!(
        (pointed_at(&last), &card(&last, "Abstract 1")["marks"]),
        (json!(["Abstract 120"]), &json!(["new", "length assumed"]))
    );
    assert_eq!(card(&last, "Dropped")["fields"], json!(["start Mon 3 May 10:00–10:20 · B1 → no slot"]));
}
