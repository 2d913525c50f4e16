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
    let form = ids_of(&manager.opens_nothing("create_registration_form", with(&event, new)));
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
    as_visitor.refuses("register", with(&form, own.clone()), "conflict", "takes no registrations now");
    assert_eq!(manager.changes_only("set_registration_open", form.clone(), &[START])["open"], true);
    as_visitor.refuses("register", form.clone(), "invalid_input", "\"Diet\" (single_choice: Anything, Végétarien)");
    assert_mentions(
        &as_visitor.changes_only("register", with(&form, json!({"dry_run": true})), &[])["fields"],
        "Birds",
    );
    assert_eq!(as_visitor.ok("register", with(&form, own.clone()))["state"], "pending");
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
        assert_mentions(&preview["text"], " {first_name},");
        assert!(mails(&cy).is_empty());
        manager.changes_only("invite", with(&invitation, json!({"send": true})), &["+event_registration.invitations"]);
        assert_eq!(manager.changes_only("invite", with(&invitation, json!({"send": true})), &[])["sent"], false);
        assert_eq!((mails(&cy).len(), mails(&bob).len()), (1, 0));
        for words in [" Cy,", "?invitation="] {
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

    set(json!({"start": "2036-01-10T08:00"}), &[START]);
    assert_eq!(set(json!({"open": true, "end": "2036-09-01T12:00"}), &[START, END])["open"], true);
    set(json!({"open": false}), &[END]);
    assert_eq!(set(json!({"start": "2036-02-10T08:00"}), &[START, END])["end"], Value::Null);
    agent.refuses(
        "set_registration_open",
        with(&form, json!({"end": "2036-01-01T12:00"})),
        "invalid_input",
        "both start and end",
    );
}

#[test]
fn the_deadline_for_changes_follows_an_end_that_passes_it() {
    let ((form, _), mut agent) = (filled_form(), Agent::manager());
    let (id, deadline) = (&form["form_id"], "event_registration.forms.modification_end_dt");
    lab().sql(&format!(
        "update event_registration.forms set start_dt = '2020-01-01', end_dt = '2036-03-01', modification_end_dt = '2036-04-01 10:00'
         where id = {id} returning id"
    ));
    agent.changes_only("set_registration_open", with(&form, json!({"end": "2036-03-15T12:00"})), &[END]);
    let later =
        agent.changes_only("set_registration_open", with(&form, json!({"end": "2036-05-01T12:00"})), &[END, deadline]);
    assert_eq!(
        later["changed"]["modification_deadline"],
        json!({"from": "2036-04-01T12:00", "to": "2036-05-01T12:00"})
    );
    assert_eq!(
        stored(&format!("select {deadline} from event_registration.forms where id = {id}")),
        "2036-05-01 10:00:00"
    );
}

