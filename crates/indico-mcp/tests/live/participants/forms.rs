//! Creating registration forms, and opening and closing them.

use super::{REGISTRATIONS, answers, filled_form, guest, ids_of, stored_answer};
use crate::support::*;

const START: &str = "event_registration.forms.start_dt";
const END: &str = "event_registration.forms.end_dt";

#[test]
fn a_new_form_has_its_settings_and_takes_nobody_until_it_is_opened() {
    let (event, mut manager) = (lab().fixture("event", json!({"type": "meeting"})), Agent::manager());
    let new = json!({"event_id": event["event_id"], "title": "Attendees", "moderated": true, "capacity": 50, "introduction": "Welcome"});
    let form = ids_of(&manager.opens_nothing("create_registration_form", new));
    let settings = format!(
        "select jsonb_build_array(title, introduction, moderation_enabled, registration_limit, publish_registrations_participants, start_dt)
         from event_registration.forms where id = {}",
        form["form_id"]
    );
    assert_eq!(stored(&settings), json!(["Attendees", "Welcome", true, 50, 0, null]));
    Agent::of(&account("")).refusal("register", form.clone(), "conflict");
    assert_eq!(manager.changes_only("set_registration_open", form, &[START])["open"], true);
}

#[test]
fn every_type_of_question_in_a_new_form_is_asked_and_its_answer_stored() {
    let (event, visitor, mut manager) =
        (lab().fixture("event", json!({"type": "meeting"})), account(""), Agent::manager());
    let questions = json!([
        {"title": "Diet", "type": "single_choice", "choices": ["Anything", "Végétarien"], "required": true},
        {"title": "Workshops", "type": "multi_choice", "choices": ["Cats, dogs", "Fish", "Birds"]},
        {"title": "Arrival", "type": "date"},
        {"title": "Nights", "type": "number"},
        {"title": "Student", "type": "bool"},
        {"title": "Dinner", "type": "checkbox"},
        {"title": "Remarks", "type": "textarea"},
        {"title": "Badge"},
    ]);
    let new = json!({"event_id": event["event_id"], "title": "Attendees", "questions": questions});
    let form = ids_of(&manager.ok("create_registration_form", new));
    manager.ok("set_registration_open", form.clone());

    let mut agent = Agent::of(&visitor);
    let unanswered = agent.refusal("register", form.clone(), "invalid_input");
    assert_mentions_all(unanswered, &["\"Diet\"", "single_choice", "Anything, Végétarien"]);
    assert_mentions(&agent.changes_only("register", with(&form, json!({"dry_run": true})), &[])["fields"], "Birds");
    let own = answers(&[
        ("diet", "vegetarien"),
        ("Workshops", "Cats, dogs; fish"),
        ("Arrival", "2036-05-06"),
        ("Nights", "2"),
        ("Student", "no"),
    ]);
    agent.ok("register", with(&form, own));
    let titles = ["Diet", "Workshops", "Arrival", "Nights", "Student", "Last Name"];
    assert_eq!(
        json!(titles.map(|title| stored_answer(&form, &visitor, title))),
        json!([["Végétarien"], ["Cats, dogs", "Fish"], "2036-05-06T00:00:00", 2, false, visitor["last_name"]])
    );
}

#[test]
fn opening_and_closing_change_only_the_forms_dates_and_only_once() {
    let ((form, _), mut agent) = (filled_form(), Agent::manager());
    let mut set =
        |change: Value, expected: &[&str]| agent.changes_only("set_registration_open", with(&form, change), expected);
    assert_eq!(set(json!({}), &[])["changed"], json!({}));
    assert_eq!(set(json!({"open": false}), &[END])["open"], false);
    set(json!({"open": false}), &[]);
    assert_eq!(set(json!({"open": true}), &[END])["open"], true);
    let later = set(json!({"start": "2036-01-10T08:00", "end": "2036-07-01T12:00"}), &[START, END]);
    assert_eq!(later["changed"]["open"], json!({"from": true, "to": false}));
    set(json!({"end": "2036-08-01T12:00"}), &[END]);
    let dates = format!(
        "select jsonb_build_array(start_dt, end_dt) from event_registration.forms where id = {}",
        form["form_id"]
    );
    assert_eq!(stored(&dates), json!(["2036-01-10T07:00:00", "2036-08-01T10:00:00"]));
    assert_eq!(set(json!({}), &[START])["open"], true);

    set(json!({"start": "2036-01-10T08:00"}), &[START]);
    assert_eq!(set(json!({"open": true, "end": "2036-09-01T12:00"}), &[START, END])["open"], true);
    set(json!({"open": false}), &[END]);
    assert_eq!(set(json!({"start": "2036-02-10T08:00"}), &[START, END])["end"], Value::Null);
    agent.refuses(
        "set_registration_open",
        with(&form, json!({"end": "2036-01-01T12:00"})),
        "invalid_input",
        "2036-01-01T12:00",
    );
}

