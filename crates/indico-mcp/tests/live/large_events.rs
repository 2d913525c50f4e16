//! A large conference is read by other routes than a small one, which must give the same answers.

use crate::saving::Downloads;
use crate::support::*;
use crate::timetable::on;

const FILLERS: usize = 155;

/// Every kind of session and talk, then `fillers` plain talks on later days.
fn conference(fillers: usize) -> Value {
    let file = |name: &str| json!([{"title": format!("{name}.txt"), "content": name}]);
    let about = |title: &str| json!({"title": title, "notes": format!("Said in {title}."), "files": file(title)});
    let block = |start: &str, entries: Value| json!([{"start": start, "entries": entries}]);
    let lenses = with(&about("Lenses"), json!({"speakers": ["Ada Example"], "code": "L1", "room": "B7"}));
    let secret = with(&about("Secret"), json!({"protected": true}));
    let optics = json!({"description": "On glass", "blocks": block("10:00", json!([lenses, secret])), "unscheduled": [about("Prisms")]});
    let filler = |number| json!({"title": format!("Filler {number}"), "minutes": 5});
    let sessions = json!([
        with(&about("Optics"), optics),
        with(&about("Posters"), json!({"blocks": block("12:00", json!([about("Board 1"), about("Board 2")]))})),
        with(&about("Closed"), json!({"protected": true, "blocks": block("14:00", json!([about("Inside")]))})),
        about("Spare"),
        {"title": "Rest", "blocks": block("2027-05-04T08:00", (0..fillers).map(filler).collect())},
    ]);
    let event =
        lab().fixture("event", json!({"title": "Glass", "sessions": sessions, "unscheduled": [about("Loose")]}));
    lab().fixture("show_as_posters", json!({"session_id": event["sessions"]["Posters"]["session_id"]}));
    let hidden = json!({"work": "hidden file", "session_id": event["sessions"]["Optics"]["session_id"]});
    lab().fixture("later_work", hidden);
    event
}

fn columns(rows: &Value, keys: &[&str]) -> Vec<Value> {
    rows.as_array().unwrap().iter().map(|row| keys.iter().map(|key| row[key].clone()).collect()).collect()
}

fn paths_asked_by(user: &Value) -> Vec<String> {
    lab().requests_by(user["token"].as_str().unwrap()).iter().map(ToString::to_string).collect()
}

#[test]
fn minutes_material_and_saved_files_are_those_of_a_small_conference() {
    let (small, large) = (conference(1), conference(FILLERS));
    for (role, minutes, files) in [("manager", 11, 12), ("reader", 8, 8)] {
        let read = |event: &Value| {
            let downloads = Downloads::new();
            let mut agent = downloads.agent(lab().token(role));
            let optics = json!({"session_id": event["sessions"]["Optics"]["session_id"]});
            agent.ok("download_material", on(event, optics));
            (
                columns(&agent.all("read_minutes", on(event, json!({})), "minutes"), &["title", "start", "text"]),
                columns(&agent.all("list_material", on(event, json!({})), "material"), &["title", "start", "hidden"]),
                downloads.files(),
            )
        };
        let (expected, found) = (read(&small), read(&large));
        assert_eq!((expected.0.len(), expected.1.len()), (minutes, files), "{role}: {expected:#?}");
        assert_mentions_all(&expected.2, &["Optics.txt", "Lenses.txt", "Prisms.txt"]);
        assert_eq!(found, expected, "{role}");
    }
    let reader = account("Rea Der");
    Agent::of(&reader).ok("read_minutes", on(&large, json!({})));
    assert!(paths_asked_by(&reader).iter().all(|path| !path.contains("detail=sessions")));
}

#[test]
fn a_readers_first_page_needs_no_export_and_the_last_has_the_unscheduled() {
    let (event, reader) = (conference(FILLERS), account("Rea Der"));
    let mut agent = Agent::of(&reader);
    let first = agent.ok("get_event", on(&event, json!({})));
    assert!(paths_asked_by(&reader).iter().all(|path| !path.contains("detail=contributions")));
    assert_mentions(&first["warnings"], "list_contributions");

    let keys = ["contribution_id", "public_id", "title", "start", "end", "session", "room", "code", "speakers", "url"];
    let listed = agent.all("list_contributions", on(&event, json!({})), "contributions");
    assert_eq!(listed.as_array().unwrap().len(), FILLERS + 5);
    let paged = agent.all("get_event", on(&event, json!({})), "contributions");
    assert_eq!(columns(&paged, &keys), columns(&listed, &keys));
}

#[test]
fn one_talks_files_are_saved_without_exporting_the_programme() {
    let (event, reader) = (conference(1), account("Rea Der"));
    let (one, all) = (Downloads::new(), Downloads::new());
    let poster = json!({"contribution_id": event["talks"]["Board 2"]["contribution_id"]});
    one.agent(reader["token"].as_str().unwrap()).ok("download_material", on(&event, poster));
    assert!(paths_asked_by(&reader).iter().all(|path| !path.contains("detail=s")));

    all.agent(lab().token("reader")).ok("download_material", on(&event, json!({"query": "Board 2"})));
    assert_eq!(one.files(), all.files());
    let manifest = |it: &Downloads| std::fs::read_to_string(it.path.join(crate::saving::MANIFEST)).unwrap();
    assert_eq!(manifest(&one), manifest(&all));
}

#[test]
fn a_short_series_takes_one_listing_and_one_look_at_its_end() {
    let category_id = &lab().fixture("category", json!({}))["category_id"];
    for day in 1..=3 {
        let start = format!("2027-05-0{day}T09:00");
        lab().fixture(
            "event",
            json!({"type": "meeting", "category_id": category_id, "start": start, "notes": "Agreed."}),
        );
    }
    let since = json!({"category_id": category_id, "from_date": "2027-05-01", "timezone": "UTC"});
    let search = with(&since, json!({"query": "agreed", "inside_files": true}));
    for (tool, arguments, list) in [("read_minutes", since, "minutes"), ("search", search, "results")] {
        let reader = account("Rea Der");
        assert_eq!(Agent::of(&reader).all(tool, arguments, list).as_array().unwrap().len(), 3);
        let listings: Vec<_> = paths_asked_by(&reader).into_iter().filter(|it| it.contains("/categ/")).collect();
        assert_eq!(listings.len(), 2, "{listings:#?}");
    }
}
