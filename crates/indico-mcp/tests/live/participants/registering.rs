//! Registering oneself and others.

use super::{REGISTRATIONS, answers, filled_form, guest, ids_of, stored_answer};
use crate::support::*;

#[test]
fn a_visitor_registers_once_is_mailed_and_waits_for_approval() {
    let ((form, _), visitor) = (filled_form(), account(""));
    let mut agent = Agent::of(&visitor);
    assert_eq!(agent.ok("register", form.clone())["state"], "pending");
    agent.refuses("register", form, "conflict", "registered");
    assert_eq!(mails(&visitor).len(), 1);
}

#[test]
fn a_manager_registers_others_once_unmailed_and_without_approval() {
    let ((form, _), mut manager) = (filled_form(), Agent::manager());
    let (ann, bob) = (guest("Ann", &form), guest("Bob", &form));
    let both = with(&form, json!({"people": [with(&ann, answers(&[("Diet", "Vegetarian")])), bob]}));
    let added = manager.ok("register", both.clone())["registrations"].take();
    assert_eq!(each(&added, "email"), json!([ann["email"], bob["email"]]));
    assert_eq!(each(&added, "state"), json!(["complete", "complete"]));
    assert_eq!(stored_answer(&form, &ann, "Diet"), json!(["Vegetarian"]));
    let skipped = manager.changes_only("register", both, &[])["skipped"].take();
    assert_eq!(each(&skipped, "email"), each(&added, "email"));
    assert_mentions(&skipped[0]["reason"], &added[0]["registration_id"].to_string());
    assert!(mails(&ann).is_empty());
}

#[test]
fn conditions_lodging_and_the_privacy_policy_are_honoured() {
    let form = lab().fixture("demanding_form", json!({"event_id": lab().fixture("event", json!({}))["event_id"]}));
    let (visitor, stay) = (lab().fixture("user", json!({})), ("Lodging", "Hostel, shared, 2027-05-02 to 2027-05-04"));
    let (mut agent, agreed) = (Agent::of(&visitor), with(&form, json!({"accept_privacy_policy": true})));
    agent.refuses("register", form.clone(), "invalid_input", "accept_privacy_policy");
    // Conditions on fields are newer than that release.
    if !is_old_indico() {
        let dining = with(&agreed, answers(&[("Conference dinner", "yes")]));
        agent.refuses("register", dining, "invalid_input", "\"Table\"");
        agent.refuses("register", with(&agreed, answers(&[stay])), "invalid_input", "\"Room mate\"");
        agent.refuses("register", with(&agreed, answers(&[("Table", "7")])), "invalid_input", "\"Table\"");
    }
    for (given, code, words) in [
        (("Lodging", "Hostel, shared"), "invalid_input", "2026-10-04 to 2026-10-09"),
        (("Lodging", "Hostel, shared, 2027-04-02 to 2027-05-04"), "invalid_input", "2027-05-01"),
        (("Country", "Atlantis"), "invalid_input", "Atlantis"),
        (("Poster", "poster.pdf"), "unsupported", "Poster"),
    ] {
        agent.refuses("register", with(&agreed, answers(&[given])), code, words);
    }
    agent.ok(
        "register",
        with(
            &agreed,
            answers(&[("Conference dinner", "yes"), ("Table", "7"), ("Country", "germany"), stay, ("Room mate", "Bo")]),
        ),
    );
    assert_eq!(stored_answer(&form, &visitor, "Table"), "7");
    assert_eq!(stored_answer(&form, &visitor, "Country"), "DE");
    assert_eq!(stored_answer(&form, &visitor, "Room mate"), "Bo");
    assert_eq!(stored_answer(&form, &visitor, "Lodging"), json!(["Hostel, shared"]));

    let (early, late) = (guest("Ann", &form), with(&guest("Bob", &form), answers(&[("Guests", "3")])));
    let batch = with(&form, json!({"people": [early, late], "notify": true}));
    assert_mentions_all(Agent::manager().refusal("register", batch, "invalid_input"), &["Guests", " 2"]);
    assert_eq!((mails(&early).len(), mails(&late).len()), (0, 0));
}

