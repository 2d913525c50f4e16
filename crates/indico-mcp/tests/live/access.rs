//! Access lists, and the log of who changed them.

mod log;

use crate::support::*;

fn user() -> Value {
    lab().fixture("user", json!({}))
}

/// A principal's row in an access list of Indico's database, or null.
fn rights(table: &str, holder: &str, user: &Value) -> Value {
    let query = format!(
        "select read_access, full_access, permissions from {table} where {holder} and user_id = {}",
        user["user_id"]
    );
    lab().sql(&query).pop().unwrap_or_default()
}

fn row(read_access: bool, full_access: bool, permissions: &[&str]) -> Value {
    json!({"read_access": read_access, "full_access": full_access, "permissions": permissions})
}

/// A new account, and an event that it manages.
fn owned_event(header: Value) -> (Value, Value) {
    let owner = user();
    let event = lab().fixture("event", with(&header, json!({"manager_id": owner["user_id"]})));
    (owner, json!({"event_id": event["event_id"]}))
}

#[test]
fn protecting_an_event_shuts_others_out_and_is_logged() {
    let (owner, event) = owned_event(json!({}));
    let mut agent = Agent::of(&owner);
    let protected = agent.ok("update_access", with(&event, json!({"protection_mode": "protected"})));
    assert_eq!(protected["changed"], json!({"protection_mode": {"from": "inheriting", "to": "protected"}}));
    Agent::seeded("reader").fails("get_event", event.clone(), "forbidden");
    let shown = agent.ok("get_access", event.clone());
    assert_eq!((&shown["protection_mode"], &shown["protected"]), (&json!("protected"), &json!(true)));
    let log = agent.ok("get_event_log", with(&event, json!({"query": "protection"})));
    assert_mentions(log, r#""Protection mode":{"from":"Inheriting","to":"Protected"}"#);
    assert!(mails(&owner).is_empty());
}

#[test]
fn people_and_groups_are_found_and_let_in_once_and_unmailed() {
    let ((owner, event), reader, clerk, member) = (owned_event(json!({"protected": true})), user(), user(), user());
    let (group, mut agent) = (lab().fixture("group", json!({"user_ids": [member["user_id"]]})), Agent::of(&owner));
    let full_name = format!("{}, {}", reader["last_name"].as_str().unwrap(), reader["first_name"].as_str().unwrap());
    let found = agent.ok("search_principals", with(&event, json!({"query": full_name})))["principals"].take();
    assert_eq!(each(&found, "email"), json!([reader["email"]]));
    let groups = agent.ok("search_principals", json!({"query": group["name"]}))["principals"].take();
    assert_eq!(groups, json!([with(&group, json!({"kind": "group"}))]));

    let grant = json!([
        {"principal": found[0]["principal"]},
        {"principal": groups[0]["principal"]},
        {"principal": clerk["email"].as_str().unwrap().to_uppercase(), "permissions": ["registration"]},
    ]);
    let grant = with(&event, json!({"grant": grant}));
    // Indico stores the form's other settings at its first save.
    for (dry_run, rows) in [(true, &[][..]), (false, &["+principals", "+settings"])] {
        let result = agent.changes_only("update_access", with(&grant, json!({"dry_run": dry_run})), rows);
        assert_eq!(result["changed"]["entries"]["to"].as_array().unwrap().len(), 3, "{result}");
    }
    assert_eq!(agent.changes_only("update_access", grant, &[])["changed"], json!({}));
    let holder = format!("event_id = {}", event["event_id"]);
    assert_eq!(rights("events.principals", &holder, &reader), row(true, false, &[]));
    assert_eq!(rights("events.principals", &holder, &clerk), row(false, false, &["registration"]));
    let shown = agent.ok("get_access", event.clone());
    let entry = shown["entries"].as_array().unwrap().iter().find(|entry| entry["email"] == clerk["email"]).unwrap();
    assert_eq!(entry["permissions"], json!(["registration"]));

    Agent::of(&reader).ok("get_event", event.clone());
    Agent::of(&member).ok("get_event", event.clone());
    Agent::of(&clerk).fails("get_access", event, "forbidden");
    assert!([owner, reader, clerk].iter().all(|person| mails(person).is_empty()));
}

#[test]
fn revoking_shuts_a_reader_out_and_is_logged() {
    let reader = user();
    let (owner, event) = owned_event(json!({"protected": true, "reader_ids": [reader["user_id"]]}));
    let (mut agent, mut as_reader) = (Agent::of(&owner), Agent::of(&reader));
    as_reader.ok("get_event", event.clone());
    let revoke = with(&event, json!({"revoke": [reader["email"]]}));
    agent.changes_only("update_access", revoke, &["-principals", "+settings"]);
    assert_eq!(rights("events.principals", &format!("event_id = {}", event["event_id"]), &reader), Value::Null);
    as_reader.fails("get_event", event.clone(), "forbidden");

    let log = agent.ok("get_event_log", with(&event, json!({"query": "removed"})))["entries"].take();
    assert_eq!(log[0]["description"], "ACL entry removed");
    assert_mentions(&log[0]["user"], owner["last_name"].as_str().unwrap());
    assert_mentions(&log[0]["details"]["User"], reader["last_name"].as_str().unwrap());
    assert!(mails(&reader).is_empty());
}

#[test]
fn a_full_event_its_session_and_its_talk_change_only_where_asked() {
    let (full, guest, mut agent) = (lab().fixture("full_event", json!({})), user(), Agent::manager());
    let event = json!({"event_id": full["event_id"]});
    lab().fixture("protection_settings", with(&event, json!({"access_key": "open-sesame"})));
    let things = [
        ("event_id", "events", "principals", "submit"),
        ("session_id", "sessions", "session_principals", "coordinate"),
        ("contribution_id", "contributions", "contribution_principals", "submit"),
    ];
    for (key, table, list, permission) in things {
        let thing = with(&event, json!({key: full[key]}));
        let mode =
            if agent.ok("get_access", thing.clone())["protection_mode"] == "public" { "protected" } else { "public" };
        let mut change = |change: Value, expected: String| {
            agent.changes_only("update_access", with(&thing, change), &[&expected]);
            rights(&format!("events.{list}"), &format!("{key} = {}", full[key]), &guest)
        };
        let grant = |permission| json!({"grant": [{"principal": guest["email"], "permissions": [permission]}]});
        change(json!({"protection_mode": mode}), format!("{table}.protection_mode"));
        assert_eq!(change(grant("read"), format!("+{list}")), row(true, false, &[]));
        assert_eq!(change(grant(permission), format!("{list}.permissions")), row(true, false, &[permission]));
        let narrow = with(&grant(permission), json!({"revoke": [guest["email"]]}));
        assert_eq!(change(narrow, format!("{list}.read_access")), row(false, false, &[permission]));
        assert_eq!(change(json!({"revoke": [guest["email"]]}), format!("-{list}")), Value::Null);
    }
}

#[test]
fn a_category_keeps_its_other_entries_and_settings() {
    let (owner, guest) = (user(), user());
    let id = lab().fixture("category", json!({}))["category_id"].clone();
    lab().fixture("rights", json!({"category_id": id, "user_id": owner["user_id"], "full_access": true}));
    let settings = "no_access_contact = 'The desk', visibility = 1, event_creation_mode = 2";
    lab().sql(&format!("update categories.categories set {settings} where id = {id} returning id"));
    let rest = format!("select to_jsonb(c) - 'protection_mode' from categories.categories c where id = {id}");
    let (category, holder, before) = (json!({"category_id": id}), format!("category_id = {id}"), stored(&rest));
    let mut agent = Agent::of(&owner);

    let grant = json!([{"principal": guest["email"], "permissions": ["read", "Create"]}]);
    agent.ok("update_access", with(&category, json!({"protection_mode": "protected", "grant": grant})));
    assert_eq!(stored(&format!("select protection_mode from categories.categories where id = {id}")), 2);
    assert_eq!(rights("categories.principals", &holder, &guest), row(true, false, &["create"]));
    agent.ok("update_access", with(&category, json!({"revoke": [guest["email"]]})));
    assert_eq!(rights("categories.principals", &holder, &guest), Value::Null);

    for (change, code) in [
        (json!({"revoke": [owner["email"]]}), "invalid_input"),
        (json!({"grant": [{"principal": "Email:nobody@example.org"}]}), "not_found"),
        (json!({"grant": [{"principal": "EventRole:1"}]}), "not_found"),
    ] {
        agent.fails("update_access", with(&category, change), code);
    }
    assert_eq!(rights("categories.principals", &holder, &owner), row(false, true, &[]));
    assert_eq!(stored(&rest), before);
    // The manager of the parent category loses nothing by it.
    Agent::manager().ok("update_access", with(&category, json!({"revoke": [owner["email"]]})));
    agent.fails("get_access", category, "forbidden");
}

#[test]
fn the_caller_cannot_lock_themselves_out() {
    let (owner, event) = owned_event(json!({}));
    let group = lab().fixture("group", json!({"user_ids": [owner["user_id"]]}));
    let (id, mut agent) = (&event["event_id"], Agent::of(&owner));
    let manage = |principal: &Value| json!({"grant": [{"principal": principal, "permissions": ["manage"]}]});
    let (leave, drop_group) = (json!({"revoke": [owner["email"]]}), json!({"revoke": [group["principal"]]}));

    agent.refuses("update_access", with(&event, leave.clone()), "invalid_input", owner["last_name"].as_str().unwrap());
    Agent::manager().ok("update_access", with(&with(&event, leave), manage(&group["principal"])));
    agent.refuses("update_access", with(&event, drop_group.clone()), "invalid_input", group["name"].as_str().unwrap());
    agent.ok("update_access", with(&with(&event, drop_group), manage(&owner["email"])));
    assert_eq!(rights("events.principals", &format!("event_id = {id}"), &owner), row(false, true, &[]));
}

#[test]
fn bad_principals_and_permissions_are_refused_before_anything_is_written() {
    let (guest, mut agent) = (user(), Agent::manager());
    let created = lab().fixture("event", json!({"sessions": [{"title": "Main"}]}));
    let event = json!({"event_id": created["event_id"]});
    let form = lab().fixture("registrations", with(&event, json!({"count": 0})));
    let session = with(&event, json!({"session_id": created["sessions"]["Main"]["session_id"]}));
    let registrants = format!("RegistrationForm:{}", form["form_id"]);
    for (principal, permission, code, words) in [
        ("nobody@example.org", "read", "not_found", "nobody@example.org"),
        ("Ann Ames", "read", "invalid_input", "\"Ann Ames\""),
        ("Email:not an address", "read", "invalid_input", "not an address\""),
        ("User:1:forged", "read", "not_found", "User:1:forged"),
        ("Group::999999", "read", "not_found", "Group::999999"),
        ("Group::99999999999999999999", "read", "not_found", "Group::99999999999999999999"),
        ("Group:nowhere:staff", "read", "not_found", "Group:nowhere:staff"),
        ("EventRole:999999", "read", "not_found", "EventRole:999999"),
        (guest["email"].as_str().unwrap(), "registration", "invalid_input", "\"coordinate\", \"manage\", \"read\""),
        (&registrants, "manage", "invalid_input", "permissions"),
    ] {
        let grant = json!([{"principal": guest["email"]}, {"principal": principal, "permissions": [permission]}]);
        agent.refuses("update_access", with(&session, json!({"grant": grant})), code, words);
    }
    agent.refuses(
        "update_access",
        with(&event, json!({"revoke": ["nobody@example.org"]})),
        "not_found",
        "nobody@example.org",
    );
    agent.refuses("update_access", with(&event, json!({"category_id": 1})), "invalid_input", "category_id");
    Agent::seeded("reader").refusal("update_access", with(&event, json!({"revoke": []})), "forbidden");
}

#[test]
fn the_root_category_cannot_inherit_and_an_unlisted_event_is_only_shared() {
    let (guest, mut agent) = (user(), Agent::manager());
    let root = json!({"category_id": 0, "protection_mode": "inheriting", "dry_run": true});
    assert_mentions(Agent::seeded("admin").fails("update_access", root, "invalid_input"), "protection_mode");
    let unlisted = lab().fixture("event", json!({"listed": false}));
    let open = json!({"event_id": unlisted["event_id"], "protection_mode": "public"});
    agent.refuses("update_access", open, "invalid_input", "protection_mode");
    let share = json!({"event_id": unlisted["event_id"], "grant": [{"principal": guest["email"]}]});
    assert_eq!(agent.changes_only("update_access", share, &["+principals", "+settings"])["protected"], true);
}

#[test]
fn roles_registrants_and_addresses_without_an_account_can_be_let_in() {
    let (member, mut agent) = (user(), Agent::manager());
    let event = json!({"event_id": lab().fixture("event", json!({"protected": true}))["event_id"]});
    lab().fixture("event_role", with(&event, json!({"name": "Committee", "user_ids": [member["user_id"]]})));
    lab().fixture("registrations", with(&event, json!({"count": 0})));
    let offered = agent.ok("search_principals", event.clone())["principals"].clone();
    assert_eq!(each(&offered, "kind"), json!(["event_role", "registrants"]));
    let principals = [&offered[0]["principal"], &offered[1]["principal"], &json!("Email:Future@example.org")];
    let grant = principals.map(|principal| json!({"principal": principal}));
    agent.changes_only("update_access", with(&event, json!({"grant": grant})), &["+principals", "+settings"]);
    Agent::of(&member).ok("get_event", event.clone());
    let revoked = agent.ok("update_access", with(&event, json!({"revoke": ["future@example.org"]})));
    assert_eq!(each(&revoked["changed"]["entries"]["from"], "kind"), json!(["email"]));
}

#[test]
fn what_indico_drops_or_keeps_by_itself_is_reported() {
    let (chair, judge, mut agent) = (user(), user(), Agent::manager());
    let event = json!({"event_id": lab().fixture("event", json!({}))["event_id"]});
    let give = |user: &Value, rights| {
        lab().fixture("rights", with(&with(&event, rights), json!({"user_id": user["user_id"]})))
    };
    give(&chair, json!({"full_access": true, "permissions": ["submit"]}));
    give(&judge, json!({"read_access": true, "permissions": ["paper_judge"]}));
    let result = agent.ok("update_access", with(&event, json!({"revoke": [judge["email"]]})));
    assert_mentions_all(&result["warnings"], &["manage", "submit", "paper_judge"]);
    let holder = format!("event_id = {}", event["event_id"]);
    assert_eq!(rights("events.principals", &holder, &judge), row(false, false, &["paper_judge"]));
    assert_eq!(rights("events.principals", &holder, &chair), row(false, true, &[]));
}
