//! Setting OAuth up, and what a client finds before Indico is asked anything.

use lab::{HttpServer, Mcp, program, web};

use crate::NO_INDICO;
use crate::common::*;

const SET_UP: [(&str, &str); 4] = [
    ("INDICO_URL", NO_INDICO),
    ("INDICO_OAUTH_CLIENT_ID", "the-id"),
    ("INDICO_OAUTH_CLIENT_SECRET", "the-secret"),
    ("INDICO_OAUTH_KEY", OAUTH_KEY),
];

fn serve(changes: &[(&str, &str)], flags: &str) -> Result<HttpServer, String> {
    HttpServer::try_start(program(PROGRAM, &[&SET_UP, changes].concat()).args(flags.split_whitespace()))
}

fn get(server: &HttpServer, path: &str) -> (u16, String) {
    let request = web::agent().get(format!("http://{}{path}", server.address()));
    web::read(request.header("Host", "forged.example.net").header("X-Forwarded-Host", "forged.example.net").call())
        .unwrap()
}

#[test]
fn a_faulty_set_up_stops_the_start_and_names_the_cause() {
    let making = "openssl rand -base64 32";
    for (name, value, flags, words) in [
        ("INDICO_OAUTH_KEY", "", "", "also needs INDICO_OAUTH_KEY"),
        ("INDICO_OAUTH_CLIENT_SECRET", "", "", "also needs INDICO_OAUTH_CLIENT_SECRET"),
        ("INDICO_OAUTH_KEY", "correct horse battery staple", "", making),
        ("INDICO_OAUTH_KEY", &format!("{}=", "A".repeat(43)), "", making),
        ("INDICO_OAUTH_KEY", "YWJjZGVmZ2hpamtsbW5vcHFyc3R1dnd4eXowMTIzNDU=", "", making),
        ("INDICO_INSTANCES", "a=https://a.example.org,b=https://b.example.org", "", "names several"),
        ("INDICO_TOKEN", "indp_secret", "", "Unset INDICO_TOKEN"),
        ("INDICO_ACCESS_KEY", "a-key", "", "Unset INDICO_ACCESS_KEY"),
        ("INDICO_URL", "http://indico.example.org", "", "unencrypted"),
        ("INDICO_URL", "https://indico.example.org", "--allowed-host indico.example.org", "Indico's own address"),
        ("INDICO_PUBLIC_URL", "http://mcp.example.org", "", "INDICO_PUBLIC_URL"),
        ("INDICO_PUBLIC_URL", "https://example.org/tools/mcp", "", "no path but --path"),
        ("INDICO_PUBLIC_URL", "", "--allowed-host a.example.org --allowed-host b.example.org", "INDICO_PUBLIC_URL"),
        ("INDICO_PUBLIC_URL", "", "--path /oauth/token", "--path"),
        ("INDICO_OAUTH_REDIRECT_HOSTS", "*.example.org", "", "INDICO_OAUTH_REDIRECT_HOSTS"),
        ("INDICO_OAUTH_REDIRECT_HOSTS", "default,javascript:", "", "javascript:"),
        ("INDICO_OAUTH_REDIRECT_HOSTS", "http://chat.example.org", "", "http://chat.example.org"),
    ] {
        let said = serve(&[(name, value)], flags).err().unwrap_or_else(|| panic!("it starts with {name}={value}"));
        assert_mentions(&said, words);
        assert!(
            ![OAUTH_KEY, "the-secret", "horse", "indp_secret"].iter().any(|secret| said.contains(secret)),
            "{said}"
        );
    }
}

#[test]
fn the_challenge_leads_to_metadata_whose_address_comes_from_the_settings() {
    for (public_url, flags, origin, path) in [
        ("", "--allowed-host mcp.example.org", "https://mcp.example.org", "/mcp"),
        ("", "--allowed-host mcp.example.org --path /", "https://mcp.example.org", "/"),
        ("https://MCP.example.org:8443/a/b/", "--path /a/b", "https://mcp.example.org:8443", "/a/b"),
    ] {
        let server = serve(&[("INDICO_PUBLIC_URL", public_url)], flags).unwrap();
        let root = "/.well-known/oauth-protected-resource";
        let own = format!("{root}{}", path.trim_end_matches('/'));
        let refusal = web::agent().post(server.url()).send("{}").unwrap();
        let challenge = format!(r#"Bearer resource_metadata="{origin}{own}", scope="read write""#);
        assert_eq!(
            (refusal.status().as_u16(), refusal.headers()["www-authenticate"].to_str().unwrap()),
            (401, &*challenge)
        );

        let json = |path: &str| serde_json::from_str::<Value>(&get(&server, path).1).unwrap();
        let (resource, provider) = (json(&own), json("/.well-known/oauth-authorization-server"));
        assert_eq!(resource, json(root));
        assert_eq!(resource["resource"], format!("{origin}{path}"));
        assert_eq!((&resource["authorization_servers"], &provider["issuer"]), (&json!([origin]), &json!(origin)));
        assert_eq!(provider["token_endpoint"], format!("{origin}/oauth/token"));
        assert_eq!(["/healthz", "/.well-known/openid-configuration"].map(|path| get(&server, path).0), [200, 404]);

        for (header, value, status) in [
            ("Host", PUBLIC_NAME, 200),
            ("Host", "example.net", 403),
            ("Origin", "https://claude.ai", 200),
            ("Origin", "http://localhost:6274", 200),
            ("Origin", "https://example.net", 403),
        ] {
            let caller = server.caller(&[("X-Indico-Token", "indp_any"), (header, value)]);
            assert_eq!(caller.post("tools/list", json!({})).unwrap().0, status, "{header}: {value}");
        }
    }
}

#[test]
fn a_server_that_cannot_fetch_invites_no_metadata_documents() {
    for (switch, is_invited) in [("", true), ("1", false)] {
        let server = serve(&[("INDICO_OAUTH_NO_FETCH", switch)], "").unwrap();
        let provider: Value = serde_json::from_str(&get(&server, "/.well-known/oauth-authorization-server").1).unwrap();
        assert_eq!(provider["client_id_metadata_document_supported"], is_invited);
    }
}

#[test]
fn without_oauth_there_is_no_trace_of_it_and_stdio_ignores_its_settings() {
    let server = HttpServer::start(&mut program(PROGRAM, &[SET_UP[0], ("INDICO_PUBLIC_URL", "nonsense")]));
    for path in ["/.well-known/oauth-protected-resource", "/.well-known/oauth-authorization-server", "/oauth/authorize"]
    {
        assert_eq!(get(&server, path).0, 404);
    }
    let half = [SET_UP[0], ("INDICO_OAUTH_KEY", "weak"), ("INDICO_TOKEN", "indp_any")];
    assert!(!Mcp::start(PROGRAM, &half).list_tools().is_empty());
}
