//! Clients whose id is the address of a document. Only on Linux does `SSL_CERT_FILE` name the system's trust store.

#![cfg(target_os = "linux")]

use std::net::TcpListener;

use crate::oauth::service::{CALLBACK, Service};
use crate::once::tls::SecureSite;
use crate::support::*;

#[test]
fn a_document_counts_only_if_it_is_small_prompt_its_own_and_on_a_listed_host() {
    let document = |path: &str, redirect: &str, padding: usize| {
        let id = format!("https://localhost:$server_port/{path}");
        let text = json!({"client_id": id, "client_name": "Documented", "redirect_uris": [redirect]});
        format!("set $padding '{}'; return 200 '{text}{}';", " ".repeat(1000), "$padding".repeat(padding))
    };
    let locations = [
        ("good", document("good", CALLBACK, 1)),
        ("borrowed", document("good", CALLBACK, 0)),
        ("large", document("large", CALLBACK, 17)),
        ("unlisted", document("unlisted", "https://example.net/", 0)),
        ("slow", format!("limit_rate 100; {}", document("slow", CALLBACK, 10))),
        ("moved", "return 302 /good;".to_owned()),
        ("prose", "return 200 'Hello';".to_owned()),
    ];
    let site = SecureSite::serving(&locations.map(|(path, does)| format!("location /{path} {{ {does} }}")).concat());
    let (list, authority) = (format!("default, {}", site.url()), site.authority());
    let service = Service::start(&[
        ("INDICO_OAUTH_REDIRECT_HOSTS", &list),
        ("SSL_CERT_FILE", authority.to_str().unwrap()),
        ("NO_PROXY", "localhost"),
    ]);
    let (client, mut browser) =
        (|path| service.client_with_id(json!(format!("{}/{path}", site.url()))), service.browser());

    let good = client("good");
    assert_mentions(browser.get(&good.page(json!({}))).body, "Documented");
    let tokens = good.tokens(&mut browser);
    assert_eq!(
        service.user_of(&good.refresh(&tokens["refresh_token"]).json()["access_token"]),
        browser.user["user_id"]
    );
    client("borrowed").refresh(&tokens["refresh_token"]).assert_is_error(400, "invalid_grant");

    for (path, words) in
        [("borrowed", "another client"), ("large", "16 KiB"), ("slow", "too long"), ("moved", "302"), ("prose", "JSON")]
    {
        browser.get(&client(path).page(json!({}))).assert_is_error_page(words);
    }
    let unlisted = client("unlisted").page(json!({"redirect_uri": "https://example.net/"}));
    browser.get(&unlisted).assert_is_error_page("INDICO_OAUTH_REDIRECT_HOSTS");

    // Loopback is listed for redirects, which must not open the server's own ports.
    let neighbour = TcpListener::bind("127.0.0.1:0").unwrap();
    neighbour.set_nonblocking(true).unwrap();
    for scheme in ["https", "http"] {
        let id = format!("{scheme}://{}/client", neighbour.local_addr().unwrap());
        browser.get(&good.page(json!({"client_id": id}))).assert_is_error_page("INDICO_OAUTH_REDIRECT_HOSTS");
    }
    assert!(neighbour.accept().is_err());
}
