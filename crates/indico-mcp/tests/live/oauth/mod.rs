//! Signing in through Indico's OAuth, as far as its release matters. The rest is in `once::oauth`.

pub mod browser;
mod login;
pub mod service;

use crate::support::*;
use browser::query_of;
use service::{CALLBACK, CLIENT_STATE, Service};

/// The scopes of each token that Indico holds for this user.
pub fn tokens_of(user: &Value) -> Value {
    let rows = lab().sql(&format!(
        "select array_to_string(token.scopes, ' ') as scopes from oauth.tokens token
         join oauth.application_user_links link on link.id = token.app_user_link_id
         where link.user_id = {} order by token.id",
        user["user_id"]
    ));
    each(&json!(rows), "scopes")
}

/// A call that retitles a talk in a new event of this user's.
pub fn retitling(user: &Value) -> Value {
    let event = lab().fixture("event", json!({"manager_id": user["user_id"], "entries": [{"title": "Opening"}]}));
    let talk = &event["talks"]["Opening"]["contribution_id"];
    json!({"event_id": event["event_id"], "contribution_id": talk, "title": "Welcome"})
}

#[track_caller]
pub fn assert_was_done_by(retitling: &Value, user: &Value) {
    let title = stored(&format!("select title from events.contributions where id = {}", retitling["contribution_id"]));
    let last = format!("select user_id from events.logs where event_id = {} order by id desc", retitling["event_id"]);
    assert_eq!((title, &stored(&format!("{last} limit 1"))), (json!("Welcome"), &user["user_id"]));
}

#[test]
fn a_user_signs_in_across_replicas_writes_as_themselves_and_refreshes_until_they_revoke() {
    let service = Service::start(&[]);
    let (client, mut browser) = (service.client(), service.browser());
    let user = browser.user.clone();

    let answer = browser.signs_in(&client.page(json!({"scope": "read write offline_access"})));
    assert!(answer.starts_with(&format!("{CALLBACK}?")), "{answer}");
    let answer = query_of(&answer);
    assert_eq!((&answer["state"], &answer["iss"]), (&json!(CLIENT_STATE), &json!(service.origin)));
    assert_eq!(browser.forms, ["our consent", "password", "Indico's consent"]);
    let granted = client.redeem(&answer["code"], json!({}));
    let tokens = granted.json();
    assert_eq!(granted.header("cache-control"), "no-store");
    assert_eq!((&tokens["expires_in"], &tokens["scope"]), (&json!(600), &json!("read write")), "{tokens}");
    client.redeem(&answer["code"], json!({})).assert_is_error(400, "invalid_grant");

    let edit = retitling(&user);
    service.caller(&tokens["access_token"]).call("indico_update_contribution", edit.clone()).ok();
    assert_was_done_by(&edit, &user);

    let indicos = service.unseal("access", &tokens["access_token"])["value"]["token"].as_str().unwrap().to_owned();
    let before = lab().requests_by(&indicos).len();
    let renewed = client.refresh(&tokens["refresh_token"]).json();
    assert_eq!(service.status_for(&renewed["access_token"]), 200);
    assert_eq!(lab().requests_by(&indicos).len(), before + 1);
    assert_eq!(service.user_of(&renewed["access_token"]), user["user_id"]);
    assert_eq!(tokens_of(&user), json!(["full:everything read:legacy_api"]));

    let revoking = format!("{}/user/applications/{}/revoke", lab().url(), service.application["id"]);
    let page = browser.get(&format!("{}/user/applications/", lab().url())).body;
    let csrf = regex_lite::Regex::new(r#"id="csrf-token" content="([^"]+)""#).unwrap().captures(&page).unwrap();
    browser.post(&revoking, &json!({"csrf_token": &csrf[1]}));
    let caller = service.caller(&renewed["access_token"]);
    let failure = caller.call("indico_get_event", json!({"event_id": edit["event_id"]})).error();
    assert!(failure.starts_with("[auth]") && failure.contains("sign in again"), "{failure}");
    assert!(!failure.contains("INDICO_TOKEN"), "{failure}");
    assert_eq!(caller.post("tools/list", json!({})).unwrap().0, 401);
    client.refresh(&renewed["refresh_token"]).assert_is_error(400, "invalid_grant");
    assert_eq!(service.user_of(&client.tokens(&mut browser)["access_token"]), user["user_id"]);

    let secret = service.application["client_secret"].as_str().unwrap().to_owned();
    let logs = service.logs().concat();
    assert_mentions(&logs, "oauth/token");
    let seen = format!("{answer} {tokens} {renewed} {failure} {logs}");
    assert!(!seen.contains(&indicos) && !seen.contains(&secret) && !logs.contains("v4.local"), "{seen}");
}

#[test]
fn a_client_revokes_its_own_sign_in_and_no_other() {
    let service = Service::start(&[]);
    let (client, other, mut browser) = (service.client(), service.client(), service.browser());
    let (tokens, others) = (client.tokens(&mut browser), other.tokens(&mut browser));
    // Indico asked only for the first client.
    assert_eq!(browser.forms, ["our consent", "password", "Indico's consent", "our consent"]);

    for token in [&others["refresh_token"], &others["access_token"], &json!("nonsense"), &tokens["refresh_token"]] {
        assert_eq!(client.revoke(token).status, 200);
    }
    client.refresh(&tokens["refresh_token"]).assert_is_error(400, "invalid_grant");
    assert_eq!(other.refresh(&others["refresh_token"]).status, 200);
    assert_eq!(other.revoke(&others["access_token"]).status, 200);
    assert_eq!(tokens_of(&browser.user), json!([]));
}

#[test]
fn a_wrong_secret_of_the_application_is_the_administrators_fault() {
    let service = Service::start(&[("INDICO_OAUTH_CLIENT_SECRET", "0b7e7a0e-0000-4000-8000-000000000000")]);
    let client = service.client();
    client.redeem(&client.code(&mut service.browser()), json!({})).assert_is_error(500, "server_error");
    assert_mentions(service.logs().concat(), "INDICO_OAUTH_CLIENT_SECRET");
}

#[test]
fn a_refusal_on_either_page_reaches_the_client() {
    let service = Service::start(&[]);
    let mut browser = service.browser();
    for (presses, forms) in [([json!({"refuse": ""}), json!({})], 1), ([json!({"allow": "write"}), json!({})], 4)] {
        browser.presses = presses;
        let answer = query_of(&browser.signs_in(&service.client().page(json!({}))));
        assert_eq!((&answer["error"], &answer["code"]), (&json!("access_denied"), &Value::Null));
        assert_eq!((&answer["state"], &answer["iss"]), (&json!(CLIENT_STATE), &json!(service.origin)));
        assert_eq!(browser.forms.len(), forms);
    }
}
