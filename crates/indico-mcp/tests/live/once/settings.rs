//! Which instance and token a call uses, and how its arguments are taken.

use crate::support::*;

#[test]
fn each_instance_has_its_own_token_and_a_call_must_choose() {
    let instances = format!("Mine={0},open_one={0}/", lab().url());
    let settings = [("INDICO_INSTANCES", instances.as_str()), ("INDICO_TOKEN_MINE", lab().token("manager"))];
    let mut agent = Agent::with(&settings);
    let listed = agent.ok("list_instances", json!({}));
    assert_eq!(
        (each(&listed["instances"], "name"), each(&listed["instances"], "token")),
        (json!(["mine", "open_one"]), json!([true, false]))
    );
    assert_eq!(listed.get("default"), Some(&Value::Null));
    assert!(agent.ok("whoami", json!({"instance": "MINE"}))["user"].is_object());
    assert!(agent.ok("whoami", json!({"instance": "open_one"}))["user"].is_null());
    assert_mentions(agent.fails("whoami", json!({}), "invalid_input"), "open_one");
    assert_mentions(agent.fails("whoami", json!({"instance": lab().url()}), "invalid_input"), "open_one");

    let mut with_default = Agent::with(&[settings[0], settings[1], ("INDICO_DEFAULT_INSTANCE", "Mine")]);
    assert!(with_default.ok("whoami", json!({"instance": null}))["user"].is_object());
}

#[test]
fn arguments_that_arrive_as_strings_mean_the_same() {
    let event = lab().fixture("event", json!({"entries": [{"title": "Talk"}]}));
    let talk = json!({"event_id": event["event_id"].to_string(), "contribution_id": event["talks"]["Talk"]["contribution_id"].to_string()});
    let bent = json!({"duration_minutes": 15.0, "room_name": 101, "keywords": "[\"a\", \"b\"]", "persons": "[{\"last_name\": \"Ames\", \"speaker\": \"true\", \"email\": null}]"});
    let changed = Agent::manager().ok("update_contribution", with(&talk, bent))["changed"].clone();
    let stored = ["duration_minutes", "room_name", "keywords", "persons"].map(|field| &changed[field]["to"]);
    assert_eq!(json!(stored), json!([15, "101", ["a", "b"], ["Ames [speaker]"]]));
}
