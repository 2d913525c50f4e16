//! Creating, changing and deleting talks.

use crate::support::*;

fn talk_of(event: &Value, title: &str) -> Value {
    json!({"event_id": event["event_id"], "contribution_id": event["talks"][title]["contribution_id"]})
}

fn full_talk() -> Value {
    let talk = talk_of(&lab().fixture("full_event", json!({})), "Full talk");
    lab().fixture("save_as_in_a_browser", json!({"event_id": talk["event_id"]}));
    talk
}

#[test]
fn each_field_of_a_full_talk_changes_alone() {
    let talk = full_talk();
    let mut agent = Agent::manager();
    let mut change = |field: Value, columns: &[&str]| {
        agent.changes_only("update_contribution", with(&talk, field), columns)["changed"].clone()
    };
    assert_eq!(
        change(json!({"title": "New"}), &["contributions.title"]),
        json!({"title": {"from": "Full talk", "to": "New"}})
    );
    assert_eq!(change(json!({"title": " New ", "description": null}), &[]), json!({}));
    assert_eq!(
        change(json!({"duration_minutes": "25"}), &["contributions.duration"]),
        json!({"duration_minutes": {"from": 30, "to": 25}})
    );
    assert_eq!(
        change(json!({"type": "poster"}), &["contributions.type_id"]),
        json!({"type": {"from": "Oral", "to": "Poster"}})
    );
    assert_eq!(
        change(json!({"track": "software"}), &["contributions.track_id"]),
        json!({"track": {"from": "Hardware", "to": "Software"}})
    );
    change(json!({"track": "", "type": ""}), &["contributions.track_id", "contributions.type_id"]);
    change(json!({"description": "Short"}), &["contributions.description"]);
    change(json!({"keywords": []}), &["contributions.keywords"]);
    change(json!({"keywords": ["a", "b"]}), &["contributions.keywords"]);
    change(json!({"address": "Elsewhere"}), &["contributions.address"]);
    change(json!({"room_name": "Attic"}), &["contributions.room_id", "contributions.room_name"]);
}

#[test]
fn giving_persons_keeps_every_detail_and_right_of_those_who_stay() {
    let talk = full_talk();
    let mut agent = Agent::manager();
    let mut change = |field: Value, columns: &[&str]| {
        agent.changes_only("update_contribution", with(&talk, field), columns)["changed"].clone()
    };
    let (sara, arno) = (json!({"first_name": "Sara", "last_name": "Speaker"}), json!({"last_name": "Author"}));
    change(json!({"persons": [sara, arno]}), &[]);
    let predefined = lab().is_real_site().then_some("contribution_person_links.affiliation_id");
    change(
        json!({"persons": [with(&sara, json!({"affiliation": "DESY"})), arno]}),
        &[&["contribution_person_links.affiliation"], predefined.as_slice()].concat(),
    );

    let nina = json!({"first_name": "Nina", "last_name": "New", "email": "nina@example.org"});
    let added =
        change(json!({"add_persons": [nina]}), &["+persons", "+contribution_person_links", "+contribution_principals"]);
    assert_mentions(&added["persons"]["to"], "Nina New <nina@example.org> [speaker]");
    change(
        json!({"remove_persons": ["NINA@example.org"]}),
        &["-contribution_person_links", "-contribution_principals"],
    );
    change(json!({"persons": [sara]}), &["-contribution_person_links"]);
}

#[test]
fn persons_are_stored_in_the_order_given() {
    let event = lab().fixture("event", json!({"entries": [{"title": "Talk", "speakers": ["Ann Ames"]}]}));
    let persons = json!([{"last_name": "Zeta", "speaker": false, "author_type": "primary"}, {"last_name": "Ames"}]);
    let mut agent = Agent::manager();
    agent.ok("update_contribution", with(&talk_of(&event, "Talk"), json!({"persons": persons})));
    let stored = agent.ok("get_contribution", talk_of(&event, "Talk"))["persons"].clone();
    assert_eq!((each(&stored, "last_name"), each(&stored, "speaker")), (json!(["Zeta", "Ames"]), json!([false, true])));
}

#[test]
fn a_title_edit_leaves_old_html_and_indented_descriptions_looking_the_same() {
    let event = lab().fixture("full_event", json!({}));
    let mut agent = Agent::manager();
    for (title, columns) in [
        ("Old HTML talk", ["contributions.title", "contributions.description", "contributions.render_mode"].as_slice()),
        ("Indented talk", &["contributions.title", "contributions.description"]),
    ] {
        let talk = talk_of(&event, title);
        let looks = || lab().fixture("rendered_description", json!({"contribution_id": talk["contribution_id"]}));
        let (looked, read) = (looks(), agent.ok("get_contribution", talk.clone())["description"].clone());
        let result = agent.changes_only("update_contribution", with(&talk, json!({"title": "Renamed"})), columns);
        assert_eq!(result["changed"], json!({"title": {"from": title, "to": "Renamed"}}));
        assert_eq!(looks(), looked);
        agent.changes_only("update_contribution", with(&talk, json!({"title": "Again"})), &["contributions.title"]);
        assert_eq!(agent.ok("get_contribution", talk)["description"], read);
    }
}

