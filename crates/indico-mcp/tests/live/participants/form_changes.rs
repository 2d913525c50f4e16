//! Fees, prices and questions of a form, also after people have registered.

use super::{answers, guest, ids_of, stored_answer};
use crate::support::*;

const UPDATE: &str = "update_registration_form";
const ITEMS: &str = "event_registration.form_items";

fn designed_form() -> Value {
    lab().fixture("designed_form", json!({}))
}

fn early(name: &str, form: &Value) -> Value {
    json!({"email": format!("{name}.d{}@example.org", form["form_id"])})
}

fn prices(form: &Value) -> Value {
    lab().fixture("prices_on_form", json!({"form_id": form["form_id"]}))
}

fn register(agent: &mut Agent, form: &Value, name: &str, given: &[(&str, &str)]) -> Value {
    let person = with(&guest(name, form), answers(given));
    agent.ok("register", with(form, json!({"people": [person], "max_price": 9999})))
}

fn undo(agent: &mut Agent, result: &Value) -> Value {
    agent.ok("undo", json!({"change_id": result["change_id"]}))
}

#[test]
fn answers_and_what_people_pay_outlast_new_names_and_prices() {
    let (form, mut agent) = (designed_form(), Agent::manager());
    let change = json!({
        "fee": 150,
        "change_questions": [{
            "question": "tour", "title": "Outing", "rename_choices": [{"from": "Baot", "to": "Boat"}], "add_choices": ["Bike"],
        }],
        "disable": [{"question": "Outing", "choice": "Walk"}, {"question": "Comments"}],
        "options": [
            {"question": "Tour", "choice": "Boat", "price": 35.5}, {"question": "Outing", "choice": "Bike", "price": 5, "places": 2},
            {"question": "Banquet", "price": 90, "places": 1},
        ],
    });
    let preview = agent.changes_only(UPDATE, with(&with(&form, change.clone()), json!({"dry_run": true})), &[]);
    let done = agent.ok(UPDATE, with(&form, change));
    assert_eq!((&done["changed"], &done["warnings"]), (&preview["changed"], &preview["warnings"]));
    assert_eq!(done["changed"]["Tour / Boat: price"], json!({"from": "20.00 EUR", "to": "35.50 EUR"}));
    assert_eq!(done["changed"]["Tour: default"]["from"], "Walk");
    let told = ["a fee of 100.00 EUR", "20.00 EUR for", "80.00 EUR for", "2 places of", "answers given so far stay"];
    assert_mentions_all(&done["warnings"], &told);
    let (ann, bob) = (early("ann", &form), early("bob", &form));
    assert_eq!(
        json!([
            stored_answer(&form, &ann, "Outing"),
            stored_answer(&form, &bob, "Outing"),
            stored_answer(&form, &bob, "Comments")
        ]),
        json!([["Boat"], ["Walk"], "Hello"])
    );
    register(&mut agent, &form, "Cy", &[("Outing", "Boat (+1)"), ("Filming", "no")]);
    assert_eq!(prices(&form), json!({"Ann": 200.0, "Bob": 180.0, "Cy": 221.0}));

    assert_mentions(&undo(&mut agent, &done)["warnings"], "in between");
    assert_eq!(prices(&form), json!({"Ann": 200.0, "Bob": 180.0, "Cy": 221.0}));
    assert_eq!(stored_answer(&form, &guest("Cy", &form), "Tour"), json!(["Baot"]));
}

#[test]
fn renaming_a_question_of_any_type_changes_nothing_else() {
    let (form, mut agent) = (designed_form(), Agent::manager());
    let fields = lab().sql(&format!(
        "select title from {ITEMS} where registration_form_id = {} and parent_id is not null",
        form["form_id"]
    ));
    let rename =
        |field: &Value| json!({"question": field["title"], "title": format!("{}?", field["title"].as_str().unwrap())});
    let change = with(&form, json!({"change_questions": fields.iter().map(rename).collect::<Value>()}));
    let before = lab().essence(form["event_id"].clone());
    let done = agent.ok(UPDATE, change);
    let changes = before.diff(&lab().essence(form["event_id"].clone()));
    assert!(fields.len() > 25 && changes.len() == fields.len(), "{changes:#?}");
    assert!(changes.iter().all(|change| change.name() == format!("{ITEMS}.title")), "{changes:#?}");
    undo(&mut agent, &done);
    assert_eq!(before.diff(&lab().essence(form["event_id"].clone())), []);
}

