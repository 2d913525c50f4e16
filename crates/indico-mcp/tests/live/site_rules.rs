//! Writing a programme under a site's own rules, beside other editors, and with what people have left in it.

use lab::{Fault, Proxy, Sighting};

use crate::support::*;
use crate::timetable::{on, outline};

fn with_one_talk(talk: Value) -> (Value, Value) {
    let event = lab().fixture("event", json!({"entries": [with(&json!({"title": "Talk"}), talk)]}));
    let talk = on(&event, json!({"contribution_id": event["talks"]["Talk"]["contribution_id"]}));
    (event, talk)
}

#[test]
fn a_keyword_must_be_one_of_the_sites_if_it_has_any() {
    let ((event, talk), mut agent) = (with_one_talk(json!({})), Agent::manager());
    for (tool, thing, table, id, allowed) in [
        ("update_contribution", talk.clone(), "contributions", &talk["contribution_id"], "silicon sensors"),
        ("update_event", on(&event, json!({})), "events", &event["event_id"], "open data"),
    ] {
        let keywords = || stored(&format!("select array_to_string(keywords, ';') from events.{table} where id = {id}"));
        let (shouted, other) = (allowed.to_uppercase(), with(&thing, json!({"title": "New", "keywords": ["other"]})));
        agent.ok(tool, with(&thing, json!({"keywords": [shouted]})));
        if lab().is_real_site() {
            assert_eq!(keywords(), allowed);
            agent.refuses(tool, other, "invalid_input", &format!("{allowed:?}"));
        } else {
            assert_eq!(keywords(), shouted);
            agent.ok(tool, other);
            assert_eq!(keywords(), "other");
        }
    }
}

#[test]
fn an_affiliation_must_be_predefined_if_the_site_says_so() {
    let ((event, talk), mut agent) = (with_one_talk(json!({})), Agent::manager());
    let at =
        |affiliation: &str| json!([{"last_name": "Ames", "email": "ames@example.org", "affiliation": affiliation}]);
    let affiliation = || {
        stored(&format!(
            "select concat_ws(' ', affiliation, (affiliation_id is not null)::text) from events.persons where event_id = {}",
            event["event_id"]
        ))
    };
    let agenda = |affiliation| on(&event, json!({"items": [{"title": "Talk", "persons": at(affiliation)}]}));
    agent.ok("apply_agenda", agenda("desy"));
    assert_eq!(agent.changes_only("apply_agenda", agenda("desy"), &[])["unchanged"], 1);
    if !lab().is_real_site() {
        return assert_eq!(affiliation(), "desy false");
    }
    assert_eq!(affiliation(), "DESY true");
    let persons = at("Elektronen-Synchrotron");
    agent.refuses("update_contribution", with(&talk, json!({"persons": persons})), "invalid_input", "\"DESY\"");
    let items = json!([{"title": "Fine", "start": "2027-05-03T11:00"}, {"title": "Not", "persons": persons}]);
    agent.refuses("apply_agenda", on(&event, json!({"items": items})), "invalid_input", "\"DESY\"");
    let category = lab().fixture("category", json!({}))["category_id"].take();
    let new = json!({"category_id": category, "title": "Never", "timezone": "UTC", "start": "2027-05-03T09:00", "end": "2027-05-03T10:00", "persons": persons});
    assert_mentions(agent.fails("create_event", new, "invalid_input"), "\"DESY\"");
    assert_eq!(stored(&format!("select count(*) from events.events where category_id = {category}")), 0);

    agent.ok("update_contribution", with(&talk, json!({"persons": at("Universite de Valclair")})));
    let shown = format!(
        "select affiliation from events.contribution_person_links where contribution_id = {}",
        talk["contribution_id"]
    );
    assert_eq!(stored(&shown), "Université de Valclair");
}

#[test]
fn an_address_is_not_taken_for_a_name() {
    let event = lab().fixture("event", json!({}));
    let chair = on(&event, json!({"persons": [{"last_name": "reader@example.org"}]}));
    Agent::manager().refuses("update_event", chair, "invalid_input", "last_name");
}

#[test]
fn an_affiliation_from_before_the_sites_rule_stops_no_other_edit() {
    let speaker = json!({"first_name": "Ann", "last_name": "Ames", "affiliation": "Closed Institute"});
    let ((_, talk), mut agent) = (with_one_talk(json!({"speakers": [speaker]})), Agent::manager());
    agent.changes_only("update_contribution", with(&talk, json!({"title": "New"})), &["contributions.title"]);
    let more = with(&talk, json!({"add_persons": [{"last_name": "Best"}]}));
    if lab().is_real_site() {
        agent.refuses("update_contribution", more, "invalid_input", "\"Closed Institute\"");
    } else {
        agent.changes_only("update_contribution", more, &["+persons", "+contribution_person_links"]);
    }
}

