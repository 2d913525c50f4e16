//! What is on today, and have I uploaded my slides?

use jiff::{Timestamp, ToSpan};

use crate::support::*;

fn event(header: Value) -> Value {
    lab().fixture("event", header)
}

fn speaking(user: &Value, title: &str, more: Value) -> Value {
    with(&json!({"title": title, "speakers": [{"user_id": user["user_id"]}]}), more)
}

fn tie(fixture: &str, user: &Value, more: Value) {
    lab().fixture(fixture, with(&json!({"user_id": user["user_id"]}), more));
}

fn fields(rows: &Value, names: &[&str]) -> Value {
    let of_row = |row: &Value| names.iter().map(|name| row[name].clone()).collect::<Value>();
    rows.as_array().into_iter().flatten().map(of_row).collect()
}

fn new_category() -> Value {
    json!({"category_id": lab().fixture("category", json!({}))["category_id"]})
}

#[test]
fn today_is_the_users_day_in_every_list() {
    // Whichever has no midnight within the next hours. Neither changes its clocks.
    let is_late_in_the_west = Timestamp::now().in_tz("Pacific/Honolulu").unwrap().hour() >= 21;
    let zone = if is_late_in_the_west { "America/Bogota" } else { "Pacific/Honolulu" };
    let midnight = Timestamp::now().in_tz(zone).unwrap().start_of_day().unwrap();
    let at = |hours: i64, zone| (&midnight + hours.hours()).in_tz(zone).unwrap().strftime("%FT%R").to_string();
    let (user, category) = (account("Ida Island"), new_category());
    for (title, hour) in [("Yesterday", -1), ("Early", 0), ("Late", 23), ("Tomorrow", 24)] {
        let times =
            json!({"start": at(hour, "Asia/Tokyo"), "end": at(hour + 1, "Asia/Tokyo"), "timezone": "Asia/Tokyo"});
        let more = json!({"type": "meeting", "title": format!("{title} quoll"), "notes": title, "manager_id": user["user_id"]});
        event(with(&with(&category, times), more));
    }
    let expected = json!([[at(0, "Asia/Tokyo"), at(0, zone)], [at(23, "Asia/Tokyo"), at(23, zone)]]);
    let (token, today) = (user["token"].as_str().unwrap(), json!({"from_date": "today", "to_date": "today"}));
    let mut agent = Agent::with(&[("INDICO_TOKEN", token), ("TZ", zone)]);
    for (tool, list, more) in [
        ("list_my_events", "events", json!({})),
        ("list_category_events", "events", category.clone()),
        ("search_events", "events", with(&category, json!({"query": "quoll"}))),
        ("read_minutes", "minutes", category.clone()),
    ] {
        let result = agent.ok(tool, with(&today, more));
        let mut times = fields(&result[list], &["start", "user_start"]);
        times.as_array_mut().unwrap().sort_by_key(Value::to_string);
        assert_eq!((&result["timezone"], &times), (&json!(zone), &expected), "{tool}");
    }

    let date = midnight.date().to_string();
    let written = with(&category, json!({"from_date": date, "to_date": date}));
    let own_days = agent.ok("list_category_events", written.clone());
    assert_eq!(each(&own_days["events"], "title"), json!(["Yesterday quoll", "Early quoll"]));
    assert_eq!(json!([own_days["timezone"], own_days["events"][0]["user_start"]]), json!([null, null]));
    let users_days = Agent::anonymous().ok("list_category_events", with(&written, json!({"timezone": zone})));
    assert_eq!(fields(&users_days["events"], &["start", "user_start"]), expected);
}

#[test]
fn over_http_today_is_the_profiles_day_or_else_the_sites() {
    let (user, category) = (account("Hal Hosted"), new_category());
    let settings = [("INDICO_URL", lab().url()), ("TZ", "America/Lima")];
    let server = lab::HttpServer::start(&mut lab::program(env!("CARGO_BIN_EXE_indico-mcp"), &settings));
    let zone = |headers: &[(&str, &str)]| {
        server.caller(headers).call("indico_list_category_events", category.clone()).ok()["timezone"].clone()
    };
    let token = [("X-Indico-Token", user["token"].as_str().unwrap())];
    tie("profile_timezone", &user, json!({"timezone": "America/Chicago"}));
    assert_eq!(zone(&token), "America/Chicago");
    tie("profile_timezone", &user, json!({"timezone": null}));
    assert_eq!([zone(&token), zone(&[])], ["Europe/Zurich", "Europe/Zurich"]);
}