#[test]
fn a_setting_changes_alone() {
    let (form, mut agent) = (designed_form(), Agent::manager());
    let columns = ["event_registration.forms.base_price", "event_registration.forms.registration_limit"];
    let done = agent.changes_only(UPDATE, with(&form, json!({"fee": "99.5", "capacity": 1})), &columns);
    assert_eq!((&done["fee"], &done["changed"]["capacity"]), (&json!("99.50 EUR"), &json!({"from": 50, "to": 1})));
    assert_mentions(&done["warnings"], "2 places of the form");
    assert_eq!(
        agent.changes_only(UPDATE, with(&form, json!({"fee": 99.5, "currency": "eur"})), &[])["changed"],
        json!({})
    );
    let rest =
        json!({"title": "Gala", "introduction": "", "moderated": false, "capacity": 0, "fee": 0, "currency": "usd"});
    let [done, _] = agent.is_undone_exactly(UPDATE, with(&form, rest), false);
    assert_mentions(&done["warnings"], "nothing is converted");
}

#[test]
fn all_kinds_of_change_are_undone_together() {
    let change = json!({
        "change_questions": [{"question": "Meals", "description": "Pick *one*", "required": true, "add_choices": ["Tea"]}],
        "disable": [{"question": "Diet"}, {"question": "Comments"}, {"question": "Shirts"}, {"question": "Tour", "choice": "Walk"}],
        "enable": [{"question": "phone"}, {"question": "Tour", "choice": "Bus"}],
        "add_questions": [
            {"title": "Diet", "type": "multiple_choice", "choices": ["Vegan", "Halal"], "section": "your stay"},
            {"title": "Sauna", "type": "checkbox"}, {"title": "Born", "type": "date"}, {"title": "Country"},
        ],
        "options": [
            {"question": "Diet", "choice": "Halal", "guests": 2}, {"question": "Sauna", "price": 7, "places": 4},
            {"question": "Lodging", "choice": "Hostel, shared", "price": 33},
        ],
        "accompanying_persons": {"max": 3, "price": 45, "count_against_capacity": false},
    });
    let [done, _] = Agent::manager().is_undone_exactly(UPDATE, with(&designed_form(), change), false);
    assert_eq!(done["changed"]["Partners: max"], json!({"from": 2, "to": 3}));
}

#[test]
fn an_undo_spares_answers_and_edits_made_since() {
    let (form, mut agent) = (ids_of(&lab().fixture("registrations", json!({}))), Agent::manager());
    let event = &form["event_id"];
    let before = lab().essence(event.clone());
    let change = json!({
        "change_questions": [{"question": "Diet", "add_choices": ["Halal"]}],
        "add_questions": [{"title": "Sauna", "type": "checkbox"}, {"title": "Song"}], "accompanying_persons": {},
    });
    let done = agent.ok(UPDATE, with(&form, change));
    for (name, answer) in [("Al", ("Diet", "Halal")), ("Bo", ("Sauna", "yes")), ("Cy", ("Song", "Any"))] {
        let registered = register(&mut agent, &form, name, &[answer]);
        agent.cannot_undo(&done, event, &[answer.0, "1 answer"]);
        undo(&mut agent, &registered);
    }
    for edit in [
        json!({"question": "Song", "title": "Tune"}),
        json!({"question": "Diet", "rename_choices": [{"from": "Halal", "to": "Tune"}]}),
    ] {
        let later = agent.ok(UPDATE, with(&form, json!({"change_questions": [edit]})));
        agent.cannot_undo(&done, event, &["Tune"]);
        undo(&mut agent, &later);
    }
    let unrelated = agent.ok(UPDATE, with(&form, json!({"change_questions": [{"question": "Diet", "title": "Food"}]})));
    let silent = register(&mut agent, &form, "Di", &[("Food", "Vegan")]);
    undo(&mut agent, &done);
    assert_eq!(stored_answer(&form, &guest("Di", &form), "Food"), json!(["Vegan"]));
    undo(&mut agent, &unrelated);
    undo(&mut agent, &silent);
    assert_eq!(before.diff(&lab().essence(event.clone())), []);
}

#[test]
fn what_cannot_be_done_is_refused_before_any_write() {
    let (form, mut agent) = (designed_form(), Agent::manager());
    let before = lab().snapshot(form["event_id"].clone());
    let tour = |choice| json!({"question": "Tour", "choice": choice});
    let mut refusals = vec![
        (json!({"currency": "XTS"}), "EUR"),
        (json!({"fee": 1.234}), "1.234"),
        (json!({"add_questions": [{"title": "diet"}]}), "two questions"),
        (json!({"change_questions": [{"question": "Motto", "title": "Diet"}]}), "two questions"),
        (json!({"change_questions": [{"question": "Tour", "add_choices": ["bus"]}]}), "twice"),
        (json!({"change_questions": [{"question": "Born in", "add_choices": ["Mars"]}]}), "no choices"),
        (json!({"change_questions": [{"question": "email", "required": false}]}), "everyone"),
        (json!({"disable": [{"question": "Last Name"}]}), "everyone"),
        (json!({"disable": [tour("Baot"), tour("Walk")]}), "no choice would be left"),
        (json!({"disable": [tour("Walk")], "enable": [tour("walk")]}), "twice"),
        (json!({"disable": [tour("Ship")]}), "Baot"),
        (json!({"options": [{"question": "Tour", "price": 1}]}), "which choice"),
        (json!({"options": [{"question": "Motto", "price": 1}]}), "has a price"),
        (json!({"options": [{"question": "Shirts", "places": 1}]}), "has places"),
        (json!({"options": [{"question": "Banquet", "guests": 1}]}), "guests"),
    ];
    refusals.extend((!is_old_indico()).then(|| (json!({"disable": [{"question": "Banquet"}]}), "Table")));
    for (change, named) in refusals {
        agent.refuses(UPDATE, with(&with(&form, json!({"title": "Other"})), change), "invalid_input", named);
    }
    agent.refuses(UPDATE, with(&form, json!({"form_id": 999_999, "fee": 1})), "not_found", "999999");
    assert_eq!(before.diff(&lab().snapshot(form["event_id"].clone())), []);
}

