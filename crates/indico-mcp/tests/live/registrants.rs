//! Correcting registrations, counting them, and sheets of people.

mod companions;
mod correcting;
mod counting;
mod crowds;
mod sheets;

use crate::support::*;

const UPDATE: &str = "update_registration";
const ANSWER: &str = "event_registration.registration_data.data";

/// The form's ids, and its people.
fn form_of(fixture: &str, arguments: Value) -> (Value, Vec<Value>) {
    let made = lab().fixture(fixture, arguments);
    let people = made["registrations"].as_array().unwrap().clone();
    (json!({"event_id": made["event_id"], "form_id": made["form_id"]}), people)
}

fn chosen(form: &Value, people: &[Value], more: Value) -> Value {
    with(&with(form, json!({"registration_ids": each(&json!(people), "registration_id")})), more)
}

fn answers(pairs: &[(&str, &str)]) -> Value {
    json!({"answers": pairs.iter().map(|(title, text)| json!({"question": title, "answer": text})).collect::<Value>()})
}

fn column(person: &Value, name: &str) -> Value {
    stored(&format!("select {name} from event_registration.registrations where id = {}", person["registration_id"]))
}

fn count(form: &Value, condition: &str) -> Value {
    stored(&format!(
        "select count(*) from event_registration.registrations r
         where registration_form_id = {} and not is_deleted and {condition}",
        form["form_id"]
    ))
}

/// A condition for [`count`].
fn answered(title: &str, text: &str) -> String {
    format!(
        "exists (select from event_registration.registration_data d
                 join event_registration.form_field_data v on v.id = d.field_data_id
                 join event_registration.form_items i on i.id = v.field_id
                 where d.registration_id = r.id and i.title = '{title}' and (d.data #>> '{{}}' = '{text}'
                       or d.data->>'text' = '{text}'
                       or exists (select from jsonb_each_text(i.data->'captions') c where c.value = '{text}' and d.data ? c.key)))"
    )
}

const IS_PAID: &str = "exists (select from events.payment_transactions t where t.id = transaction_id and status = 1)";

fn undo(agent: &mut Agent, result: &Value) -> Value {
    agent.ok("undo", json!({"change_id": result["change_id"], "reopen": true}))
}
