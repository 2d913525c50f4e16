//! The history of changes: whose it is, who shares it, and what the settings make of it.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use lab::{Fault, HttpServer, Proxy, Sighting};
use rusqlite::Connection;
use tempfile::TempDir;

use crate::support::*;

/// An organiser with a session to rename, and a folder for their history that does not exist yet.
pub struct Desk {
    pub scene: Value,
    home: TempDir,
}

impl Desk {
    pub fn new() -> Self {
        Self { scene: lab().fixture("programme_scene", json!({})), home: TempDir::new().unwrap() }
    }

    pub fn folder(&self) -> PathBuf {
        self.home.path().join("data")
    }

    pub fn file(&self) -> PathBuf {
        self.folder().join("history.sqlite3")
    }

    pub fn token(&self) -> &str {
        self.scene["organiser_token"].as_str().unwrap()
    }

    pub fn agent(&self, more: &[(&str, &str)]) -> Agent {
        let folder = self.folder();
        Agent::with(&[&[("INDICO_TOKEN", self.token()), ("INDICO_DATA_DIR", folder.to_str().unwrap())], more].concat())
    }

    pub fn person(&self) -> Person {
        Person::manager().with("INDICO_TOKEN", self.token()).with("INDICO_DATA_DIR", self.folder().display())
    }

    pub fn renaming(&self, title: &str) -> Value {
        json!({"event_id": self.scene["event"], "session_id": self.scene["session"], "title": title})
    }

    pub fn rename_line(&self, title: &str) -> String {
        format!("update-session {} --session-id {} --title '{title}'", self.scene["event"], self.scene["session"])
    }

    pub fn title(&self) -> Value {
        stored(&format!("select title from events.sessions where id = {}", self.scene["session"]))
    }

    /// Whether any file of the history has these bytes.
    pub fn holds(&self, text: &str) -> bool {
        let has = |file: &PathBuf| std::fs::read(file).unwrap().windows(text.len()).any(|part| part == text.as_bytes());
        files_in(&self.folder()).iter().any(has)
    }
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect()
}

pub fn undoing(result: &Value) -> Value {
    json!({"change_id": result["change_id"]})
}

#[test]
fn a_terminal_ends_a_write_with_the_line_that_undoes_it() {
    let desk = Desk::new();
    let shown = desk.person().sees(&desk.rename_line("Algae"));
    let line = shown.trim_end().lines().last().unwrap().strip_prefix("To undo: indico-mcp ").expect(&shown);
    assert_eq!(desk.title(), "Algae");
    assert_mentions(desk.person().sees(line), "Algae → Mosses");
    assert_eq!(desk.title(), "Mosses");

    let instances = format!("here={},there=https://indico.example.org", lab().url());
    let person = desk.person().with("INDICO_INSTANCES", instances).with("INDICO_TOKEN_HERE", desk.token());
    let shown = person.sees(&format!("{} --instance here", desk.rename_line("Lichens")));
    person.gets(shown.trim_end().lines().last().unwrap().strip_prefix("To undo: indico-mcp ").expect(&shown));
    assert_eq!(desk.title(), "Mosses");
}

