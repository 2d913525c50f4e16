//! `indico-mcp doctor`.

use lab::Proxy;

use crate::support::*;

fn doctor(settings: &[(&str, &str)], arguments: &[&str]) -> Value {
    let output = lab::program(PROGRAM, settings).args(["doctor", "--json"]).args(arguments).output().unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"));
    assert_eq!(output.status.success(), report["ok"] == true, "{report}");
    report
}

#[test]
fn each_instance_is_reported_with_its_user_version_and_missing_scopes() {
    let closed = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let instances = format!("good={0},narrow={0},open={0},down=http://{closed}", lab().url());
    let tokens = [
        ("INDICO_TOKEN_GOOD", lab().token("manager")),
        ("INDICO_TOKEN_NARROW", lab().token("manager_everything_only")),
    ];
    let report = doctor(&[("INDICO_INSTANCES", &instances), tokens[0], tokens[1]], &[]);
    let [good, narrow, open, down] = [0, 1, 2, 3].map(|index| &report["instances"][index]);

    assert_eq!(
        (&report["ok"], each(&report["instances"], "answers")),
        (&json!(false), json!([true, true, true, false]))
    );
    assert_eq!((&good["version"], good.get("problem")), (&json!(lab().version()), None));
    assert_mentions(&good["user"], lab().seed()["users"]["manager"]["email"].as_str().unwrap());
    assert_mentions(&narrow["problem"], "read:legacy_api");
    assert_mentions_all(&narrow["advice"], &["/user/tokens/", "INDICO_TOKEN_NARROW"]);
    assert_eq!((&open["user"], open.get("problem")), (&json!("anonymous"), None));
    assert_mentions(&down["problem"], &closed.to_string());
}

#[test]
fn forms_are_loaded_but_never_submitted_and_a_renamed_field_is_found() {
    let event = lab().fixture("full_event", json!({}))["event_id"].clone();
    let (proxy, before) = (Proxy::start(lab().url()), lab().snapshot(event.clone()));
    let check = || {
        doctor(
            &[("INDICO_URL", proxy.url()), ("INDICO_TOKEN", lab().token("manager"))],
            &["--event-id", &event.to_string()],
        )
    };

    let healthy = check();
    assert!(healthy["ok"] == true && healthy["forms_in_order"].as_u64() >= Some(20), "{healthy:#}");
    assert!(
        proxy
            .seen()
            .iter()
            .all(|request| request.route.starts_with("GET") || request.route.ends_with("render-markdown"))
    );
    assert_eq!(before.diff(&lab().snapshot(event.clone())), []);

    proxy.rename_field("default_contribution_duration");
    let problems = check()["forms_with_problems"].clone();
    let names_it = |problem: &Value| problem["why"].as_str().unwrap().contains("default_contribution_duration");
    assert_eq!(problems.as_array().unwrap().iter().map(names_it).collect::<Vec<_>>(), [true; 2], "{problems}");
    assert_mentions(each(&problems, "tools"), "update_session");
}