#[test]
fn the_users_day_and_time_go_by_indicos_clock() {
    // On each of the lab's sites, one of these differs from our tables.
    for (zone, day) in [("America/Vancouver", "2027-01-12"), ("Asia/Almaty", "2027-07-06")] {
        let category = new_category();
        let question = with(&category, json!({"from_date": day, "to_date": day, "timezone": zone}));
        let times = [format!("{day}T00:10"), format!("{day}T23:30")];
        for start in &times {
            let header =
                json!({"type": "meeting", "timezone": zone, "start": start, "end": format!("{}50", &start[..14])});
            let made = event(with(&category, header));
            lab().fixture("relabel_timezone", json!({"event_id": made["event_id"], "timezone": "Asia/Kolkata"}));
        }
        let rows = Agent::anonymous().all("list_category_events", question, "events");
        assert_eq!(each(&rows, "user_start"), json!(times), "{zone}");
    }
}

#[test]
fn the_users_zone_may_be_newer_than_the_sites_tables() {
    let category = new_category();
    event(with(&category, json!({"start": "2027-07-06T12:00", "timezone": "UTC"})));
    let question = with(&category, json!({"from_date": "2027-07-06", "timezone": "America/Coyhaique"}));
    let rows = Agent::anonymous().all("list_category_events", question, "events");
    assert_eq!(each(&rows, "user_start"), json!(["2027-07-06T09:00"]));
}

#[test]
fn my_talks_come_with_whether_they_have_material() {
    let user = account("Ann Ames");
    let slides = json!([{"title": "slides.txt", "content": "Slides"}]);
    let me = json!([{"first_name": "Ann", "last_name": "Ames", "email": user["email"]}]);
    let entries = json!([
        {"title": "Uploaded", "speakers": me, "files": slides},
        {"title": "Not yet", "speakers": me},
        {"title": "Hidden", "speakers": me, "files": [{"title": "hidden.txt", "content": "x", "folder": "Drafts"}]},
        {"title": "Closed", "speakers": me, "files": [{"title": "closed.txt", "content": "x", "protected": true}]},
        {"title": "Namesake", "speakers": ["Ann Ames"]},
        {"title": "Round table", "files": slides, "subcontributions": [{"title": "My part", "speakers": me}]},
    ]);
    let rights = json!({"user_id": user["user_id"], "may_submit_to": ["Uploaded", "Not yet", "Hidden"]});
    let mut talks = vec![
        json!(["Uploaded", "2031-05-05T09:00", true]),
        json!(["Not yet", "2031-05-05T09:20", false]),
        json!(["Hidden", "2031-05-05T09:40", true]),
        json!(["Closed", "2031-05-05T10:00", null]),
        json!(["My part", "2031-05-05T10:40", false]),
    ];
    let made = [("meeting", "05"), ("conference", "05"), ("conference", "09")].map(|(kind, last_day)| {
        let end = format!("2031-05-{last_day}T18:00");
        let header = json!({"type": kind, "start": "2031-05-05T09:00", "end": end, "entries": entries});
        let made = lab().fixture("event_of_speaker", with(&rights, header));
        lab()
            .fixture("folder_settings", json!({"folder_id": made["files"]["hidden.txt"]["folder_id"], "hidden": true}));
        made
    });

    let result = Agent::of(&user).ok("list_my_events", json!({}));
    let shown = |nth: usize| fields(&result["events"][nth]["talks"], &["title", "start", "has_material"]);
    assert_eq!([shown(0), shown(1)], [json!(talks), json!(talks)]);
    let part = &result["events"][0]["talks"][4];
    assert_eq!(part["contribution_id"], made[0]["talks"]["Round table"]["contribution_id"]);
    assert_eq!(part["subcontribution_id"], made[0]["subcontributions"]["My part"]["subcontribution_id"]);

    // The long conference is not exported, and the result says what that leaves out.
    talks.pop();
    assert_eq!(shown(2), json!(talks));
    assert_mentions(&result["warnings"], &format!("conferences: event_id {}.", made[2]["event_id"]));
    let requests = lab().requests_by(user["token"].as_str().unwrap());
    let exports = requests.iter().filter(|request| request.path.contains("detail=subcontributions"));
    let ids = format!("/{}-{}.json", made[0]["event_id"], made[1]["event_id"]);
    assert_eq!(exports.map(|request| request.path.contains(&ids)).collect::<Vec<_>>(), [true]);
}

