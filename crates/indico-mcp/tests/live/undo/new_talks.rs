//! Undoing the creation of talks and sessions.

use lab::Proxy;

use super::people::count_persons;
use super::talks::{full, set_later, undo};
use crate::support::*;
use crate::timetable::on;

fn do_later(work: &str, key: &str, id: &Value) {
    lab().fixture("later_work", json!({"work": work, key: id}));
}

/// Each kind of later work on a talk, and the words that name it in a conflict.
const ON_A_TALK: [(&str, &str); 10] = [
    ("file", "slides.txt"),
    ("hidden file", "hidden.txt"),
    ("minutes", "minutes"),
    ("subcontribution", "Later part"),
    ("paper", "a paper"),
    ("editable", "files in editing"),
    ("reference", "external ids"),
    ("booking", "a room booking"),
    ("submitter", "rights for"),
    ("protection", "a protection of its own"),
];

#[test]
fn a_new_talk_goes_with_the_people_that_it_brought() {
    let ((event, _), ada, mut agent) = (full(), account("Ada Holder"), Agent::manager());
    let persons = json!([
        {"last_name": "Typed", "author_type": "primary", "affiliation": "DESY"},
        {"last_name": "Holder", "email": ada["email"]},
        {"last_name": "Speaker", "first_name": "Sara", "email": stored(&format!(
            "select email from events.persons where last_name = 'Speaker' and event_id = {}", event["event_id"]
        ))},
    ]);
    let new = json!({"title": "Full talk", "description": "    code\n\nAnd *words*.", "persons": persons});
    let meeting = lab().fixture("event", json!({"type": "meeting"}));
    let in_session = with(&new, json!({"session_id": event["session_id"]}));
    for (event, new) in [(&event, in_session), (&meeting, new)] {
        let persons_before = count_persons(event);
        agent.is_undone_exactly("create_contribution", on(event, new), false);
        assert_eq!(count_persons(event), persons_before);
    }
}

#[test]
fn a_new_talk_with_anything_under_it_stays() {
    let (event, mut agent) = (lab().fixture("event", json!({})), Agent::manager());
    let result = agent.ok("create_contribution", on(&event, json!({"title": "New"})));
    do_later("paper judge", "contribution_id", &result["contribution_id"]);
    agent.cannot_undo(&result, &event["event_id"], &["its reviewers"]);
    ON_A_TALK.iter().for_each(|(work, _)| do_later(work, "contribution_id", &result["contribution_id"]));
    agent.cannot_undo(&result, &event["event_id"], &ON_A_TALK.map(|(_, words)| words));
    // With papers, editing and bookings in use, one that has none of them still goes.
    agent.is_undone_exactly("create_contribution", on(&event, json!({"title": "Untouched"})), false);
}

#[test]
fn a_new_talk_that_was_edited_stays() {
    let ((event, _), mut agent) = (full(), Agent::manager());
    let result =
        agent.ok("create_contribution", on(&event, json!({"title": "New", "persons": [{"last_name": "Ours"}]})));
    let (id, talk) = (&event["event_id"], &result["contribution_id"]);
    // Each is named before those that were done earlier.
    do_later("custom field", "contribution_id", talk);
    agent.cannot_undo(&result, id, &["Funding", "Grant 7"]);
    do_later("slot", "contribution_id", talk);
    agent.cannot_undo(&result, id, &["start"]);
    for (values, words) in [
        (json!({"board_number": "Z1"}), "board_number"),
        (json!({"track_id": event["tracks"]["Software"]}), "Software"),
    ] {
        set_later(&result, "contribution_id", values);
        agent.cannot_undo(&result, id, &[words]);
    }
    lab().fixture("later_person", json!({"contribution_id": talk, "last_name": "Ours", "phone": "1"}));
    agent.cannot_undo(&result, id, &["persons"]);
    for (values, words) in [(json!({"minutes": 7}), "duration_minutes"), (json!({"description": "Later."}), "Later.")] {
        set_later(&result, "contribution_id", values);
        agent.cannot_undo(&result, id, &[words]);
    }
}

