//! Reading timetables, talks and sessions.

use crate::support::*;

#[test]
fn mondays_plenary_of_the_big_conference_takes_one_small_call() {
    let question = json!({"event_id": lab().seed()["big"]["event_id"], "day": "2026-10-05", "query": "plenary"});
    let answer = Agent::anonymous().ok("get_timetable", question);
    assert!(answer.to_string().len() <= 8000, "{} bytes", answer.to_string().len());
    assert_eq!((&answer["total"], answer.get("next_cursor")), (&json!(20), None));
    let (block, talk) = (&answer["entries"][0], &answer["entries"][1]);
    assert_eq!(
        (&block["kind"], &talk["kind"], &talk["parent_entry_id"]),
        (&json!("session_block"), &json!("contribution"), &block["entry_id"])
    );
    assert_eq!(
        stored(&format!("select contribution_id from events.timetable_entries where id = {}", talk["entry_id"])),
        talk["contribution_id"]
    );
}

#[test]
fn every_tool_answers_in_the_events_own_timezone() {
    let event = lab().fixture("event", json!({"timezone": "Asia/Tokyo", "start": "2027-05-03T07:00", "entries": [{"title": "Dawn", "start": "07:30"}]}));
    let id = json!({"event_id": event["event_id"], "day": "2027-05-03"});
    for mut agent in [Agent::manager(), Agent::anonymous()] {
        let talk = json!({"event_id": event["event_id"], "contribution_id": event["talks"]["Dawn"]["contribution_id"]});
        let (timetable, list) = (agent.ok("get_timetable", id.clone()), agent.ok("list_contributions", id.clone()));
        for shown in [&timetable["entries"][0], &list["contributions"][0], &agent.ok("get_contribution", talk)] {
            assert_eq!((&shown["start"], &shown["end"]), (&json!("2027-05-03T07:30"), &json!("2027-05-03T07:50")));
        }
        assert_eq!((&timetable["timezone"], &list["timezone"]), (&json!("Asia/Tokyo"), &json!("Asia/Tokyo")));
    }
}

#[test]
fn missing_forbidden_unpublished_and_empty_are_four_different_answers() {
    let (seed, empty) = (lab().seed(), lab().fixture("event", json!({})));
    for mut agent in [Agent::seeded("reader"), Agent::anonymous()] {
        for (tool, list) in
            [("get_timetable", "entries"), ("list_contributions", "contributions"), ("list_sessions", "sessions")]
        {
            agent.fails(tool, json!({"event_id": 99_999_999}), "not_found");
            agent.fails(tool, json!({"event_id": seed["protected"]["event_id"]}), "forbidden");
            agent.fails(tool, json!({"event_id": seed["draft"]["event_id"]}), "unpublished");
            assert_eq!(agent.ok(tool, json!({"event_id": empty["event_id"]}))[list], json!([]));
        }
    }
}

fn two_day_workshop() -> Value {
    let first = json!({"start": "10:00", "room": "Aula", "entries": [{"title": "Pixels", "speakers": ["Zoë Müller"]}, {"break": true, "title": "Tea"}]});
    let second = json!({"title": "Wrap-up", "start": "2027-05-04T10:00", "entries": [{"title": "Strips"}]});
    let sessions = json!([{"title": "Sensors", "blocks": [first, second], "unscheduled": [{"title": "Spare"}]}, {"title": "Blockless"}]);
    lab()
        .fixture("event", json!({"sessions": sessions, "entries": [{"title": "Welcome", "start": "2027-05-03T09:00"}]}))
}

#[test]
fn the_timetable_is_filtered_alike_for_managers_and_readers() {
    let event = two_day_workshop();
    for mut agent in [Agent::manager(), Agent::seeded("reader")] {
        let mut titles = |filter| {
            each(&agent.ok("get_timetable", with(&json!({"event_id": event["event_id"]}), filter))["entries"], "title")
        };
        assert_eq!(titles(json!({})), json!(["Welcome", "Sensors", "Pixels", "Tea", "Wrap-up", "Strips"]));
        assert_eq!(titles(json!({"outline": true})), json!(["Welcome", "Sensors", "Wrap-up"]));
        assert_eq!(titles(json!({"day": "2027-05-04"})), json!(["Wrap-up", "Strips"]));
        assert_eq!(titles(json!({"query": "zoe MULLER"})), json!(["Pixels"]));
        assert_eq!(
            titles(json!({"session_id": event["sessions"]["Sensors"]["session_id"], "query": "aula"})),
            json!(["Sensors", "Pixels", "Tea"])
        );
        agent.fails("get_timetable", json!({"event_id": event["event_id"], "session_id": 99_999_999}), "not_found");
    }
}