#[test]
fn each_event_says_why_it_is_mine() {
    let (user, category) = (account("Rae Roles"), new_category());
    let (me, mut day) = (&user["user_id"], 0);
    if !lab().is_real_site() {
        tie("real_habits", &user, json!({}));
    }
    let mut next = |more: Value| {
        day += 1;
        let dates = json!({"start": format!("2032-03-{day:02}T09:00"), "end": format!("2032-03-{:02}T18:00", day + 4)});
        let made = event(with(&with(&category, dates), more));
        json!({"event_id": made["event_id"]})
    };
    let second = format!("second.{}", user["email"].as_str().unwrap());
    let by_second = json!([{"title": "Second address", "speakers": [{"last_name": "R.", "email": second}]}]);
    let author = json!([{"user_id": me, "speaker": false, "author_type": "primary"}]);
    let round_table = json!([{"title": "Round table", "subcontributions": [speaking(&user, "Part", json!({}))]}]);
    next(json!({"type": "meeting", "manager_id": me, "chairs": [{"user_id": me}], "entries": by_second}));
    next(json!({"type": "lecture", "title": "Lecture", "chairs": [{"user_id": me}]}));
    next(json!({"published": false, "unscheduled": [speaking(&user, "In a draft", json!({}))]}));
    next(json!({"entries": round_table}));
    tie(
        "register_user",
        &user,
        with(&next(json!({"entries": [{"title": "Ours", "speakers": author}]})), json!({"forms": 2})),
    );
    tie("register_user", &user, next(json!({"type": "meeting"})));
    next(json!({"sessions": [{"title": "Sensors", "coordinator_id": me}]}));
    tie("track_reviewer", &user, next(json!({})));
    let withdrawn = next(json!({}));
    tie("register_user", &user, with(&withdrawn, json!({"state": "withdrawn"})));
    tie("favourite", &user, withdrawn);

    let rows = Agent::of(&user).all("list_my_events", json!({}), "events");
    let summary = |row: &Value| json!([row["roles"], fields(&row["talks"], &["title"])]);
    assert_eq!(
        rows.as_array().unwrap().iter().map(summary).collect::<Value>(),
        json!([
            [["manager", "chair", "speaker"], [["Second address"]]],
            [["speaker"], [["Lecture"]]],
            [["speaker"], [["In a draft"]]],
            [["speaker"], [["Part"]]],
            [["author", "registrant"], []],
            [["registrant"], []],
            [["coordinator"], []],
            [["reviewer"], []],
            [["favourite"], []],
        ])
    );
}

#[test]
fn followed_categories_add_their_events_once() {
    let (user, category) = (account("Fay Follower"), new_category());
    let mut agent = Agent::of(&user);
    let followed = json!({"include_followed": true, "limit": 2});
    assert_eq!(agent.ok("list_my_events", followed.clone())["events"], json!([]));

    let below = lab().fixture("category", json!({"parent_id": category["category_id"]}));
    let mine = json!({"manager_id": user["user_id"]});
    for (day, title, more) in [
        (1, "Followed", category.clone()),
        (2, "Both", with(&category, mine.clone())),
        (3, "Protected", with(&category, json!({"protected": true}))),
        (4, "Below", json!({"category_id": below["category_id"]})),
        (5, "Elsewhere", json!({})),
        (6, "Mine", mine),
    ] {
        event(with(&json!({"type": "meeting", "title": title, "start": format!("2033-02-0{day}T09:00")}), more));
    }
    tie("follow_category", &user, category);
    assert_eq!(
        fields(&agent.all("list_my_events", followed, "events"), &["title", "followed"]),
        json!([["Followed", true], ["Both", null], ["Below", true], ["Mine", null]])
    );
    assert_eq!(each(&agent.all("list_my_events", json!({}), "events"), "title"), json!(["Both", "Mine"]));
}

