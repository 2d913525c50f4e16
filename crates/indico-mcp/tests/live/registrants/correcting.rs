//! Answers, payments and withdrawals.

use super::*;

#[test]
fn one_answer_changes_and_every_other_stays() {
    let ((form, people), mut agent) = (form_of("answered_form", json!({})), Agent::manager());
    let correction = chosen(&form, &people[..1], answers(&[("Allergies", "Nuts <b>& \"gluten\"")]));
    let preview = agent.changes_only(UPDATE, with(&correction, json!({"dry_run": true})), &[]);
    let stamp = (!is_old_indico()).then_some("event_registration.registrations.modified_dt");
    let done = agent.changes_only(UPDATE, correction.clone(), &Vec::from_iter([ANSWER].into_iter().chain(stamp)));
    for result in [&preview, &done] {
        let changed = json!({"Allergies": {"from": "None", "to": "Nuts <b>& \"gluten\""}});
        assert_eq!(result["registrations"][0]["changed"], changed);
    }
    assert_eq!(agent.changes_only(UPDATE, correction, &[])["unchanged"], 1);
    assert!(mails(&people[0]).is_empty());
    let loud = with(&answers(&[("Allergies", "")]), json!({"notify": true}));
    assert_eq!(agent.ok(UPDATE, chosen(&form, &people[..1], loud))["registrations"][0]["mailed"], people[0]["email"]);
    assert_eq!(mails(&people[0]).len(), 1);
    agent.cannot_undo(&done, &form["event_id"], &["Allergies"]);
}

#[test]
fn every_kind_of_answer_is_corrected_and_undone() {
    let ((form, people), mut agent) = (form_of("answered_form", json!({})), Agent::manager());
    let email = format!("new.f{}@example.org", form["form_id"]);
    let all = answers(&[
        ("last_name", "O'Neil"),
        ("email", &email),
        ("affiliation", "Bog Institute"),
        ("Country", "France"),
        ("Conference dinner", "no"),
        ("Diet", "Vegan"),
        ("Meals", "Dinner (+2); guest only"),
        ("Lodging", "Hostel, shared, 2027-05-02 to 2027-05-07"),
        ("Sessions", "Tools; and more"),
    ]);
    let [done, _] = agent.is_undone_exactly(UPDATE, chosen(&form, &people[..1], all), false);
    let changed = &done["registrations"][0]["changed"];
    assert_eq!(changed.as_object().unwrap().len(), 10, "{changed}");
    assert_eq!(changed["price"], json!({"from": "60.00 EUR", "to": "150.00 EUR"}));
    let taken = answers(&[("email", people[1]["email"].as_str().unwrap())]);
    agent.refuses(UPDATE, chosen(&form, &people[..1], taken), "conflict", &people[1]["registration_id"].to_string());
    agent.refuses(UPDATE, chosen(&form, &people, answers(&[("last_name", "")])), "invalid_input", "requires");
}

#[test]
fn an_answer_that_the_form_no_longer_asks_is_shown_and_comes_back() {
    if is_old_indico() {
        return;
    }
    let event = lab().fixture("event", json!({}));
    let form = lab().fixture("demanding_form", json!({"event_id": event["event_id"]}));
    let given = json!({"Conference dinner": true, "Table": "By the window"});
    let id = lab().fixture("registrant_with", json!({"form_id": form["form_id"], "answers": given}));
    let correction = chosen(&form, &[json!({"registration_id": id})], answers(&[("Conference dinner", "no")]));
    let mut agent = Agent::manager();
    let done = agent.ok(UPDATE, correction);
    assert_eq!(done["registrations"][0]["changed"]["Table"], json!({"from": "By the window", "to": ""}));
    assert_eq!(count(&form, &answered("Table", "By the window")), 0);
    undo(&mut agent, &done);
    assert_eq!(count(&form, &answered("Table", "By the window")), 1);
}

#[test]
fn a_new_price_is_shown_and_places_are_counted_before_any_write() {
    let ((form, people), mut agent) = (form_of("paying_people", json!({"count": 3})), Agent::manager());
    agent.refuses(UPDATE, chosen(&form, &people[1..], answers(&[("Tours", "Boat")])), "conflict", "0 places left");
    let more = answers(&[("Tours", "Boat (+2)"), ("Pass", "Full"), ("Shirts", "2")]);
    let more = chosen(&form, &people[..1], with(&more, json!({"paid": true})));
    for result in [agent.ok(UPDATE, with(&more, json!({"dry_run": true}))), agent.ok(UPDATE, more)] {
        let row = &result["registrations"][0];
        assert_eq!(row["changed"]["price"], json!({"from": "1240.50 EUR", "to": "1430.50 EUR"}));
        assert_eq!(row["mailed"], people[0]["email"]);
    }
    let amount =
        column(&people[0], "(select amount::float from events.payment_transactions t where t.id = transaction_id)");
    assert_eq!((amount, mails(&people[0]).len()), (json!(1430.5), 1));
    let cheaper = agent.ok(UPDATE, chosen(&form, &people[..1], answers(&[("Shirts", "1")])));
    assert_mentions(&cheaper["warnings"], "counting it as paid");
}

#[test]
fn an_undo_names_the_earlier_price_if_the_answer_now_costs_more() {
    let ((form, people), mut agent) = (form_of("paying_people", json!({"count": 2})), Agent::manager());
    let dearer = json!({"options": [{"question": "Pass", "choice": "Student", "price": 5}]});
    agent.ok("update_registration_form", with(&form, dearer));
    let done = agent.ok(UPDATE, chosen(&form, &people[1..], answers(&[("Pass", "Full")])));
    assert_mentions_all(&undo(&mut agent, &done)["warnings"], &["1200.50 EUR", "1205.50 EUR"]);
}

#[test]
fn a_withdrawal_is_undone_with_its_approval_and_its_check_in() {
    let ((form, people), mut agent) = (form_of("registrations", json!({})), Agent::manager());
    let (rejected, both) = (&people[3..4], [people[0].clone(), people[5].clone()]);
    agent.refuses(UPDATE, chosen(&form, rejected, json!({"withdraw": true})), "conflict", "rejected");
    agent.refuses(UPDATE, chosen(&form, &both, json!({"paid": true})), "conflict", "nothing to pay");
    agent.ok("set_checkin", chosen(&form, &both[1..], json!({"checked_in": true})));
    let states = || json!(both.each_ref().map(|person| column(person, "array[state, checked_in::int]")));
    let withdrawal = chosen(&form, &both, json!({"withdraw": true}));
    let done = agent.changes_only(UPDATE, withdrawal, &["event_registration.registrations.state"]);
    assert_eq!((states(), mails(&both[0]).len()), (json!([[4, 0], [4, 1]]), 1));
    agent.cannot_undo(&done, &form["event_id"], &["reopen"]);
    undo(&mut agent, &done);
    assert_eq!(states(), json!([[2, 0], [1, 1]]));

    let [back, _] = agent.is_undone_exactly(UPDATE, chosen(&form, &people[4..5], json!({"withdraw": false})), false);
    assert_eq!(back["registrations"][0]["state"], "pending");
}