#[test]
fn many_new_talks_are_checked_by_reads_of_the_whole_event() {
    let (event, proxy) = (lab().fixture("event", json!({})), Proxy::start(lab().url()));
    let mut agent = Agent::at(proxy.url(), &[("INDICO_TOKEN", lab().token("manager"))]);
    let apply = |agent: &mut Agent| {
        let items: Vec<_> = (0..12).map(|number| json!({"title": format!("Talk {number}")})).collect();
        let result = agent.ok("apply_agenda", on(&event, json!({"items": items})));
        let ids =
            format!("select id from events.contributions where event_id = {} and not is_deleted", event["event_id"]);
        (result, lab().sql(&ids))
    };
    let (result, talks) = apply(&mut agent);
    let sent = proxy.seen().len();
    undo(&mut agent, &result);
    let routes: Vec<_> = proxy.seen().into_iter().skip(sent).map(|request| request.route).collect();
    let (of_access, others): (Vec<_>, Vec<_>) = routes.iter().partition(|route| route.ends_with("/protection"));
    assert_eq!(of_access.len(), talks.len(), "{routes:#?}");
    assert!(others.len() < 2 * talks.len(), "{routes:#?}");
    assert!(others.iter().all(|route| routes.iter().filter(|it| it == route).count() < 6), "{routes:#?}");

    let (result, talks) = apply(&mut agent);
    ON_A_TALK.iter().zip(talks).for_each(|((work, _), talk)| do_later(work, "contribution_id", &talk["id"]));
    agent.cannot_undo(&result, &event["event_id"], &ON_A_TALK.map(|(_, words)| words));
}

#[test]
fn a_new_session_goes_unless_it_was_edited_or_has_gained_anything() {
    let ((event, _), mut agent) = (full(), Agent::manager());
    let new = json!({
        "title": "Full session", "description": "About *more*.", "code": "S-2", "default_contribution_minutes": 5,
        "room_name": "Shed",
    });
    agent.is_undone_exactly("create_session", on(&event, new.clone()), false);

    let result = agent.ok("create_session", on(&event, new));
    let work = [
        ("hidden file", "hidden.txt"),
        ("minutes", "minutes"),
        ("reader", "rights for"),
        ("protection", "a protection"),
        ("slot", "a block"),
        ("talk", "Later talk"),
        ("track", "Later track"),
    ];
    work.iter().for_each(|(work, _)| do_later(work, "session_id", &result["session_id"]));
    agent.cannot_undo(&result, &event["event_id"], &work.map(|(_, words)| words));
    do_later("colors", "session_id", &result["session_id"]);
    agent.cannot_undo(&result, &event["event_id"], &["colors"]);
}

#[test]
fn a_session_and_its_talk_are_made_edited_and_undone_in_sequence() {
    let (event, mut agent) = (lab().fixture("event", json!({"room": "Hall"})), Agent::manager());
    let before = lab().essence(event["event_id"].clone());
    let session = agent.ok("create_session", on(&event, json!({"title": "S"})));
    let in_session = on(&event, json!({"session_id": session["session_id"]}));
    let talk =
        agent.ok("create_contribution", with(&in_session, json!({"title": "T", "persons": [{"last_name": "A"}]})));
    let of_talk = on(&event, json!({"contribution_id": talk["contribution_id"]}));
    let edits = [
        ("update_session", with(&in_session, json!({"title": "S2", "room_name": "Shed"}))),
        ("update_contribution", with(&of_talk, json!({"room_name": "Loft", "persons": [{"last_name": "B"}]}))),
        ("add_link", with(&of_talk, json!({"url": "https://example.org/", "title": "Link"}))),
        ("assign_contribution_session", with(&of_talk, json!({"session_id": 0}))),
    ];
    let edits = edits.map(|(tool, arguments)| agent.ok(tool, arguments));
    edits.iter().rev().chain([&talk, &session]).for_each(|result| _ = undo(&mut agent, result));
    assert_eq!(before.diff(&lab().essence(event["event_id"].clone())), []);
}

#[test]
fn a_sessions_manager_removes_their_new_talk_only_if_they_can_read_it() {
    let manager = account("Cy Manager");
    let blocks = json!([{"start": "10:00", "minutes": 60}]);
    let sessions = json!([{"title": "S", "blocks": blocks}]);
    let mut agent = Agent::of(&manager);
    for published in [true, false] {
        let event = lab().fixture("event", json!({"sessions": sessions, "published": published}));
        let right = json!({"work": "manager", "user_id": manager["user_id"]});
        lab().fixture("later_work", with(&event["sessions"]["S"], right));
        let new = json!({"title": "T", "start": "2027-05-03T10:00", "persons": [{"last_name": "A"}]});
        let new = on(&event, with(&event["sessions"]["S"], new));
        if published {
            agent.is_undone_exactly("create_contribution", new, false);
        } else {
            let result = agent.ok("create_contribution", new);
            agent.cannot_undo(&result, &event["event_id"], &["can be read"]);
        }
    }
}
