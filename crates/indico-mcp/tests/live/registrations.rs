use crate::support::*;

/// Three pending, one rejected, one withdrawn and three complete.
fn form() -> (Value, Vec<Value>) {
    let made = lab().fixture("registrations", json!({}));
    (
        json!({"event_id": made["event_id"], "form_id": made["form_id"]}),
        made["registrations"].as_array().unwrap().clone(),
    )
}

fn one(form: &Value, person: &Value, more: Value) -> Value {
    with(&with(form, json!({"registration_id": person["registration_id"]})), more)
}

fn ids(people: &[Value]) -> Value {
    each(&json!(people), "registration_id")
}

fn column(person: &Value, column: &str) -> Value {
    stored(&format!("select {column} from event_registration.registrations where id = {}", person["registration_id"]))
}

fn user_with(form: &Value, permission: &str) -> Value {
    let user = lab().fixture("user", json!({}));
    lab().fixture(
        "rights",
        json!({"event_id": form["event_id"], "user_id": user["user_id"], "permissions": [permission]}),
    );
    user
}

#[test]
fn forms_and_registrants_are_listed_without_ticket_secrets() {
    let (form, people) = form();
    let mut agent = Agent::manager();
    let forms = agent.ok("list_registration_forms", json!({"event_id": form["event_id"]}));
    assert_eq!(
        (&forms["forms"][0]["form_id"], &forms["forms"][0]["registration_count"]),
        (&form["form_id"], &json!(8))
    );

    let all = agent.all("list_registrations", with(&form, json!({"limit": 3})), "registrations");
    assert_eq!(each(&all, "registration_id"), ids(&people));
    assert_eq!(each(&all, "state"), each(&json!(people), "state"));
    let pending = agent.all("list_registrations", with(&form, json!({"state": "pending"})), "registrations");
    assert_eq!(each(&pending, "registration_id"), ids(&people[..3]));
    let by_mail = agent.all("list_registrations", with(&form, json!({"query": people[4]["email"]})), "registrations");
    assert_eq!(each(&by_mail, "registration_id"), ids(&people[4..5]));

    let details = agent.ok("get_registration", one(&form, &people[7], json!({})));
    assert_eq!((&details["answers"]["Diet"], &details["timezone"]), (&json!("Vegetarian"), &json!("Europe/Zurich")));
    let checked_in = agent.ok("set_checkin", one(&form, &people[7], json!({"checked_in": true})));
    let secret = column(&people[7], "ticket_uuid");
    assert!(!json!([all, details, checked_in]).to_string().contains(secret.as_str().unwrap()));
}

#[test]
fn missing_and_forbidden_registrations_are_told_apart() {
    let (form, people) = form();
    let mut agent = Agent::manager();
    agent.fails("list_registration_forms", json!({"event_id": 999_999}), "not_found");
    assert_mentions(
        agent.fails("list_registrations", with(&form, json!({"form_id": 999_999})), "not_found"),
        "list_registration_forms",
    );
    agent.fails("get_registration", with(&form, json!({"registration_id": 999_999})), "not_found");
    assert_mentions(
        agent.fails("list_registrations", with(&form, json!({"answers": ["Shoe size"]})), "invalid_input"),
        "\"Diet\"",
    );
    let mut reader = Agent::seeded("reader");
    assert_mentions(
        &reader.ok("list_registration_forms", json!({"event_id": form["event_id"]}))["warnings"],
        "left out",
    );
    reader.fails("list_registrations", form.clone(), "forbidden");
    reader.refuses("moderate_registration", one(&form, &people[0], json!({"action": "approve"})), "forbidden", "");
    Agent::anonymous().fails("list_registrations", form, "auth");
}

