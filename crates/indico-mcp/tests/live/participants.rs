//! Registration forms, registering, tags, and mail to participants.

use lab::{Fault, Mail, Proxy, Sighting};

use crate::support::*;

const REGISTRATIONS: &str = "event_registration.registrations";
const START: &str = "event_registration.forms.start_dt";
const END: &str = "event_registration.forms.end_dt";

fn mails(person: &Value) -> Vec<Mail> {
    lab().mails_to(person["email"].as_str().unwrap())
}

/// Someone without an account, whose address is unique to the form.
fn guest(name: &str, form: &Value) -> Value {
    json!({"first_name": name, "last_name": "Guest", "email": format!("{}.f{}@example.org", name.to_lowercase(), form["form_id"])})
}

fn answers(pairs: &[(&str, &str)]) -> Value {
    json!({"answers": pairs.iter().map(|(field, value)| json!({"field": field, "value": value})).collect::<Value>()})
}

fn ids_of(made: &Value) -> Value {
    json!({"event_id": made["event_id"], "form_id": made["form_id"]})
}

/// A form with three pending people, one rejected, one withdrawn and three complete.
fn filled_form() -> (Value, Value) {
    let made = lab().fixture("registrations", json!({}));
    (ids_of(&made), made["registrations"].clone())
}

/// A registration's answers in Indico's database, with captions in place of the ids of choices.
fn stored_answer(form: &Value, person: &Value, title: &str) -> Value {
    stored(&format!(
        "select coalesce((select jsonb_agg(c.value order by c.value) from jsonb_each(i.data->'captions') c
                          where d.data ? c.key or d.data->>'choice' = c.key), d.data)
         from {REGISTRATIONS} r join event_registration.registration_data d on d.registration_id = r.id
         join event_registration.form_field_data v on v.id = d.field_data_id
         join event_registration.form_items i on i.id = v.field_id
         where r.registration_form_id = {} and r.email = '{}' and i.title = '{title}'",
        form["form_id"],
        person["email"].as_str().unwrap()
    ))
}

