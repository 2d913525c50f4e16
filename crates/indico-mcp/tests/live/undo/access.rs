//! Undoing changes of access lists.

use crate::support::*;

fn give(holder: &Value, user: &Value, rights: Value) {
    lab().fixture("rights", with(&with(holder, rights), json!({"user_id": user["user_id"]})));
}

#[test]
fn lists_and_modes_come_back_with_the_rest_of_their_forms() {
    let (full, clerk, newcomer) = (lab().fixture("full_event", json!({})), account(""), account(""));
    let event = json!({"event_id": full["event_id"]});
    lab().fixture("protection_settings", with(&event, json!({"access_key": "sesame"})));
    give(&event, &clerk, json!({"read_access": true, "permissions": ["registration", "paper_judge"]}));
    let group = lab().fixture("group", json!({"user_ids": []}));
    let change = json!({
        "protection_mode": "protected", "revoke": ["reader@example.org", clerk["email"]],
        "grant": [
            {"principal": newcomer["email"], "permissions": ["manage"]}, {"principal": group["principal"]},
            {"principal": "Email:nobody-yet@example.org"},
        ],
    });
    let history = tempfile::TempDir::new().unwrap();
    let mut agent =
        Agent::with(&[("INDICO_TOKEN", lab().token("manager")), ("INDICO_DATA_DIR", history.path().to_str().unwrap())]);
    for within in
        [json!({}), json!({"session_id": full["session_id"]}), json!({"contribution_id": full["contribution_id"]})]
    {
        let [_, undone] = agent.is_undone_exactly("update_access", with(&with(&event, within), change.clone()), true);
        assert_mentions(&undone["opens"], "Everyone can open");
    }
    let files: Vec<_> =
        std::fs::read_dir(history.path()).unwrap().flat_map(|it| std::fs::read(it.unwrap().path())).collect();
    let kept = String::from_utf8_lossy(&files.concat()).into_owned();
    assert!(kept.contains("nobody-yet@example.org") && !kept.contains("sesame"));
}

#[test]
fn a_category_gets_its_list_back_and_says_who_gains_what() {
    let category = json!({"category_id": lab().fixture("category", json!({"protected": true}))["category_id"]});
    let (owner, reader, creator) = (account(""), account("Rita Reader"), account("Carl Creator"));
    give(&category, &owner, json!({"full_access": true}));
    give(&category, &reader, json!({"read_access": true}));
    give(&category, &creator, json!({"permissions": ["create"]}));
    let list = || {
        let columns = "user_id, read_access, full_access, permissions";
        lab().sql(&format!(
            "select {columns} from categories.principals where category_id = {} order by 1",
            category["category_id"]
        ))
    };
    let (before, mut agent) = (list(), Agent::of(&owner));
    let result = agent.ok("update_access", with(&category, json!({"revoke": [reader["email"], creator["email"]]})));
    let undo = json!({"change_id": result["change_id"]});
    assert_mentions_all(
        agent.fails("undo", undo.clone(), "conflict"),
        &["Rita Reader gets read", "Carl Creator gets create"],
    );
    assert_eq!(list().len() + 2, before.len());
    agent.ok("undo", with(&undo, json!({"reopen": true})));
    assert_eq!(list(), before);
}

#[test]
fn an_entry_that_was_changed_since_is_a_conflict_and_others_stay() {
    let id = &lab().fixture("event", json!({}))["event_id"];
    let (event, ours, theirs, mut agent) =
        (json!({"event_id": id}), account("Olive Ours"), account(""), Agent::manager());
    let result = agent.ok("update_access", with(&event, json!({"grant": [{"principal": ours["email"]}]})));
    give(&event, &ours, json!({"permissions": ["surveys"]}));
    agent.cannot_undo(&result, id, &["Olive Ours", "surveys"]);
    give(&event, &ours, json!({}));
    give(&event, &theirs, json!({"full_access": true, "permissions": ["submit"]}));
    agent.cannot_undo(&result, id, &["submit beside manage"]);

    give(&event, &theirs, json!({}));
    agent.ok("undo", json!({"change_id": result["change_id"]}));
    let entries =
        |user: &Value| stored(&format!("select count(*) from events.principals where user_id = {}", user["user_id"]));
    assert_eq!([entries(&ours), entries(&theirs)], [0, 1]);
}

#[test]
fn a_reader_of_what_is_public_comes_back_unasked_and_a_managers_further_rights_do_not() {
    let (reader, chair, mut agent) = (account(""), account("Chris Chair"), Agent::manager());
    let event = json!({"event_id": lab().fixture("event", json!({"reader_ids": [reader["user_id"]]}))["event_id"]});
    let revoking = with(&event, json!({"revoke": [reader["email"]]}));
    agent.is_undone_exactly("update_access", revoking.clone(), false);

    give(&event, &chair, json!({"full_access": true, "permissions": ["submit"]}));
    let preview = agent.ok("update_access", with(&revoking, json!({"dry_run": true})));
    assert_mentions(&preview["cannot_undo"], "Chris Chair submit");
    assert_eq!(agent.ok("update_access", revoking)["cannot_undo"], preview["cannot_undo"]);
}

#[test]
fn an_undo_does_not_lock_its_caller_out() {
    let owner = account("");
    let id = &lab().fixture("event", json!({"manager_id": owner["user_id"]}))["event_id"];
    let (event, mut agent) = (json!({"event_id": id}), Agent::of(&owner));
    let group = lab().fixture("group", json!({"user_ids": [owner["user_id"]]}));
    let grant = json!({"grant": [{"principal": group["principal"], "permissions": ["manage"]}]});
    let result = agent.ok("update_access", with(&event, grant));
    give(&event, &owner, json!({"full_access": false}));
    agent.cannot_undo(&result, id, &["could lock"]);
}