#[test]
fn the_deadline_for_changes_follows_an_end_that_passes_it() {
    let ((form, _), mut agent) = (filled_form(), Agent::manager());
    let (id, deadline) = (&form["form_id"], "event_registration.forms.modification_end_dt");
    lab().sql(&format!(
        "update event_registration.forms set start_dt = '2020-01-01', end_dt = '2036-03-01', modification_end_dt = '2036-04-01 10:00'
         where id = {id} returning id"
    ));
    agent.changes_only("set_registration_open", with(&form, json!({"end": "2036-03-15T12:00"})), &[END]);
    let later =
        agent.changes_only("set_registration_open", with(&form, json!({"end": "2036-05-01T12:00"})), &[END, deadline]);
    assert_eq!(
        later["changed"]["modification_deadline"],
        json!({"from": "2036-04-01T12:00", "to": "2036-05-01T12:00"})
    );
    assert_eq!(
        stored(&format!("select {deadline} from event_registration.forms where id = {id}")),
        "2036-05-01 10:00:00"
    );
}

#[test]
fn with_the_feature_off_only_opening_works_and_turns_it_on() {
    let ((form, _), mut agent) = (filled_form(), Agent::manager());
    lab().sql(&format!(
        "update events.settings set value = '[]' where module = 'features' and event_id = {} returning id",
        form["event_id"]
    ));
    for (tool, arguments) in [
        ("register", json!({})),
        ("register", json!({"people": [guest("Ann", &form)]})),
        ("tag_registrations", json!({"everyone": true, "add": ["A"]})),
        ("invite", json!({"people": [guest("Ann", &form)], "send": true})),
        ("email_registrants", json!({"everyone": true, "subject": "Hi", "text": "Hello", "send": true})),
        ("set_registration_open", json!({"open": false})),
    ] {
        agent.refuses(tool, with(&form, arguments), "disabled", "registration");
    }
    assert_mentions(
        &agent.changes_only("set_registration_open", form, &["settings.value"])["warnings"],
        "registration",
    );
}

#[test]
fn dates_far_from_the_event_are_those_of_indicos_clock() {
    // Indico's releases, the real-site profile and our tables disagree on this zone's winters.
    let header = json!({"timezone": "America/Vancouver", "start": "2036-07-07T09:00"});
    let event = json!({"event_id": lab().fixture("event", header)["event_id"]});
    let made = lab().fixture("registrations", event.clone());
    let (form, person, mut agent) = (ids_of(&made), &made["registrations"][0], Agent::manager());
    let shown = |table: &str, column: &str, id: &Value| {
        let utc = stored(&format!("select {column} from {table} where id = {id}"));
        lab().fixture("on_indicos_clock", json!({"utc": utc, "timezone": "America/Vancouver"}))
    };
    let planned = agent.ok("set_registration_open", with(&form, json!({"start": "2036-01-10T08:00"})));
    let listed = Agent::manager().ok("list_registration_forms", event.clone());
    let start = shown("event_registration.forms", "start_dt", &form["form_id"]);
    assert_eq!(json!([planned["start"], listed["forms"][0]["start"], start]), json!(vec!["2036-01-10T08:00"; 3]));
    agent.opens_nothing("set_registration_open", with(&form, json!({"end": "2036-02-10T08:00"})));

    let id = &person["registration_id"];
    lab().sql(&format!("update {REGISTRATIONS} set submitted_dt = '2027-01-15 20:00' where id = {id} returning id"));
    let read = Agent::manager().ok("get_registration", with(&form, json!({"registration_id": id})));
    assert_eq!(read["registered_at"], shown(REGISTRATIONS, "submitted_dt", id));

    let reminder = with(&event, json!({"hours_before": 4000, "participants": true}));
    agent.opens_nothing("add_reminder", reminder.clone());
    let added = Agent::manager().ok("add_reminder", with(&reminder, json!({"send": true})));
    assert_eq!(added["at"], shown("events.reminders", "scheduled_dt", &added["reminder_id"]));
}