#[test]
fn a_form_is_created_filled_in_and_its_people_are_written_to() {
    let (visitor, mut manager) = (lab().fixture("user", json!({})), Agent::manager());
    let header = json!({"type": "meeting", "start": "2036-05-07T09:00", "timezone": "America/Chicago"});
    let event = json!({"event_id": lab().fixture("event", header)["event_id"]});
    let questions = json!([
        {"title": "Diet", "type": "single_choice", "choices": ["Anything", "Végétarien"], "required": true},
        {"title": "Workshops", "type": "multi_choice", "choices": ["Cats, dogs", "Fish", "Birds"]},
        {"title": "Arrival", "type": "date"},
        {"title": "Nights", "type": "number"},
        {"title": "Student", "type": "bool"},
        {"title": "Dinner", "type": "checkbox"},
        {"title": "Remarks", "type": "textarea"},
        {"title": "Badge"},
    ]);
    let new = json!({"title": "Attendees", "questions": questions, "moderated": true, "capacity": 50, "introduction": "Welcome"});
    let form = ids_of(&manager.ok("create_registration_form", with(&event, new)));
    let settings = format!(
        "select jsonb_build_array(title, introduction, moderation_enabled, registration_limit, publish_registrations_participants, start_dt)
         from event_registration.forms where id = {}",
        form["form_id"]
    );
    assert_eq!(stored(&settings), json!(["Attendees", "Welcome", true, 50, 0, null]));

    let mut as_visitor = Agent::of(&visitor);
    let own = answers(&[
        ("diet", "vegetarien"),
        ("Workshops", "Cats, dogs; fish"),
        ("Arrival", "2036-05-06"),
        ("Nights", "2"),
        ("Student", "no"),
    ]);
    as_visitor.refuses("register", with(&form, own.clone()), "conflict", "Registration not open");
    assert_eq!(manager.changes_only("set_registration_open", form.clone(), &[START])["open"], true);
    as_visitor.refuses("register", form.clone(), "invalid_input", "\"Diet\" (single_choice: Anything, Végétarien)");
    assert_mentions(
        &as_visitor.changes_only("register", with(&form, json!({"dry_run": true})), &[])["fields"],
        "Birds",
    );
    assert_mentions(&as_visitor.ok("register", with(&form, own.clone()))["status"], "awaiting");
    as_visitor.refuses("register", with(&form, own), "conflict", "already registered");
    let titles = ["Diet", "Workshops", "Arrival", "Nights", "Student", "Last Name"];
    assert_eq!(
        json!(titles.map(|title| stored_answer(&form, &visitor, title))),
        json!([["Végétarien"], ["Cats, dogs", "Fish"], "2036-05-06T00:00:00", 2, false, visitor["last_name"]])
    );
    assert_eq!(mails(&visitor).len(), 1);

    let (ann, bob, cy) = (guest("Ann", &form), guest("Bob", &form), guest("Cy", &form));
    let people = [with(&ann, answers(&[("Diet", "Végétarien")])), with(&bob, answers(&[("Diet", "Anything")]))];
    let added = manager.ok("register", with(&form, json!({"people": people})))["registrations"].clone();
    assert_eq!(
        (each(&added, "email"), each(&added, "state")),
        (json!([ann["email"], bob["email"]]), json!(["complete", "complete"]))
    );
    assert_eq!(stored_answer(&form, &ann, "Diet"), json!(["Végétarien"]));
    assert_mentions(
        &manager.changes_only("register", with(&form, json!({"people": people})), &[])["skipped"],
        "already has",
    );

    let vegetarians = json!({"where": [{"field": "Diet", "equals": "Végétarien"}], "add": ["Green menu"]});
    assert_eq!(manager.ok("tag_registrations", with(&form, vegetarians))["updated"], 2);
    let letter = with(
        &form,
        json!({"tag": "green menu", "state": "complete", "subject": "Lunch", "text": "Dear {first_name}, **soup** & bread."}),
    );
    let preview = manager.ok("email_registrants", letter.clone());
    assert_eq!((&preview["sent"], &preview["recipient_count"]), (&json!(false), &json!(1)));
    assert_mentions(&preview["recipients"], ann["email"].as_str().unwrap());
    assert!(mails(&ann).is_empty());
    assert_eq!(manager.ok("email_registrants", with(&letter, json!({"send": true})))["sent"], true);
    assert_eq!((mails(&ann).len(), mails(&bob).len(), mails(&visitor).len()), (1, 0, 1));
    assert_mentions(&mails(&ann)[0].text, "Dear Ann, <strong>soup</strong> &amp; bread.");

    let invitation = with(&form, json!({"people": [cy, bob]}));
    if is_old_indico() {
        manager.refuses("invite", invitation, "unsupported", "3.3.9");
    } else {
        let preview = manager.changes_only("invite", invitation.clone(), &[]);
        assert_eq!(preview["skipped"], json!([{"email": bob["email"], "reason": "already registered"}]));
        assert_mentions(&preview["text"], "Dear {first_name},");
        assert!(mails(&cy).is_empty());
        manager.changes_only("invite", with(&invitation, json!({"send": true})), &["+event_registration.invitations"]);
        assert_eq!(manager.changes_only("invite", with(&invitation, json!({"send": true})), &[])["sent"], false);
        assert_eq!((mails(&cy).len(), mails(&bob).len()), (1, 0));
        for words in ["Dear Cy,", "?invitation="] {
            assert_mentions(&mails(&cy)[0].text, words);
        }
    }

    let reminder = with(&event, json!({"hours_before": 48, "participants": true, "text": "Bring *boots*."}));
    let preview = manager.changes_only("add_reminder", reminder.clone(), &[]);
    assert_eq!((&preview["at"], &preview["recipient_count"]), (&json!("2036-05-05T09:00"), &json!(3)));
    let added = manager.changes_only("add_reminder", with(&reminder, json!({"send": true})), &["+reminders"]);
    let row = format!(
        "select jsonb_build_array(scheduled_dt, send_to_participants, send_to_speakers, is_sent, message) from events.reminders where id = {}",
        added["reminder_id"]
    );
    let text = if is_old_indico() { "Bring *boots*." } else { "<p>Bring <em>boots</em>.</p>" };
    assert_eq!(stored(&row), json!(["2036-05-05T14:00:00", true, false, false, text]));
}

