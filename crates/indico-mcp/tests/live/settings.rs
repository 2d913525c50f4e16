//! Settings, and which instance and token a call uses.

use crate::support::*;

/// What the program says when it refuses to start.
fn refusal(settings: &[(&str, &str)], arguments: &[&str]) -> String {
    let output = lab::program(PROGRAM, settings).args(arguments).stdin(std::process::Stdio::null()).output().unwrap();
    assert!(!output.status.success() && output.stdout.is_empty(), "{settings:?} started");
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn a_bad_setting_stops_the_start_and_is_named() {
    for (name, value, words) in [
        ("INDICO_READ_ONLY", "ture", "neither on"),
        ("INDICO_ALLOW_DELETE", "2", "neither on"),
        ("INDICO_TOOLSETS", "default,room", "\"room\" is not a toolset"),
        ("INDICO_TIMEOUT", "soon", "seconds"),
        ("INDICO_TIMEOUT", "0", "seconds"),
        ("INDICO_UPLOAD_DIR", "/no/such/folder", "not an existing folder"),
        ("INDICO_URL", "indico.example.org", "https://"),
        ("INDICO_URL", "https://me:secret@indico.example.org", "no user name"),
        ("INDICO_INSTANCES", "1st=https://a.example.org", "must be a letter"),
        ("INDICO_INSTANCES", "a=https://a.example.org,A=https://b.example.org", "used twice"),
        ("INDICO_INSTANCES", "https://a.example.org", "name=url"),
        ("INDICO_DEFAULT_INSTANCE", "other", "Set instance to one of"),
        ("INDICO_TOKEN", "two secret words", "characters"),
        ("INDICO_TOKEN", "${INDICO_TOKEN}", "${INDICO_TOKEN}, which was not replaced"),
        ("INDICO_TOKEN", "${MY_TOKEN:-secret}", "${MY_TOKEN}, which was not replaced"),
        ("INDICO_TOKEN", "${env:INDICO_TOKEN}", "${env:INDICO_TOKEN}, which"),
        ("INDICO_TOKEN", "%INDICO_TOKEN%", "%INDICO_TOKEN%, which"),
        ("INDICO_ACCESS_KEY", "$KEY", "$KEY, which"),
        ("INDICO_URL", "https://${HOST}/indico", "${HOST}, which"),
        ("INDICO_READ_ONLY", "${user_config.read_only}", "${user_config.read_only}, which"),
        ("INDICO_UPLOAD_DIR", "$HOME/slides", "$HOME, which"),
    ] {
        let said = refusal(&[("INDICO_URL", lab().url()), (name, value)], &[]);
        assert!(said.contains(name) && said.contains(words) && !said.contains("secret"), "{name}={value}: {said}");
    }
}

#[test]
fn with_no_settings_it_says_in_three_lines_how_to_begin() {
    let said = refusal(&[("INDICO_URL", "")], &[]);
    assert!(said.lines().count() == 3 && said.contains("INDICO_URL") && said.contains("INDICO_TOKEN"), "{said}");
}

#[test]
fn a_token_never_travels_in_the_clear_unless_allowed() {
    let settings = [("INDICO_URL", "http://indico.example.org"), ("INDICO_TOKEN", "indp_secret")];
    assert_mentions(refusal(&settings, &["list-instances"]), "INDICO_ALLOW_HTTP");
    let allowed =
        Agent::with(&[settings[0], settings[1], ("INDICO_ALLOW_HTTP", "YES")]).ok("list_instances", json!({}));
    assert_eq!(
        allowed["instances"],
        json!([{"name": "indico.example.org", "url": "http://indico.example.org", "token": true}])
    );
}

#[test]
fn a_token_that_no_instance_uses_is_named() {
    let instances = format!("lab={}", lab().url());
    let settings = [("INDICO_INSTANCES", instances.as_str()), ("INDICO_TOKEN_LBA", "indp_secret")];
    let output = lab::program(PROGRAM, &settings).arg("list-instances").output().unwrap();
    assert_eq!(
        String::from_utf8(output.stderr).unwrap(),
        "indico-mcp: no instance uses INDICO_TOKEN_LBA, so it is ignored.\n"
    );
}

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
    assert_mentions(
        agent.fails("whoami", json!({"instance": lab().url()}), "invalid_input"),
        "Several instances are on",
    );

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

#[test]
fn arguments_past_the_limit_are_refused() {
    let huge = json!({"event_id": 1, "query": "x".repeat(5 << 20)});
    assert_mentions(Agent::anonymous().fails("get_timetable", huge, "too_large"), "4 MiB");
}
