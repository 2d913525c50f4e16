//! The timetable page in Firefox: as a file, and as an MCP App.

use std::process::Command;

use crate::support::*;

const MARKUP: &str = r#"</script><img src="pixel.png" onerror="alert(1)"> & <!-- <b>bold</b>"#;
const LIGHT: &str = "rgb(255, 255, 255)";
const DARK: &str = "rgb(23, 25, 29)";

/// No page may raise an error, load anything, cut a text or cover one.
fn look<const N: usize>(views: [Value; N]) -> [Value; N] {
    let folder = lab::tool("app-host");
    let mut browser = Command::new(folder.join("node"));
    browser.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/clients/browser.mjs")).current_dir(folder);
    browser.env("FIREFOX", lab::tool("firefox"));
    let ran = Ran::from(browser.arg(json!(views.as_slice()).to_string()).output().unwrap());
    let seen: Vec<Value> = serde_json::from_str(&ran.out).unwrap_or_else(|_| panic!("{}", ran.err));
    for page in &seen {
        assert_eq!((&page["faults"], &page["collisions"]), (&json!([]), &json!(0)));
        assert!(cards(page).all(|card| card["isCut"] == false && card["width"].as_f64() > Some(130.0)), "{page}");
    }
    seen.try_into().unwrap()
}

fn cards(page: &Value) -> impl Iterator<Item = &Value> {
    page["cards"].as_array().unwrap().iter()
}

#[track_caller]
fn card<'a>(page: &'a Value, title: &str) -> &'a Value {
    cards(page).find(|card| card["title"] == title).unwrap_or_else(|| panic!("no {title:?} in {page}"))
}

fn workshop() -> Value {
    let talk = |title: &str, start: &str, speaker: &str| json!({"title": title, "start": start, "speakers": [speaker]});
    let sensors = [talk("First", "09:00", "Ann Ames"), talk(MARKUP, "09:40", "Bo Berg")];
    let event = json!({
        "title": "A <i>workshop</i>",
        "timezone": "America/Chicago",
        "sessions": [
            {"title": "Sensors", "blocks": [{"start": "09:00", "minutes": 60, "room": "B1", "entries": sensors}]},
            {"title": "Readout", "blocks": [{"start": "09:00", "room": "B2", "entries": [talk("Twin", "09:00", "Ann Ames")]}]},
        ],
        "entries": [
            {"title": "Intruder", "start": "09:50", "room": "B1"},
            {"title": "Dinner", "break": true, "start": "23:00", "minutes": 120, "room": "B2"},
        ],
        "unscheduled": [{"title": "Later", "speakers": ["Cy Cole"]}],
    });
    lab().fixture("event", event)
}

#[test]
fn a_file_shows_the_rooms_the_problems_and_what_an_agenda_would_change() {
    let (workshop, folder) = (workshop(), tempfile::tempdir().unwrap());
    let (person, event) = (Person::manager().inside(folder.path()), &workshop["event_id"]);
    let parallel = (1..=15).map(|n| {
        let talk = json!({"title": format!("Electroencephalographically long lightning talk {n}"), "minutes": n});
        json!({"title": format!("Track {n}"), "blocks": [{"start": "09:00", "room": format!("R{n}"), "entries": [talk]}]})
    });
    let congress = &lab().fixture("event", json!({"sessions": Value::from_iter(parallel)}))["event_id"];
    let items = json!([
        {"contribution_id": workshop["talks"]["Intruder"]["contribution_id"], "title": "Intruder", "start": "2027-05-03T11:00"},
        {"title": "Closing", "room_name": "B1"},
        {"contribution_id": workshop["talks"]["Twin"]["contribution_id"], "title": "Renamed"},
    ]);
    let checked = person.gets(&format!("check-timetable {event} --html problems.html"));
    assert_eq!(checked, person.gets(&format!("check-timetable {event}")));
    person.gets(&format!("apply-agenda {event} --items '{items}' --dry-run --html preview.html"));
    person.gets(&format!("get-timetable {congress} --html wide.html"));

    let view = |name: &str, theme: &str| json!({"file": folder.path().join(name), "theme": theme});
    let [problems, preview, next_day, wide] = look([
        view("problems.html", "light"),
        view("preview.html", "dark"),
        with(&view("preview.html", "dark"), json!({"click": "Tue 4 May"})),
        view("wide.html", "light"),
    ]);

    assert_eq!(problems["heading"], "A <i>workshop</i>Times in America/Chicago");
    assert_eq!((&problems["background"], &preview["background"]), (&json!(LIGHT), &json!(DARK)));
    let place = |title| ["time", "room", "block"].map(|key| card(&problems, title)[key].clone());
    assert_eq!(json!(place(MARKUP)), json!(["09:40–10:00", "B1", "Sensors"]));
    assert_eq!(json!(place("Twin")), json!(["09:00–09:20", "B2", "Readout"]));
    let [first, twin, later] = ["First", "Twin", MARKUP].map(|title| card(&problems, title)["top"].as_f64());
    assert!(first == twin && first < later);
    assert_eq!(card(&problems, "Twin")["marks"], json!(["speaker overlap", "no material"]));
    assert_eq!(card(&problems, "Intruder")["marks"], json!(["room overlap", "no speaker", "no material"]));
    for note in ["09:20–09:40", "Ann Ames", "Later"] {
        assert_mentions(&problems["notes"], note);
    }

    assert_mentions(&preview["heading"], "Preview");
    let marks = ["Intruder", "Closing", "Renamed", MARKUP].map(|title| card(&preview, title)["marks"].clone());
    assert_eq!(json!(marks), json!([["moved from 09:50"], ["new"], ["speaker overlap", "changed title"], []]));
    assert_eq!(each(&next_day["cards"], "title"), json!(["Dinner"]));

    let rooms: Vec<_> = cards(&wide).filter(|card| card["block"].is_string()).map(|card| &card["room"]).collect();
    assert_eq!(json!(rooms), Value::from_iter((1..=15).map(|n| format!("R{n}"))));
}