#[test]
fn opening_and_closing_change_only_the_forms_dates_and_only_once() {
    let ((form, _), mut agent) = (filled_form(), Agent::manager());
    let mut set =
        |change: Value, expected: &[&str]| agent.changes_only("set_registration_open", with(&form, change), expected);
    assert_eq!(set(json!({}), &[])["changed"], json!({}));
    assert_eq!(set(json!({"open": false}), &[END])["open"], false);
    set(json!({"open": false}), &[]);
    assert_eq!(set(json!({"open": true}), &[END])["open"], true);
    let later = set(json!({"start": "2036-01-10T08:00", "end": "2036-07-01T12:00"}), &[START, END]);
    assert_eq!(later["changed"]["open"], json!({"from": true, "to": false}));
    set(json!({"end": "2036-08-01T12:00"}), &[END]);
    let dates = format!(
        "select jsonb_build_array(start_dt, end_dt) from event_registration.forms where id = {}",
        form["form_id"]
    );
    assert_eq!(stored(&dates), json!(["2036-01-10T07:00:00", "2036-08-01T10:00:00"]));
    assert_eq!(set(json!({}), &[START])["open"], true);
}

#[test]
fn a_registration_manager_tags_and_leaves_other_tags_and_people_alone() {
    let ((form, people), clerk) = (filled_form(), lab().fixture("user", json!({})));
    lab().fixture(
        "rights",
        json!({"event_id": form["event_id"], "user_id": clerk["user_id"], "permissions": ["registration"]}),
    );
    let mut agent = Agent::of(&clerk);
    let mut tag =
        |change: Value, expected: &[&str]| agent.changes_only("tag_registrations", with(&form, change), expected);
    let everyone = json!({"everyone": true, "add": ["Badge"]});
    assert_eq!(tag(with(&everyone, json!({"dry_run": true})), &[])["new_tags"], json!(["Badge"]));
    assert_mentions(
        &tag(everyone, &["+event_registration.tags", "+event_registration.registration_tags"])["warnings"],
        "2 who were rejected or withdrew",
    );
    let first = json!({"registration_ids": [people[0]["registration_id"]]});
    let tagged = tag(
        with(&first, json!({"add": ["VIP", "badge"]})),
        &["+event_registration.tags", "+event_registration.registration_tags"],
    );
    assert_eq!(each(&tagged["registrations"], "tags"), json!([["Badge", "VIP"]]));
    assert_eq!(tag(with(&first, json!({"add": ["vip"]})), &[])["unchanged"], 1);
    tag(json!({"tag": "VIP", "remove": ["Badge"]}), &["-event_registration.registration_tags"]);
    let badges = format!(
        "select count(*) from event_registration.registration_tags join event_registration.tags t on t.id = registration_tag_id
         where event_id = {} and title = 'Badge'",
        form["event_id"]
    );
    assert_eq!(stored(&badges), 5);
    agent.ok(
        "email_registrants",
        with(&form, json!({"tag": "VIP", "subject": "Seat", "text": "Front row", "send": true})),
    );
    assert_eq!((mails(&people[0]).len(), mails(&people[1]).len()), (1, 0));
}

