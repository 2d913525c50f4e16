//! Links as people paste them, and a command's main argument.

use lab::Proxy;

use crate::support::*;

/// A meeting in a category of its own. Its numbers are no ids, as other events were there before it.
struct Meeting {
    made: Value,
    link: String,
    category: String,
}

impl Meeting {
    fn new() -> Self {
        let category = lab().fixture("category", json!({}))["category_id"].clone();
        let parts = json!([{"title": "One"}, {"title": "Two", "notes": "Of the part"}]);
        let files = json!([{"title": "plan.txt", "content": "Cooling plan"}]);
        let block = json!({"start": "11:00", "minutes": 60, "entries": [{"title": "Inner"}]});
        let made = lab().fixture(
            "event",
            json!({"type": "meeting", "title": "Higgs boson 13 TeV", "category_id": category, "notes": "Of the event",
                   "entries": [{"title": "First I/O", "subcontributions": [{"title": "Other"}]},
                               {"title": "3 sigma", "subcontributions": parts, "files": files, "notes": "Of the talk"}],
                   "sessions": [{"title": "Sensors", "blocks": [block]}]}),
        );
        let link = format!("{}/event/{}/", lab().url(), made["event_id"]);
        Self { made, link, category: format!("{}/category/{category}/", lab().url()) }
    }

    fn talk(&self) -> &Value {
        &self.made["talks"]["3 sigma"]["contribution_id"]
    }

    /// The link with which Indico's own page points to the thing whose anchor ends so.
    fn anchored(&self, ending: &str) -> String {
        let page = std::process::Command::new("python3")
            .args(["-c", "import sys, urllib.request as u; sys.stdout.buffer.write(u.urlopen(sys.argv[1]).read())"])
            .arg(&self.link)
            .output();
        let page = Ran::from(page.unwrap()).out;
        let mut anchors = page.split("data-anchor=\"").skip(1).filter_map(|rest| rest.split('"').next());
        format!("{}#{}", self.link, anchors.find(|anchor| anchor.ends_with(ending)).unwrap())
    }

    fn file(&self) -> String {
        let list = Person::manager().gets(&format!("list-material {}contributions/{}/", self.link, self.talk()));
        list["material"][0]["url"].as_str().unwrap().to_owned()
    }
}

#[test]
fn an_anchor_means_what_it_does_on_indicos_page() {
    let (meeting, mut agent) = (Meeting::new(), Agent::manager());
    let [talk, part, block] = ["-3-sigma", "-two", "-sensors"].map(|ending| meeting.anchored(ending));
    for name in ["event_id", "instance"] {
        assert_eq!(agent.ok("get_contribution", json!({name: talk}))["contribution_id"], *meeting.talk());
    }
    assert_eq!(Agent::anonymous().ok("get_contribution", json!({"event_id": talk}))["title"], "3 sigma");

    for (link, text) in [(&talk, "To the talk"), (&part, "To the part"), (&block, "To the session")] {
        agent.ok("write_minutes", json!({"event_id": link, "text": text}));
    }
    let owners = lab().sql(&format!(
        "select coalesce(n.subcontribution_id, n.contribution_id, n.session_id) as id from events.notes n \
         where n.event_id = {} and n.html like '%To the%' order by n.current_revision_id",
        meeting.made["event_id"]
    ));
    let (two, session) = (&meeting.made["subcontributions"]["Two"], &meeting.made["sessions"]["Sensors"]);
    assert_eq!(each(&json!(owners), "id"), json!([meeting.talk(), two["subcontribution_id"], session["session_id"]]));

    agent.ok("move_timetable_entry", json!({"event_id": talk, "start": "2027-05-03T15:00"}));
    assert_eq!(agent.ok("get_contribution", json!({"event_id": talk}))["start"], "2027-05-03T15:00");
    agent.ok("update_session_block", json!({"event_id": block, "title": "Pixels"}));
    let entries = agent.ok("get_timetable", json!({"event_id": block}))["entries"].clone();
    assert_eq!(each(&entries, "title"), json!(["Pixels", "Inner"]));
    let opened = format!("{}timetable/#20270503.s{}", meeting.link, entries[0]["entry_id"]);
    assert_eq!(agent.ok("get_timetable", json!({"event_id": opened}))["entries"], entries);
}

#[test]
fn a_link_to_minutes_means_their_owner() {
    let (meeting, mut agent) = (Meeting::new(), Agent::manager());
    for text in ["Of the talk", "Of the part"] {
        let event = &meeting.made["event_id"];
        let note = stored(&format!("select id from events.notes where event_id = {event} and html like '%{text}%'"));
        for link in [format!("{}?note={note}", meeting.link), format!("{}note/{note}", meeting.link)] {
            let read = agent.ok("read_minutes", json!({"event_id": link}));
            assert_eq!(read["minutes"][0]["text"], text, "{link}");
        }
    }
}