#[test]
fn talks_are_filtered_alike_for_managers_and_readers() {
    let event = two_day_workshop();
    for mut agent in [Agent::manager(), Agent::anonymous()] {
        let mut titles = |filter| {
            each(
                &agent.ok("list_contributions", with(&json!({"event_id": event["event_id"]}), filter))["contributions"],
                "title",
            )
        };
        assert_eq!(titles(json!({})), json!(["Welcome", "Pixels", "Strips", "Spare"]));
        assert_eq!(
            titles(json!({"session_id": event["sessions"]["Sensors"]["session_id"]})),
            json!(["Pixels", "Strips", "Spare"])
        );
        assert_eq!(titles(json!({"unscheduled": true})), json!(["Spare"]));
        assert_eq!(titles(json!({"day": "2027-05-04"})), json!(["Strips"]));
        assert_eq!(titles(json!({"query": "muller"})), json!(["Pixels"]));
        agent.fails(
            "list_contributions",
            json!({"event_id": event["event_id"], "session_id": 99_999_999}),
            "not_found",
        );
    }
}

#[test]
fn a_session_with_two_blocks_is_listed_once() {
    let event = two_day_workshop();
    let id = json!({"event_id": event["event_id"]});
    let sessions = Agent::manager().ok("list_sessions", id.clone())["sessions"].clone();
    assert_eq!(each(&sessions, "title"), json!(["Sensors", "Blockless"]));
    assert_eq!(
        each(&sessions[0]["blocks"], "session_block_id"),
        json!([event["blocks"]["Sensors"]["session_block_id"], event["blocks"]["Wrap-up"]["session_block_id"]])
    );
    assert_eq!(Agent::anonymous().ok("list_sessions", id)["sessions"], json!([sessions[0]]));
}

#[test]
fn a_talk_is_read_whole_in_conferences_and_meetings() {
    for kind in ["conference", "meeting"] {
        let full = lab().fixture("full_event", json!({"type": kind}));
        for mut agent in [Agent::manager(), Agent::anonymous(), Agent::seeded("manager_classic_only")] {
            let talk = agent.ok(
                "get_contribution",
                json!({"event_id": full["event_id"], "contribution_id": full["contribution_id"]}),
            );
            assert_eq!(talk["description"], "An abstract with **bold** text and $x_2$.\n\n- one\n- two");
            assert_eq!(
                (&talk["track"], &talk["type"], &talk["session"]),
                (&json!("Hardware"), &json!("Oral"), &json!("Full session"))
            );
            assert_eq!(each(&talk["subcontributions"], "subcontribution_id"), json!([full["subcontribution_id"]]));
            assert_mentions(each(&talk["material"], "title"), "talk.pdf");
            let speaker =
                talk["persons"].as_array().unwrap().iter().find(|person| person["last_name"] == "Speaker").unwrap();
            assert_eq!((&speaker["speaker"], &speaker["author_type"]), (&json!(true), &json!("primary")));
        }
    }
}

#[test]
fn talk_205_is_the_one_that_people_see_as_205() {
    let event = &lab().seed()["big"]["event_id"];
    let meant = stored(&format!("select id from events.contributions where event_id = {event} and friendly_id = 205"));
    for mut agent in [Agent::manager(), Agent::anonymous()] {
        assert_eq!(
            agent.ok("get_contribution", json!({"event_id": event, "public_id": 205}))["contribution_id"],
            meant
        );
    }
    // A talk's number, given as its id in an event that it does not belong to, must touch nothing.
    let other = lab().fixture("event", json!({"entries": [{"title": "Only"}]}));
    let before = stored("select title from events.contributions where id = 205");
    let edit = json!({"event_id": other["event_id"], "contribution_id": 205, "title": "Wrong"});
    Agent::manager().refuses("update_contribution", edit, "not_found", "public_id");
    assert_eq!(stored("select title from events.contributions where id = 205"), before);
}
