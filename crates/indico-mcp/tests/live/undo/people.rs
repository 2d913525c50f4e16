//! Undoing edits of a list of people.

use lab::Proxy;
use tempfile::TempDir;

use super::talks::{full, talk_of, undo};
use crate::support::*;
use crate::timetable::on;

/// `Speaker (phone)` for each person of a talk, in their order.
fn people_of(talk: &Value) -> Value {
    let rows = lab().sql(&format!(
        "select concat(coalesce(l.last_name, p.last_name), ' (', coalesce(l.phone, p.phone), ')') as line
         from events.contribution_person_links l join events.persons p on p.id = l.person_id
         where l.contribution_id = {} order by l.display_order, line",
        talk["contribution_id"]
    ));
    each(&rows.into(), "line")
}

pub fn count_persons(event: &Value) -> Value {
    stored(&format!("select count(*) from events.persons where event_id = {}", event["event_id"]))
}

fn later(talk: &Value, person: Value) {
    lab().fixture("later_person", with(&person, json!({"contribution_id": talk["contribution_id"]})));
}

fn briefly(user: &Value) -> Value {
    json!({"last_name": user["last_name"], "email": user["email"]})
}

#[test]
fn people_come_back_with_their_roles_order_details_and_rights() {
    let ((event, talk), ada, mut agent) = (full(), account("Ada Holder"), Agent::manager());
    later(&talk, json!({"last_name": "Nomail", "email": "", "phone": "+41 1"}));
    later(&talk, json!({"last_name": "Author", "first_name": "A. R."}));
    let (persons_before, named) = (count_persons(&event), |name: &str| json!({"last_name": name}));
    for edit in [
        json!({"persons": []}),
        json!({"persons": [named("Nomail"), named("Author"), named("Speaker")]}),
        json!({"add_persons": [{"last_name": "Author", "speaker": true, "author_type": "primary", "affiliation": "DESY"}]}),
        json!({"add_persons": [briefly(&ada), named("Typed"), {"last_name": "Mailed", "email": "mailed@example.org"}]}),
        json!({"remove_persons": ["Sara Speaker"], "add_persons": [briefly(&ada)]}),
    ] {
        agent.is_undone_exactly("update_contribution", with(&talk, edit.clone()), false);
        assert_eq!(count_persons(&event), persons_before, "{edit} left an event person");
    }
}

#[test]
fn edits_of_one_list_are_undone_in_sequence() {
    let ((event, talk), mut agent) = (full(), Agent::manager());
    let before = lab().essence(event["event_id"].clone());
    let results = [
        json!({"add_persons": [{"last_name": "Typed"}, {"last_name": "Mailed", "email": "mailed@example.org"}]}),
        json!({"add_persons": [{"last_name": "Typed", "author_type": "secondary"}]}),
        json!({"persons": [{"last_name": "Author"}]}),
    ]
    .map(|edit| agent.ok("update_contribution", with(&talk, edit)));
    results.iter().rev().for_each(|result| _ = undo(&mut agent, result));
    assert_eq!(before.diff(&lab().essence(event["event_id"].clone())), []);
}

#[test]
fn those_whom_others_added_or_edited_stay() {
    let ((event, talk), mut agent) = (full(), Agent::manager());
    let edit = json!({"remove_persons": ["Sara Speaker"], "add_persons": [{"last_name": "Ours"}]});
    let result = agent.ok("update_contribution", with(&talk, edit));
    later(&talk, json!({"last_name": "Theirs", "phone": "3"}));
    later(&talk, json!({"last_name": "Author", "phone": "2"}));
    later(&talk, json!({"last_name": "Ours", "phone": "4"}));
    agent.cannot_undo(&result, &event["event_id"], &["persons", "concerns Ours"]);

    later(&talk, json!({"last_name": "Ours", "phone": ""}));
    undo(&mut agent, &result);
    assert_eq!(people_of(&talk), json!(["Speaker (+41 00 555 01)", "Author (2)", "Theirs (3)"]));
}

#[test]
fn a_later_order_or_a_third_name_is_a_conflict() {
    let ((event, talk), mut agent) = (full(), Agent::manager());
    later(&talk, json!({"last_name": "Third", "email": "third@example.org"}));
    let persons = ["Third", "Author", "Speaker"].map(|name| json!({"last_name": name}));
    let reordered = agent.ok("update_contribution", with(&talk, json!({"persons": persons})));
    let renamed = json!({"add_persons": [{"last_name": "Third", "email": "third@example.org", "first_name": "Ours"}]});
    let renamed = agent.ok("update_contribution", with(&talk, renamed));
    later(&talk, json!({"last_name": "Third", "first_name": "Theirs", "display_order": 9}));
    agent.cannot_undo(&renamed, &event["event_id"], &["persons", "Theirs Third"]);
    agent.cannot_undo(&reordered, &event["event_id"], &["persons"]);
}