#[test]
fn a_subject_arrives_as_written_or_is_refused_in_the_preview() {
    let (made, mut agent) = (lab().fixture("answered_form", json!({})), Agent::manager());
    let (form, people) = (ids_of(&made), &made["registrations"]);
    lab().sql(&format!("update events.events set title = 'R&D day' where id = {} returning id", form["event_id"]));
    let diners = json!({"where": [{"field": "Meals", "equals": "Dinner"}], "text": "{last_name}: {event_link:the event}, {link}"});
    let letter = with(&form, diners);
    agent.refuses(
        "email_registrants",
        with(&letter, json!({"subject": "For {last_name}"})),
        "invalid_input",
        "O'Neill",
    );
    let sent =
        agent.ok("email_registrants", with(&letter, json!({"subject": "{event_title}, {first_name}", "send": true})));
    assert_mentions(&sent["recipients"], "Ann O'Neill <");
    assert_eq!([0, 1, 2].map(|person| mails(&people[person]).len()), [1, 0, 1]);
    let mail = &mails(&people[0])[0];
    assert_eq!(mail.subject, "[Indico] R&D day, Ann");
    for words in [">the event</a>", "?token="] {
        assert_mentions(&mail.text, words);
    }
    if !is_old_indico() {
        let invitation = with(&form, json!({"people": [with(&guest("Eve", &form), json!({"last_name": "d'Arc"}))]}));
        agent.refuses("invite", with(&invitation, json!({"subject": "For {last_name}"})), "invalid_input", "d'Arc");
        let linked = with(&invitation, json!({"text": "Come [here]({invitation_link})"}));
        agent.refuses("invite", linked, "invalid_input", "Write it on its own");
    }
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
        agent.refuses("register", with(&agreed, answers(&[stay])), "invalid_input", "needs answers to: \"Room mate\"");
        agent.refuses("register", with(&agreed, answers(&[("Table", "7")])), "invalid_input", "does not ask \"Table\"");
    }
    for (given, code, words) in [
        (("Lodging", "Hostel, shared"), "invalid_input", "write the stay as"),
        (
            ("Lodging", "Hostel, shared, 2027-04-02 to 2027-05-04"),
            "invalid_input",
            "arrival must be at least 2027-05-01",
        ),
        (("Country", "Atlantis"), "invalid_input", "ISO code"),
        (("Poster", "poster.pdf"), "unsupported", "only in the browser"),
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
    Agent::manager().refuses("register", batch, "invalid_input", "Guests: the number must be at most 2");
    assert_eq!((mails(&early).len(), mails(&late).len()), (0, 0));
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
        ("email_registrants", &to_all, json!({"text": "Dear {first-name}"}), "would not fill in {first-name}"),
        ("email_registrants", &to_all, json!({"text": "Dear {{first_name}}"}), "would not fill in {{first_name}}"),
        ("email_registrants", &to_all, json!({"text": "Diet: {field:999999}"}), "would not fill in {field:999999}"),
        ("email_registrants", &to_all, json!({"text": "Diet: {field:Diet}"}), "\"Diet\" (Your stay)"),
        ("email_registrants", &to_all, json!({"text": "See [here]({link})", "send": false}), "Write it on its own"),
        ("email_registrants", &to_all, json!({"text": "[Map](map.pdf)", "send": false}), "whole address"),
        ("email_registrants", &to_all, json!({"subject": "See {link}", "send": false}), "Move it to the text"),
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
    let personal = with(&reminder, json!({"emails": [], "subject": "For {last_name}"}));
    Agent::manager().refuses("add_reminder", personal, "invalid_input", "Move it to the text");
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
        // A success with nothing in it, from something in front of Indico.
        lose(route, nth, Fault::status(204));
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
fn a_cost_or_a_consent_that_the_call_did_not_state_is_refused() {
    let (form, visitor) = (lab().fixture("costly_form", json!({})), lab().fixture("user", json!({})));
    let mut agent = Agent::of(&visitor);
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

    let unfilmed = with(&form, answers(&[("May we film you?", "no")]));
    agent.refuses("register", unfilmed.clone(), "invalid_input", "It costs 1350.50 EUR");
    agent.refuses("register", with(&unfilmed, json!({"max_price": 1200.5})), "invalid_input", "Pass: 150.00 EUR");
    agent.refuses("register", with(&form, json!({"max_price": 2000})), "invalid_input", "\"May we film you?\"");
    let for_another = with(&form, json!({"people": [guest("Ann", &form)], "max_price": 2000}));
    Agent::manager().refuses("register", for_another, "invalid_input", "\"May we film you?\"");

    let extras = answers(&[
        ("May we film you?", "no"),
        ("Pass", ""),
        ("Tours", "Boat (+1); Walk"),
        ("Banquet", "yes"),
        ("Shirts", "3"),
        ("Lodging", "Hostel, shared, 2027-05-02 to 2027-05-04"),
    ]);
    let done = agent.ok("register", with(&with(&form, extras), json!({"max_price": 1410.5})));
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
    assert_mentions(&done["warnings"], "not what its form showed");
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
        manager.refuses("register", both(answer), "conflict", "places");
    }
    Agent::seeded("reader").refuses("register", priced.clone(), "unsupported", "\"Passport\"");
    let preview = manager.changes_only("register", with(&both(("Pass", "Student")), json!({"dry_run": true})), &[]);
    let done = manager.ok("register", both(("Pass", "Student")));
    for result in [&preview, &done] {
        assert_mentions(&result["warnings"], "2 people for 1 places");
        assert_mentions(&result["warnings"], "Passport");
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
    agent.refuses("register", under(stranger["email"].as_str().unwrap()), "invalid_input", "another account");

    let done = agent.ok("register", under(unknown["email"].as_str().unwrap()));
    assert_eq!(
        (&done["state"], stored_answer(&form, &unknown, "Last Name")),
        (&json!("pending"), user["last_name"].clone())
    );
    let secret =
        stored(&format!("select uuid from {REGISTRATIONS} where email = '{}'", unknown["email"].as_str().unwrap()));
    assert!(!done.to_string().contains(secret.as_str().unwrap()));
    agent.refuses("register", under(unknown["email"].as_str().unwrap()), "conflict", "already registered");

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
        assert_mentions(&preview["skipped"][0], "under another address");
        assert_mentions(&preview["skipped"][1], "is withdrawn");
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
        agent.refuses(
            "register",
            with(&form, json!({"people": [from("Nowhere")]})),
            "invalid_input",
            "only predefined",
        );
    }
    agent.ok("register", with(&form, json!({"people": [from("desy")]})));
    let expected = if is_restricted { json!({"id": desy, "text": "DESY"}) } else { json!("desy") };
    assert_eq!(stored_answer(&form, &from(""), "Affiliation"), expected);
}

#[test]
fn dates_far_from_the_event_are_those_of_indicos_clock() {
    // Indico's releases, the real-site profile and our tables disagree on this zone's winters.
    let header = json!({"timezone": "America/Vancouver", "start": "2036-07-07T09:00"});
    let event = json!({"event_id": lab().fixture("event", header)["event_id"]});
    let made = lab().fixture("registrations", event.clone());
    let (form, person, mut agent) = (ids_of(&made), &made["registrations"][0], Agent::manager());
    let shown = |table: &str, column: &str, id: &Value| {
        let utc = stored(&format!("select {column} from {table} where id = {id}"));
        lab().fixture("on_indicos_clock", json!({"utc": utc, "timezone": "America/Vancouver"}))
    };
    let planned = agent.ok("set_registration_open", with(&form, json!({"start": "2036-01-10T08:00"})));
    let listed = Agent::manager().ok("list_registration_forms", event.clone());
    let start = shown("event_registration.forms", "start_dt", &form["form_id"]);
    assert_eq!(json!([planned["start"], listed["forms"][0]["start"], start]), json!(vec!["2036-01-10T08:00"; 3]));
    agent.opens_nothing("set_registration_open", with(&form, json!({"end": "2036-02-10T08:00"})));

    let id = &person["registration_id"];
    lab().sql(&format!("update {REGISTRATIONS} set submitted_dt = '2027-01-15 20:00' where id = {id} returning id"));
    let read = Agent::manager().ok("get_registration", with(&form, json!({"registration_id": id})));
    assert_eq!(read["registered_at"], shown(REGISTRATIONS, "submitted_dt", id));

    let reminder = with(&event, json!({"hours_before": 4000, "participants": true}));
    agent.opens_nothing("add_reminder", reminder.clone());
    let added = Agent::manager().ok("add_reminder", with(&reminder, json!({"send": true})));
    assert_eq!(added["at"], shown("events.reminders", "scheduled_dt", &added["reminder_id"]));
}
