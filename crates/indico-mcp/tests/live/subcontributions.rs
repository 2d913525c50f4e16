//! Editing and deleting one subcontribution, and a talk's board number and code.

use crate::support::*;
use crate::timetable::on;

/// The ids of a subcontribution that has a sibling.
fn part_in(header: Value, fields: Value) -> Value {
    let parts = json!([with(&json!({"title": "Part"}), fields), {"title": "Sibling"}]);
    let entries = json!([{"title": "Talk", "subcontributions": parts}]);
    let event = lab().fixture("event", with(&json!({"entries": entries}), header));
    on(
        &event,
        json!({
            "contribution_id": event["talks"]["Talk"]["contribution_id"],
            "subcontribution_id": event["subcontributions"]["Part"]["subcontribution_id"],
        }),
    )
}

fn column(part: &Value, column: &str) -> Value {
    stored(&format!("select {column} from events.subcontributions where id = {}", part["subcontribution_id"]))
}

fn full() -> (Value, Value) {
    let event = lab().fixture("full_event", json!({}));
    lab().fixture("save_as_in_a_browser", json!({"event_id": event["event_id"]}));
    let talk = on(&event, json!({"contribution_id": event["contribution_id"]}));
    let part = with(&talk, json!({"subcontribution_id": event["subcontribution_id"]}));
    (talk, part)
}

#[test]
fn each_field_of_a_full_subcontribution_changes_alone_and_all_come_back() {
    let ((_, part), mut agent) = (full(), Agent::manager());
    let all =
        json!({"title": "A", "description": "B", "duration_minutes": 3, "code": "", "persons": [{"last_name": "C"}]});
    agent.is_undone_exactly("update_contribution", with(&part, all), false);
    for (field, value, name) in [
        ("title", json!("New"), "title"),
        ("description", json!("Other"), "description"),
        ("duration_minutes", json!(7), "duration"),
        ("code", json!("P-2"), "code"),
    ] {
        let edit = with(&part, json!({field: value}));
        let result = agent.changes_only("update_contribution", edit, &[&format!("subcontributions.{name}")]);
        assert_eq!(result["changed"][field]["to"], value);
    }
}

#[test]
fn what_a_subcontribution_cannot_have_is_refused_by_name() {
    let (part, mut agent) = (part_in(json!({}), json!({})), Agent::manager());
    let edit = with(&part, json!({"title": "Never", "room_name": "B1", "track": "", "board_number": "3"}));
    let refusal = agent.refusal("update_contribution", edit, "invalid_input");
    assert_mentions_all(refusal, &["room_name", "track", "board_number"]);
    for (field, value) in [("author_type", json!("primary")), ("speaker", json!(false))] {
        let edit = with(&part, json!({"add_persons": [{"last_name": "Berg", field: value}]}));
        agent.refuses("update_contribution", edit, "invalid_input", field);
    }
}

#[test]
fn the_subcontribution_of_another_talk_is_not_found() {
    let [part, other] = [(); 2].map(|()| part_in(json!({}), json!({})));
    let mixed = with(&part, json!({"subcontribution_id": other["subcontribution_id"]}));
    let mut agent = Agent::deleter();
    agent.refuses("update_contribution", with(&mixed, json!({"title": "X"})), "not_found", "get_contribution");
    agent.refuses("delete_contribution", mixed, "not_found", "get_contribution");
    assert_eq!(column(&other, "title || is_deleted"), "Partfalse");
}

#[test]
fn a_title_edit_keeps_the_indent_that_opens_the_description() {
    for kind in ["conference", "meeting"] {
        for (description, kept) in
            [("     a < b\n    c", "<!-- -->\n\n     a < b\n    c"), ("code\n\n    code", "code\n\n    code")]
        {
            let part = part_in(json!({"type": kind}), json!({"description": description}));
            Agent::manager().ok("update_contribution", with(&part, json!({"title": "New"})));
            assert_eq!(column(&part, "description"), kept, "{kind}");
        }
    }
}

#[test]
fn deleting_is_gated_previewed_and_takes_only_the_subcontribution() {
    let part =
        part_in(json!({"type": "meeting"}), json!({"notes": "We met.", "files": [{"title": "a.txt", "content": "A"}]}));
    Agent::manager().refuses("delete_contribution", part.clone(), "disabled", "INDICO_ALLOW_DELETE");
    let mut agent = Agent::deleter();
    let gone = &agent.changes_only("delete_contribution", with(&part, json!({"dry_run": true})), &[])["changed"];
    assert_eq!((&gone["material"]["from"], &gone["minutes"]["from"]), (&json!(["a.txt"]), &json!("We met.")));
    agent.changes_only("delete_contribution", part.clone(), &["subcontributions.is_deleted"]);
    assert_eq!(column(&part, "is_deleted"), true);
    agent.refusal("delete_contribution", part, "not_found");
}

#[test]
fn a_subcontributions_link_never_stands_for_its_talk() {
    let (part, mut agent) = (part_in(json!({"type": "meeting"}), json!({})), Agent::deleter());
    let link = agent.ok("update_contribution", with(&part, json!({"code": "X"})))["url"].clone();
    let talk = on(&part, json!({"contribution_id": part["contribution_id"]}));
    let anchor = format!("{}/event/{}/#sc-1-1-part", lab().url(), part["event_id"]);
    for link in [link.clone(), json!(anchor)] {
        let arguments = with(&talk, json!({"instance": link}));
        agent.refuses("delete_contribution", arguments, "invalid_input", "subcontribution_id");
    }
    let whole = json!({"event_id": link, "session_id": 0});
    assert_mentions(agent.fails("assign_contribution_session", whole, "invalid_input"), "whole talk");

    agent.ok("update_contribution", json!({"event_id": link, "title": "Linked"}));
    agent.ok("delete_contribution", json!({"instance": link}));
    assert_eq!(column(&part, "title || is_deleted"), "Linkedtrue");
    let of_talk = format!("from events.contributions where id = {}", part["contribution_id"]);
    assert_eq!(stored(&format!("select title || is_deleted {of_talk}")), "Talkfalse");
}

#[test]
fn a_talks_board_number_and_code_are_stored_listed_and_undone() {
    let ((talk, _), mut agent) = (full(), Agent::manager());
    let edit = with(&talk, json!({"board_number": "B-77", "code": "TU-9"}));
    agent.is_undone_exactly("update_contribution", edit.clone(), false);
    agent.changes_only("update_contribution", edit, &["contributions.board_number", "contributions.code"]);
    let listed = &agent.ok("list_contributions", on(&talk, json!({"query": "B-77"})))["contributions"][0];
    for shown in [listed, &agent.ok("get_contribution", talk)] {
        assert_eq!((&shown["board_number"], &shown["code"]), (&json!("B-77"), &json!("TU-9")));
    }
}

#[test]
fn a_submitter_may_rename_but_not_number() {
    let speaker = account("Sub Mitter");
    let talk = json!({"title": "Talk", "speakers": [{"user_id": speaker["user_id"]}], "subcontributions": [{"title": "Part"}]});
    let part = part_in(json!({"entries": [talk]}), json!({}));
    lab().fixture("let_others_edit_talks", on(&part, json!({})));
    let (mut agent, talk) = (Agent::of(&speaker), on(&part, json!({"contribution_id": part["contribution_id"]})));
    for (ids, field) in [(&talk, "board_number"), (&talk, "code"), (&part, "code")] {
        agent.refuses("update_contribution", with(ids, json!({field: "7"})), "forbidden", "managers");
    }
    agent.changes_only("update_contribution", with(&part, json!({"title": "New"})), &["subcontributions.title"]);
}
