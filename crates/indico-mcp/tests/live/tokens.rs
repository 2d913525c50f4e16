//! Who a token is, and what its scopes allow.

use crate::support::*;

#[test]
fn whoami_names_the_user_the_scopes_and_the_version() {
    let me = Agent::manager().ok("whoami", json!({}));
    assert_eq!(me["user"]["email"], lab().seed()["users"]["manager"]["email"]);
    assert_eq!(me["token_allows"], json!({"exports": true, "reading": true, "writing": true}));
    assert_eq!(me["indico_version"], lab().version());

    let allowed = |token| Agent::seeded(token).ok("whoami", json!({}))["token_allows"].clone();
    assert_eq!(allowed("manager_read_only"), json!({"exports": true, "reading": true, "writing": false}));
    assert_eq!(allowed("manager_classic_only"), json!({"exports": true, "reading": false, "writing": false}));
    assert_eq!(allowed("manager_everything_only"), json!({"exports": false, "reading": true, "writing": true}));
    assert_eq!(Agent::anonymous().ok("whoami", json!({})).get("user"), None);
    assert_mentions(
        Agent::with(&[("INDICO_TOKEN", "not-a-real-token")]).fails("whoami", json!({}), "auth"),
        "INDICO_TOKEN",
    );
}

#[test]
fn a_token_without_the_classic_scope_is_told_which_scope_to_add() {
    let event = json!({"event_id": lab().seed()["full"]["event_id"]});
    assert_mentions(
        Agent::seeded("manager_everything_only").fails("get_event", event.clone(), "auth"),
        "read:legacy_api",
    );
    let rename = with(&event, json!({"title": "No"}));
    Agent::seeded("manager_read_only").refuses("update_event", rename.clone(), "auth", "full:everything");
    Agent::anonymous().refuses("update_event", rename.clone(), "auth", "INDICO_TOKEN");
    Agent::seeded("reader").refusal("update_event", rename, "forbidden");
}

#[test]
fn a_token_with_only_the_classic_scope_still_reads_an_event() {
    let event =
        Agent::seeded("manager_classic_only").ok("get_event", json!({"event_id": lab().seed()["full"]["event_id"]}));
    assert_eq!(event["total"], 3);
    assert_mentions(&event["warnings"], "read:everything");
}
