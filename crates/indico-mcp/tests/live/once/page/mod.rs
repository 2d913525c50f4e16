//! The timetable page in Firefox: as a file, and as an MCP App.

mod changes;
mod reading;

use std::path::Path;
use std::process::Command;

use crate::support::*;

const MARKUP: &str = r#"</script><img src="pixel.png" onerror="alert(1)"> & <!-- <b>bold</b>"#;
const LIGHT: &str = "rgb(255, 255, 255)";
const DARK: &str = "rgb(23, 25, 29)";

/// No page may raise an error, load anything, cut a text, cover one or outgrow its window.
fn look<const N: usize>(views: [Value; N]) -> [Value; N] {
    let folder = lab::tool("app-host");
    let mut browser = Command::new(folder.join("node"));
    browser.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/clients/browser.mjs")).current_dir(folder);
    browser.env("FIREFOX", lab::tool("firefox"));
    let ran = Ran::from(browser.arg(json!(views.as_slice()).to_string()).output().unwrap());
    let seen: Vec<Value> = serde_json::from_str(&ran.out).unwrap_or_else(|_| panic!("{}", ran.err));
    for page in &seen {
        assert_eq!((&page["faults"], &page["collisions"]), (&json!([]), &json!(0)));
        assert_eq!(page["overflows"], false, "{page}");
        assert!(cards(page).all(|card| card["isCut"] == false && card["width"].as_f64() > Some(130.0)), "{page}");
    }
    seen.try_into().unwrap()
}

fn view(folder: &Path, name: &str, actions: Value) -> Value {
    json!({"file": folder.join(name), "theme": "light", "actions": actions})
}

/// The titles of the cards that the page points at, if they can be seen without scrolling.
fn pointed_at(page: &Value) -> Value {
    cards(page)
        .filter(|card| card["isCurrent"] == true && card["isInSight"] == true)
        .map(|card| card["title"].clone())
        .collect()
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
    assert_mentions(&card(&pages[2], "Later")["marks"], "newly scheduled");
    assert_eq!(pointed_at(&pages[2]), json!(["Later"]));
}