fn priced_form(event: &Value) -> Value {
    json!({
        "event_id": event, "title": "Conference", "fee": 200, "currency": "usd", "capacity": 250,
        "questions": [{"title": "Tour", "type": "single_choice", "choices": ["Boat", "Walk"]}, {"title": "Dinner", "type": "checkbox"}],
        "options": [
            {"question": "Tour", "choice": "Boat", "price": 20, "places": 2, "guests": 1, "guests_pay": true},
            {"question": "Dinner", "price": 60.5},
        ],
        "accompanying_persons": {"max": 2, "price": 40, "count_against_capacity": true},
    })
}

#[test]
fn a_new_form_charges_and_limits_as_stated_and_goes_with_its_features() {
    let (event, mut agent) = (lab().fixture("event", json!({"type": "meeting"}))["event_id"].take(), Agent::manager());
    let before = lab().essence(event.clone());
    let made = agent.ok("create_registration_form", priced_form(&event));
    assert_mentions(&made["warnings"], "payment");
    let form = ids_of(&made);
    let registered = register(&mut agent, &form, "Ann", &[("Tour", "Boat (+1)"), ("Dinner", "yes")]);
    assert_eq!(prices(&form), json!({"Ann": 300.5}));
    let late = with(&guest("Bob", &form), answers(&[("Tour", "Boat")]));
    agent.refuses("register", with(&form, json!({"people": [late], "max_price": 999})), "conflict", "Boat");
    let persons = stored(&format!(
        "select jsonb_build_array(f.currency, data->'max_persons', data->'persons_count_against_limit', versioned_data->'price')
         from {ITEMS} i join event_registration.form_field_data v on v.id = current_data_id
         join event_registration.forms f on f.id = registration_form_id
         where f.id = {} and input_type = 'accompanying_persons'",
        form["form_id"]
    ));
    assert_eq!(persons, json!(["USD", 2, true, 40.0]));
    undo(&mut agent, &registered);
    undo(&mut agent, &made);
    assert_eq!(before.diff(&lab().essence(event)), []);
}

#[test]
fn a_new_form_needs_a_currency_that_the_site_has() {
    let (event, mut agent) = (lab().fixture("event", json!({}))["event_id"].take(), Agent::manager());
    for (currency, named) in [(Value::Null, "needs a currency"), (json!("XTS"), "EUR")] {
        let stated = with(&priced_form(&event), json!({"currency": currency}));
        assert_mentions(agent.fails("create_registration_form", stated, "invalid_input"), named);
    }
    assert_eq!(
        stored(&format!("select count(*) from event_registration.forms where event_id = {event} and not is_deleted")),
        0
    );
}

#[test]
fn payment_stays_on_for_a_later_price() {
    let (form, mut agent) = (ids_of(&lab().fixture("registrations", json!({}))), Agent::manager());
    let [done, _] = agent.is_undone_exactly(UPDATE, with(&form, json!({"fee": 10})), false);
    assert_eq!(done["changed"]["payment_feature"]["to"], "on");
    let done = agent.ok(UPDATE, with(&form, json!({"fee": 10})));
    agent.ok(UPDATE, with(&form, json!({"options": [{"question": "Diet", "choice": "Vegan", "price": 3}]})));
    assert_mentions(&undo(&mut agent, &done)["warnings"], "payment feature stays on");
}

#[test]
fn a_manager_of_registration_alone_changes_questions_but_cannot_turn_payment_on() {
    let (form, user) = (ids_of(&lab().fixture("registrations", json!({}))), account(""));
    let rights = json!({"event_id": form["event_id"], "user_id": user["user_id"], "permissions": ["registration"]});
    let (mut agent, add) =
        (Agent::of(&user), with(&form, json!({"add_questions": [{"title": "Song"}], "capacity": 90})));
    agent.fails(UPDATE, add.clone(), "forbidden");
    lab().fixture("rights", rights);
    agent.is_undone_exactly(UPDATE, add, false);
    agent.refuses(UPDATE, with(&form, json!({"fee": 5})), "rejected", "base_price");
}
