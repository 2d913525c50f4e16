//! The way through the browser: who may be sent where, and what the user is shown.

use crate::oauth::browser::{Browser, query_of};
use crate::oauth::service::{CALLBACK, CLIENT_STATE, Service};
use crate::oauth::{retitling, tokens_of};
use crate::support::*;

#[test]
fn only_listed_places_can_be_registered() {
    let list = "Chat.example.org, https://talk.example.org:8443/callback, zed://";
    let (usual, own) = (Service::start(&[]), Service::start(&[("INDICO_OAUTH_REDIRECT_HOSTS", list)]));
    for (redirect, statuses) in [
        (CALLBACK, [201, 400]),
        ("http://localhost:6274/callback", [201, 400]),
        ("http://[::1]/callback?tab=1", [201, 400]),
        ("cursor://anysphere.cursor-mcp/oauth/callback", [201, 400]),
        ("https://chat.example.org/callback", [400, 201]),
        ("https://talk.example.org:8443/other", [400, 201]),
        ("zed://callback", [400, 201]),
        ("https://talk.example.org/callback", [400, 400]),
        ("http://chat.example.org/callback", [400, 400]),
        ("https://claude.ai.example.net/", [400, 400]),
        ("https://sub.claude.ai/", [400, 400]),
        ("https://claude.ai@example.net/", [400, 400]),
        ("https://example.net\\@claude.ai/", [400, 400]),
        ("https://claude.ai/#part", [400, 400]),
        ("blob:https://claude.ai/1", [400, 400]),
        ("javascript://localhost/%0aalert(1)", [400, 400]),
        (&format!("https://claude.ai/{}", "x".repeat(400)), [400, 400]),
    ] {
        let status = |service: &Service| service.register(json!({"redirect_uris": [redirect]})).status;
        assert_eq!([&usual, &own].map(status), statuses, "{redirect}");
    }
    let mixed = usual.register(json!({"redirect_uris": ["https://example.net/", CALLBACK]}));
    assert_eq!(mixed.json()["redirect_uris"], json!([CALLBACK]));
    usual.register(json!({"redirect_uris": CALLBACK})).assert_is_error(400, "invalid_client_metadata");
    usual.register(json!({"redirect_uris": vec![CALLBACK; 100]})).assert_is_error(400, "invalid_client_metadata");
    // A client from before the list changed.
    own.client_with_id(usual.client().id).refresh(&json!("any")).assert_is_error(401, "invalid_client");
}

#[test]
fn a_bad_client_or_redirect_gets_a_page_and_other_faults_go_back_to_the_client() {
    let service = Service::start(&[]);
    let (client, mut browser) = (service.client(), service.browser());
    for (changes, words) in [
        (json!({"client_id": "unknown"}), "does not know the client"),
        (json!({"client_id": null}), "client_id"),
        (json!({"redirect_uri": "https://example.net/", "code_challenge": null}), "INDICO_OAUTH_REDIRECT_HOSTS"),
        (json!({"redirect_uri": format!("{CALLBACK}/more")}), "not registered"),
        (json!({"redirect_uri": "http://localhost:1/"}), "not registered"),
        (json!({"state": "x".repeat(1201)}), "state"),
    ] {
        browser.get(&client.page(changes)).assert_is_error_page(words);
    }
    browser.get(&format!("{}&redirect_uri=cursor://a", client.page(json!({})))).assert_is_error_page("twice");
    for (changes, error) in [
        (json!({"code_challenge": null}), "invalid_request"),
        (json!({"code_challenge_method": "plain"}), "invalid_request"),
        (json!({"code_challenge_method": null}), "invalid_request"),
        (json!({"response_type": "token"}), "unsupported_response_type"),
        (json!({"resource": "https://other.example.org/mcp"}), "invalid_target"),
        (json!({"resource": service.at("/other")}), "invalid_target"),
    ] {
        let answer = query_of(&browser.get(&client.page(changes)).location());
        assert_eq!((&answer["error"], &answer["state"]), (&json!(error), &json!(CLIENT_STATE)));
    }
    for resource in [Value::Null, json!(service.origin), json!("HTTPS://MCP.example.org:443/mcp/")] {
        assert_eq!(browser.get(&client.page(json!({"resource": resource, "redirect_uri": null}))).status, 200);
    }
}

