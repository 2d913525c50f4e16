//! Signing in once, and working with no variables after it.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use lab::{Mcp, Proxy};
use tempfile::TempDir;

use crate::support::*;

/// Someone with a home of their own, and no keyring.
struct Newcomer(TempDir);

impl Newcomer {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn signed_in(token: &str, flags: &str) -> Self {
        let newcomer = Self::new();
        newcomer.signs_in(lab().url(), token, flags);
        newcomer
    }

    fn signs_in(&self, link: &str, token: &str, flags: &str) -> Value {
        self.shell().gets(&format!("login '{link}' --with-token {flags} <<END\n{token}\nEND"))
    }

    fn data_dir(&self) -> PathBuf {
        self.0.path().join("data")
    }

    fn shell(&self) -> Person {
        Person::without_settings()
            .with("HOME", self.0.path().display())
            .with("INDICO_DATA_DIR", self.data_dir().display())
    }

    fn client(&self) -> Mcp {
        Mcp::start(PROGRAM, &[("INDICO_DATA_DIR", self.data_dir().to_str().unwrap())])
    }

    fn files_with(&self, secret: &str) -> Vec<PathBuf> {
        let has_it = |file: &PathBuf| String::from_utf8_lossy(&std::fs::read(file).unwrap()).contains(secret);
        files_under(self.0.path()).into_iter().filter(has_it).collect()
    }
}

fn files_under(path: &Path) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries.flat_map(|entry| files_under(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.to_owned()],
    }
}

fn offers(client: &mut Mcp, tool: &str) -> bool {
    client.list_tools().iter().any(|it| it["name"] == format!("indico_{tool}"))
}

fn manager() -> &'static str {
    lab().token("manager")
}

fn is_manager(whoami: &Value) -> bool {
    whoami.to_string().contains(lab().seed()["users"]["manager"]["email"].as_str().unwrap())
}

#[test]
fn any_link_on_the_site_signs_in_for_the_command_line_and_for_a_client() {
    let event = &lab().seed()["protected"]["event_id"];
    let site = lab().url();
    let links = [site.to_owned(), format!("<{site}/event/{event}/timetable/?view=x#2>"), format!("{site}/rooms/book")];
    for link in links {
        let user = Newcomer::new();
        assert_eq!(user.signs_in(&link, manager(), "")["instances"][0]["url"], format!("{site}/"));
        assert_eq!(user.shell().gets(&format!("get-event {event}"))["event_id"], *event);
        assert!(is_manager(&user.client().call("indico_whoami", json!({})).ok()));
    }
}

#[test]
fn the_token_is_in_one_file_that_only_the_user_can_read() {
    let user = Newcomer::signed_in(manager(), "");
    let [file] = &user.files_with(manager())[..] else { panic!("{:?}", user.files_with(manager())) };
    let mode = |path: &Path| path.metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!([mode(file), mode(file.parent().unwrap()), mode(&user.data_dir())], [0o600, 0o700, 0o700]);
    for line in ["settings", "config claude-desktop", "doctor"] {
        let Ran { out, err, code } = user.shell().runs(line);
        assert!(code == Some(0) && !format!("{out}{err}").contains(manager()), "{line}: {err}");
    }
}

#[test]
fn an_agent_cannot_read_the_token_from_an_upload_folder_that_holds_it() {
    let user = Newcomer::signed_in(manager(), "--upload-dir '~'");
    let (file, link) = (user.files_with(manager()).remove(0), user.0.path().join("notes.txt"));
    std::os::unix::fs::symlink(&file, &link).unwrap();
    for path in [file, link] {
        assert_mentions(user.client().call("indico_read_material", json!({"file_path": path})).error(), "tokens");
    }
}