#[test]
fn an_agent_and_the_command_line_share_one_list() {
    let (desk, elsewhere) = (Desk::new(), lab().fixture("bare_scene", json!({})));
    let mut agent = desk.agent(&[]);
    let first = agent.ok("update_session", desk.renaming("Algae"));
    let second = desk.person().gets(&desk.rename_line("Lichens"));
    let unchanged = agent.ok("update_session", desk.renaming("Lichens"));
    assert_eq!((&unchanged["change_id"], &unchanged["cannot_undo"]), (&Value::Null, &json!("Nothing was changed.")));
    agent.ok("update_session", with(&desk.renaming("Previewed"), json!({"dry_run": true})));
    agent.cannot_undo(&first, &desk.scene["event"], &["title", "\"Lichens\""]);
    agent.ok("undo", undoing(&second));

    let changes = agent.all("list_my_changes", json!({"event_id": desk.scene["event"], "limit": 1}), "changes");
    assert_eq!(each(&changes, "change_id"), json!([second["change_id"], first["change_id"]]));
    assert_eq!(each(&changes, "undone"), json!([true, false]));
    assert_eq!(each(&changes, "tool"), json!(["update_session", "update_session"]));
    assert_mentions(changes[1]["did"].as_str().unwrap(), "title \"Mosses\" → \"Algae\"");
    let age = jiff::Timestamp::now().duration_since(changes[1]["time"].as_str().unwrap().parse().unwrap());
    assert!((0..600).contains(&age.as_secs()), "{age}");
    assert_eq!(desk.person().gets("list-my-changes")["changes"], changes);
    assert_eq!(agent.ok("list_my_changes", json!({"event_id": elsewhere["event"]}))["changes"], json!([]));
}

#[test]
fn a_change_belongs_to_its_user_on_its_site_whatever_the_token() {
    let desk = Desk::new();
    let change = undoing(&desk.agent(&[]).ok("update_session", desk.renaming("Algae")));
    let other_site = Proxy::start(lab().url());
    for stranger in [("INDICO_TOKEN", lab().token("manager")), ("INDICO_URL", other_site.url())] {
        let mut agent = desk.agent(&[stranger]);
        agent.fails("undo", change.clone(), "not_found");
        assert_eq!(agent.ok("list_my_changes", json!({}))["changes"], json!([]));
    }
    desk.agent(&[("INDICO_TOKEN", "")]).fails("list_my_changes", json!({}), "auth");

    let new_token = lab().fixture("replace_tokens", json!({"user_id": desk.scene["organiser"]}));
    desk.agent(&[]).fails("list_my_changes", json!({}), "auth");
    desk.agent(&[("INDICO_TOKEN", new_token.as_str().unwrap())]).ok("undo", change);
    assert_eq!(desk.title(), "Mosses");
}

#[test]
fn only_a_tokens_first_write_asks_whose_it_is_and_goes_ahead_without_an_answer() {
    let (desk, proxy) = (Desk::new(), Proxy::start(lab().url()));
    let who = Sighting { route: "GET /api/user/".to_owned(), nth: 0 };
    let rename = |title, plan| {
        proxy.arm(plan);
        let result = desk.agent(&[("INDICO_URL", proxy.url())]).ok("update_session", desk.renaming(title));
        (result["change_id"].clone(), proxy.seen().contains(&who))
    };
    let renamed = [rename("A", vec![(who.clone(), Fault::status(200))]), rename("B", vec![]), rename("C", vec![])];
    assert_eq!(renamed.each_ref().map(|(_, has_asked)| *has_asked), [true, true, false]);

    let new_token = lab().fixture("replace_tokens", json!({"user_id": desk.scene["organiser"]}));
    let mut agent = desk.agent(&[("INDICO_URL", proxy.url()), ("INDICO_TOKEN", new_token.as_str().unwrap())]);
    renamed.iter().rev().for_each(|(id, _)| drop(agent.ok("undo", json!({"change_id": id}))));
    assert_eq!(desk.title(), "Mosses");
}

#[test]
fn read_only_mode_and_toolsets_apply_to_an_undo() {
    let desk = Desk::new();
    let change = undoing(&desk.agent(&[]).ok("update_session", desk.renaming("Algae")));
    let mut reader = desk.agent(&[("INDICO_READ_ONLY", "1")]);
    assert_mentions(reader.fails("undo", change.clone(), "disabled"), "INDICO_READ_ONLY");
    assert_eq!(reader.ok("list_my_changes", json!({}))["changes"][0]["change_id"], change["change_id"]);
    let refusal = desk.agent(&[("INDICO_TOOLSETS", "rooms")]).fails("undo", change.clone(), "disabled");
    assert_mentions(refusal, "INDICO_TOOLSETS=rooms,agenda,");
    assert_eq!(desk.title(), "Algae");
    desk.agent(&[("INDICO_TOOLSETS", "agenda")]).ok("undo", change);
    assert_eq!(desk.title(), "Mosses");
}