#[test]
fn the_longest_state_and_redirect_get_through_on_any_port_of_loopback() {
    let service = Service::start(&[]);
    let (path, state) = ("p".repeat(370), "s".repeat(1200));
    let registered = service.register(json!({"redirect_uris": [format!("http://127.0.0.1/{path}?tab=1")]})).json();
    let (client, redirect) =
        (service.client_with_id(registered["client_id"].clone()), format!("http://127.0.0.1:4567/{path}?tab=1"));
    let answer = service.browser().signs_in(&client.page(json!({"redirect_uri": redirect, "state": state})));
    assert!(answer.starts_with(&format!("{redirect}&code=")), "{answer}");
    assert_eq!(query_of(&answer)["state"], state);
    assert_eq!(client.redeem(&query_of(&answer)["code"], json!({"redirect_uri": redirect})).status, 200);
}

#[test]
fn each_step_counts_only_in_the_browser_that_was_asked_and_for_ten_minutes() {
    let service = Service::start(&[]);
    let (client, mut first, mut second) = (service.client(), service.browser(), service.browser());
    let (deciding, coming_back) = (service.at("/oauth/authorize"), service.at("/oauth/callback"));
    let page = first.get(&client.page(json!({})));
    assert_mentions_all(page.header("set-cookie"), &["__Host-", "Secure", "HttpOnly", "SameSite=Lax"]);
    assert_mentions_all(page.header("content-security-policy"), &["default-src 'none'", "frame-ancestors 'none'"]);
    let headers = ["x-frame-options", "cache-control", "access-control-allow-origin"].map(|name| page.header(name));
    assert_eq!(headers, ["DENY", "no-store", ""]);
    let asked = json!(page.input("asked"));
    let allow =
        |browser: &mut Browser, asked: &Value| browser.post(&deciding, &json!({"asked": asked, "allow": "write"}));

    allow(&mut second, &asked).assert_is_error_page("another browser");
    // Now Indico would no longer ask the second user, whose browser has a cookie of its own.
    client.tokens(&mut second);
    allow(&mut second, &asked).assert_is_error_page("another browser");
    allow(&mut first, &service.aged("consent", &asked, 600)).assert_is_error_page("ten minutes");
    // Another sign-in in another tab does not spoil this one.
    first.get(&service.client().page(json!({})));
    let at_indico = allow(&mut first, &service.aged("consent", &asked, 400)).location();

    let seconds_answer = second.walks(&at_indico, |next| next.starts_with(&coming_back));
    second.get(&seconds_answer).assert_is_error_page("another browser");
    let answer = query_of(&first.walks(&at_indico, |next| next.starts_with(&coming_back)));
    let mut come_back = |code: &Value, state: &Value| {
        first.get(&format!("{coming_back}?code={}&state={}", code.as_str().unwrap(), state.as_str().unwrap()))
    };
    for state in [json!("wrong"), service.aged("state", &answer["state"], 600), asked] {
        come_back(&answer["code"], &state).assert_is_error_page("ten minutes");
    }

    // Neither at Indico nor here is a code of any use outside its own sign-in.
    let stolen = query_of(&second.walks(&client.page(json!({})), |next| next.starts_with(&coming_back)))["code"].take();
    let direct = json!({
        "grant_type": "authorization_code", "client_id": service.application["client_id"], "code": stolen,
        "redirect_uri": coming_back, "code_verifier": client.verifier,
    });
    second.post(&format!("{}/oauth/token", lab().url()), &direct).assert_is_error(400, "invalid_grant");
    let planted = query_of(&come_back(&stolen, &answer["state"]).location());
    client.redeem(&planted["code"], json!({})).assert_is_error(400, "invalid_grant");

    let code = query_of(&come_back(&answer["code"], &answer["state"]).location())["code"].take();
    assert_eq!(service.user_of(&client.redeem(&code, json!({})).json()["access_token"]), first.user["user_id"]);
}

#[test]
fn the_server_the_client_and_the_user_can_each_keep_a_sign_in_to_reading() {
    for (read_only, scope, button) in [("1", "read write", "write"), ("0", "read", "write"), ("0", "write", "read")] {
        let service = Service::start(&[("INDICO_READ_ONLY", read_only)]);
        let (client, mut browser) = (service.client(), service.browser());
        let page = client.page(json!({"scope": scope}));
        assert_eq!(browser.get(&page).body.contains("change nothing"), button == "write");
        browser.presses[0] = json!({"allow": button});
        let tokens = client.redeem(&query_of(&browser.signs_in(&page))["code"], json!({})).json();
        assert_eq!(tokens["scope"], "read");
        assert_eq!(tokens_of(&browser.user), json!(["read:everything read:legacy_api"]));

        if button == "read" {
            let caller = service.caller(&tokens["access_token"]);
            let failure = caller.call("indico_update_contribution", retitling(&browser.user)).error();
            assert!(failure.contains("Sign in again") && !failure.contains("user/tokens"), "{failure}");
            caller.call("indico_whoami", json!({})).ok();
        }
    }
}
