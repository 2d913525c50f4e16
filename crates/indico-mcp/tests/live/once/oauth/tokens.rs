//! Codes and tokens that are wrong, old, or someone else's.

use base64::prelude::{BASE64_STANDARD, Engine};
use lab::Proxy;

use crate::oauth::browser::{FORM, encoded, query_of};
use crate::oauth::service::Service;
use crate::support::*;

const DAY: i64 = 86_400;

#[test]
fn a_code_needs_its_client_verifier_redirect_and_resource_within_five_minutes() {
    let service = Service::start(&[]);
    let (client, other) = (service.client(), service.client());
    let code = client.code(&mut service.browser());
    for (changes, error) in [
        (json!({"client_id": other.id}), "invalid_grant"),
        (json!({"code_verifier": other.verifier}), "invalid_grant"),
        (json!({"code_verifier": "short"}), "invalid_grant"),
        (json!({"code_verifier": "x".repeat(129)}), "invalid_grant"),
        (json!({"code_verifier": null}), "invalid_request"),
        (json!({"redirect_uri": "https://claude.ai/other"}), "invalid_grant"),
        (json!({"resource": "https://other.example.org/mcp"}), "invalid_target"),
        (json!({"code": service.aged("code", &code, 300)}), "invalid_grant"),
        (json!({"code": service.unseal("code", &code)["value"]["code"]}), "invalid_grant"),
        (json!({"grant_type": "password"}), "unsupported_grant_type"),
    ] {
        client.redeem(&code, changes).assert_is_error(400, error);
    }
    client.redeem(&code, json!({"client_id": "unknown"})).assert_is_error(401, "invalid_client");
    assert_eq!(client.redeem(&service.aged("code", &code, 200), json!({})).status, 200);
}

#[test]
fn tokens_run_out_and_each_acts_as_its_own_user() {
    let service = Service::start(&[]);
    let (client, mut browsers) = (service.client(), [service.browser(), service.browser()]);
    let tokens = browsers.each_mut().map(|browser| client.tokens(browser));
    for who in [0, 0, 1, 1] {
        assert_eq!(service.user_of(&tokens[who]["access_token"]), browsers[who].user["user_id"]);
    }
    let (access, refresh) = (&tokens[0]["access_token"], &tokens[0]["refresh_token"]);
    assert_eq!([400, 600].map(|age| service.status_for(&service.aged("access", access, age))), [200, 401]);
    let mut changed = access.as_str().unwrap().to_owned();
    changed.replace_range(60..61, if &changed[60..61] == "A" { "B" } else { "A" });
    assert_eq!(service.status_for(&json!(changed)), 401);

    let renewed = client.refresh(&service.aged("refresh", refresh, 29 * DAY)).json();
    client.refresh(&service.aged("refresh", &renewed["refresh_token"], DAY)).assert_is_error(400, "invalid_grant");
    service.client().refresh(refresh).assert_is_error(400, "invalid_grant");

    lab().sql(&format!("update users.users set is_blocked = true where id = {}", browsers[0].user["user_id"]));
    client.refresh(refresh).assert_is_error(400, "invalid_grant");
    assert_eq!(client.refresh(&tokens[1]["refresh_token"]).status, 200);
    lab().sql(&format!("update oauth.applications set is_enabled = false where id = {}", service.application["id"]));
    client.refresh(&tokens[1]["refresh_token"]).assert_is_error(400, "invalid_grant");
}

#[test]
fn no_sealed_value_stands_in_for_another_kind_or_works_on_another_server() {
    let service = Service::start(&[]);
    let (client, mut browser) = (service.client(), service.browser());
    let tokens = client.tokens(&mut browser);
    let asked = json!(browser.get(&client.page(json!({}))).input("asked"));
    let at_indico = browser.post(&service.at("/oauth/authorize"), &json!({"asked": asked, "allow": "write"}));
    let values = [
        ("client", client.id.clone()),
        ("consent", asked),
        ("state", query_of(&at_indico.location())["state"].take()),
        ("code", client.code(&mut browser)),
        ("access", tokens["access_token"].clone()),
        ("refresh", tokens["refresh_token"].clone()),
    ];
    let mut is_taken_as = |kind: &str, value: &Value| match kind {
        "client" => browser.get(&client.page(json!({"client_id": value}))).status == 200,
        "consent" => browser.post(&service.at("/oauth/authorize"), &json!({"asked": value})).status == 303,
        "state" => {
            browser.get(&service.at(&format!("/oauth/callback?{}", encoded(&json!({"state": value}))))).status == 303
        }
        "code" => client.redeem(value, json!({})).status == 200,
        "access" => service.status_for(value) == 200,
        _ => client.refresh(value).status == 200,
    };
    let elsewhere = Service::with("https://other.example.org", service.application.clone(), &[]);
    for (kind, own) in &values {
        let content = service.unseal(kind, own);
        for (other_kind, other) in values.iter().filter(|(other_kind, _)| other_kind != kind) {
            assert!(!is_taken_as(kind, other), "{other_kind} as {kind}");
            assert!(!is_taken_as(kind, &service.seal(other_kind, &content)), "sealed as {other_kind}, taken as {kind}");
        }
        assert!(!is_taken_as(kind, &elsewhere.seal(kind, &content)), "another server's {kind}");
        assert!(is_taken_as(kind, own), "{kind}");
    }
    let other_key = [("INDICO_OAUTH_KEY", "Zr0cV6m1x4Jb9qkT2uYw8EoHs7LdNf3aPiGeXt5CjQM=")];
    let rekeyed = Service::with(&service.origin, service.application.clone(), &other_key);
    assert_eq!([elsewhere, rekeyed].map(|other| other.status_for(&tokens["access_token"])), [401, 401]);
}

