//! Undoing in registration, reminders and surveys.

mod forms;
mod mail;
mod registrations;
mod surveys;

use lab::web;

use crate::support::*;

/// A form with three pending people, one rejected, one withdrawn and three complete, and their ids.
fn filled_form() -> (Value, Vec<Value>) {
    let made = lab().fixture("registrations", json!({}));
    let ids = each(&made["registrations"], "registration_id").as_array().unwrap().clone();
    (json!({"event_id": made["event_id"], "form_id": made["form_id"]}), ids)
}

fn undo(agent: &mut Agent, result: &Value) -> Value {
    agent.ok("undo", json!({"change_id": result["change_id"]}))
}

fn set(table: &str, id: &Value, columns: &str) {
    assert_eq!(lab().sql(&format!("update {table} set {columns} where id = {id} returning id")).len(), 1);
}

/// Each value stands in the way of the undo, and is then taken back.
#[track_caller]
fn each_conflicts(agent: &mut Agent, result: &Value, event: &Value, (table, id): (&str, &Value), work: &[[&str; 3]]) {
    for [column, value, named] in work {
        let old = stored(&format!("select quote_nullable({column}) from {table} where id = {id}"));
        set(table, id, &format!("{column} = {value}"));
        agent.cannot_undo(result, event, &[named]);
        set(table, id, &format!("{column} = {}", old.as_str().unwrap()));
    }
}

/// What a button on a page of the form sends.
fn press(form: &Value, path: &str, body: Value) {
    let url = format!("{}/event/{}/manage/registration/{}/{path}", lab().url(), form["event_id"], form["form_id"]);
    let request = web::agent().post(url).header("Authorization", format!("Bearer {}", lab().token("manager")));
    let (status, text) = web::read(request.content_type("application/json").send(body.to_string())).unwrap();
    assert!(status < 400, "{path} gave {status}: {text}");
}

fn holder_of(form: &Value, permission: &str, scopes: Value) -> Value {
    let user = lab().fixture("user", json!({"scopes": scopes}));
    lab().fixture(
        "rights",
        json!({"event_id": form["event_id"], "user_id": user["user_id"], "permissions": [permission]}),
    );
    user
}

fn guest(name: &str, form: &Value) -> Value {
    json!({"first_name": name, "last_name": "Guest", "email": format!("{}.u{}@example.org", name.to_lowercase(), form["form_id"])})
}
