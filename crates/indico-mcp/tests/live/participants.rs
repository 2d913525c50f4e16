//! Registration forms, registering, tags, and mail to participants.

mod form_changes;
mod forms;
mod lost_replies;
mod mailing;
mod prices;
mod refusals;
mod registering;
mod tags;

use crate::support::*;

const REGISTRATIONS: &str = "event_registration.registrations";

/// Someone without an account, whose address is unique to the form.
fn guest(name: &str, form: &Value) -> Value {
    json!({"first_name": name, "last_name": "Guest", "email": format!("{}.f{}@example.org", name.to_lowercase(), form["form_id"])})
}

fn answers(pairs: &[(&str, &str)]) -> Value {
    json!({"answers": pairs.iter().map(|(field, value)| json!({"field": field, "value": value})).collect::<Value>()})
}

fn ids_of(made: &Value) -> Value {
    json!({"event_id": made["event_id"], "form_id": made["form_id"]})
}

/// A form with three pending people, one rejected, one withdrawn and three complete.
fn filled_form() -> (Value, Value) {
    let made = lab().fixture("registrations", json!({}));
    (ids_of(&made), made["registrations"].clone())
}

/// A registration's answers in Indico's database, with captions in place of the ids of choices.
fn stored_answer(form: &Value, person: &Value, title: &str) -> Value {
    stored(&format!(
        "select coalesce((select jsonb_agg(c.value order by c.value) from jsonb_each(i.data->'captions') c
                          where d.data ? c.key or d.data->>'choice' = c.key), d.data)
         from {REGISTRATIONS} r join event_registration.registration_data d on d.registration_id = r.id
         join event_registration.form_field_data v on v.id = d.field_data_id
         join event_registration.form_items i on i.id = v.field_id
         where r.registration_form_id = {} and r.email = '{}' and i.title = '{title}'",
        form["form_id"],
        person["email"].as_str().unwrap()
    ))
}