#[test]
fn an_indico_that_is_down_ends_no_sign_in() {
    let (service, proxy) = (Service::start(&[]), Proxy::start(lab().url()));
    let client = service.client();
    let tokens = client.tokens(&mut service.browser());
    let distant = Service::with(&service.origin, service.application.clone(), &[("INDICO_URL", proxy.url())]);
    assert_eq!(distant.status_for(&tokens["access_token"]), 401, "a token went to another Indico");
    let moved = |kind, sealed| distant.seal(kind, &service.unseal(kind, sealed));
    let (client, refresh) =
        (distant.client_with_id(moved("client", &client.id)), moved("refresh", &tokens["refresh_token"]));
    assert_eq!(client.refresh(&refresh).status, 200);
    let asking = proxy.seen().remove(0);

    for fault in [lab::Fault::status(500), lab::Fault::status(401), lab::Fault::Refusal(403, "Not now")] {
        proxy.arm(vec![(asking.clone(), fault)]);
        client.refresh(&refresh).assert_is_error(503, "temporarily_unavailable");
    }
    proxy.arm(Vec::new());
    assert_eq!(client.refresh(&refresh).status, 200);
}

#[test]
fn a_client_with_a_secret_must_show_it() {
    let service = Service::start(&[]);
    let registered = service.register(json!({"token_endpoint_auth_method": "client_secret_post"})).json();
    let (client, secret) = (service.client_with_id(registered["client_id"].clone()), &registered["client_secret"]);
    let code = client.code(&mut service.browser());
    for wrong in [Value::Null, json!("wrong")] {
        client.redeem(&code, json!({"client_secret": wrong})).assert_is_error(401, "invalid_client");
    }
    let refresh = client.redeem(&code, json!({"client_secret": secret})).json()["refresh_token"].take();
    client.refresh(&refresh).assert_is_error(401, "invalid_client");
    client.revoke(&refresh).assert_is_error(401, "invalid_client");
    let form = encoded(&json!({"grant_type": "refresh_token", "refresh_token": refresh}));
    for (secret, status) in [("wrong", 401), (secret.as_str().unwrap(), 200)] {
        let basic = format!("Basic {}", BASE64_STANDARD.encode(format!("{}:{secret}", client.id.as_str().unwrap())));
        assert_eq!(
            service.send("POST", &service.at("/oauth/token"), &[FORM, ("Authorization", &basic)], &form).status,
            status
        );
    }
}

#[test]
fn a_personal_token_works_in_its_own_header_and_not_as_bearer() {
    let (service, user) = (Service::start(&[]), account(""));
    let token = user["token"].as_str().unwrap();
    let whoami = |header: (&str, &str)| {
        let call = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "indico_whoami"}});
        let headers = [header, ("Content-Type", "application/json"), ("Accept", "application/json, text/event-stream")];
        service.send("POST", &service.at("/mcp"), &headers, &call.to_string())
    };
    let as_bearer = whoami(("Authorization", &format!("Bearer {token}")));
    assert_eq!((as_bearer.status, lab().requests_by(token).len()), (401, 0));
    assert_mentions(&as_bearer.body, "X-Indico-Token");
    assert_mentions_all(
        as_bearer.header("www-authenticate"),
        &["resource_metadata", "invalid_token", "X-Indico-Token"],
    );
    assert_mentions(whoami(("X-Indico-Token", token)).body, user["email"].as_str().unwrap());
    assert_mentions(whoami(("X-Indico-Token", "")).body, "[auth]");
}
