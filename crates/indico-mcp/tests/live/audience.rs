//! Who can see what, before and after a call, in situations that the table of cases does not have.

use crate::support::*;

/// A call's arguments, from the reply of the fixture that made its event.
type Arguments = fn(&Value) -> Value;

fn category(protected: bool) -> Value {
    lab().fixture("category", json!({"protected": protected}))["category_id"].clone()
}

fn copy_of(event: &Value) -> Value {
    json!({"event_id": event["event_id"], "start": "2027-09-06T09:00"})
}

#[test]
fn the_check_sees_what_a_call_opens() {
    let event = lab().fixture("event", json!({"published": false, "entries": [{"title": "Talk"}]}));
    let (outsider, id) = (account("")["user_id"].clone(), &event["event_id"]);
    let before = lab().audience(id, &outsider);
    Agent::manager().ok("update_event", json!({"event_id": id, "published": true}));
    assert_eq!(
        before.opened(&lab().audience(id, &outsider)),
        ["a visitor sees Contribution \"Talk\"", "an outsider sees Contribution \"Talk\""]
    );
}

#[test]
fn a_copy_shows_nothing_that_is_protected_or_a_draft() {
    let mut agent = Agent::manager();
    for kind in ["meeting", "conference"] {
        for header in [json!({"published": false}), json!({"category_id": category(true)}), json!({})] {
            let event = lab().fixture("full_event", with(&header, json!({"type": kind})));
            let elsewhere = json!({"category_id": category(false), "include": ["minutes", "files"]});
            let copy = agent.opens_nothing("clone_event", with(&copy_of(&event), elsewhere))["events"][0].clone();
            assert_eq!(
                stored(&format!("select count(*) from events.contributions where event_id = {}", copy["event_id"])),
                3
            );
        }
    }
}

#[test]
fn the_copy_of_a_published_meeting_is_published() {
    let event = lab().fixture("event", json!({"type": "meeting", "entries": [{"title": "News"}]}));
    let copy = Agent::manager().ok("clone_event", copy_of(&event))["events"][0]["event_id"].clone();
    let talk = stored(&format!("select id from events.contributions where event_id = {copy}"));
    assert_eq!(lab().fixture("sees_talk", json!({"user_id": account("")["user_id"], "contribution_id": talk})), true);
}

#[test]
fn a_copy_gets_reminders_and_the_dates_of_its_call_only_on_request() {
    let event = lab().fixture("event", json!({"start": "2036-05-05T09:00"}));
    lab().fixture("reminder_and_call", json!({"event_id": event["event_id"]}));
    lab().fixture("registrations", json!({"event_id": event["event_id"], "count": 1}));
    let copying = |include| json!({"event_id": event["event_id"], "start": "2037-05-04T09:00", "include": include});
    let mut agent = Agent::manager();
    let quiet = agent.opens_nothing("clone_event", copying(json!(["abstract_settings", "registrants"])));
    assert_mentions(&quiet["warnings"], "reminders");

    let outsider = account("")["user_id"].clone();
    let before = lab().audience(&event["event_id"], &outsider);
    agent.ok("clone_event", copying(json!(["reminders", "call_dates"])));
    let armed = before.opened(&lab().audience(&event["event_id"], &outsider));
    assert!(
        matches!(&armed[..], [one, two] if one.contains("reminder") && two.contains("call for abstracts")),
        "{armed:?}"
    );
}

#[test]
fn a_copy_where_the_caller_may_not_create_events_is_refused_also_in_a_preview() {
    let owner = account("");
    let event = lab().fixture("event", json!({"category_id": category(false), "manager_id": owner["user_id"]}));
    for dry_run in [true, false] {
        let copying = with(&copy_of(&event), json!({"dry_run": dry_run}));
        assert_mentions(Agent::of(&owner).fails("clone_event", copying, "forbidden"), "may not create events");
    }
}

/// A protected event with a talk at the top level, and a session with a block that these people may read.
fn event_with_session(is_protected: bool, insider: &Value, readers: Value) -> (Value, Value) {
    let session = json!({"title": "Guests", "protected": is_protected, "blocks": [{"start": "11:00"}]});
    let event = lab().fixture(
        "event",
        json!({"protected": true, "reader_ids": [insider], "sessions": [session], "entries": [{"title": "Budget"}]}),
    );
    lab().fixture(
        "session_access",
        json!({"session_id": event["sessions"]["Guests"]["session_id"], "reader_ids": readers}),
    );
    let talk = json!({"event_id": event["event_id"], "contribution_id": event["talks"]["Budget"]["contribution_id"]});
    (event, talk)
}

fn sees(user: &Value, talk: &Value) -> bool {
    lab().fixture("sees_talk", json!({"user_id": user, "contribution_id": talk["contribution_id"]})) == true
}

