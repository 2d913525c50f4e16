//! Searching inside files, and the cache of their text.

use lab::HttpServer;
use tempfile::TempDir;

use crate::support::*;

/// A reader with their own requests and their own cache.
struct Reader {
    token: String,
    data_dir: TempDir,
}

impl Reader {
    fn new() -> Self {
        Self { token: account("")["token"].as_str().unwrap().to_owned(), data_dir: TempDir::new().unwrap() }
    }

    fn agent(&self, settings: &[(&str, &str)]) -> Agent {
        let own = [("INDICO_TOKEN", &*self.token), ("INDICO_DATA_DIR", self.data_dir.path().to_str().unwrap())];
        Agent::with(&[&own, settings].concat())
    }

    fn downloads(&self) -> usize {
        lab().requests_by(&self.token).iter().filter(|request| request.path.contains("/attachments/")).count()
    }
}

fn talk(title: &str, text: &str) -> Value {
    json!({"title": title, "files": [{"title": format!("{title}.txt"), "content": text, "folder": "Slides"}]})
}

fn meeting(category: &Value, day: &str, talks: Value) -> Value {
    let start = format!("{day}T09:00");
    lab().fixture("event", json!({"type": "meeting", "category_id": category, "start": start, "entries": talks}))
}

fn new_category() -> Value {
    lab().fixture("category", json!({}))["category_id"].clone()
}

fn replace(event: &Value, title: &str, content: Value) {
    lab().fixture("replace_file", with(&content, json!({"attachment_id": event["files"][title]["attachment_id"]})));
}

fn sample(name: &str) -> Value {
    json!({"path": lab::repository().join("crates/documents/samples").join(name)})
}

fn counts(result: &Value) -> Value {
    ["files_read", "files_unreadable", "files_skipped", "files_left"].map(|key| result[key].clone()).into()
}

#[test]
fn a_number_is_found_with_its_talk_date_and_page_and_the_next_search_downloads_nothing() {
    let category = new_category();
    let files = json!([{"title": "talk.pdf"}, {"title": "talk.pptx"}]);
    let tracking = json!({"title": "Tracking", "start": "10:00", "speakers": ["Anna Müller"], "files": files});
    let event = meeting(&category, "2003-03-04", json!([talk("Other", "It is 197.3 %, or 97.35 %"), tracking]));
    let steps = ["Intro", "The efficiency is 97.3% in the barrel", "Next", "The efficiency is 97.3% in the barrel"];
    replace(&event, "talk.pdf", json!({"pages": steps}));
    replace(&event, "talk.pptx", sample("slides.pptx"));
    let older = meeting(&category, "2003-02-25", json!([talk("Older", "Was 97,3 % then")]));
    let (reader, question) = (Reader::new(), json!({"query": "97.3 %", "inside_files": true}));

    let found = reader.agent(&[]).ok("search", with(&question, json!({"category_id": category})));
    assert_eq!((counts(&found), reader.downloads()), (json!([4, 0, 0, 0]), 4));
    assert_eq!(each(&found["results"], "event_id"), json!([event["event_id"], older["event_id"]]));
    let hit = &found["results"][0];
    for (key, value) in [
        ("owner_title", json!("Tracking")),
        ("contribution_id", event["talks"]["Tracking"]["contribution_id"].clone()),
        ("attachment_id", event["files"]["talk.pdf"]["attachment_id"].clone()),
        ("start", json!("2003-03-04T10:00")),
        ("speakers", json!(["Anna Müller"])),
        ("page", json!(2)),
        ("more_pages", json!("4")),
        ("snippet", json!(steps[1])),
    ] {
        assert_eq!(hit[key], value, "{key} in {hit}");
    }
    assert!(found.get("next_cursor").is_none() && found.get("not_searched").is_none(), "{found}");

    let mut agent = reader.agent(&[]);
    for scope in [json!({"event_id": event["event_id"]}), json!({"from_date": "2003-03-04", "to_date": "2003-03-04"})] {
        assert_eq!(each(&agent.ok("search", with(&question, scope))["results"], "title"), json!(["talk.pdf"]));
    }
    let hers = json!({"category_id": category, "query": "e", "speaker": "muller", "kind": "material"});
    let found = agent.ok("search", with(&question, hers));
    let with_page = found["results"].as_array().unwrap().iter().filter(|row| row["page"] == 1 || row["page"] == 2);
    let titles: std::collections::BTreeSet<_> = with_page.map(|row| row["title"].as_str().unwrap()).collect();
    assert_eq!((Vec::from_iter(titles), counts(&found)), (vec!["talk.pdf", "talk.pptx"], json!([2, 0, 0, 0])));
    assert_eq!(reader.downloads(), 4);

    let outside = agent.ok("search", json!({"category_id": category, "query": "97.3"}));
    assert_eq!(outside["results"], json!([]));
    assert_mentions(&outside["not_searched"], "inside_files");
}