#[test]
fn a_deletion_is_listed_as_final() {
    let desk = Desk::new();
    let mut agent = desk.agent(&[("INDICO_ALLOW_DELETE", "1")]);
    let talk = json!({"event_id": desk.scene["event"], "contribution_id": desk.scene["talk"]});
    let deleted = agent.ok("delete_contribution", talk);
    let listed = agent.ok("list_my_changes", json!({}))["changes"][0].take();
    assert!(deleted["change_id"].is_null() && listed["cannot_undo"] == deleted["cannot_undo"], "{listed}");
    assert_mentions(agent.fails("undo", undoing(&listed), "invalid_input"), deleted["cannot_undo"].as_str().unwrap());
}

#[test]
fn an_http_server_keeps_a_history_only_where_it_is_told_to() {
    let desk = Desk::new();
    let serve = |data_dir: &str| {
        let mut program = lab::program(PROGRAM, &[("INDICO_URL", lab().url()), ("INDICO_DATA_DIR", data_dir)]);
        HttpServer::start(program.env("XDG_DATA_HOME", desk.folder()))
    };
    let server = serve("");
    let caller = server.caller(&[("X-Indico-Token", desk.token())]);
    let result = caller.call("indico_update_session", desk.renaming("Algae")).ok();
    assert!(result["change_id"].is_null() && result["warnings"].is_null(), "{result}");
    assert_mentions(&result["cannot_undo"], "INDICO_DATA_DIR");
    assert!(!caller.request("tools/list", json!({})).to_string().contains("indico_undo"));
    assert_mentions(caller.call("indico_undo", json!({"change_id": "c1"})).error(), "[disabled]");
    assert!(!desk.folder().exists());

    let server = serve(desk.folder().to_str().unwrap());
    let [caller, stranger] = [desk.token(), lab().token("manager")].map(|it| server.caller(&[("X-Indico-Token", it)]));
    let change = undoing(&caller.call("indico_update_session", desk.renaming("Lichens")).ok());
    assert_mentions(stranger.call("indico_undo", change.clone()).error(), "[not_found]");
    caller.call("indico_undo", change).ok();
    assert_eq!(desk.title(), "Algae");
}

#[test]
fn processes_that_begin_one_history_together_lose_nothing() {
    let desk = Desk::new();
    let mut agents: Vec<_> = (0..8).map(|_| desk.agent(&[])).collect();
    let link =
        |nth| json!({"event_id": desk.scene["event"], "url": "https://example.org/", "title": format!("Link {nth}")});
    // The first link makes the event's folder.
    Agent::with(&[("INDICO_TOKEN", desk.token())]).ok("add_link", link(99));
    let calls: Vec<_> = agents.iter_mut().enumerate().map(|(nth, agent)| agent.begin("add_link", &link(nth))).collect();
    let results = agents.iter_mut().zip(calls).map(|(agent, call)| agent.mcp.response(call)["result"].take());
    let results: Vec<_> = results.map(|result| lab::ToolResult::from(result).ok()).collect();
    let listed = each(&desk.person().gets("list-my-changes")["changes"], "change_id");
    assert_eq!(listed.as_array().unwrap().len(), 8);
    assert!(results.iter().all(|result| listed.as_array().unwrap().contains(&result["change_id"])), "{results:#?}");
}

#[test]
fn a_change_that_is_under_way_is_listed_but_not_undone() {
    let (desk, proxy) = (Desk::new(), Proxy::start(lab().url()));
    let [mut writer, mut other] = [(); 2].map(|()| desk.agent(&[("INDICO_URL", proxy.url())]));
    proxy.stall_write(0);
    let call = writer.begin("update_session", &desk.renaming("Algae"));
    proxy.wait_until_stalled(1);
    let listed = other.ok("list_my_changes", json!({}))["changes"][0].take();
    assert_eq!(listed["state"], "unfinished");
    assert_mentions(other.fails("undo", undoing(&listed), "conflict"), "still at work");
    proxy.release();
    writer.mcp.response(call);
    other.ok("undo", undoing(&listed));
    assert_eq!(desk.title(), "Mosses");
}