#[test]
fn conditions_lodging_and_the_privacy_policy_are_honoured() {
    let form = lab().fixture("demanding_form", json!({"event_id": lab().fixture("event", json!({}))["event_id"]}));
    let (visitor, stay) = (lab().fixture("user", json!({})), ("Lodging", "Hostel, shared, 2027-05-02 to 2027-05-04"));
    let (mut agent, agreed) = (Agent::of(&visitor), with(&form, json!({"accept_privacy_policy": true})));
    agent.refuses("register", form.clone(), "invalid_input", "privacy policy");
    // Conditions on fields are newer than that release.
    if !is_old_indico() {
        let dining = with(&agreed, answers(&[("Conference dinner", "yes")]));
        agent.refuses("register", dining, "invalid_input", "needs answers to: \"Table\"");
        agent.refuses("register", with(&agreed, answers(&[("Table", "7")])), "invalid_input", "does not ask \"Table\"");
    }
    for (given, code, words) in [
        (("Lodging", "Hostel, shared"), "invalid_input", "write the stay as"),
        (("Poster", "poster.pdf"), "unsupported", "only in the browser"),
    ] {
        agent.refuses("register", with(&agreed, answers(&[given])), code, words);
    }
    agent.ok(
        "register",
        with(&agreed, answers(&[("Conference dinner", "yes"), ("Table", "7"), ("Country", "france"), stay])),
    );
    assert_eq!(stored_answer(&form, &visitor, "Table"), "7");
    assert_eq!(stored_answer(&form, &visitor, "Country"), "FR");
    assert_eq!(stored_answer(&form, &visitor, "Lodging"), json!(["Hostel, shared"]));

    let (early, late) = (guest("Ann", &form), with(&guest("Bob", &form), answers(&[("Guests", "3")])));
    let error =
        Agent::manager().fails("register", with(&form, json!({"people": [early, late], "notify": true})), "rejected");
    for words in ["Guests: ", &format!("registering {}", early["email"].as_str().unwrap())] {
        assert_mentions(&error, words);
    }
    assert_eq!((mails(&early).len(), mails(&late).len()), (1, 0));
}

#[test]
fn bad_input_is_refused_and_nothing_is_written_or_sent() {
    let ((form, people), mut agent) = (filled_form(), Agent::manager());
    let (event, ann) = (json!({"event_id": form["event_id"]}), guest("Ann", &form));
    let letter = with(&form, json!({"subject": "Hi", "text": "Hello", "send": true}));
    let to_all = with(&letter, json!({"everyone": true}));
    let answering = |field, value| json!({"people": [guest("Bob", &form), with(&ann, answers(&[(field, value)]))]});
    let (new, reminder) =
        (with(&event, json!({"title": "New"})), with(&event, json!({"send": true, "speakers": true})));
    for (tool, base, change, words) in [
        ("email_registrants", &letter, json!({}), "Nobody is selected"),
        ("email_registrants", &letter, json!({"query": " ", "where": []}), "Nobody is selected"),
        ("email_registrants", &to_all, json!({"registration_ids": []}), "selects nobody"),
        ("email_registrants", &to_all, json!({"text": "Dear {name}"}), "would not fill in {name}"),
        ("email_registrants", &to_all, json!({"text": " "}), "must not be empty"),
        ("email_registrants", &to_all, json!({"subject": "x".repeat(201)}), "200 characters"),
        ("email_registrants", &to_all, json!({"sender": "boss@example.org"}), "Indico allows only"),
        ("tag_registrations", &form, json!({"add": ["A"]}), "Nobody is selected"),
        (
            "tag_registrations",
            &form,
            json!({"everyone": true, "add": ["A"], "remove": ["B"]}),
            "not one of the choices",
        ),
        ("tag_registrations", &form, json!({"everyone": true, "add": ["A", "a"]}), "each once"),
        ("register", &form, answering("Diet", "Fruit"), "\"Vegetarian\""),
        ("register", &form, answering("Shoe size", "9"), "\"Comments\""),
        ("register", &form, answering("Conference dinner", "perhaps"), "not yes or no"),
        ("register", &form, json!({"people": [ann, ann]}), "twice"),
        ("register", &form, json!({"people": []}), "people is empty"),
        ("invite", &letter, json!({"people": [with(&ann, json!({"email": "ann"}))]}), "not an email"),
        (
            "create_registration_form",
            &new,
            json!({"questions": [{"title": "Q", "type": "single_choice"}]}),
            "need choices",
        ),
        ("create_registration_form", &new, json!({"questions": [{"title": "Q"}, {"title": "q"}]}), "twice"),
        ("create_registration_form", &new, json!({"capacity": 0}), "capacity"),
        (
            "set_registration_open",
            &form,
            json!({"start": "2036-02-01T09:00", "end": "2036-01-01T09:00"}),
            "after start",
        ),
        ("add_reminder", &reminder, json!({"at": "2020-01-01T09:00"}), "in the past"),
        ("add_reminder", &reminder, json!({}), "either hours_before or at"),
        ("add_reminder", &reminder, json!({"at": "2036-01-01T09:00", "speakers": false}), "Nobody is selected"),
    ] {
        agent.refuses(tool, with(base, change), "invalid_input", words);
    }
    agent.refuses(
        "email_registrants",
        with(&letter, json!({"registration_ids": [999_999]})),
        "not_found",
        "no registration",
    );
    agent.refuses(
        "set_registration_open",
        with(&form, json!({"form_id": 999_999})),
        "not_found",
        "no registration form",
    );
    Agent::seeded("reader").refuses("email_registrants", to_all, "forbidden", "denies");
    assert_eq!(agent.ok("email_registrants", with(&letter, json!({"query": "nobody at all"})))["sent"], false);
    assert!(people.as_array().unwrap().iter().all(|person| mails(person).is_empty()));
}

