//! A refusal names the right that the call takes, and that right is enough.

use lab::ToolResult;

use super::cases::scene::{Scene, start_program};
use super::cases::{self, Case};
use crate::support::*;

/// Each way of naming a right has one of these.
const RIGHTS: &[&str] = &["right to manage", "\" permission", "read access to", "takes being"];

/// What whoever may read the event may write.
const FOR_READERS: &[&str] = &["submit_abstract", "register__oneself", "answer_survey"];

/// What takes another right, which is then named: in a category or another event, or for a draft or a feature that is off.
const TAKE_ANOTHER_RIGHT: &[&str] = &[
    "clone_event",
    "clone_event__standing_items",
    "update_event__and_events",
    "update_event__and_later",
    "update_event__to_an_open_category",
    "email_people",
    "set_call_for_abstracts",
    "set_call_for_papers",
    "update_registration_form",
];

fn call(case: &Case, scene: &Scene, user: &Value) -> ToolResult {
    let saved = tempfile::tempdir().unwrap();
    let saving = [("INDICO_DOWNLOAD_DIR", saved.path().to_str().unwrap())];
    start_program(lab().url(), user["token"].as_str().unwrap(), &saving).call(&case.full_name(), scene.arguments())
}

/// `given` is `full_access`, `read_access` or `permissions`, and `holder` a key of the scene.
fn grant(scene: &Scene, user: &Value, holder: &str, given: Value) {
    let kind = holder.rsplit('_').next();
    lab().fixture(
        "right_in",
        with(&given, json!({"user_id": user["user_id"], "kind": kind, "id": scene.facts[holder]})),
    );
}

fn as_given(permission: &str) -> Value {
    if permission == "manage" { json!({"full_access": true}) } else { json!({"permissions": [permission]}) }
}

/// The first right that a refusal names, if it is one of the event's.
fn event_right_in(refusal: &str) -> Option<String> {
    let (_, right) = refusal.split_once("It takes ")?;
    match right.strip_prefix("the event's \"") {
        Some(name) => Some(name.split('"').next()?.to_lowercase().replace(' ', "_").replace("submission", "submit")),
        None => right.starts_with("the right to manage the event").then(|| "manage".to_owned()),
    }
}

/// The results for a user with no rights at all, and then with read access to the event.
fn without_rights(case: &Case) -> [ToolResult; 2] {
    let (scene, user) = (Scene::build(case), account(""));
    let as_stranger = call(case, &scene, &user);
    grant(&scene, &user, "event", json!({"read_access": true}));
    let results = [as_stranger, call(case, &scene, &user)];
    for refusal in results.iter().filter(|result| result.is_error).map(|result| &result.text) {
        assert!(names_a_right(refusal), "no right is named: {refusal}");
    }
    // A call reads side by side, so the first refusal to arrive may name the lesser of two rights.
    let (mut last, mut granted) = (results[1].clone(), Vec::new());
    while let Some(right) = event_right_in(&last.text).filter(|right| last.is_error && !granted.contains(right)) {
        grant(&scene, &user, "event", as_given(&right));
        granted.push(right);
        last = call(case, &scene, &user);
    }
    let needs_more = TAKE_ANOTHER_RIGHT.contains(&case.name) && names_a_right(&last.text);
    let suffice = granted.is_empty() || !last.is_error || needs_more;
    assert!(suffice && granted.len() <= 2, "after {granted:?}, which were named: {}", last.text);
    results
}

fn names_a_right(refusal: &str) -> bool {
    RIGHTS.iter().any(|right| refusal.contains(right))
}

pub fn are_named_for_reading(case: &Case) {
    without_rights(case);
}

pub fn are_named_for_writing(case: &Case) {
    if case.unsupported_on != Some(lab().version()) {
        let refused = without_rights(case).map(|result| result.is_error);
        assert_eq!(refused, [true, !FOR_READERS.contains(&case.name)]);
    }
}

/// A reader is refused with `words`, and passes with nothing more than `permission` in `holder`.
fn suffices(name: &str, words: &str, holder: &str, permission: &str) {
    let case = cases::reading().into_iter().chain(cases::writing()).find(|case| case.name == name).unwrap();
    let (scene, user) = (Scene::build(&case), account(""));
    grant(&scene, &user, "event", json!({"read_access": true}));
    assert_mentions(call(&case, &scene, &user).error(), words);
    grant(&scene, &user, holder, as_given(permission));
    call(&case, &scene, &user).ok();
}

macro_rules! named_rights_suffice {
    ($($case:ident: $words:literal, $holder:literal, $permission:literal;)*) => {
        mod suffice_for {
            $(#[test] fn $case() { super::suffices(stringify!($case), $words, $holder, $permission) })*
        }
    };
}

named_rights_suffice! {
    create_event: "\"Event creation\" permission", "category", "create";
    create_category: "the right to manage the category", "category", "manage";
    update_session: "the right to manage the session", "secret_session", "manage";
    update_access: "the right to manage the session", "secret_session", "manage";
    update_contribution: "\"Contributions\" permission", "event", "contributions";
    delete_contribution: "the right to manage the talk", "talk", "manage";
    add_link: "The talk's \"Submission\" permission", "talk", "submit";
    update_material: "its \"Submission\" permission", "event", "submit";
    judge_abstracts: "\"Abstracts\" permission", "event", "abstracts";
    assign_paper_reviewers: "\"Paper Manager\" permission", "event", "paper_manager";
    moderate_booking: "\"Moderate\" permission", "room", "moderate";
}