#[test]
fn the_cache_never_shows_a_file_that_was_replaced_removed_or_protected() {
    let ways = ["kept", "replaced", "deleted", "file", "folder", "talk"];
    let event = meeting(&new_category(), "2003-04-01", ways.map(|way| talk(way, "A quokka")).into());
    let question = json!({"event_id": event["event_id"], "query": "quokka", "inside_files": true});
    let reader = Reader::new();
    let mut agent = reader.agent(&[]);
    assert_eq!(agent.ok("search", question.clone())["total"], 6);

    let id = |way: &str| event["files"][format!("{way}.txt")]["attachment_id"].clone();
    // Of the same size.
    lab().fixture(
        "new_version",
        json!({"attachment_id": id("replaced"), "filename": "replaced.txt", "text": "A numbat"}),
    );
    ways[2..].iter().for_each(|way| _ = lab().fixture("withdraw_file", json!({"attachment_id": id(way), "how": way})));
    // Whoever shares the cache and may read the files puts their text into it again.
    assert_eq!(reader.agent(&[("INDICO_TOKEN", lab().token("manager"))]).ok("search", question.clone())["total"], 4);

    let found = agent.ok("search", question.clone());
    assert_eq!((each(&found["results"], "title"), counts(&found)), (json!(["kept.txt"]), json!([2, 0, 0, 0])));
    let found = agent.ok("search", with(&question, json!({"query": "numbat"})));
    assert_eq!(each(&found["results"], "title"), json!(["replaced.txt"]));
}

#[test]
fn a_file_that_cannot_be_read_is_named_and_costs_nothing_else() {
    let mut files = Vec::from(["locked.pdf", "scan.pdf", "film.mp4"].map(|title| json!({"title": title})));
    files.push(json!({"title": "cut.pdf", "content": "%PDF-1.4 and no more"}));
    files.push(json!({"title": "Online", "url": "https://example.org/slides"}));
    let event =
        meeting(&new_category(), "2003-04-08", json!([{"title": "Bad", "files": files}, talk("Good", "A quoll")]));
    replace(&event, "locked.pdf", sample("password.pdf"));
    replace(&event, "scan.pdf", sample("scan.pdf"));
    let reader = Reader::new();
    for _ in 0..2 {
        let question = json!({"event_id": event["event_id"], "query": "quoll", "inside_files": true});
        let found = reader.agent(&[]).ok("search", question);
        assert_eq!((each(&found["results"], "title"), counts(&found)), (json!(["Good.txt"]), json!([1, 3, 2, 0])));
        assert_mentions_all(&found["not_read"], &["locked.pdf", "password", "scan.pdf", "cut.pdf", "damaged"]);
        assert_eq!(reader.downloads(), 4);
    }
}

#[test]
fn a_file_that_kills_its_parser_costs_only_itself_and_only_once() {
    let bomb = lab().fixture("pdf_bomb", json!({}));
    let event = &bomb["event_id"];
    lab().fixture("file_beside", json!({"attachment_id": bomb["attachment_id"], "title": "good.txt"}));
    let reader = Reader::new();
    for _ in 0..2 {
        let found = reader.agent(&[]).ok("search", json!({"event_id": event, "query": "later", "inside_files": true}));
        assert_eq!((each(&found["results"], "title"), counts(&found)), (json!(["good.txt"]), json!([1, 1, 0, 0])));
        assert_mentions(&found["not_read"], "bomb.pdf");
        assert_eq!(reader.downloads(), 2);
    }
}

#[test]
fn a_speaker_has_the_files_of_a_subcontribution_that_names_nobody() {
    let theirs = with(&talk("Theirs", "A bettong"), json!({"speakers": ["Ben Brook"]}));
    let parts = json!([talk("Hers", "A bettong"), theirs]);
    let talks = json!([{"title": "Status", "speakers": ["Anna Müller"], "subcontributions": parts}]);
    let hers = json!({"event_id": meeting(&new_category(), "2003-04-15", talks)["event_id"], "speaker": "Müller"});
    let mut agent = Reader::new().agent(&[]);
    let found = agent.ok("search", with(&hers, json!({"query": "bettong", "inside_files": true})));
    assert_eq!(each(&found["results"], "title"), json!(["Hers.txt"]));
    assert_eq!(each(&agent.ok("search", hers)["results"], "title"), json!(["Status"]));
}

