//! Undoing edits of an event.

use crate::support::*;

fn undo(agent: &mut Agent, result: &Value) -> Value {
    agent.ok("undo", json!({"change_id": result["change_id"]}))
}

fn edit_later(event: &Value, values: Value) {
    lab().fixture("edit_event", with(&values, json!({"event_id": event, "user_id": account("")["user_id"]})));
}

#[test]
fn every_field_of_a_full_event_comes_back() {
    let everything = json!({
        "title": "Renamed", "description": "*New*", "drop_formatting": true, "start": "2027-06-01T08:00",
        "timezone": "Asia/Tokyo", "room_name": "Attic", "address": "", "keywords": ["one"], "contact_title": "Desk",
        "contact_emails": [], "contact_phones": ["1", "2"], "persons": [{"last_name": "Second"}],
    });
    let mut agent = Agent::manager();
    for kind in ["conference", "meeting"] {
        let event = json!({"event_id": lab().fixture("full_event", json!({"type": kind}))["event_id"]});
        lab().fixture("add_relative_reminder", event.clone());
        lab().fixture("displayed_dates", with(&event, json!({"start": "2027-05-02T18:00", "end": "2027-05-04T12:00"})));
        let [result, _] = agent.is_undone_exactly("update_event", with(&event, everything.clone()), false);
        assert!(result["cannot_undo"].is_null() || lab().is_real_site(), "{result}");
    }
}

#[test]
fn what_was_unset_is_so_again_and_an_old_plain_description_keeps_its_lines() {
    let event = lab().fixture("event", json!({"type": "meeting", "description": "One & two\r\n  < three"}));
    let values = json!({
        "event_id": event["event_id"], "description": "New", "drop_formatting": true, "room_name": "Shed",
        "keywords": ["one"], "contact_emails": ["desk@example.org"], "add_persons": [{"last_name": "First"}],
    });
    Agent::manager().is_undone_exactly("update_event", values, false);
}

#[test]
fn a_chair_gets_back_into_a_protected_event_only_if_asked_and_a_submitter_stays_one() {
    let (chair, submitter) = (account(""), account(""));
    let chairs = json!([{"user_id": chair["user_id"], "last_name": "Chair"}]);
    let event = &lab().fixture("event", json!({"protected": true, "chairs": chairs}))["event_id"];
    for user in [&chair, &submitter] {
        lab().fixture("rights", json!({"event_id": event, "user_id": user["user_id"], "permissions": ["submit"]}));
    }
    let replacing = json!({"event_id": event, "persons": [{"last_name": "New", "email": submitter["email"]}]});
    let [_, undone] = Agent::manager().is_undone_exactly("update_event", replacing, true);
    assert_mentions(&undone["opens"], "Chair can open the protected event");
}

#[test]
fn a_field_that_was_changed_since_is_a_conflict_and_others_stay() {
    let event = &lab().fixture("event", json!({"title": "Before"}))["event_id"];
    let mut agent = Agent::manager();
    let result = agent.ok("update_event", json!({"event_id": event, "title": "Ours", "end": "2027-05-03T20:00"}));
    edit_later(event, json!({"title": "Theirs", "end": "2027-05-03T21:00", "description": "<p>Later</p>"}));
    agent.cannot_undo(&result, event, &["title", "Theirs", "end of", "2027-05-03T21:00"]);

    edit_later(event, json!({"title": "Ours", "end": "2027-05-03T20:00"}));
    undo(&mut agent, &result);
    let now = stored(&format!("select concat(title, description, end_dt) from events.events where id = {event}"));
    assert_eq!(now, "Before<p>Later</p>2027-05-03 16:00:00");
}

#[test]
fn publishing_a_programme_again_needs_reopen() {
    let event = &lab().fixture("event", json!({"entries": [{"title": "Talk"}]}))["event_id"];
    let (mut agent, hiding) = (Agent::manager(), json!({"event_id": event, "published": false}));
    agent.is_undone_exactly("update_event", hiding.clone(), true);
    let result = agent.ok("update_event", hiding);
    agent.cannot_undo(&result, event, &["see its programme again", "reopen: true"]);
}