#[test]
fn a_page_replaces_only_an_earlier_page() {
    let (folder, event) = (tempfile::tempdir().unwrap(), &lab().fixture("event", json!({}))["event_id"]);
    let (person, before) = (Person::manager().inside(folder.path()), lab().snapshot(event.clone()));
    std::fs::write(folder.path().join("mine.html"), "<p>Mine</p>").unwrap();
    let apply = format!(r#"apply-agenda {event} --items '{{"title": "Opening"}}' --html"#);

    assert_mentions(person.fails(&format!("{apply} mine.html"), 8), "mine.html");
    assert_mentions(person.fails(&format!("{apply} missing/page.html"), 2), "missing/page.html");
    assert_eq!(before.diff(&lab().snapshot(event.clone())), []);
    person.gets(&format!("get-timetable {event} --html page.html"));
    person.gets(&format!("{apply} page.html"));
    let read = |name| std::fs::read_to_string(folder.path().join(name)).unwrap();
    assert_eq!((read("mine.html").as_str(), read("page.html").contains("Opening")), ("<p>Mine</p>", true));
}

#[test]
fn the_app_draws_through_the_official_bridge_and_the_result_stays_the_same() {
    let event = &workshop()["event_id"];
    let env = json!({"INDICO_URL": lab().url(), "INDICO_TOKEN": lab().token("manager")});
    let calls = [
        ("get_timetable", json!({"event_id": event, "limit": 1}), "legacy", true),
        ("check_timetable", json!({"event_id": event}), "auto", true),
        ("apply_agenda", json!({"event_id": event, "items": [{"title": "Later"}], "dry_run": true}), "legacy", false),
    ];
    let pages = look(calls.clone().map(|(tool, arguments, mode, declares_apps)| {
        let call = json!({"name": format!("indico_{tool}"), "arguments": arguments});
        json!({"command": PROGRAM, "env": env, "call": call, "mode": mode, "declaresApps": declares_apps, "theme": "dark"})
    }));

    let mut agent = Agent::manager();
    for (page, (tool, arguments, _, declares_apps)) in pages.iter().zip(calls) {
        let plain = agent.mcp.call(&format!("indico_{tool}"), arguments).raw;
        assert_eq!((&page["mimeType"], &page["background"]), (&json!("text/html;profile=mcp-app"), &json!(DARK)));
        assert_eq!(card(page, MARKUP)["block"], "Sensors");
        assert!(["content", "structuredContent"].iter().all(|key| page["result"][key] == plain[key]), "{tool}");
        assert_eq!(plain.get("_meta"), None);
        assert_eq!(page["callsByPage"], u8::from(!declares_apps));
    }
    assert_eq!(card(&pages[1], "Twin")["marks"][0], "speaker overlap");
    assert_mentions(&card(&pages[2], "Later")["marks"], "new in the timetable");
}