#[test]
fn a_speaker_gets_a_protected_talk_back_only_with_reopen() {
    let (ada, mut agent) = (account("Ada Holder"), Agent::manager());
    let entries = json!([{"title": "T", "protected": true, "speakers": [{"user_id": ada["user_id"]}]}]);
    let event = lab().fixture("event", json!({"entries": entries}));
    lab().fixture("save_as_in_a_browser", json!({"event_id": event["event_id"]}));
    let (before, talk) = (lab().essence(event["event_id"].clone()), talk_of(&event, "T"));
    let result = agent.ok("update_contribution", with(&talk, json!({"persons": []})));
    agent.cannot_undo(&result, &event["event_id"], &["Ada Holder can open talk", "reopen: true"]);
    agent.ok("undo", json!({"change_id": result["change_id"], "reopen": true}));
    assert_eq!(before.diff(&lab().essence(event["event_id"].clone())), []);
}

#[test]
fn one_who_could_submit_before_joining_the_list_still_can_afterwards() {
    let ((_, talk), ada, mut agent) = (full(), account("Ada Holder"), Agent::manager());
    let right = json!({"work": "submitter", "contribution_id": talk["contribution_id"], "user_id": ada["user_id"]});
    lab().fixture("later_work", right);
    for roles in [json!({}), json!({"speaker": false, "author_type": "secondary"})] {
        let edit = json!({"add_persons": [with(&briefly(&ada), roles)]});
        agent.is_undone_exactly("update_contribution", with(&talk, edit), false);
    }
}

#[test]
fn people_come_back_where_none_can_be_typed_in() {
    let ((event, talk), ada, mut agent) = (full(), account("Ada Holder"), Agent::manager());
    lab().fixture("no_typed_in_people", json!({"event_id": event["event_id"]}));
    agent.is_undone_exactly("update_contribution", with(&talk, json!({"persons": [briefly(&ada)]})), false);
    agent.is_undone_exactly(
        "create_contribution",
        on(&event, json!({"title": "N", "persons": [briefly(&ada)]})),
        false,
    );
}

#[test]
fn a_speaker_and_a_coordinator_undo_their_own_edits() {
    let (speaker, coordinator) = (account("Ada Holder"), account("Cy Coordinator"));
    let speakers =
        json!([{"user_id": speaker["user_id"]}, {"last_name": "Mailed"}, {"last_name": "Nomail", "email": ""}]);
    let blocks = json!([{"entries": [{"title": "T", "speakers": speakers, "description": "Words."}]}]);
    let sessions = json!([{"title": "S", "coordinator_id": coordinator["user_id"], "blocks": blocks}]);
    let event = lab().fixture("event", json!({"sessions": sessions}));
    for fixture in ["let_others_edit_talks", "save_as_in_a_browser"] {
        lab().fixture(fixture, json!({"event_id": event["event_id"]}));
    }
    let edit = json!({"title": "New", "description": "", "remove_persons": ["Mailed", "Nomail"]});
    for user in [speaker, coordinator] {
        Agent::of(&user).is_undone_exactly("update_contribution", with(&talk_of(&event, "T"), edit.clone()), false);
    }
}

#[test]
fn a_list_whose_save_was_never_confirmed_goes_back() {
    let ((event, talk), ada) = (full(), account("Ada Holder"));
    let (proxy, history) = (Proxy::start(lab().url()), TempDir::new().unwrap());
    let settings = [("INDICO_TOKEN", lab().token("manager")), ("INDICO_DATA_DIR", history.path().to_str().unwrap())];
    let persons = json!([
        {"last_name": "Typed", "affiliation": "DESY"}, briefly(&ada), {"last_name": "Author", "speaker": true},
        {"last_name": "Mailed", "email": "Mailed@example.org", "author_type": "primary"},
    ]);
    let (before, persons_before) = (lab().essence(event["event_id"].clone()), count_persons(&event));
    let mut killed = Agent::at(proxy.url(), &settings);
    proxy.stall_write(0);
    killed.begin("update_contribution", &with(&talk, json!({"persons": persons, "description": "New *words*."})));
    proxy.wait_until_stalled(1);
    killed.mcp.kill();
    proxy.release_and_wait();
    proxy.arm(Vec::new());
    assert_eq!(people_of(&talk).as_array().unwrap().len(), 4);

    let mut agent = Agent::at(proxy.url(), &settings);
    let change = agent.ok("list_my_changes", json!({}))["changes"][0].take();
    undo(&mut agent, &change);
    assert_eq!(before.diff(&lab().essence(event["event_id"].clone())), []);
    assert_eq!(count_persons(&event), persons_before);
}

#[test]
fn a_free_text_affiliation_comes_back_unless_the_site_takes_none() {
    let speakers = json!([{"last_name": "Ames", "affiliation": "Own Institute"}]);
    let event = lab().fixture("event", json!({"entries": [{"title": "T", "speakers": speakers}]}));
    let (talk, mut agent) = (talk_of(&event, "T"), Agent::manager());
    let result = agent.ok("update_contribution", with(&talk, json!({"persons": []})));
    assert_eq!(result["cannot_undo"].to_string().contains("predefined"), lab().is_real_site(), "{result}");
    undo(&mut agent, &result);
    let affiliation = stored(&format!(
        "select coalesce(l.affiliation, p.affiliation) from events.contribution_person_links l
         join events.persons p on p.id = l.person_id where l.contribution_id = {}",
        talk["contribution_id"]
    ));
    assert_eq!(affiliation, if lab().is_real_site() { "" } else { "Own Institute" });
}