#[test]
fn a_cursor_goes_on_where_the_time_or_the_page_ended_and_needs_no_cache() {
    let category = new_category();
    let days = ["2003-05-13", "2003-05-06", "2003-05-06"];
    let events = days.map(|day| meeting(&category, day, json!([talk("A", "potoroo"), talk("B", "potoroo")])));
    replace(&events[0], "A.txt", json!({"pages": ["One potoroo", "Two potoroos", "Three potoroos"]}));
    let question = json!({"category_id": category, "query": "potoroo", "inside_files": true});
    let places = |rows: &Value| [each(rows, "attachment_id"), each(rows, "page")];
    let whole = Reader::new().agent(&[]).ok("search", question.clone());
    assert_eq!(whole["total"], 8);

    let by_two = Reader::new().agent(&[]).pages("search", with(&question, json!({"limit": 2})));
    assert_eq!(by_two.iter().map(|page| page["files_left"].clone()).collect::<Value>(), json!([6, 4, 2, 0]));
    let rows = by_two.iter().flat_map(|page| page["results"].as_array().unwrap().clone()).collect();
    assert_eq!(places(&rows), places(&whole["results"]));

    // Two replicas that keep nothing on disk, with time for one step a call.
    let settings = [("INDICO_URL", lab().url()), ("INDICO_TIME_BUDGET", "0.000001")];
    let replicas = [(); 2].map(|()| HttpServer::start(&mut lab::program(PROGRAM, &settings)));
    let (mut rows, mut cursor, mut files_read) = (Vec::new(), Value::Null, 0);
    for (calls, replica) in replicas.iter().cycle().enumerate() {
        let mut page = replica.caller(&[]).call("indico_search", with(&question, json!({"cursor": cursor}))).ok();
        files_read += page["files_read"].as_u64().unwrap();
        assert_eq!(page["files_left"], 6 - files_read, "{page}");
        rows.extend(page["results"].as_array().unwrap().clone());
        cursor = page["next_cursor"].take();
        if cursor.is_null() {
            assert!(calls >= 6, "{calls} calls were enough");
            break;
        }
        assert_mentions(&page["warnings"], "Not complete");
        if calls == 2 {
            // A newer meeting must not shift the cursor.
            meeting(&category, "2003-05-20", json!([talk("C", "wombat")]));
            let other = with(&question, json!({"query": "wombat", "cursor": cursor}));
            assert_mentions(replica.caller(&[]).call("indico_search", other).error(), "[conflict]");
        }
    }
    assert_eq!(places(&rows.into()), places(&whole["results"]));

    let person = Person::manager().with("INDICO_TIME_BUDGET", "0.000001");
    let all = person.gets(&format!("search --category-id {category} --query potoroo --inside-files --all"));
    assert_eq!((places(&all["results"]), counts(&all)), (places(&whole["results"]), json!([7, 0, 0, 0])));
}

#[test]
fn progress_counts_the_files_and_a_cache_that_cannot_be_written_only_warns() {
    let event = meeting(&new_category(), "2003-06-03", json!([talk("A", "dunnart"), talk("B", "no")]));
    let mut agent = Reader::new().agent(&[("INDICO_DATA_DIR", "/dev/null/data")]);
    let arguments = json!({"event_id": event["event_id"], "query": "dunnart", "inside_files": true});
    let call = json!({"name": "indico_search", "arguments": arguments, "_meta": {"progressToken": 1}});
    let found = agent.mcp.request("tools/call", call)["result"]["structuredContent"].take();
    assert_eq!(found["total"], 1);
    assert_mentions(&found["warnings"], "/dev/null/data");
    let progress = agent.mcp.take_messages().into_iter().map(|message| message["params"]["message"].clone());
    assert_eq!(progress.collect::<Value>(), json!(["Read 1 of 2 files", "Read 2 of 2 files"]));
}

#[test]
fn what_cannot_be_searched_for_is_refused() {
    let mut agent = Agent::anonymous();
    for (arguments, named) in [
        (json!({"query": "x", "inside_files": true}), "category_id"),
        (json!({"category_id": 1, "speaker": "x", "inside_files": true}), "query"),
        (json!({"category_id": 1, "query": "x", "inside_files": true, "kind": "minutes"}), "kind"),
        (json!({"category_id": 1, "changed_since": "-3d", "kind": "contribution"}), "changed_since"),
        (json!({"category_id": 1, "changed_since": "-3d", "cursor": "0.0.x"}), "cursor"),
    ] {
        assert_mentions(agent.fails("search", arguments, "invalid_input"), named);
    }
}