#[test]
fn a_wrong_token_link_or_flag_stores_nothing_and_keeps_the_sign_in_that_works() {
    let (user, site) = (Newcomer::signed_in(manager(), ""), lab().url());
    let attempt =
        |line: String, token: &str, code| user.shell().fails(&format!("{line} --with-token <<END\n{token}\nEND"), code);
    attempt(format!("login {site}"), "indp_mistyped", 4);
    attempt(format!("login {site}"), "", 4);
    assert_mentions(attempt(format!("login {site} --toolsets room"), lab().token("reader"), 2), "room");
    assert!(!attempt("login indp_secret".to_owned(), "", 2).contains("secret"));
    assert_mentions(user.shell().fails(&format!("login {site} </dev/null"), 2), "--with-token");
    assert!(is_manager(&user.shell().gets("whoami")));
}

#[test]
fn a_scope_that_the_token_lacks_is_named() {
    let (user, token) = (Newcomer::new(), lab().token("manager_read_only"));
    assert_mentions(&user.signs_in(lab().url(), token, "")["warnings"], "full:everything");
    assert_eq!(user.signs_in(lab().url(), token, "--read-only")["warnings"], Value::Null);
}

#[test]
fn an_organiser_at_a_terminal_gets_all_toolsets_and_a_download_folder_but_no_deleting_or_uploading() {
    let user = Newcomer::new();
    let script = [("[1/2]", "both"), ("[1/2]", "2"), ("folder]", ""), ("unseen", "indp_slip"), ("unseen", manager())];
    let (browser, opened) = (user.0.path().join("browser"), user.0.path().join("browser.opened"));
    std::fs::write(&browser, "#!/bin/sh\necho \"$1\" > \"$0.opened\"\n").unwrap();
    std::fs::set_permissions(&browser, PermissionsExt::from_mode(0o700)).unwrap();
    let ran = user.shell().with("BROWSER", browser.display()).converses(&format!("login {}", lab().url()), &script);
    assert!(ran.code == Some(0) && !ran.out.contains("indp_"), "{}", ran.out);
    assert_mentions_all(&ran.out, &["read:legacy_api", "full:everything"]);
    assert_eq!(std::fs::read_to_string(opened).unwrap().trim(), format!("{}/user/tokens/", lab().url()));

    let mut client = user.client();
    let tools = ["email_people", "export_file", "delete_event", "upload_file"];
    assert_eq!(tools.map(|tool| offers(&mut client, tool)), [true, true, false, false]);
    let calendar = json!({"what": "calendar", "event_id": lab().seed()["chicago"]["event_id"]});
    client.call("indico_export_file", calendar).ok();
    assert_eq!(files_under(&user.0.path().join("Downloads/Indico")).len(), 1);
}

#[test]
fn a_reader_at_a_terminal_is_asked_for_reading_scopes_and_cannot_write() {
    let user = Newcomer::new();
    let script = [("[1/2]", "1"), ("folder]", "n"), ("unseen", lab().token("manager_read_only"))];
    let ran = user.shell().converses(&format!("login {}", lab().url()), &script);
    assert!(ran.code == Some(0) && ran.out.contains("read:everything") && !ran.out.contains("full:"), "{}", ran.out);
    assert_eq!(
        ["search", "update_event", "export_file"].map(|it| offers(&mut user.client(), it)),
        [true, false, false]
    );
    assert_mentions(user.shell().fails("update-event 7 --title X", 9), "indico-mcp settings --read-only");
}

#[test]
fn stored_toolsets_bind_an_agent_and_not_the_command_line() {
    let user = Newcomer::signed_in(manager(), "--toolsets events");
    assert!(!offers(&mut user.client(), "get_timetable"));
    user.shell().gets(&format!("list-tracks {}", lab().seed()["chicago"]["event_id"]));
}

