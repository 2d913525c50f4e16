//! Previews of opening forms and surveys, which have to foresee what Indico does with the dates.

use crate::support::*;

fn form() -> Value {
    let made = lab().fixture("registrations", json!({}));
    json!({"event_id": made["event_id"], "form_id": made["form_id"]})
}

fn preview(tool: &str, arguments: &Value) -> Value {
    Agent::manager().changes_only(tool, with(arguments, json!({"dry_run": true})), &[])
}

#[test]
fn the_preview_of_a_forms_dates_is_what_then_happens() {
    let (form, mut manager) = (form(), Agent::manager());
    lab().sql(&format!(
        "update event_registration.forms set start_dt = '2020-01-01', modification_end_dt = '2036-04-01' where id = {} returning id",
        form["form_id"]
    ));
    for change in [
        json!({"open": true}),
        json!({"open": false}),
        json!({"open": true}),
        json!({"start": "2036-01-10T08:00", "end": "2036-07-01T12:00"}),
        json!({"open": true, "end": "2036-08-01T12:00"}),
        json!({"start": "2036-01-10T08:00"}),
        json!({"open": false}),
    ] {
        let arguments = with(&form, change);
        let foreseen = preview("set_registration_open", &arguments);
        let mut done = manager.ok("set_registration_open", arguments.clone())["changed"].clone();
        let becomes_now = |date: &str| foreseen["warnings"].to_string().contains(&format!("Its {date} becomes"));
        done.as_object_mut().unwrap().retain(|date, _| !becomes_now(date));
        assert_eq!(foreseen["changed"], done, "{arguments}");
    }
}

#[test]
fn a_preview_names_the_feature_that_it_leaves_off() {
    let form = form();
    let event = json!({"event_id": form["event_id"]});
    for feature in ["registration", "surveys"] {
        lab().fixture("feature_off", with(&event, json!({"feature": feature})));
    }
    let new = with(&event, json!({"title": "New", "questions": [{"title": "Why"}]}));
    for (tool, arguments, feature) in [
        ("set_registration_open", &form, "registration_feature"),
        ("create_registration_form", &new, "registration_feature"),
        ("create_survey", &new, "surveys_feature"),
    ] {
        assert_eq!(preview(tool, arguments)["changed"][feature], json!({"from": "off", "to": "on"}), "{tool}");
    }
}
