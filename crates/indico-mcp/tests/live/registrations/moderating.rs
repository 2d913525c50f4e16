//! Approving, rejecting and checking in.

use super::{column, form, ids, one, user_with};
use crate::support::*;

#[test]
fn one_institute_is_found_and_approved_in_two_calls_and_four_requests() {
    let made = lab().fixture("registrations", json!({"count": 40, "pending": 24}));
    let form = json!({"event_id": made["event_id"], "form_id": made["form_id"]});
    let user = user_with(&form, "registration");
    let mut agent = Agent::of(&user);
    let institute = json!([{"field": "affiliation", "equals": lab().seed()["big"]["prague_institute"]}]);
    let found = agent.ok("list_registrations", with(&form, json!({"state": "pending", "where": institute})));
    let people: Vec<_> = made["registrations"].as_array().unwrap()[..24].iter().step_by(8).cloned().collect();
    assert_eq!(each(&found["registrations"], "registration_id"), ids(&people));

    let approve = with(&form, json!({"registration_ids": ids(&people), "action": "approve"}));
    let done = agent.changes_only("moderate_registration", approve, &["event_registration.registrations.state"]);
    assert_eq!(each(&done["approved"], "registration_id"), ids(&people));
    // A token's first write also asks whose it is.
    let requests = lab().requests_by(user["token"].as_str().unwrap());
    let who = requests.iter().filter(|request| request.path.ends_with("/api/user/")).count();
    assert_eq!((who, requests.len() - who), (1, 4));
    for person in &people {
        assert_eq!((column(person, "state"), mails(person).len()), (json!(1), 1));
    }

    let big = &lab().seed()["big"];
    let question =
        json!({"event_id": big["event_id"], "form_id": big["form_id"], "state": "pending", "where": institute});
    let found = Agent::manager().ok("list_registrations", question);
    assert!(found["total"] == 10 && found.to_string().len() < 2500, "{found}");
}

#[test]
fn those_who_are_not_pending_are_skipped_with_the_reason() {
    let (form, people) = form();
    let mut agent = Agent::manager();
    let rejected =
        agent.changes_only("moderate_registration", one(&form, &people[3], json!({"action": "approve"})), &[]);
    assert_eq!(rejected["approved"], Value::Null);
    assert_mentions(&rejected["skipped"][0]["reason"], "rejected");
    agent.refuses(
        "moderate_registration",
        with(&form, json!({"registration_id": 999_999, "action": "approve"})),
        "not_found",
        "999999",
    );
    agent.refuses(
        "moderate_registration",
        with(&form, json!({"action": "approve"})),
        "invalid_input",
        "registration_ids",
    );
}

#[test]
fn a_rejection_is_previewed_and_its_reason_is_mailed_only_when_asked() {
    let ((form, people), mut agent) = (form(), Agent::manager());
    let batch = json!([people[0]["registration_id"], people[5]["registration_id"], 999_999]);
    let reject = with(
        &form,
        json!({"registration_ids": batch, "action": "reject", "reason": "No seats left", "send_reason": true}),
    );
    let preview = agent.changes_only("moderate_registration", with(&reject, json!({"dry_run": true})), &[]);
    let done = agent.ok("moderate_registration", reject);
    assert_eq!(
        with(&done, json!({"dry_run": true, "can_undo": true})),
        with(&preview, json!({"change_id": done["change_id"].as_str().unwrap()}))
    );
    assert_eq!(
        (each(&done["rejected"], "registration_id"), done["skipped"].as_array().unwrap().len()),
        (ids(&people[..1]), 2)
    );
    assert_eq!((column(&people[0], "state"), column(&people[5], "state")), (json!(3), json!(1)));

    agent.ok("moderate_registration", one(&form, &people[1], json!({"action": "reject", "reason": "Private note"})));
    assert_eq!(column(&people[1], "rejection_reason"), "Private note");
    let mail = |person: &Value| mails(person).pop().unwrap().text;
    assert!(mail(&people[0]).contains("No seats left") && !mail(&people[1]).contains("Private note"));
}

#[test]
fn checking_in_changes_only_that_and_keeps_the_first_time() {
    let (form, people) = form();
    let mut agent = Agent::manager();
    let columns = ["event_registration.registrations.checked_in", "event_registration.registrations.checked_in_dt"];
    let arrive = one(&form, &people[5], json!({"checked_in": true}));
    assert_eq!(
        agent.changes_only("set_checkin", arrive.clone(), &columns)["changed"],
        json!({"checked_in": {"from": false, "to": true}})
    );
    assert_eq!(agent.changes_only("set_checkin", arrive.clone(), &[])["changed"], json!({}));
    for answers in [json!([]), json!(["Diet"])] {
        let here = agent.all(
            "list_registrations",
            with(&form, json!({"checked_in": true, "answers": answers})),
            "registrations",
        );
        assert_eq!(each(&here, "registration_id"), ids(&people[5..6]));
    }
    agent.changes_only("set_checkin", with(&arrive, json!({"checked_in": false})), &columns);
    assert_mentions(
        &agent.ok("set_checkin", one(&form, &people[0], json!({"checked_in": true})))["warnings"],
        "pending",
    );
}

#[test]
fn someone_who_may_only_moderate_can_find_read_and_approve() {
    let (form, people) = form();
    // Indico 3.3.6 has no separate right to moderate.
    let least_right = if is_old_indico() { "registration" } else { "registration_moderation" };
    let mut agent = Agent::of(&user_with(&form, least_right));
    assert_eq!(
        agent.ok("list_registration_forms", json!({"event_id": form["event_id"]}))["forms"][0]["form_id"],
        form["form_id"]
    );
    assert_eq!(agent.ok("list_registrations", form.clone()), Agent::manager().ok("list_registrations", form.clone()));
    assert_eq!(agent.ok("get_registration", one(&form, &people[2], json!({})))["answers"]["Diet"], "Vegan");
    agent.ok("moderate_registration", one(&form, &people[2], json!({"action": "approve"})));
    assert_eq!(column(&people[2], "state"), 1);
}