#[test]
fn entries_return_to_their_instants_across_clock_changes() {
    let block = json!({"start": "2027-03-28T10:00", "entries": [{"title": "Inside"}]});
    let weekend = json!({
        "start": "2027-03-26T09:00", "end": "2027-03-28T17:00", "sessions": [{"title": "Main", "blocks": [block]}],
        "entries": [{"title": "First"}, {"break": true, "title": "Last", "start": "2027-03-28T16:40"}],
    });
    let (event, mut agent) = (json!({"event_id": lab().fixture("event", weekend)["event_id"]}), Agent::manager());
    for dates in [
        json!({"start": "2027-10-29T09:00"}),
        json!({"timezone": "America/Chicago"}),
        json!({"timezone": "Europe/London", "start": "2027-03-26T07:00", "end": "2027-03-29T07:00", "move_timetable": false}),
    ] {
        let [result, _] = agent.is_undone_exactly("update_event", with(&event, dates), false);
        assert!(result["cannot_undo"].is_null(), "{result}");
    }
}

#[test]
fn a_block_that_a_clock_change_lengthens_is_named_beforehand() {
    let block = json!({"start": "22:00", "minutes": 480, "entries": [{"title": "Dawn", "start": "2027-05-09T05:40"}]});
    let night = json!({"start": "2027-05-08T09:00", "end": "2027-05-09T17:00", "sessions": [{"title": "Vigil", "blocks": [block]}]});
    let moving =
        json!({"event_id": lab().fixture("event", night)["event_id"], "start": "2027-10-30T09:00", "dry_run": true});
    assert_mentions(&Agent::manager().ok("update_event", moving)["cannot_undo"], "Vigil");
}

#[test]
fn an_entry_that_was_moved_or_added_since_keeps_the_event_where_it_is() {
    let built = lab().fixture("event", json!({"entries": [{"title": "Talk", "start": "10:00"}]}));
    let (event, entry, mut agent) = (&built["event_id"], &built["talks"]["Talk"]["entry_id"], Agent::manager());
    let shift =
        |by| lab().sql(&format!("update events.timetable_entries set start_dt = start_dt + '{by}' where id = {entry}"));
    let moved = agent.ok("update_event", json!({"event_id": event, "start": "2027-05-10T09:00"}));
    shift("1 hour");
    agent.cannot_undo(&moved, event, &["Talk", "2027-05-10T11:00"]);
    shift("-1 hour");

    let extended = agent.ok("update_event", json!({"event_id": event, "end": "2027-05-10T22:00"}));
    lab().fixture("add_to_event", json!({"event_id": event, "entries": [{"title": "Dinner", "start": "19:00"}]}));
    agent.cannot_undo(&extended, event, &["Dinner", "outside"]);
    lab().sql(&format!("update events.timetable_entries set start_dt = start_dt - interval '5 hours' where event_id = {event} and id <> {entry}"));
    undo(&mut agent, &extended);
    agent.cannot_undo(&moved, event, &["Dinner", "2027-05-10T14:00"]);
}

#[test]
fn a_feature_goes_off_again_unless_it_holds_later_work() {
    let event = &lab().fixture("event", json!({"type": "meeting"}))["event_id"];
    let (mut agent, form) = (Agent::manager(), json!({"event_id": event, "title": "Ours"}));
    agent.is_undone_exactly("create_registration_form", form.clone(), false);

    let result = agent.ok("create_registration_form", form);
    lab().fixture("registrations", json!({"event_id": event, "count": 1, "pending": 0}));
    assert_mentions(&undo(&mut agent, &result)["warnings"], "registration feature stays on");
    let features = format!("select value from events.settings where event_id = {event} and module = 'features'");
    assert_mentions(stored(&features), "registration");
}