#[test]
fn a_write_never_goes_to_more_than_its_link_means() {
    let (meeting, mut agent) = (Meeting::new(), Agent::deleter());
    let before = lab().snapshot(meeting.made["event_id"].clone());
    let [talk, part, block] = ["-3-sigma", "-two", "-sensors"].map(|ending| meeting.anchored(ending));
    let (own, file) = (format!("{}contributions/{}/", meeting.link, meeting.talk()), meeting.file());
    let foreign = stored(&format!("select min(id) from events.notes where event_id <> {}", meeting.made["event_id"]));
    let at = |rest: &str| format!("{}{rest}", meeting.link);
    let (title, text, start) = (json!({"title": "New"}), json!({"text": "New"}), json!({"start": "2027-05-03T15:00"}));
    for (tool, link, arguments, code, named) in [
        ("update_event", &talk, &title, "invalid_input", "update_contribution"),
        ("update_event", &own, &title, "invalid_input", "of a talk"),
        ("update_event", &block, &title, "invalid_input", "update_session_block"),
        ("delete_session", &block, &json!({"delete_contents": true}), "invalid_input", "session_id"),
        ("delete_contribution", &file, &json!({}), "invalid_input", "of a file"),
        ("write_minutes", &file, &text, "invalid_input", "update_material"),
        ("move_timetable_entry", &part, &start, "invalid_input", "of a subcontribution"),
        ("update_contribution", &talk, &json!({"contribution_id": 1}), "invalid_input", "contribution_id"),
        ("write_minutes", &at("#session-1"), &text, "invalid_input", "#"),
        ("write_minutes", &at(&format!("#{}-3-sigma", meeting.talk())), &text, "not_found", "number"),
        ("write_minutes", &at("#sc-2-9-gone"), &text, "not_found", "9"),
        ("write_minutes", &at("#b-99999999-gone"), &text, "not_found", "block"),
        ("write_minutes", &at(&format!("?note={foreign}")), &text, "not_found", "minutes"),
    ] {
        assert_mentions(agent.fails(tool, with(arguments, json!({"event_id": link})), code), named);
    }
    assert_eq!(before.diff(&lab().snapshot(meeting.made["event_id"].clone())), []);

    // These only need to know the event.
    agent.ok("create_session", json!({"event_id": talk, "title": "Another"}));
    agent.ok("update_event", json!({"event_id": at("timetable/?view=standard#20270503.detailed"), "title": "New"}));
}

#[test]
fn a_files_link_names_the_file() {
    let (meeting, person) = (Meeting::new(), Person::manager());
    let (file, id) = (meeting.file(), &meeting.made["files"]["plan.txt"]["attachment_id"]);
    for link in [format!("'<{file}>.'"), format!("{}#preview:{id}", meeting.link)] {
        assert_eq!(person.gets(&format!("read-material {link}"))["pages"][0]["text"], "Cooling plan");
    }
    person.gets(&format!("update-material {file} --title Renamed"));
    assert_eq!(stored(&format!("select title from attachments.attachments where id = {id}")), "Renamed");
}

#[test]
fn a_categorys_link_stands_for_its_id_in_every_front() {
    let (meeting, mut agent, person) = (Meeting::new(), Agent::manager(), Person::manager());
    let (site, id, event) = (lab().url(), &meeting.made["category_id"], json!([meeting.made["event_id"]]));
    lab().sql(&format!(
        "insert into categories.legacy_id_map (legacy_category_id, category_id) values ('1l{id}', {id}) returning 1"
    ));
    let others = [format!("c/{id}"), format!("category/{id}/overview?period=week"), format!("category/1l{id}/")];
    for link in others.map(|path| format!("{site}/{path}")).into_iter().chain([meeting.category.clone()]) {
        let listed = agent.ok("list_category_events", json!({"category_id": link, "from_date": "2027-05-03"}));
        assert_eq!(each(&listed["events"], "event_id"), event, "{link}");
    }
    for argument in [meeting.category.clone(), id.to_string()] {
        let listed = person.gets(&format!("list-category-events {argument} --from-date 2027-05-03"));
        assert_eq!(each(&listed["events"], "event_id"), event);
    }
    assert_eq!(person.gets(&format!("list-categories {}", meeting.category))["parent"]["category_id"], *id);
}

#[test]
fn a_link_of_the_wrong_kind_is_named_with_a_command_that_takes_it() {
    let (meeting, person) = (Meeting::new(), Person::manager());
    let Meeting { link, category, .. } = &meeting;
    for (line, named) in [
        (format!("get-timetable {category}"), ["of a category", "list_category_events"]),
        (format!("update-event {category} --title New"), ["of a category", "list_category_events"]),
        (format!("list-category-events {link}"), ["of an event", "get_event"]),
        (format!("get-contribution {link}"), ["of an event", "get_event"]),
        (format!("search-events {} Higgs", meeting.file()), ["of a file", "read_material"]),
        (format!("read-material {}", meeting.anchored("-3-sigma")), ["of a talk", "list_material"]),
        (format!("get-timetable {}/", lab().url()), ["home page", "search_events"]),
    ] {
        assert_mentions_all(person.fails(&line, 2), &named);
    }
}

