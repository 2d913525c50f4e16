//! Tools as subcommands.

use std::io::{BufRead, BufReader, Read};
use std::process::{Command, Stdio};

use lab::{Fault, Proxy};

use crate::support::*;

fn event_with_a_talk(title: &str) -> (Value, Value) {
    let session =
        json!({"title": "Sensors", "blocks": [{"start": "10:00", "room": "B1", "entries": [{"title": title}]}]});
    let event = lab().fixture("event", json!({"sessions": [session]}));
    (event["event_id"].clone(), event["talks"][title]["contribution_id"].clone())
}

#[test]
fn a_subcommand_gives_what_an_agent_gets() {
    let (person, mut agent, event) = (Person::manager(), Agent::manager(), &lab().seed()["chicago"]["event_id"]);
    let timetable = agent.ok("get_timetable", json!({"event_id": event, "outline": true}));
    assert_eq!(person.gets(&format!("get-timetable --event-id {event} --outline")), timetable);
    assert_eq!(person.gets(&format!("get_timetable --event_id={event} --outline yes")), timetable);
    let on_terminal = person.sees(&format!("get-timetable --outline {event} --json"));
    assert_eq!(serde_json::from_str::<Value>(&on_terminal).unwrap(), timetable);

    let refusals = [
        ("--event-id 999999999", json!({"event_id": 999_999_999}), "not_found", 3),
        ("--event-id 1 --limit -4", json!({"event_id": 1, "limit": -4}), "invalid_input", 2),
        ("", json!({}), "invalid_input", 2),
    ];
    for (flags, arguments, kind, code) in refusals {
        let printed = person.fails(&format!("get-timetable {flags}"), code);
        assert_eq!(printed.trim_end(), agent.fails("get_timetable", arguments, kind));
    }
}

#[test]
fn the_exit_code_tells_the_kind_of_error() {
    let reader = Person::manager().with("INDICO_TOKEN", lab().token("reader"));
    let [protected, draft] = ["protected", "draft"].map(|name| &lab().seed()[name]["event_id"]);
    assert_mentions_all(reader.fails("get-timetable --colour red", 2), &["[invalid_input]", "--colour"]);
    assert_mentions(reader.fails(&format!("get-timetable {protected}"), 5), "[forbidden]");
    assert_mentions(reader.fails(&format!("get-timetable {draft}"), 6), "[unpublished]");
    assert_mentions(reader.with("INDICO_TOKEN", "").fails("create-session 1 --title T", 4), "[auth]");
}

#[test]
fn flags_of_every_type_reach_indico() {
    let ((event, talk), person) = (event_with_a_talk("First"), Person::manager());
    person.gets(&format!(
        r#"update-contribution {event} --contribution-id {talk} --title 2027 --description '- one' --duration-minutes 15 \
           --keywords alpha --keywords 'beta, gamma' --persons '{{"last_name": "Ames"}}' \
           --persons '{{"last_name": "Bell", "speaker": false, "author_type": "PRIMARY"}}'"#
    ));
    let read = person.gets(&format!("get-contribution {event} --contribution-id {talk}"));
    let fields = ["title", "description", "duration_minutes", "keywords"].map(|key| read[key].clone());
    assert_eq!(json!(fields), json!(["2027", "- one", 15, ["alpha", "beta, gamma"]]));
    assert_eq!(each(&read["persons"], "speaker"), json!([true, false]));

    let unpublished = person.gets(&format!("update-event {event} --published false"));
    assert_eq!(unpublished["changed"], json!({"published": {"from": true, "to": false}}));
    assert_eq!(person.gets(&format!("get-timetable {event} --day -30d"))["entries"], json!([]));

    person.gets(&format!("assign-contribution-session {event} --contribution-id {talk} --session-id null"));
    assert_eq!(stored(&format!("select session_id from events.contributions where id = {talk}")), Value::Null);
}

#[test]
fn a_flag_is_never_taken_for_the_value_of_another() {
    let ((event, _), person) = (event_with_a_talk("First"), Person::manager());
    let before = lab().snapshot(event.clone());
    let refusal = person.fails(&format!("update-event {event} --title $UNSET --published=false"), 2);
    assert_mentions(refusal, "--title");
    assert_eq!(before.diff(&lab().snapshot(event)), []);
}

#[test]
fn all_gives_the_items_of_every_page() {
    let (person, event) = (Person::manager(), &lab().seed()["big"]["event_id"]);
    let paged = Agent::manager().all("list_contributions", json!({"event_id": event}), "contributions");
    let whole = person.gets(&format!("list-contributions {event} --all"));
    assert_eq!(whole["contributions"].as_array().unwrap().len(), 1425);
    assert!(whole["contributions"] == paged && whole.get("next_cursor").is_none());
    assert_mentions_all(person.sees(&format!("list-contributions {event} --limit 2")), &["1425", "--all"]);
}