#[test]
fn line_endings_and_an_inherited_place_survive_an_edit() {
    let event = lab().fixture(
        "event",
        json!({"room": "Aula", "entries": [{"title": "Talk", "description": "one\r\ntwo\nthree & <four>"}]}),
    );
    Agent::manager().changes_only(
        "update_contribution",
        with(&talk_of(&event, "Talk"), json!({"title": "New"})),
        &["contributions.title"],
    );
}

#[test]
fn bad_edits_name_their_cause_and_change_nothing() {
    let talk = with(&talk_of(&lab().fixture("full_event", json!({})), "Full talk"), json!({"title": "Never"}));
    let mut agent = Agent::manager();
    for (field, code, words) in [
        (json!({"duration_minutes": 0}), "invalid_input", "duration_minutes"),
        (json!({"duration_minutes": 2.5}), "invalid_input", "duration_minutes"),
        (json!({"track": "Theory"}), "invalid_input", "\"Hardware\", \"Software\""),
        (json!({"type": "Demo"}), "invalid_input", "\"Oral\", \"Poster\""),
        (json!({"description": "a\u{0}b"}), "invalid_input", "NUL"),
        (json!({"persons": [{"first_name": "Only"}]}), "invalid_input", "persons[0].last_name"),
        (json!({"persons": [{"last_name": "Idle", "speaker": false}]}), "invalid_input", "author_type"),
        (json!({"contribution_id": 99_999_999}), "not_found", "99999999"),
        (json!({"contribution_id": 99_999_999_999_u64}), "invalid_input", "contribution_id"),
        (json!({"abstract": "text"}), "invalid_input", "description"),
    ] {
        agent.refuses("update_contribution", with(&talk, field), code, words);
    }
}

#[test]
fn new_talks_get_their_own_ids_whatever_their_titles() {
    let event = lab().fixture("event", json!({"unscheduled": [{"title": "Pad"}]}));
    let new = json!({"event_id": event["event_id"], "title": " Pad ", "description": "    code", "persons": [{"last_name": "Ames", "email": "ames@example.org"}]});
    let mut agent = Agent::manager();
    let sent =
        [(); 3].map(|()| agent.mcp.send("tools/call", json!({"name": "indico_create_contribution", "arguments": new})));
    let mut ids =
        sent.map(|id| agent.mcp.response(id)["result"]["structuredContent"]["contribution_id"].as_u64().unwrap());
    ids.sort_unstable();
    let created = format!(
        "select c.id from events.contributions c join events.contribution_principals p on p.contribution_id = c.id \
         where c.event_id = {} and c.title = 'Pad' and 'submit' = any(p.permissions) order by c.id",
        event["event_id"]
    );
    assert_eq!(json!(ids), each(&json!(lab().sql(&created)), "id"));
}

#[test]
fn a_new_talk_in_a_session_takes_its_default_length() {
    let event = lab().fixture("event", json!({"sessions": [{"title": "Short ones", "default_minutes": 7}]}));
    let new = json!({"event_id": event["event_id"], "title": "Quick", "session_id": event["sessions"]["Short ones"]["session_id"]});
    let mut agent = Agent::manager();
    agent.refuses("create_contribution", with(&new, json!({"session_id": 99_999_999})), "not_found", "99999999");
    let id = agent.ok("create_contribution", new.clone())["contribution_id"].clone();
    let row = &lab().sql(&format!("select duration::text, session_id from events.contributions where id = {id}"))[0];
    assert_eq!(*row, json!({"duration": "00:07:00", "session_id": new["session_id"]}));
}

#[test]
fn creating_and_deleting_a_talk_never_makes_indico_render_the_whole_list() {
    let user = lab().fixture("user", json!({}));
    let talks: Vec<_> = (0..30).map(|n| json!({"title": format!("Talk {n}")})).collect();
    let event = lab().fixture("event", json!({"manager_id": user["user_id"], "unscheduled": talks}));
    let token = user["token"].as_str().unwrap();
    let mut agent = Agent::with(&[("INDICO_TOKEN", token), ("INDICO_ALLOW_DELETE", "yes")]);
    let id =
        agent.ok("create_contribution", json!({"event_id": event["event_id"], "title": "Brief"}))["contribution_id"]
            .clone();
    agent.changes_only(
        "delete_contribution",
        json!({"event_id": event["event_id"], "contribution_id": id}),
        &["contributions.is_deleted"],
    );
    assert!(lab().requests_by(token).iter().all(|request| request.bytes < 50_000), "{:#?}", lab().requests_by(token));
    agent.fails("delete_contribution", json!({"event_id": event["event_id"], "contribution_id": id}), "not_found");
}

#[test]
fn a_new_talk_goes_into_the_block_that_is_named_if_that_is_its_sessions() {
    let optics = json!({"title": "Optics", "blocks": [{"start": "10:00", "minutes": 30}]});
    let event = lab().fixture("event", json!({"sessions": [optics, {"title": "Acoustics"}]}));
    let (block, mut agent) = (&event["blocks"]["Optics"]["session_block_id"], Agent::manager());
    let new =
        json!({"event_id": event["event_id"], "title": "Late", "start": "2027-05-03T11:00", "session_block_id": block});
    let elsewhere = with(&new, json!({"session_id": event["sessions"]["Acoustics"]["session_id"]}));
    agent.refuses("create_contribution", elsewhere, "invalid_input", "session_block_id");
    let talk = &agent.ok("create_contribution", new)["contribution_id"];
    assert_eq!(stored(&format!("select session_block_id from events.contributions where id = {talk}")), *block);
}
