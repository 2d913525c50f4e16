//! Every reading tool shows the same talks, at the same times.

use crate::support::*;

fn row_titled(rows: &Value, title: &str) -> Value {
    let found = rows.as_array().unwrap().iter().find(|row| row["title"] == title);
    found.unwrap_or_else(|| panic!("no {title} in {rows}")).clone()
}

#[test]
fn a_poster_has_its_blocks_times_and_an_unscheduled_talk_none() {
    let category = lab().fixture("category", json!({}))["category_id"].clone();
    let talk = |title: &str, start: &str| json!({"title": format!("Bettong {title}"), "start": start, "minutes": 2, "notes": "Seen"});
    let event = lab().fixture("event", json!({
        "category_id": category, "start": "2006-05-03T09:00", "timezone": "America/Chicago",
        "sessions": [
            {"title": "Talks", "notes": "Heard", "blocks": [{"start": "10:00", "minutes": 120, "entries": [talk("talk", "10:30")]}]},
            {"title": "Posters", "blocks": [{"start": "14:00", "minutes": 120, "entries": [talk("poster", "14:30")]}]},
        ],
        "unscheduled": [{"title": "Bettong idea", "notes": "Seen"}],
    }));
    lab().fixture("show_as_posters", event["sessions"]["Posters"].clone());
    let (whole, query) = (json!({"event_id": event["event_id"]}), json!({"query": "bettong"}));
    let at = |time: Option<&str>| json!(time.map(|time| format!("2006-05-03T{time}")));
    for (mut agent, may_search) in
        [(Agent::anonymous(), true), (Agent::manager(), true), (Agent::seeded("manager_classic_only"), false)]
    {
        let spans = [
            agent.all("list_contributions", whole.clone(), "contributions"),
            agent.all("get_event", whole.clone(), "contributions"),
        ];
        let mut starts = vec![
            agent.all("read_minutes", whole.clone(), "minutes"),
            agent.all("search", with(&whole, query.clone()), "results"),
            agent.all("search", with(&whole, with(&query, json!({"kind": "contribution"}))), "results"),
            agent.all("search", with(&query, json!({"category_id": category})), "results"),
        ];
        starts
            .extend(may_search.then(|| agent.all("search", with(&query, json!({"kind": "contribution"})), "results")));
        for (title, start, end) in [
            ("Bettong talk", Some("10:30"), Some("10:32")),
            ("Bettong poster", Some("14:00"), Some("16:00")),
            ("Bettong idea", None, None),
        ] {
            let one = with(&whole, json!({"contribution_id": event["talks"][title]["contribution_id"]}));
            let details = agent.ok("get_contribution", one.clone());
            for row in spans.iter().map(|rows| row_titled(rows, title)).chain([details]) {
                assert_eq!((&row["start"], &row["end"]), (&at(start), &at(end)), "{row}");
            }
            let minutes = agent.ok("read_minutes", one)["minutes"][0].take();
            for row in starts.iter().map(|rows| row_titled(rows, title)).chain([minutes]) {
                let event_start = at(start.is_none().then_some("09:00"));
                assert_eq!((&row["start"], &row["event_start"]), (&at(start), &event_start), "{row}");
            }
        }
    }
    let session = Agent::anonymous().ok("read_minutes", with(&whole, event["sessions"]["Talks"].clone()));
    assert_eq!(session["minutes"][0]["start"], at(Some("10:00")));
}

#[test]
fn one_talk_of_a_large_conference_is_read_without_its_timetable() {
    let (user, big) = (lab().fixture("user", json!({})), &lab().seed()["big"]);
    let talk = stored(&format!(
        "select min(id) from events.contributions where event_id = {} and session_block_id is not null",
        big["event_id"]
    ));
    Agent::of(&user).ok("get_contribution", json!({"event_id": big["event_id"], "contribution_id": talk}));
    let requests = lab().requests_by(user["token"].as_str().unwrap());
    assert!(requests.iter().all(|request| !request.path.contains("timetable")), "{requests:#?}");
}

#[test]
fn what_is_protected_in_an_open_event_is_shown_only_to_its_readers() {
    let (category, speaker) = (lab().fixture("category", json!({}))["category_id"].clone(), account("Sam Speaker"));
    let talk = |title: &str, protected: bool| json!({"title": title, "protected": protected, "description": "Quoll", "notes": "Quoll"});
    let closed = |title: &str| {
        with(&talk(title, true), json!({"subcontributions": [{"title": "Secret quoll", "notes": "Quoll"}]}))
    };
    let own = with(&talk("Own", true), json!({"speakers": [{"user_id": speaker["user_id"]}]}));
    let event = lab().fixture("event", json!({
        "category_id": category, "entries": [talk("Open", false), closed("Secret"), own],
        "unscheduled": [talk("Later", false), closed("Secret idea")],
        "sessions": [
            {"title": "Open session", "notes": "Quoll", "blocks": [{"entries": [closed("Secret inside")]}]},
            {"title": "Secret session", "protected": true, "notes": "Quoll", "blocks": [{"entries": [talk("Secret by session", false)]}]},
            {"title": "Secret plan", "protected": true, "notes": "Quoll"},
        ],
    }));
    let (whole, series) =
        (json!({"event_id": event["event_id"]}), json!({"category_id": category, "from_date": "2027-01-01"}));
    let query = json!({"query": "quoll"});
    for (mut agent, sees_own) in
        [(Agent::anonymous(), false), (Agent::seeded("reader"), false), (Agent::of(&speaker), true)]
    {
        for (tool, arguments) in [
            ("list_contributions", whole.clone()),
            ("get_event", with(&whole, json!({"detail": "subcontributions"}))),
            ("check_timetable", whole.clone()),
            ("read_minutes", whole.clone()),
            ("read_minutes", series.clone()),
            ("search", with(&whole, query.clone())),
            ("search", with(&whole, with(&query, json!({"kind": "contribution"})))),
            ("search", with(&series, query.clone())),
        ] {
            let shown = json!(agent.pages(tool, arguments)).to_string();
            assert!(!shown.contains("Secret") && shown.contains("Open") && shown.contains("Later"), "{tool}: {shown}");
            assert_eq!(shown.contains("Own"), sees_own, "{tool}: {shown}");
        }
    }
    let number = with(&whole, json!({"public_id": event["talks"]["Secret idea"]["public_id"]}));
    Agent::anonymous().fails("get_contribution", number, "not_found");
}