#[test]
fn with_the_feature_off_only_opening_works_and_turns_it_on() {
    let ((form, _), mut agent) = (filled_form(), Agent::manager());
    lab().sql(&format!(
        "update events.settings set value = '[]' where module = 'features' and event_id = {} returning id",
        form["event_id"]
    ));
    for (tool, arguments) in [
        ("register", json!({})),
        ("register", json!({"people": [guest("Ann", &form)]})),
        ("tag_registrations", json!({"everyone": true, "add": ["A"]})),
        ("invite", json!({"people": [guest("Ann", &form)], "send": true})),
        ("email_registrants", json!({"everyone": true, "subject": "Hi", "text": "Hello", "send": true})),
        ("set_registration_open", json!({"open": false})),
    ] {
        agent.refuses(tool, with(&form, arguments), "disabled", "feature");
    }
    assert_mentions(&agent.changes_only("set_registration_open", form, &["settings.value"])["warnings"], "is now on");
}

#[test]
fn a_reminder_with_its_own_subject_goes_to_speakers_at_a_local_time() {
    let talk = json!({"title": "Talk", "speakers": ["Ann Ames"], "subcontributions": [{"title": "Part", "speakers": ["Bo Berg"]}]});
    let event = lab().fixture("event", json!({"timezone": "Asia/Tokyo", "published": false, "entries": [talk]}));
    let reminder = json!({"event_id": event["event_id"], "at": "2036-03-04T09:00", "speakers": true, "emails": ["desk@example.org"], "subject": "Slides", "text": "Upload them.", "send": true});
    if is_old_indico() {
        return Agent::manager().refuses("add_reminder", reminder, "unsupported", "3.3.8");
    }
    let added = Agent::manager().changes_only("add_reminder", reminder, &["+reminders"]);
    assert_eq!(
        added["recipients"],
        json!(["ann.ames@people.example.org", "bo.berg@people.example.org", "desk@example.org"])
    );
    let row = format!(
        "select jsonb_build_array(scheduled_dt, subject, recipients, send_to_speakers) from events.reminders where id = {}",
        added["reminder_id"]
    );
    assert_eq!(stored(&row), json!(["2036-03-04T00:00:00", "Slides", ["desk@example.org"], true]));
}