#[test]
fn answers_read_and_filter_alike_by_either_route() {
    let ann = lab().fixture("varied_registrations", json!({}));
    let form = json!({"event_id": ann["event_id"], "form_id": ann["form_id"]});
    let czechia = if lab().is_real_site() { "Tchéquie" } else { "Czechia" };
    let expected = json!({
        "Phone Number": "+00 555 0100", "Country": czechia, "Tours": "Cavern; Lake, by boat", "Arrival": "2027-05-03",
        "State": "Illinois", "Comments (2)": "-5 <b>degrees</b>\nat night", "Conference dinner": "Yes",
    });
    let titles: Vec<_> = expected.as_object().unwrap().keys().map(|title| title.to_uppercase()).collect();
    // A token that may not POST cannot choose the table's columns, and reads person by person.
    for token in ["manager", "manager_read_only"] {
        let mut agent = Agent::seeded(token);
        let listed = agent.all("list_registrations", with(&form, json!({"answers": titles})), "registrations");
        assert_eq!((&listed[0]["answers"], &listed[0]["tags"]), (&expected, &json!(["Guest"])), "{token}");
        for (field, equals, names) in [
            ("tours", json!("lake, by boat"), json!(["Ann Ames"])),
            ("Tours", json!("Museum"), json!(["Bob Ames"])),
            ("Conference dinner", json!(false), json!(["Bob Ames"])),
            ("Country", json!("Czechia"), json!(["Ann Ames"])),
            ("Tours", json!("Lake"), json!([])),
        ] {
            let found =
                agent.ok("list_registrations", with(&form, json!({"where": [{"field": field, "equals": equals}]})));
            assert_eq!(each(&found["registrations"], "name"), names, "{token} {field} {equals}");
            assert_eq!(found["warnings"].to_string().contains("Museum"), names == json!([]));
        }
    }
}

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
    assert_eq!(lab().requests_by(user["token"].as_str().unwrap()).len(), 4);
    for person in &people {
        assert_eq!((column(person, "state"), lab().mails_to(person["email"].as_str().unwrap()).len()), (json!(1), 1));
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
    assert_eq!(
        (&rejected["approved"], &rejected["skipped"][0]["reason"]),
        (&Value::Null, &json!("It is rejected, not pending."))
    );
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

    let batch = json!([people[0]["registration_id"], people[5]["registration_id"], 999_999]);
    let reject = with(
        &form,
        json!({"registration_ids": batch, "action": "reject", "reason": "No seats left", "send_reason": true}),
    );
    let preview = agent.changes_only("moderate_registration", with(&reject, json!({"dry_run": true})), &[]);
    let done = agent.ok("moderate_registration", reject);
    assert_eq!(with(&done, json!({"dry_run": true})), preview);
    assert_eq!(
        (each(&done["rejected"], "registration_id"), done["skipped"].as_array().unwrap().len()),
        (ids(&people[..1]), 2)
    );
    assert_eq!((column(&people[0], "state"), column(&people[5], "state")), (json!(3), json!(1)));

    agent.ok("moderate_registration", one(&form, &people[1], json!({"action": "reject", "reason": "Private note"})));
    assert_eq!(column(&people[1], "rejection_reason"), "Private note");
    let mail = |person: &Value| lab().mails_to(person["email"].as_str().unwrap()).pop().unwrap().text;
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

/// The form of the fixture `answered_form`, and its people.
fn answered(lodgers: usize) -> (Value, Value) {
    let made = lab().fixture("answered_form", json!({"lodgers": lodgers}));
    (json!({"event_id": made["event_id"], "form_id": made["form_id"]}), made["registrations"].clone())
}

#[test]
fn lists_show_answers_as_one_registration_does() {
    let (form, people) = answered(0);
    let expected = json!({
        "Établissement": "DESY", "Conference dinner": "Yes", "Meals": "Dinner (+1)",
        "Lodging": "Hostel, shared, 2027-05-02 to 2027-05-04", "Poster": "poster.pdf",
        "Sessions": "Plenary (2027-05-03 09:00); Tools; and more", "Companions": "Tom Thumb", "Tags": "optics",
        "Allergies": "None", "Position": "Fellow",
    });
    let titles: Vec<_> = expected.as_object().unwrap().keys().collect();
    for token in ["manager", "manager_read_only"] {
        let mut agent = Agent::seeded(token);
        let listed = agent.all("list_registrations", with(&form, json!({"answers": titles})), "registrations");
        assert_eq!(listed[0]["answers"], expected, "{token}");
        assert_eq!(
            (&listed[1]["answers"], &listed[1]["tags"]),
            (
                &json!({"Conference dinner": "No", "Meals": "Dinner, guest only", "Lodging": "None", "Sessions": "Plenary (2027-05-04 09:00)"}),
                &json!(["optics"])
            ),
            "{token}"
        );
        for (person, row) in people.as_array().unwrap().iter().zip(listed.as_array().unwrap()) {
            let single = agent.ok("get_registration", one(&form, person, json!({})));
            assert_eq!(single["name"], row["name"]);
            for title in &titles {
                assert_eq!(single["answers"][title], row["answers"][title], "{token} {title}");
            }
        }
    }
    assert_eq!(Agent::manager().ok("get_registration", one(&form, &people[0], json!({})))["price"], "60.00 EUR");
}

#[test]
fn where_selects_exactly_those_who_gave_the_answer() {
    let (form, _) = answered(0);
    let least_right = if is_old_indico() { "registration" } else { "registration_moderation" };
    let (ann, bob, cy) = ("Ann O'Neill", "Bob van Dyk", "Cy Young");
    for mut agent in [Agent::of(&user_with(&form, least_right)), Agent::seeded("manager_read_only")] {
        for (field, equals, names) in [
            ("Meals", "Dinner", json!([ann, cy])),
            ("Meals", "dinner, guest only", json!([bob])),
            ("Meals", "guest only", json!([cy])),
            ("Sessions", "Plenary", json!([ann, bob])),
            ("Sessions", "Plenary (2027-05-04 09:00)", json!([bob])),
            ("Sessions", "Tools; and more", json!([ann])),
            ("Tags", "optics", json!([ann])),
            ("Lodging", "Hostel, shared", json!([ann])),
            ("Position", "Fellow", json!([ann])),
            ("Allergies", "None", json!([ann])),
            ("Poster", "None", json!([])),
            ("Country", "DE", json!([ann])),
            ("Affiliation", "desy", json!([ann])),
            ("first_name", "Bob", json!([bob])),
        ] {
            let found =
                agent.ok("list_registrations", with(&form, json!({"where": [{"field": field, "equals": equals}]})));
            assert_eq!(each(&found["registrations"], "name"), names, "{field} {equals}");
        }
    }
}

#[test]
fn counts_tell_active_people_apart() {
    let ((form, _), mut agent) = (answered(0), Agent::manager());
    let diners = agent
        .ok("list_registrations", with(&form, json!({"where": [{"field": "Conference dinner", "equals": "yes"}]})));
    assert_eq!(
        json!([diners["total"], diners["active_count"], diners["by_state"]]),
        json!([2, 1, {"complete": 1, "withdrawn": 1}])
    );
    let listed = &agent.ok("list_registration_forms", json!({"event_id": form["event_id"]}))["forms"][0];
    assert_eq!(json!([listed["registration_count"], listed["active_count"]]), json!([4, 3]));
}

#[test]
fn names_are_whole_whatever_format_indico_shows() {
    let (form, people) = answered(0);
    for token in ["manager", "manager_read_only"] {
        let found = Agent::seeded(token).ok("list_registrations", with(&form, json!({"query": "dyk bob"})));
        assert_eq!(each(&found["registrations"], "name"), json!(["Bob van Dyk"]), "{token}");
    }
    let mut agent = Agent::manager();
    assert_eq!(agent.ok("set_checkin", one(&form, &people[0], json!({"checked_in": true})))["name"], "Ann O'Neill");
    let both = ids(&people.as_array().unwrap()[1..3]);
    let done = agent.ok("moderate_registration", with(&form, json!({"registration_ids": both, "action": "approve"})));
    assert_eq!(json!([done["skipped"][0]["name"], done["approved"][0]["name"]]), json!(["Bob van Dyk", "Cy Young"]));
}

#[test]
fn many_stays_are_listed_with_their_days_in_a_few_requests() {
    let (form, _) = answered(10);
    let user = user_with(&form, "registration");
    let question = with(&form, json!({"query": "late", "answers": ["Lodging"]}));
    let listed = Agent::of(&user).all("list_registrations", question, "registrations");
    let stays = (0..10).map(|number| format!("Hostel, shared, 2027-05-02 to 2027-05-0{}", number % 5 + 3));
    assert_eq!(each(&each(&listed, "answers"), "Lodging"), stays.collect::<Value>());
    // That release's export has the days in the user's language, so each person is read.
    assert_eq!(lab().requests_by(user["token"].as_str().unwrap()).len(), if is_old_indico() { 14 } else { 4 });
}