#[test]
fn material_and_minutes_say_when_they_changed() {
    let files =
        json!([{"title": "open.txt", "content": "x"}, {"title": "closed.txt", "content": "x", "protected": true}]);
    let made =
        event(json!({"timezone": "Asia/Tokyo", "notes": "Agreed", "entries": [{"title": "Talk", "files": files}]}));
    let whole = json!({"event_id": made["event_id"]});
    let file = with(&whole, json!({"attachment_id": made["files"]["open.txt"]["attachment_id"]}));
    lab().fixture("saved_at", with(&file, json!({"utc": "2020-02-03T20:30"})));

    let talk = with(&whole, json!({"contribution_id": made["talks"]["Talk"]["contribution_id"]}));
    for owner in [&whole, &talk] {
        let rows = Agent::manager().ok("list_material", owner.clone())["material"].take();
        assert_eq!(fields(&rows, &["title", "protected"]), json!([["closed.txt", true], ["open.txt", null]]));
        assert_eq!(rows[1]["modified"], "2020-02-04T05:30");
    }
    for mut agent in [Agent::manager(), Agent::anonymous()] {
        assert_eq!(agent.ok("read_minutes", whole.clone())["minutes"][0]["modified"], "2020-02-04T05:30");
    }
    let mut agent = Agent::manager();
    agent.ok("update_material", with(&file, json!({"title": "renamed.txt"})));
    assert!(agent.ok("list_material", talk)["material"][1]["modified"].as_str().unwrap() > "2026");
}

#[test]
fn a_query_finds_the_speaker_of_a_subcontribution() {
    let parts = json!([{"title": "Pixels", "speakers": ["Zoë Quist"]}, {"title": "Strips", "speakers": ["Bo Berg"]}]);
    let made = event(json!({"entries": [{"title": "Round table", "subcontributions": parts}, {"title": "Other"}]}));
    for mut agent in [Agent::manager(), Agent::seeded("reader")] {
        for (tool, list) in [("list_contributions", "contributions"), ("get_timetable", "entries")] {
            let mut found = |query| agent.all(tool, json!({"event_id": made["event_id"], "query": query}), list);
            let rows = found("round zoe quist");
            assert_eq!(each(&rows, "title"), json!(["Round table"]), "{tool}");
            assert_eq!(each(&rows[0]["subcontributions"], "title"), json!(["Pixels"]), "{tool}");
            assert_eq!(found("quist strips"), json!([]), "{tool}");
        }
    }
}

#[test]
fn a_reader_names_a_speaker_by_address_and_never_gets_a_namesake() {
    let user = account("Una Unique");
    if !lab().is_real_site() {
        tie("real_habits", &user, json!({}));
    }
    let (first, namesake) = (user["email"].as_str().unwrap(), "namesake@example.org");
    let talk = |email: &str| {
        let speaker = json!({"first_name": "Una", "last_name": "Unique", "email": email});
        json!({"title": email, "speakers": [speaker], "files": [{"title": "slides.txt", "content": email}]})
    };
    let made = event(json!({"entries": [talk(first), talk(&format!("second.{first}")), talk(namesake)]}));
    let folder = tempfile::tempdir().unwrap();
    let settings =
        [("INDICO_TOKEN", user["token"].as_str().unwrap()), ("INDICO_DOWNLOAD_DIR", folder.path().to_str().unwrap())];
    let mut agent = Agent::with(&settings);
    let by = |speaker: &str| json!({"event_id": made["event_id"], "speaker": speaker});
    for (speaker, files) in [("Me", 2), (&first.to_uppercase(), 2), (namesake, 1), ("Unique, Una", 3)] {
        let saved = agent.ok("download_material", by(speaker));
        assert_eq!(saved["new"].as_u64().unwrap() + saved["unchanged"].as_u64().unwrap(), files, "{speaker}");
    }
    assert_mentions(agent.fails("download_material", by("una@"), "invalid_input"), "una@");
}