#[test]
fn a_write_whose_reply_is_lost_is_confirmed_and_not_repeated() {
    let ((form, people), proxy) = (filled_form(), Proxy::start(lab().url()));
    let mut agent = Agent::with(&[("INDICO_URL", proxy.url()), ("INDICO_TOKEN", lab().token("manager"))]);
    let lose =
        |route: &str, nth, fault| proxy.arm(vec![(Sighting { route: format!("POST /event/#/{route}"), nth }, fault)]);
    let (ann, bob, event) = (guest("Ann", &form), guest("Bob", &form), json!({"event_id": form["event_id"]}));
    let letter =
        json!({"registration_ids": [people[0]["registration_id"]], "subject": "Hi", "text": "Hello", "send": true});
    let new = json!({"title": "Second", "questions": [{"title": "Why"}]});
    for (tool, arguments, route, nth) in [
        ("email_registrants", with(&form, letter), "manage/registration/#/registrations/email", 1),
        (
            "invite",
            with(&form, json!({"people": [ann], "send": true})),
            "api/registration/#/invitations/invite/import",
            0,
        ),
        (
            "register",
            with(&form, json!({"people": [bob], "notify": true})),
            "manage/registration/#/registrations/create",
            0,
        ),
        ("create_registration_form", with(&event, new), "manage/registration/create", 0),
    ] {
        if tool == "invite" && is_old_indico() {
            agent.refuses(tool, arguments, "unsupported", "3.3.9");
            continue;
        }
        lose(route, nth, Fault::Reset);
        agent.refuses(tool, arguments.clone(), "unknown_outcome", "does not show it yet");
        lose(route, nth, Fault::LostReply);
        agent.ok(tool, arguments);
    }
    assert_eq!([&people[0], &ann, &bob].map(|person| mails(person).len()), [1, usize::from(!is_old_indico()), 1]);
    assert_eq!(
        stored(&format!("select count(*) from event_registration.forms where event_id = {}", form["event_id"])),
        2
    );
}

#[test]
fn a_question_that_never_arrived_is_not_mistaken_for_an_earlier_one() {
    let (event, proxy) = (lab().fixture("event", json!({})), Proxy::start(lab().url()));
    let mut agent = Agent::with(&[("INDICO_URL", proxy.url()), ("INDICO_TOKEN", lab().token("manager"))]);
    let second = Sighting { route: "POST /event/#/manage/registration/#/form/sections/#/fields".to_owned(), nth: 1 };
    let questions = json!([{"title": "Dietary needs"}, {"title": "Diet"}]);
    let new = json!({"event_id": event["event_id"], "title": "Form", "questions": questions});
    proxy.arm(vec![(second.clone(), Fault::Reset)]);
    assert_mentions(agent.fails("create_registration_form", new.clone(), "unknown_outcome"), "unfinished form");
    proxy.arm(vec![(second, Fault::LostReply)]);
    agent.ok("create_registration_form", new);
}

#[test]
fn few_or_many_people_are_chosen_by_id_and_an_unknown_id_is_refused() {
    let (made, mut agent) = (lab().fixture("registrations", json!({"count": 12})), Agent::manager());
    let everyone = each(&made["registrations"], "registration_id");
    for count in [2, 10] {
        let ids = &everyone.as_array().unwrap()[..count];
        let tagging =
            |ids: &[Value]| with(&ids_of(&made), json!({"registration_ids": ids, "add": [format!("Of {count}")]}));
        let with_stranger = tagging(&[ids, &[json!(999_999)]].concat());
        agent.refuses("tag_registrations", with_stranger, "not_found", "no registration 999999");
        let tagged = agent.ok("tag_registrations", tagging(&[ids, &ids[..1]].concat()));
        assert_eq!(each(&tagged["registrations"], "registration_id"), json!(ids));
    }
}
