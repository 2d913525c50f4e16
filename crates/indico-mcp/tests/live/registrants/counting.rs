//! Tallies, prices in lists, and groups at the door.

use super::*;

const LIST: &str = "list_registrations";

#[test]
fn a_tally_counts_the_active_in_a_few_hundred_bytes() {
    let ((form, _), mut agent) = (form_of("registrations", json!({"count": 30})), Agent::manager());
    let at_dinner = json!({"field": "Conference dinner", "equals": "yes"});
    let found = agent.ok(LIST, with(&form, json!({"where": [at_dinner], "tally": ["diet"]})));
    assert_eq!(found["tallies"], json!({"Diet": {"No restrictions": 5, "Vegan": 5, "Vegetarian": 4}}));
    assert!(found.to_string().len() < 300, "{found}");

    let not_vegan = json!({"field": "Diet", "equals": "Vegan", "exclude": true});
    let found = agent.ok(LIST, with(&form, json!({"state": ["pending", "withdrawn"], "where": [not_vegan]})));
    assert_eq!(each(&found["registrations"], "state"), json!(["pending", "pending", "withdrawn"]));
}

#[test]
fn each_choice_counts_by_itself_and_guests_apart() {
    let (form, _) = form_of("answered_form", json!({}));
    let found = Agent::manager().ok(LIST, with(&form, json!({"tally": ["Meals", "Allergies"]})));
    assert_eq!(found["tallies"]["Meals"], json!({"Dinner": 2, "Dinner, guest only": 1, "guest only": 1}));
    assert_eq!(found["tallies"]["Allergies"], json!({"(no answer)": 2, "None": 1}));
    assert_eq!(found["guests"], json!({"Meals": {"Dinner": 1}}));
}

#[test]
fn rows_have_the_price_and_the_payment_with_or_without_answers() {
    let ((form, people), mut agent) = (form_of("paying_people", json!({"count": 4})), Agent::manager());
    agent.ok(UPDATE, chosen(&form, &people[..1], json!({"paid": true})));
    agent.ok(UPDATE, chosen(&form, &people[3..], json!({"withdraw": true})));
    for more in [json!({}), json!({"answers": ["Pass"]})] {
        let found = agent.ok(LIST, with(&form, more));
        assert_eq!(each(&found["registrations"], "paid"), json!([true, false, false, false]));
        assert_eq!(found["registrations"][1]["price"], "1200.50 EUR");
        assert_eq!(
            json!([found["prices_of_paid"], found["prices_of_unpaid"]]),
            json!([["1240.50 EUR"], ["2401.00 EUR"]])
        );
    }
}

#[test]
fn a_group_is_checked_in_and_an_earlier_arrival_stays() {
    let ((form, people), mut agent) = (form_of("registrations", json!({"count": 17})), Agent::manager());
    let arriving = |people: &[Value]| chosen(&form, people, json!({"checked_in": true}));
    agent.ok("set_checkin", arriving(&people[5..6]));
    let stranger = [people[6].clone(), json!({"registration_id": 999_999})];
    agent.refuses("set_checkin", arriving(&stranger), "not_found", "999999");
    let [done, _] = agent.is_undone_exactly("set_checkin", arriving(&people[5..]), false);
    assert_eq!(json!([done["updated"], done["unchanged"]]), json!([11, 1]));
    agent.ok("set_checkin", arriving(&people[5..]));
    assert_eq!(count(&form, "checked_in"), 12);
}

#[test]
fn the_preview_of_a_check_in_names_those_who_are_not_complete() {
    let ((form, people), mut agent) = (form_of("registrations", json!({})), Agent::manager());
    let preview = json!({"checked_in": true, "dry_run": true});
    let group = agent.changes_only("set_checkin", chosen(&form, &people, preview.clone()), &[]);
    assert_mentions_all(&group["warnings"], &["pending", "rejected", "withdrawn"]);
    let one = with(&with(&form, preview), json!({"registration_id": people[4]["registration_id"]}));
    assert_mentions(&agent.changes_only("set_checkin", one, &[])["warnings"], "withdrawn");
}
