//! Bad input about participants is refused, and nothing is written or sent.

use std::sync::LazyLock;

use super::{answers, filled_form, guest};
use crate::support::*;

static FILLED: LazyLock<(Value, Value)> = LazyLock::new(filled_form);

/// Each case is what it changes in `base`, and what its message names.
#[track_caller]
fn assert_invalid<const N: usize>(tool: &str, base: &Value, cases: [(Value, &str); N]) {
    let mut agent = Agent::manager();
    for (change, named) in cases {
        agent.refuses(tool, with(base, change), "invalid_input", named);
    }
    assert_nobody_is_mailed();
}

#[track_caller]
fn assert_nobody_is_mailed() {
    assert!(FILLED.1.as_array().unwrap().iter().all(|person| mails(person).is_empty()));
}

fn letter(more: Value) -> Value {
    with(&with(&FILLED.0, json!({"subject": "Hi", "text": "Hello", "send": true})), more)
}

#[test]
fn a_letter_that_selects_nobody_is_not_sent_to_everyone() {
    let mut agent = Agent::manager();
    agent.refuses("email_registrants", letter(json!({"registration_ids": [999_999]})), "not_found", "999999");
    assert_eq!(agent.ok("email_registrants", letter(json!({"query": "nobody at all"})))["sent"], false);
    let cases = [
        (json!({}), "everyone: true"),
        (json!({"query": " ", "where": []}), "everyone: true"),
        (json!({"everyone": true, "registration_ids": []}), "registration_ids"),
    ];
    assert_invalid("email_registrants", &letter(json!({})), cases);
}

#[test]
fn a_letter_that_would_not_arrive_as_written_is_not_sent() {
    let cases = [
        (json!({"text": "Dear {name}"}), "{name}"),
        (json!({"text": "Dear {first-name}"}), "{first-name}"),
        (json!({"text": "Dear {{first_name}}"}), "{{first_name}}"),
        (json!({"text": "Diet: {field:999999}"}), "{field:999999}"),
        (json!({"text": "Diet: {field:Diet}"}), "\"Diet\" (Your stay)"),
        (json!({"text": "See [here]({link})", "send": false}), "{link}"),
        (json!({"text": "[Map](map.pdf)", "send": false}), "\"map.pdf\""),
        (json!({"subject": "See {link}", "send": false}), "subject:"),
        (json!({"text": " "}), "text"),
        (json!({"subject": "x".repeat(201)}), "200"),
        (json!({"sender": "boss@example.org"}), "sender:"),
    ];
    assert_invalid("email_registrants", &letter(json!({"everyone": true})), cases);
}

#[test]
fn a_reader_writes_to_nobody() {
    Agent::seeded("reader").refusal("email_registrants", letter(json!({"everyone": true})), "forbidden");
    assert_nobody_is_mailed();
}

#[test]
fn tagging_needs_people_and_known_distinct_tags() {
    let cases = [
        (json!({"add": ["A"]}), "everyone: true"),
        (json!({"everyone": true, "add": ["A"], "remove": ["B"]}), "\"B\""),
        (json!({"everyone": true, "add": ["A", "a"]}), "add"),
    ];
    assert_invalid("tag_registrations", &FILLED.0, cases);
}

#[test]
fn one_bad_person_stops_a_whole_batch() {
    let (form, ann) = (&FILLED.0, guest("Ann", &FILLED.0));
    let answering = |field, value| json!({"people": [guest("Bob", form), with(&ann, answers(&[(field, value)]))]});
    let cases = [
        (answering("Diet", "Fruit"), "\"Vegetarian\""),
        (answering("Shoe size", "9"), "\"Comments\""),
        (answering("Conference dinner", "perhaps"), "\"perhaps\""),
        (json!({"people": [ann, ann]}), ann["email"].as_str().unwrap()),
        (json!({"people": []}), "people"),
    ];
    assert_invalid("register", form, cases);
    let unaddressed = json!({"people": [with(&ann, json!({"email": "ann"}))]});
    assert_invalid("invite", &letter(json!({})), [(unaddressed, "\"ann\"")]);
}

#[test]
fn a_form_with_a_bad_question_or_capacity_is_not_created() {
    let cases = [
        (json!({"questions": [{"title": "Q", "type": "single_choice"}]}), "choices"),
        (json!({"questions": [{"title": "Q"}, {"title": "q"}]}), "\"q\""),
        (json!({"capacity": 0}), "capacity"),
    ];
    assert_invalid("create_registration_form", &json!({"event_id": FILLED.0["event_id"], "title": "New"}), cases);
}

#[test]
fn opening_needs_a_form_and_dates_in_order() {
    let backwards = json!({"start": "2036-02-01T09:00", "end": "2036-01-01T09:00"});
    assert_invalid("set_registration_open", &FILLED.0, [(backwards, "start")]);
    let unknown = with(&FILLED.0, json!({"form_id": 999_999}));
    Agent::manager().refuses("set_registration_open", unknown, "not_found", "999999");
}

#[test]
fn a_reminder_needs_a_time_ahead_and_recipients() {
    let cases = [
        (json!({"at": "2020-01-01T09:00"}), "2020-01-01T09:00"),
        (json!({}), "hours_before"),
        (json!({"at": "2036-01-01T09:00", "speakers": false}), "speakers: true"),
    ];
    assert_invalid("add_reminder", &json!({"event_id": FILLED.0["event_id"], "send": true, "speakers": true}), cases);
}
