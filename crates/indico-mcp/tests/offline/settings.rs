//! Settings that stop the start, or that the program warns of.

use crate::NO_INDICO;
use crate::common::*;

/// What the program says when it refuses to start.
fn refusal(settings: &[(&str, &str)], arguments: &[&str]) -> String {
    let output = lab::program(PROGRAM, settings).args(arguments).stdin(std::process::Stdio::null()).output().unwrap();
    assert!(!output.status.success() && output.stdout.is_empty(), "{settings:?} started");
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn a_bad_setting_stops_the_start_and_is_named() {
    for (name, value, words) in [
        ("INDICO_READ_ONLY", "ture", "\"ture\""),
        ("INDICO_ALLOW_DELETE", "2", "\"2\""),
        ("INDICO_TOOLSETS", "default,room", "\"room\""),
        ("INDICO_TIMEOUT", "soon", "seconds"),
        ("INDICO_TIMEOUT", "0", "seconds"),
        ("INDICO_UPLOAD_DIR", "/no/such/folder", "/no/such/folder"),
        ("INDICO_URL", "indico.example.org", "https://"),
        ("INDICO_URL", "https://me:secret@indico.example.org", "https://indico.example.org"),
        ("INDICO_INSTANCES", "1st=https://a.example.org", "\"1st\""),
        ("INDICO_INSTANCES", "a=https://a.example.org,A=https://b.example.org", "\"a\""),
        ("INDICO_INSTANCES", "https://a.example.org", "name=url"),
        ("INDICO_DEFAULT_INSTANCE", "other", "127.0.0.1"),
        ("INDICO_TOKEN", "two secret words", "characters"),
        ("INDICO_TOKEN", "${INDICO_TOKEN}", "${INDICO_TOKEN}"),
        ("INDICO_TOKEN", "${MY_TOKEN:-secret}", "${MY_TOKEN}"),
        ("INDICO_TOKEN", "${env:INDICO_TOKEN}", "${env:INDICO_TOKEN}"),
        ("INDICO_TOKEN", "%INDICO_TOKEN%", "%INDICO_TOKEN%"),
        ("INDICO_ACCESS_KEY", "$KEY", "$KEY"),
        ("INDICO_URL", "https://${HOST}/indico", "${HOST}"),
        ("INDICO_READ_ONLY", "${user_config.read_only}", "${user_config.read_only}"),
        ("INDICO_UPLOAD_DIR", "$HOME/slides", "$HOME"),
    ] {
        let said = refusal(&[("INDICO_URL", NO_INDICO), (name, value)], &[]);
        assert!(said.contains(name) && said.contains(words) && !said.contains("secret"), "{name}={value}: {said}");
    }
}

#[test]
fn with_no_settings_it_says_in_three_lines_how_to_begin() {
    for person in [Person::without_settings(), Person::without_settings().with("INDICO_URL", "")] {
        let said = person.fails("", 2);
        assert_eq!(said.lines().count(), 3, "{said}");
        assert_mentions_all(said, &["INDICO_URL", "INDICO_TOKEN"]);
    }
}

#[test]
fn a_token_never_travels_in_the_clear_unless_allowed() {
    let settings = [("INDICO_URL", "http://indico.example.org"), ("INDICO_TOKEN", "indp_secret")];
    assert_mentions(refusal(&settings, &["list-instances"]), "INDICO_ALLOW_HTTP");
    let allowed =
        Agent::at(NO_INDICO, &[settings[0], settings[1], ("INDICO_ALLOW_HTTP", "YES")]).ok("list_instances", json!({}));
    assert_eq!(
        allowed["instances"],
        json!([{"name": "indico.example.org", "url": "http://indico.example.org", "token": true}])
    );
}

#[test]
fn a_token_that_no_instance_uses_is_named() {
    let instances = format!("lab={}", NO_INDICO);
    let settings = [("INDICO_INSTANCES", instances.as_str()), ("INDICO_TOKEN_LBA", "indp_secret")];
    let output = lab::program(PROGRAM, &settings).arg("list-instances").output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success() && said.lines().count() == 1 && !said.contains("indp_secret"), "{said}");
    assert_mentions(said, "INDICO_TOKEN_LBA");
}

fn having_stored(json: &str) -> (tempfile::TempDir, Person) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("settings.json"), json).unwrap();
    let person = Person::without_settings().with("INDICO_DATA_DIR", folder.path().display());
    (folder, person)
}

const STORED_IN_FORMAT_1: &str = include_str!("../stored/settings-1.json");

#[test]
fn settings_of_format_1_open_whole_and_a_change_keeps_the_rest() {
    let (folder, person) = having_stored(STORED_IN_FORMAT_1);
    let listed = person.gets("list-instances");
    assert_eq!((listed["instances"].as_array().unwrap().len(), &listed["default"]), (2, &json!("events.example.edu")));
    person.gets("settings --toolsets rooms");
    let stored = std::fs::read_to_string(folder.path().join("settings.json")).unwrap();
    assert_eq!(stored, STORED_IN_FORMAT_1.trim_end().replace("\"all\"", "\"rooms\""));
}

#[test]
fn settings_that_are_damaged_or_newer_are_named_and_left_as_they_are() {
    for (json, code) in [("{\"format\": 1, \"inst", 2), ("{\"format\": 2, \"sites\": []}", 11)] {
        let (folder, person) = having_stored(json);
        for line in ["list-instances", "settings --read-only", "logout"] {
            assert_mentions(person.fails(line, code), "settings.json");
        }
        assert_eq!(std::fs::read_to_string(folder.path().join("settings.json")).unwrap(), json);
    }
}