#[test]
fn words_need_no_flag_and_a_number_with_two_readings_is_refused() {
    let (meeting, person) = (Meeting::new(), Person::manager());
    let (Meeting { link, category, .. }, event) = (&meeting, &meeting.made["event_id"]);
    let no_scheme = link.trim_start_matches("http://");
    for words in ["Higgs boson", "13 TeV", "13"] {
        let found = person.gets(&format!("search-events {words} {category} --from-date 2027-05-03"));
        assert_eq!(each(&found["events"], "event_id"), json!([event]), "{words}");
    }
    for line in [
        format!("search {link} first I/O"),
        format!("search first --limit 5 I/O '({no_scheme}),'"),
        format!("search {event} --query first"),
    ] {
        assert_eq!(each(&person.gets(&line)["results"], "title"), json!(["First I/O"]), "{line}");
    }
    assert_eq!(person.gets(&format!("search 3 sigma --event-id {event}"))["results"][0]["title"], "3 sigma");
    assert_eq!(each(&person.gets(&format!("get-timetable {event} 3 sigma"))["entries"], "title"), json!(["3 sigma"]));
    assert_mentions_all(person.fails("search 13 TeV", 2), &["--event-id 13", "--query '13 TeV'"]);
    assert_mentions_all(person.fails("list-categories 2027", 2), &["--parent-id 2027", "--query"]);
    assert_mentions(person.fails("search Higgs --query boson", 2), "--query");
    assert_mentions(person.fails(&format!("search {link} {category}"), 2), "one link");
    assert_mentions(person.fails(&format!("email-registrants {event} ames --form-id 1"), 2), "ames");
}

#[test]
fn any_public_link_needs_no_settings_and_gets_no_token_but_an_agent_is_refused() {
    let (meeting, elsewhere, user) = (Meeting::new(), Proxy::start(lab().url()), account(""));
    let (token, folder) = (user["token"].as_str().unwrap(), tempfile::tempdir().unwrap());
    let [category, talk, file, home] =
        [meeting.category.clone(), meeting.anchored("-3-sigma"), meeting.file(), format!("{}/", lab().url())]
            .map(|link| link.replace(lab().url(), elsewhere.url()));

    let mut agent = Agent::of(&user);
    for (tool, arguments) in [
        ("list_category_events", json!({"category_id": category})),
        ("list_categories", json!({"parent_id": category})),
        ("get_contribution", json!({"event_id": talk})),
        ("read_material", json!({"url": format!("<{file}>")})),
        ("clone_event", json!({"event_id": meeting.link, "category_id": category, "start": "2027-06-01T09:00"})),
    ] {
        assert_mentions(agent.fails(tool, arguments, "invalid_input"), "configured instance");
    }
    assert_eq!(elsewhere.seen(), []);

    for person in [Person::without_settings(), Person::manager().with("INDICO_TOKEN", token)] {
        let person = person.inside(folder.path());
        for (line, shown) in [
            (format!("list-category-events '<{category}>' --from-date 2027-05-03"), "Higgs"),
            (format!("list-categories --parent-id {category}"), "event_count"),
            (format!("download-material {category} --from-date 2027-05-03 --to-date 2027-05-03"), "manifest"),
            (format!("search-events {home} Higgs boson"), "Higgs"),
            (format!("search {} sigma", talk.trim_start_matches("http://")), "3 sigma"),
            (format!("get-contribution {talk}."), "3 sigma"),
            (format!("read-material {file}"), "Cooling plan"),
        ] {
            assert_mentions(person.gets(&line), shown);
        }
        assert_mentions(person.fails(&format!("update-material {file} --title New"), 4), "login");
    }
    assert!(lab().requests_by(token).is_empty());
}

#[test]
fn a_link_given_as_the_sites_address_is_recognised() {
    let (site, event) = (lab().url(), &lab().seed()["chicago"]["event_id"]);
    let address = format!(" {site}/");
    let given = |path: &str| Person::manager().with("INDICO_URL", format!("{site}/{path}"));
    for path in [format!("event/{event}/"), "category/1/overview".to_owned(), "rooms/book".to_owned()] {
        let error = given(&path).runs(&format!("get-event {event}")).err;
        assert!(error.contains("INDICO_URL") && error.trim_end().ends_with(&address), "{path}: {error}");
    }
    for path in [&format!("event/{event}/"), "rooms/book", "some/plugin"] {
        let ran = given(path).runs("doctor");
        let problem = serde_json::from_str::<Value>(&ran.out).unwrap()["instances"][0]["problem"].clone();
        assert!(ran.code == Some(1) && problem.as_str().unwrap().ends_with(&address), "{path}: {problem}");
    }
    assert!(given(&format!("event/{event}/timetable/#20270503")).fails("doctor", 2).trim_end().ends_with(&address));
    assert!(!Person::manager().fails("get-event 999999999", 3).contains("INDICO_URL"));
}