/// The two tools that move the talk into the session, with their arguments.
const WAYS_IN: [(&str, Arguments); 2] = [
    ("assign_contribution_session", |event| {
        let talk = &event["talks"]["Budget"]["contribution_id"];
        with(&event["sessions"]["Guests"], json!({"event_id": event["event_id"], "contribution_id": talk}))
    }),
    ("move_timetable_entry", |event| {
        json!({
            "event_id": event["event_id"],
            "entry_id": event["talks"]["Budget"]["entry_id"],
            "start": "2027-05-03T11:00",
            "session_block_id": event["blocks"]["Guests"]["session_block_id"],
        })
    }),
];

#[test]
fn a_talk_stays_closed_to_the_outside_readers_of_its_new_protected_session() {
    let [insider, outsider] = [(); 2].map(|()| account("")["user_id"].clone());
    for (tool, moving) in WAYS_IN {
        let (event, talk) = event_with_session(true, &insider, json!([insider, outsider]));
        Agent::manager().opens_nothing_to(&outsider, tool, moving(&event));
        assert!(sees(&insider, &talk) && !sees(&outsider, &talk));
    }
}

#[test]
fn a_talk_is_not_moved_into_an_inheriting_session_that_has_outside_readers() {
    let [insider, outsider] = [(); 2].map(|()| account("")["user_id"].clone());
    for (tool, moving) in WAYS_IN {
        let (event, _) = event_with_session(false, &insider, json!([outsider]));
        Agent::manager().refuses(tool, moving(&event), "conflict", "would be open to");
    }
}

#[test]
fn a_talk_still_inherits_in_a_session_whose_readers_saw_it_before() {
    let insider = account("")["user_id"].clone();
    for (tool, moving) in WAYS_IN {
        let (event, talk) = event_with_session(false, &insider, json!([insider]));
        Agent::manager().ok(tool, moving(&event));
        let mode = format!("select protection_mode from events.contributions where id = {}", talk["contribution_id"]);
        assert_eq!(stored(&mode), 1);
    }
}

#[test]
fn a_coordinator_who_gets_to_see_a_talk_is_named() {
    let coordinator = account("Corinne Outside");
    let sessions = json!([{"title": "Hers", "coordinator_id": coordinator["user_id"]}]);
    let event =
        lab().fixture("event", json!({"protected": true, "sessions": sessions, "unscheduled": [{"title": "Talk"}]}));
    let talk = json!({"event_id": event["event_id"], "contribution_id": event["talks"]["Talk"]["contribution_id"]});
    let moved = Agent::manager().ok("assign_contribution_session", with(&talk, event["sessions"]["Hers"].clone()));
    assert_mentions(&moved["warnings"], "Corinne Outside");
    assert!(sees(&coordinator["user_id"], &talk));
}

#[test]
fn what_leaves_a_protected_session_stays_closed() {
    let mut agent = Agent::deleter();
    let calls: [(&str, Arguments); 4] = [
        ("assign_contribution_session", |event| {
            with(&event["sessions"]["Open"], json!({"contribution_id": event["talks"]["Secret"]["contribution_id"]}))
        }),
        ("move_timetable_entry", |event| {
            let block = &event["blocks"]["Open"]["session_block_id"];
            json!({"entry_id": event["talks"]["Secret"]["entry_id"], "start": "2027-05-03T14:00", "session_block_id": block})
        }),
        ("unschedule_timetable_entry", |event| json!({"entry_id": event["blocks"]["Closed"]["entry_id"]})),
        ("delete_session", |event| event["sessions"]["Closed"].clone()),
    ];
    for (tool, arguments) in calls {
        let talk =
            json!({"title": "Secret", "notes": "Decided", "files": [{"title": "budget.txt", "content": "Figures"}]});
        let closed = json!({"title": "Closed", "protected": true, "blocks": [{"entries": [talk]}]});
        let event =
            lab().fixture("event", json!({"sessions": [closed, {"title": "Open", "blocks": [{"start": "14:00"}]}]}));
        agent.opens_nothing(tool, with(&arguments(&event), json!({"event_id": event["event_id"]})));
    }
}

#[test]
fn a_reader_whom_someone_else_revokes_during_our_call_is_not_granted_again() {
    let [leaving, joining] = [(); 2].map(|()| account(""));
    let event =
        lab().fixture("event", json!({"protected": true, "reader_ids": [leaving["user_id"]]}))["event_id"].clone();
    let proxy = lab::Proxy::start(lab().url());
    let mut agent = Agent::with(&[("INDICO_URL", proxy.url()), ("INDICO_TOKEN", lab().token("manager"))]);
    proxy.arm(vec![(lab::Sighting { route: "POST /change-timezone".to_owned(), nth: 0 }, lab::Fault::Stall)]);
    let call = agent.begin("update_access", &json!({"event_id": event, "grant": [{"principal": joining["email"]}]}));
    proxy.wait_until_stalled(1);
    lab().sql(&format!("delete from events.principals where event_id = {event} and user_id = {}", leaving["user_id"]));
    proxy.release();
    assert_eq!(agent.mcp.response(call)["result"]["isError"], false);
    let readers = lab().sql(&format!("select user_id from events.principals where event_id = {event} and read_access"));
    assert_eq!(readers, [json!({"user_id": joining["user_id"]})]);
}