#[test]
fn a_setting_is_changed_and_taken_back_without_the_token() {
    let user = Newcomer::signed_in(manager(), "");
    user.shell().gets("settings --allow-delete --download-dir '~/saved'");
    std::fs::remove_dir(user.0.path().join("saved")).unwrap();
    assert_eq!(["delete_event", "export_file"].map(|it| offers(&mut user.client(), it)), [true, true]);
    user.shell().fails("settings --allow-delete false --timeout soon", 2);
    assert!(offers(&mut user.client(), "delete_event"));
    assert_eq!(user.shell().gets("settings --allow-delete false --download-dir ''")["settings"], Value::Null);
}

#[test]
fn with_an_instance_in_the_environment_or_over_http_nothing_stored_is_used() {
    let user = Newcomer::signed_in(manager(), "--allow-delete");
    let by_variable = user.shell().with("INDICO_URL", lab().url());
    assert!(!is_manager(&by_variable.gets("whoami")));
    assert_mentions(by_variable.fails("delete-event 7", 9), "INDICO_ALLOW_DELETE");
    assert_mentions(user.shell().fails("--transport http --port 0", 2), "INDICO_URL");
}

#[test]
fn each_token_goes_only_to_its_own_instance() {
    let (user, other) = (Newcomer::signed_in(manager(), ""), Proxy::start(lab().url()));
    let names = each(&user.signs_in(other.url(), lab().token("reader"), "")["instances"], "name");
    assert_ne!(names[0], names[1]);
    user.shell().fails("whoami", 2);
    assert!(is_manager(&user.shell().gets(&format!("whoami --instance {}", lab().url()))));
    assert!(!is_manager(&user.shell().gets(&format!("whoami --instance {}", other.url()))));

    user.shell().gets(&format!("settings --default-instance {}", other.url()));
    assert!(!is_manager(&user.shell().gets("whoami")));
    user.shell().gets(&format!("logout {}/event/7/", other.url()));
    assert!(is_manager(&user.shell().gets("whoami")));

    let file = user.data_dir().join("settings.json");
    std::fs::write(&file, std::fs::read_to_string(&file).unwrap().replace(lab().url(), other.url())).unwrap();
    user.shell().fails("whoami", 4);
}

#[test]
fn logout_forgets_the_token_the_settings_and_the_text_of_files_and_a_running_server_follows() {
    let user = Newcomer::signed_in(manager(), "--allow-delete");
    let event = lab().fixture("event", json!({"files": [{"title": "notes.txt", "content": "quokka census"}]}));
    let mut client = user.client();
    client.call("indico_search", json!({"event_id": event["event_id"], "query": "quokka", "inside_files": true})).ok();
    assert_eq!(user.files_with("quokka").len(), 1);

    assert_mentions(&user.shell().gets("logout")["warnings"], "user/tokens/");
    assert_eq!([user.files_with("quokka"), user.files_with(manager())].concat(), Vec::<PathBuf>::new());
    assert_mentions(client.call("indico_whoami", json!({})).error(), "indico-mcp login");
    assert_mentions(user.shell().fails("whoami", 2), "login");

    assert_eq!(user.signs_in(lab().url(), lab().token("reader"), "")["settings"], Value::Null);
    assert!(!is_manager(&client.call("indico_whoami", json!({})).ok()));
}

#[test]
fn a_public_link_needs_no_settings_on_the_command_line_and_gets_no_token() {
    let elsewhere = Proxy::start(lab().url());
    let link = |event: &str| format!("{}/event/{}/", elsewhere.url(), lab().seed()[event]["event_id"]);
    let (stranger, user) = (Newcomer::new(), Newcomer::signed_in(manager(), ""));
    for person in [stranger.shell(), user.shell()] {
        assert_eq!(person.gets(&format!("get-event {}", link("chicago")))["title"], lab().seed()["chicago"]["title"]);
        assert_mentions(person.fails(&format!("get-event {}", link("protected")), 5), "indico-mcp login");
    }
    assert_mentions(
        user.client().call("indico_get_event", json!({"event_id": link("chicago")})).error(),
        "invalid_input",
    );
}