/// A new account, and its second address.
fn account_with_two_addresses() -> (Value, String) {
    let user = lab().fixture("user", json!({}));
    lab().fixture("real_habits", json!({"user_id": user["user_id"]}));
    let second = format!("second.{}", user["email"].as_str().unwrap());
    (user, second)
}

#[test]
fn one_registers_oneself_under_another_address_but_not_under_someone_elses() {
    let ((form, _), (user, second)) = (filled_form(), account_with_two_addresses());
    let (mut agent, unknown) = (Agent::of(&user), guest("Ann", &form));
    let under = |email: &str| with(&form, answers(&[("email", email)]));
    let stranger = lab().fixture("user", json!({}));
    let theirs = stranger["email"].as_str().unwrap();
    agent.refuses("register", under(theirs), "invalid_input", theirs);

    let done = agent.ok("register", under(unknown["email"].as_str().unwrap()));
    assert_eq!(
        (&done["state"], stored_answer(&form, &unknown, "Last Name")),
        (&json!("pending"), user["last_name"].clone())
    );
    let secret =
        stored(&format!("select uuid from {REGISTRATIONS} where email = '{}'", unknown["email"].as_str().unwrap()));
    assert!(!done.to_string().contains(secret.as_str().unwrap()));
    agent.refuses("register", under(unknown["email"].as_str().unwrap()), "conflict", "registered");

    assert_eq!(agent.ok("register", under(&second))["warnings"], Value::Null);
    assert_eq!(stored(&format!("select user_id from {REGISTRATIONS} where email = '{second}'")), user["user_id"]);
}

#[test]
fn someone_who_is_registered_under_their_second_address_is_skipped() {
    let ((form, people), mut agent) = (filled_form(), Agent::manager());
    let ((early, earlys_second), (twice, twices_second)) = (account_with_two_addresses(), account_with_two_addresses());
    lab().fixture(
        "submitted_registration",
        json!({"form_id": form["form_id"], "name": "Eve Early", "email": earlys_second}),
    );
    let at = |email: &Value| with(&guest("Ann", &form), json!({"email": email}));
    if !is_old_indico() {
        let invitation = with(&form, json!({"people": [at(&early["email"]), at(&people[4]["email"])]}));
        let preview = agent.ok("invite", invitation);
        assert_eq!(preview["recipient_count"], 0);
        assert_mentions(&preview["skipped"][0], "address");
        assert_mentions(&preview["skipped"][1], "withdrawn");
    }
    let last = guest("Zoe", &form);
    let batch = json!([at(&early["email"]), at(&twice["email"]), at(&json!(twices_second)), last]);
    let done = agent.ok("register", with(&form, json!({"people": batch})));
    assert_eq!(each(&done["skipped"], "email"), json!([early["email"], twices_second]));
    assert_eq!(each(&done["registrations"], "email"), json!([twice["email"], last["email"]]));
    assert_eq!(stored_answer(&form, &last, "First Name"), "Zoe");
}

#[test]
fn sessions_and_predefined_affiliations_are_chosen_by_name() {
    let (form, mut agent) = (ids_of(&lab().fixture("answered_form", json!({}))), Agent::manager());
    let eve = with(&guest("Eve", &form), answers(&[("Sessions", "Plenary (2027-05-04 09:00)")]));
    agent.ok("register", with(&form, json!({"people": [eve]})));
    let bob = json!({"email": format!("bob.f{}@example.org", form["form_id"])});
    assert_eq!(stored_answer(&form, &eve, "Sessions"), stored_answer(&form, &bob, "Sessions"));

    let ((form, _), desy) = (filled_form(), lab().fixture("affiliation", json!({"name": "DESY"})));
    let from = |affiliation| with(&guest("Ann", &form), json!({"affiliation": affiliation}));
    let is_restricted = lab().fixture("only_predefined_affiliations", json!({"form_id": form["form_id"]})) == true;
    if is_restricted {
        agent.refuses("register", with(&form, json!({"people": [from("Nowhere")]})), "invalid_input", "\"Nowhere\"");
    }
    agent.ok("register", with(&form, json!({"people": [from("desy")]})));
    let expected = if is_restricted { json!({"id": desy, "text": "DESY"}) } else { json!("desy") };
    assert_eq!(stored_answer(&form, &from(""), "Affiliation"), expected);
}