#[test]
fn a_type_in_an_event_without_types_names_that() {
    let (_, talk) = with_one_talk(json!({}));
    let typed = with(&talk, json!({"type": "Oral"}));
    Agent::manager().refuses("update_contribution", typed, "invalid_input", "type:");
}

#[test]
fn a_break_of_no_length_is_created_edited_moved_and_handed_back() {
    let entries = json!([{"title": "A"}, {"break": true, "title": "Photo", "minutes": 0}]);
    let event = lab()
        .fixture("event", json!({"sessions": [{"title": "S", "blocks": [{"start": "09:00", "entries": entries}]}]}));
    let (photo, mut agent) = (on(&event, json!({"entry_id": event["breaks"]["Photo"]["entry_id"]})), Agent::manager());
    agent.changes_only("update_break", with(&photo, json!({"title": "Group photo"})), &["breaks.title"]);
    let item = json!({"entry_id": photo["entry_id"], "duration_minutes": 0});
    assert_eq!(agent.changes_only("apply_agenda", on(&event, json!({"items": [item]})), &[])["unchanged"], 1);
    let described = json!({"items": [with(&item, json!({"description": "Smile"}))]});
    agent.changes_only("apply_agenda", on(&event, described), &["breaks.description"]);
    agent.ok("move_timetable_entry", with(&photo, json!({"start": "2027-05-03T09:10"})));
    agent.ok("create_break", on(&event, json!({"title": "End", "start": "2027-05-03T18:00", "duration_minutes": 0})));
    let (bell, talk) = (json!({"title": "Bell", "kind": "break", "start": "2027-05-03T12:00"}), json!({"title": "B"}));
    let instant = |item: &Value| on(&event, json!({"items": [with(item, json!({"duration_minutes": 0}))]}));
    agent.ok("apply_agenda", instant(&bell));
    agent.refuses("apply_agenda", instant(&talk), "invalid_input", "duration_minutes");
    assert_eq!(
        outline(&event),
        [
            "03 09:00-09:20 [S]",
            "03 09:00-09:20 >A",
            "03 09:10-09:10 >Group photo",
            "03 12:00-12:00 Bell",
            "03 18:00-18:00 End"
        ]
    );
    assert_eq!(
        stored(&format!("select end_dt from events.events where id = {}", event["event_id"])),
        "2027-05-03 16:00:00"
    );
}

/// Makes a call, and runs `update` while its request on `route` is held up.
fn meanwhile(route: &str, update: &str, tool: &str, arguments: Value) {
    let proxy = Proxy::start(lab().url());
    proxy.arm(vec![(Sighting { route: route.into(), nth: 0 }, Fault::Stall)]);
    let mut agent = Agent::with(&[("INDICO_URL", proxy.url()), ("INDICO_TOKEN", lab().token("manager"))]);
    let call = agent.mcp.send("tools/call", json!({"name": format!("indico_{tool}"), "arguments": arguments}));
    proxy.wait_until_stalled(1);
    lab().sql(&format!("{update} returning id"));
    proxy.release();
    let reply = agent.mcp.response(call);
    assert!(reply["result"]["structuredContent"].is_object(), "{reply}");
}

#[test]
fn what_another_editor_saves_during_a_lookup_or_an_earlier_write_survives() {
    let session = json!({"title": "S", "description": "Old"});
    let event =
        lab().fixture("event", json!({"entries": [{"title": "Talk", "description": "Old"}], "sessions": [session]}));
    let (talk, session) = (&event["talks"]["Talk"]["contribution_id"], &event["sessions"]["S"]["session_id"]);
    for (table, id, route, tool, arguments) in [
        (
            "contributions",
            talk,
            "GET /event/#/manage/api/persons/search",
            "update_contribution",
            json!({"contribution_id": talk, "add_persons": [{"last_name": "Best"}]}),
        ),
        (
            "sessions",
            session,
            "GET /event/#/manage/timetable/session/#/",
            "update_session",
            json!({"session_id": session}),
        ),
        (
            "events",
            &event["event_id"],
            "POST /event/#/manage/settings/location",
            "update_event",
            json!({"room_name": "Attic"}),
        ),
    ] {
        let update = format!("update events.{table} set description = 'Theirs' where id = {id}");
        meanwhile(route, &update, tool, with(&on(&event, arguments), json!({"title": "Ours"})));
        assert_eq!(stored(&format!("select title || description from events.{table} where id = {id}")), "OursTheirs");
    }
}
