//! `login --client-id`.

use std::io::{BufRead, BufReader, Read};
use std::net::TcpListener;
use std::process::Stdio;

use tempfile::TempDir;

use super::browser::{Browser, query_of};
use super::{assert_was_done_by, retitling, tokens_of};
use crate::support::*;

/// `visit` gets the address that the program shows, and the program's callback.
fn login(flags: &str, is_public: bool, visit: impl FnOnce(&str, &str)) -> (Ran, Person, TempDir) {
    let home = TempDir::new().unwrap();
    let person = Person::without_settings()
        .with("HOME", home.path().display())
        .with("INDICO_DATA_DIR", home.path().join("data").display())
        .with("BROWSER", "true");
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let callback = format!("http://localhost:{port}/callback");
    let application = lab().fixture("oauth_application", json!({"callback": callback, "is_public": is_public}));
    let line =
        format!("login {}/category/0/ --client-id {} --callback-port {port}", lab().url(), application["client_id"]);
    let mut command = person.command(&format!("{line} {flags}"));
    let mut program = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let (mut told, mut said) = (BufReader::new(program.stderr.take().unwrap()), String::new());
    while !said.contains("code_challenge") {
        assert_ne!(told.read_line(&mut said).unwrap(), 0, "{said}");
    }
    visit(said.lines().last().unwrap(), &callback);
    told.read_to_string(&mut said).unwrap();
    (Ran { err: said, ..program.wait_with_output().unwrap().into() }, person, home)
}

fn goes_through(browser: &mut Browser, page: &str, callback: &str) {
    let answer = browser.walks(page, |next| next.starts_with(callback));
    assert_mentions(browser.get(&answer).body, "terminal");
}

#[test]
fn the_browser_signs_in_and_a_visit_with_another_state_changes_nothing() {
    let mut browser = Browser::new(None);
    let (ran, person, _home) = login("", true, |page, callback| {
        for query in ["code=planted&state=wrong", "error=access_denied&state=wrong", "code=planted"] {
            assert_eq!(browser.get(&format!("{callback}?{query}")).status, 400);
        }
        goes_through(&mut browser, page, callback);
    });
    assert_eq!(ran.code, Some(0), "{}", ran.err);
    assert_mentions(&ran.out, browser.user["email"].as_str().unwrap());
    assert!(!ran.out.contains("indo_") && !ran.err.contains("indo_") && !ran.out.contains("warnings"), "{}", ran.out);

    let edit = retitling(&browser.user);
    let (event, talk) = (&edit["event_id"], &edit["contribution_id"]);
    person.gets(&format!("update-contribution --event-id {event} --contribution-id {talk} --title Welcome"));
    assert_was_done_by(&edit, &browser.user);

    lab().sql(&format!("delete from oauth.application_user_links where user_id = {}", browser.user["user_id"]));
    assert_mentions(person.runs("whoami").err, "--client-id");
    assert_mentions(person.gets("logout"), "/user/applications/");
}

#[test]
fn one_who_only_reads_gets_a_token_that_cannot_write() {
    let mut browser = Browser::new(None);
    let (ran, ..) = login("--read-only", true, |page, callback| goes_through(&mut browser, page, callback));
    assert_eq!(ran.code, Some(0), "{}", ran.err);
    assert_eq!(tokens_of(&browser.user), json!(["read:everything read:legacy_api"]));
}

#[test]
fn a_refusal_a_wrong_code_and_an_application_without_pkce_store_nothing() {
    let mut browser = Browser::new(None);
    let without_pkce = login("", false, |page, callback| goes_through(&mut browser, page, callback));
    browser.presses[1] = json!({});
    let refused = login("", true, |page, callback| goes_through(&mut browser, page, callback));
    let wrong = login("", true, |page, callback| {
        browser.get(&format!("{callback}?code=wrong&state={}", query_of(page)["state"].as_str().unwrap()));
    });
    for ((ran, _, home), words) in [(without_pkce, "Allow PKCE flow"), (refused, "access_denied"), (wrong, "refuses")] {
        assert_ne!(ran.code, Some(0));
        assert_mentions_all(ran.err.lines().last().unwrap(), &["[auth]", words]);
        assert!(!home.path().join("data/settings.json").exists());
    }
}
