//! Fees, consents and limited places.

use super::{REGISTRATIONS, answers, guest, stored_answer};
use crate::support::*;

/// The total that Indico's model gives for a registration.
fn charged(form: &Value, person: &Value) -> Value {
    let email = person["email"].as_str().unwrap();
    let id = stored(&format!(
        "select id from {REGISTRATIONS} where registration_form_id = {} and email = '{email}'",
        form["form_id"]
    ));
    lab().fixture("price_of_registration", json!({"registration_id": id}))
}

#[test]
fn a_preview_shows_prices_defaults_and_places_left() {
    let (form, mut agent) = (lab().fixture("costly_form", json!({})), Agent::of(&account("")));
    let preview = agent.changes_only("register", with(&form, json!({"dry_run": true})), &[]);
    assert_eq!(
        json!([preview["fee"], preview["price"], preview["defaults"]["Pass"], preview["listed_for"]]),
        json!(["1200.50 EUR", "1350.50 EUR", "Full", "public"])
    );
    let field = |title| preview["fields"].as_array().unwrap().iter().find(|field| field["field"] == title).unwrap();
    assert_eq!(
        (&field("Pass")["price"], &field("May we film you?")["default"]),
        (&json!({"Full": "150.00 EUR"}), &json!("Yes"))
    );
    assert_eq!((&field("Tours")["places_left"], &field("Banquet")["places_left"]), (&json!({"Boat": 3}), &json!(1)));
    assert_eq!(field("Lodging")["price"], json!({"Hostel, shared": "30.00 EUR a night"}));
}

#[test]
fn a_cost_or_a_consent_that_the_call_did_not_state_is_refused() {
    let (form, mut agent) = (lab().fixture("costly_form", json!({})), Agent::of(&account("")));
    let unfilmed = with(&form, answers(&[("May we film you?", "no")]));
    agent.refuses("register", unfilmed.clone(), "invalid_input", "1350.50 EUR");
    agent.refuses("register", with(&unfilmed, json!({"max_price": 1200.5})), "invalid_input", "Pass: 150.00 EUR");
    agent.refuses("register", with(&form, json!({"max_price": 2000})), "invalid_input", "\"May we film you?\"");
    let for_another = with(&form, json!({"people": [guest("Ann", &form)], "max_price": 2000}));
    Agent::manager().refuses("register", for_another, "invalid_input", "\"May we film you?\"");
}

#[test]
fn the_price_of_every_kind_of_extra_is_what_indico_charges() {
    let (form, visitor) = (lab().fixture("costly_form", json!({})), account(""));
    let extras = answers(&[
        ("May we film you?", "no"),
        ("Pass", ""),
        ("Tours", "Boat (+1); Walk"),
        ("Banquet", "yes"),
        ("Shirts", "3"),
        ("Lodging", "Hostel, shared, 2027-05-02 to 2027-05-04"),
    ]);
    let done = Agent::of(&visitor).ok("register", with(&with(&form, extras), json!({"max_price": 1410.5})));
    assert_eq!(json!([done["price"], done["state"], done["warnings"]]), json!(["1410.50 EUR", "unpaid", null]));
    assert_eq!(
        (charged(&form, &visitor), stored_answer(&form, &visitor, "May we film you?")),
        (json!(1410.5), json!(false))
    );
}

#[test]
fn a_charge_that_the_form_hides_is_reported() {
    let (form, visitor) =
        (lab().fixture("costly_form", json!({"hidden_charge": true})), lab().fixture("user", json!({})));
    let own = with(&answers(&[("May we film you?", "yes")]), json!({"max_price": 1350.5}));
    let done = Agent::of(&visitor).ok("register", with(&form, own));
    assert_eq!((&done["price"], charged(&form, &visitor)), (&json!("1355.50 EUR"), json!(1355.5)));
    assert_mentions(&done["warnings"], "1355.50 EUR");
}

#[test]
fn a_manager_is_told_of_overbooking_and_may_leave_a_required_file_out() {
    let form = lab().fixture("costly_form", json!({"capacity": 1, "required_file": true}));
    let (mut manager, priced) = (Agent::manager(), with(&form, json!({"max_price": 2000})));
    let both = |answer: (&str, &str)| {
        let given = answers(&[("May we film you?", "no"), answer]);
        with(&priced, json!({"people": [with(&guest("Ann", &form), given.clone()), with(&guest("Bob", &form), given)]}))
    };
    for answer in [("Banquet", "yes"), ("Tours", "Boat (+1)"), ("Lodging", "Hostel, shared, 2027-05-02 to 2027-05-04")]
    {
        manager.refuses("register", both(answer), "conflict", answer.0);
    }
    Agent::seeded("reader").refuses("register", priced.clone(), "unsupported", "\"Passport\"");
    let preview = manager.changes_only("register", with(&both(("Pass", "Student")), json!({"dry_run": true})), &[]);
    let done = manager.ok("register", both(("Pass", "Student")));
    for result in [&preview, &done] {
        assert_mentions_all(&result["warnings"], &["2 people", "1 place", "Passport"]);
    }
    let bob = guest("Bob", &form);
    assert_eq!(
        (&done["prices"][bob["email"].as_str().unwrap()], charged(&form, &bob)),
        (&json!("1200.50 EUR"), json!(1200.5))
    );
    assert_eq!(each(&done["registrations"], "name"), json!(["Ann Guest", "Bob Guest"]));
    assert!(mails(&bob).is_empty());
    assert_eq!(manager.ok("list_registration_forms", json!({"event_id": form["event_id"]}))["forms"][0]["capacity"], 1);
}