#[test]
fn a_person_names_any_file_but_the_gates_hold() {
    let ((event, talk), folder) = (event_with_a_talk("First"), tempfile::tempdir().unwrap());
    let sheet = folder.path().join("agenda.csv");
    std::fs::write(&sheet, "title,start,duration_minutes\nClosing,2027-05-03T15:00,10\n").unwrap();
    let (apply, before) =
        (format!("apply-agenda {event} --file-path '{}'", sheet.display()), lab().snapshot(event.clone()));

    assert_mentions(Person::manager().with("INDICO_READ_ONLY", "1").fails(&apply, 9), "INDICO_READ_ONLY");
    let delete = format!("delete-contribution {event} --contribution-id {talk}");
    assert_mentions(Person::manager().fails(&delete, 9), "INDICO_ALLOW_DELETE");
    assert_eq!(before.diff(&lab().snapshot(event.clone())), []);

    let screen = Person::manager().sees(&apply);
    assert!(screen.contains("█ 100% create talk \"Closing\""), "no progress bar in {screen:?}");
    assert_eq!(stored(&format!("select count(*) from events.contributions where event_id = {event}")), 2);
}

#[test]
fn a_file_goes_up_and_down_with_a_progress_bar() {
    let ((event, talk), folder) = (event_with_a_talk("First"), tempfile::tempdir().unwrap());
    let (person, content) = (Person::manager().inside(folder.path()), vec![7; 3 << 20]);
    std::fs::write(folder.path().join("data.bin"), &content).unwrap();

    let link = format!("{}/event/{event}/contributions/{talk}/", lab().url());
    assert_mentions(person.sees(&format!("upload-file {link} --file-path data.bin")), "100% 3 of 3 MiB");
    let id = &person.gets(&format!("get-contribution {link}"))["material"][0]["attachment_id"];
    assert_mentions(person.sees(&format!("read-material {event} --attachment-id {id} --save")), "100% 3 of 3 MiB");
    assert!(std::fs::read(folder.path().join("data (2).bin")).unwrap() == content);
}

#[test]
fn a_terminal_gets_a_table_that_no_title_can_drive() {
    let title = "Evil\u{1b}]0;owned\u{7}\u{9b}2J\u{202e}talk";
    let ((event, talk), person) = (event_with_a_talk(title), Person::manager());
    let acts = |letter: char| (letter.is_control() && letter != '\n') || letter == '\u{202e}';

    let table = person.sees(&format!("get-timetable {event}"));
    let row = table.lines().find(|line| line.contains("Evil�]0;owned��2J�talk")).unwrap_or_else(|| panic!("{table}"));
    let header = table.lines().find(|line| line.contains("contribution_id")).unwrap();
    assert_eq!(row.find("Evil"), header.find("title"));
    assert!(!table.contains(acts) && table.lines().all(|line| line.chars().count() <= 120), "{table:?}");

    let json = person.sees(&format!("get-contribution {event} --contribution-id {talk} --json"));
    assert!(!json.contains(acts), "{json:?}");
    assert_eq!(serde_json::from_str::<Value>(&json).unwrap()["title"], title);
    assert!(!person.fails(&format!("'{title}'"), 2).contains(acts));

    assert_mentions(person.with("NO_COLOR", "").sees(&format!("get-timetable {event}")), "\u{1b}[1mentries");
}

#[test]
fn at_80_columns_the_usual_lists_show_title_time_and_speakers() {
    let (person, seed) = (Person::manager(), lab().seed());
    let (big, series) = (&seed["big"]["event_id"], &seed["series"]["category_id"]);
    let talks = &["title", "start", "end", "speakers"][..];
    for (line, columns) in [
        (format!("get-timetable {big} --limit 30"), talks),
        (format!("list-contributions {big} --limit 30"), talks),
        (format!("get-event {}", seed["chicago"]["event_id"]), talks),
        (format!("list-category-events {series} --from-date 2026-01-01"), &["event_id", "title", "start"]),
    ] {
        let screen = person.sees_in(80, &line);
        let is_header = |line: &str| columns.iter().all(|name| line.split(' ').any(|word| word == *name));
        assert!(screen.lines().any(is_header) && screen.lines().all(|line| line.chars().count() <= 80), "{screen}");
    }
}

#[test]
fn ctrl_c_stops_between_writes_and_says_what_was_done() {
    let proxy = Proxy::start(lab().url());
    let person = Person::manager().with("INDICO_URL", proxy.url());
    let [rehearsal, event] = [(); 2].map(|()| lab().fixture("event", json!({}))["event_id"].clone());
    let items = json!([{"title": "Tea", "kind": "break"}, {"title": "Lunch", "kind": "break"}]);
    person.gets(&format!("apply-agenda {rehearsal} --items '{items}'"));
    let first_write = proxy.seen().into_iter().find(|request| request.route.starts_with("POST")).unwrap();
    proxy.arm(vec![(first_write, Fault::Stall)]);

    let mut command = person.command(&format!("apply-agenda {event} --items '{items}'"));
    let mut running = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let (mut stderr, mut said) = (BufReader::new(running.stderr.take().unwrap()), String::new());
    proxy.wait_until_stalled(1);
    assert!(Command::new("sh").args(["-c", &format!("kill -INT {}", running.id())]).status().unwrap().success());
    stderr.read_line(&mut said).unwrap();
    assert_mentions(&said, "Ctrl-C");
    proxy.release();
    stderr.read_to_string(&mut said).unwrap();

    assert_eq!(Ran::from(running.wait_with_output().unwrap()).code, Some(130), "{said}");
    assert_mentions(said.split("accepted").nth(1).unwrap_or_else(|| panic!("{said}")), "Tea");
    assert_eq!(each(&person.gets(&format!("get-timetable {event}"))["entries"], "title"), json!(["Tea"]));
}
