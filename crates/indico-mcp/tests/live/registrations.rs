//! Reading and moderating registrations.

mod answers;
mod moderating;

use crate::support::*;

/// Three pending, one rejected, one withdrawn and three complete.
fn form() -> (Value, Vec<Value>) {
    let made = lab().fixture("registrations", json!({}));
    (
        json!({"event_id": made["event_id"], "form_id": made["form_id"]}),
        made["registrations"].as_array().unwrap().clone(),
    )
}

fn one(form: &Value, person: &Value, more: Value) -> Value {
    with(&with(form, json!({"registration_id": person["registration_id"]})), more)
}

fn ids(people: &[Value]) -> Value {
    each(&json!(people), "registration_id")
}

fn column(person: &Value, column: &str) -> Value {
    stored(&format!("select {column} from event_registration.registrations where id = {}", person["registration_id"]))
}

fn user_with(form: &Value, permission: &str) -> Value {
    let user = lab().fixture("user", json!({}));
    lab().fixture(
        "rights",
        json!({"event_id": form["event_id"], "user_id": user["user_id"], "permissions": [permission]}),
    );
    user
}

#[test]
fn forms_and_registrants_are_listed_without_ticket_secrets() {
    let (form, people) = form();
    let mut agent = Agent::manager();
    let forms = agent.ok("list_registration_forms", json!({"event_id": form["event_id"]}));
    assert_eq!(
        (&forms["forms"][0]["form_id"], &forms["forms"][0]["registration_count"]),
        (&form["form_id"], &json!(8))
    );

    let all = agent.all("list_registrations", with(&form, json!({"limit": 3})), "registrations");
    assert_eq!(each(&all, "registration_id"), ids(&people));
    assert_eq!(each(&all, "state"), each(&json!(people), "state"));
    let pending = agent.all("list_registrations", with(&form, json!({"state": "pending"})), "registrations");
    assert_eq!(each(&pending, "registration_id"), ids(&people[..3]));
    let by_mail = agent.all("list_registrations", with(&form, json!({"query": people[4]["email"]})), "registrations");
    assert_eq!(each(&by_mail, "registration_id"), ids(&people[4..5]));

    let details = agent.ok("get_registration", one(&form, &people[7], json!({})));
    assert_eq!((&details["answers"]["Diet"], &details["timezone"]), (&json!("Vegetarian"), &json!("Europe/Zurich")));
    let checked_in = agent.ok("set_checkin", one(&form, &people[7], json!({"checked_in": true})));
    let secret = column(&people[7], "ticket_uuid");
    assert!(!json!([all, details, checked_in]).to_string().contains(secret.as_str().unwrap()));
}

#[test]
fn missing_and_forbidden_registrations_are_told_apart() {
    let (form, people) = form();
    let mut agent = Agent::manager();
    agent.fails("list_registration_forms", json!({"event_id": 999_999}), "not_found");
    assert_mentions(
        agent.fails("list_registrations", with(&form, json!({"form_id": 999_999})), "not_found"),
        "list_registration_forms",
    );
    agent.fails("get_registration", with(&form, json!({"registration_id": 999_999})), "not_found");
    assert_mentions(
        agent.fails("list_registrations", with(&form, json!({"answers": ["Shoe size"]})), "invalid_input"),
        "\"Diet\"",
    );
    let mut reader = Agent::seeded("reader");
    assert_mentions(
        &reader.ok("list_registration_forms", json!({"event_id": form["event_id"]}))["warnings"],
        "left out",
    );
    reader.fails("list_registrations", form.clone(), "forbidden");
    reader.refusal("moderate_registration", one(&form, &people[0], json!({"action": "approve"})), "forbidden");
    Agent::anonymous().fails("list_registrations", form, "auth");
}