#[test]
fn an_error_names_the_change_if_part_of_the_call_is_stored() {
    let (desk, proxy) = (Desk::new(), Proxy::start(lab().url()));
    let mut agent = desk.agent(&[("INDICO_URL", proxy.url())]);
    let (event, before) = (&desk.scene["event"], lab().essence(desk.scene["event"].clone()));
    let edit = json!({"event_id": event, "title": "Renamed", "room_name": "Greenhouse"});
    let saving = |form: &str| Sighting { route: format!("POST /event/#/manage/settings/{form}"), nth: 0 };

    proxy.arm(vec![(saving("data"), Fault::Refusal(403, "No."))]);
    let refusal = agent.fails("update_event", json!({"event_id": event, "title": "Renamed"}), "forbidden");
    assert!(!refusal.contains("undo"), "{refusal}");
    assert_eq!(agent.ok("list_my_changes", json!({}))["changes"], json!([]));

    proxy.arm(vec![(saving("data"), Fault::Refusal(403, "No."))]);
    let error = agent.fails("update_event", edit, "forbidden");
    assert_eq!(before.changed(&lab().essence(event.clone())), ["events.room_name"]);
    let listed = agent.ok("list_my_changes", json!({}))["changes"][0].take();
    assert_eq!(listed["state"], "failed");
    assert_mentions(error, &format!("undo with change_id {}", listed["change_id"].as_str().unwrap()));
    agent.ok("undo", undoing(&listed));
    assert_eq!(before.diff(&lab().essence(event.clone())), []);
}

#[test]
fn a_call_whose_write_was_lost_does_not_take_its_retry_for_its_own() {
    let (desk, proxy) = (Desk::new(), Proxy::start(lab().url()));
    let mut agent = desk.agent(&[("INDICO_URL", proxy.url())]);
    let session = json!({"event_id": desk.scene["event"], "title": "Algae"});
    let creating = Sighting { route: "POST /event/#/manage/timetable/add-session".to_owned(), nth: 0 };
    proxy.arm(vec![(creating, Fault::Reset)]);
    agent.fails("create_session", session.clone(), "unknown_outcome");
    let lost = agent.ok("list_my_changes", json!({}))["changes"][0].take();
    let retry = agent.ok("create_session", session);
    agent.cannot_undo(&lost, &desk.scene["event"], &[retry["change_id"].as_str().unwrap()]);
    agent.ok("undo", undoing(&retry));
    assert_mentions(&agent.ok("undo", undoing(&lost))["warnings"], "nothing to take back");
}

#[test]
fn the_history_is_private_and_is_erased_after_thirty_days() {
    let desk = Desk::new();
    let mut agent = desk.agent(&[]);
    let old = agent.ok("update_session", desk.renaming("Hornworts"));
    let recent = agent.ok(
        "update_session",
        json!({"event_id": desk.scene["event"], "session_id": desk.scene["secret_session"], "code": "F"}),
    );
    for path in files_in(&desk.folder()).into_iter().chain([desk.folder()]) {
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o077, 0, "{}", path.display());
    }
    assert!(desk.holds("Hornworts") && !desk.holds(desk.token().trim_start_matches("indp_")));

    for (change, hours) in [(&old, 30 * 24 + 1), (&recent, 30 * 24 - 1)] {
        let update = "update changes set time = time - 3600 * ?2 where id = ?1";
        Connection::open(desk.file()).unwrap().execute(update, (change["change_id"].as_str(), hours)).unwrap();
    }
    agent.fails("undo", undoing(&old), "not_found");
    assert!(!desk.holds("Hornworts"));
    agent.ok("undo", undoing(&recent));
}
