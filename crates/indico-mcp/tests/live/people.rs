//! Who the people of a talk, block or event turn out to be, and what they gain.

use lab::web;

use crate::support::*;
use crate::timetable::on;

/// An account with a title and the second address `second.<email>`.
fn holder(name: &str) -> Value {
    let user = account(name);
    if !lab().is_real_site() {
        lab().fixture("real_habits", json!({"user_id": user["user_id"]}));
    }
    user
}

fn second_address(user: &Value) -> String {
    format!("second.{}", user["email"].as_str().unwrap())
}

fn briefly(user: &Value) -> Value {
    json!({"last_name": user["last_name"], "email": user["email"]})
}

fn by_second_address(user: &Value) -> Value {
    json!({"last_name": user["last_name"], "email": second_address(user)})
}

/// `Dr Ada Holder|Example Laboratory|ada@…` for each entry in a table of links, as Indico shows it.
fn shown(event: &Value, table: &str) -> Value {
    let rows = lab().sql(&format!(
        "select concat_ws('|', concat_ws(' ', case when coalesce(l.title, p.title) = 4 then 'Dr' end,
           nullif(coalesce(l.first_name, p.first_name), ''), coalesce(l.last_name, p.last_name)),
           coalesce(l.affiliation, p.affiliation), p.email) as line
         from events.{table}_person_links l join events.persons p on p.id = l.person_id
         where p.event_id = {} order by line",
        event["event_id"]
    ));
    each(&rows.into(), "line")
}

fn in_full(user: &Value) -> String {
    let [first, last, email] = ["first_name", "last_name", "email"].map(|key| user[key].as_str().unwrap());
    format!("Dr {first} {last}|Example Laboratory|{email}")
}

fn persons_in(event: &Value) -> Value {
    stored(&format!("select count(*) from events.persons where event_id = {}", event["event_id"]))
}

fn talk_of(event: &Value, title: &str) -> Value {
    on(event, json!({"contribution_id": event["talks"][title]["contribution_id"]}))
}

#[test]
fn a_name_and_an_email_bring_the_accounts_details_to_every_kind_of_list() {
    let (ada, mut agent) = (holder("Ada Holder"), Agent::manager());
    let sessions = json!([{"title": "S", "blocks": [{"start": "14:00", "minutes": 30}]}]);
    let event = || lab().fixture("event", json!({"entries": [{"title": "Old"}], "sessions": sessions}));
    let persons = json!([briefly(&ada)]);
    type Arguments<'a> = &'a dyn Fn(&Value) -> Value;
    let cases: [(&str, &str, Arguments); 7] = [
        ("update_contribution", "contribution", &|event| with(&talk_of(event, "Old"), json!({"add_persons": persons}))),
        ("create_contribution", "contribution", &|_| json!({"title": "New", "persons": persons})),
        (
            "create_contribution",
            "contribution",
            &|_| json!({"title": "New", "persons": persons, "start": "2027-05-03T11:00"}),
        ),
        ("update_event", "event", &|_| json!({"add_persons": persons})),
        (
            "update_session_block",
            "session_block",
            &|event| json!({"entry_id": event["blocks"]["S"]["entry_id"], "persons": persons}),
        ),
        (
            "create_session_block",
            "session_block",
            &|event| json!({"session_id": event["sessions"]["S"]["session_id"], "start": "2027-05-03T11:00", "duration_minutes": 5, "persons": persons}),
        ),
        (
            "apply_agenda",
            "subcontribution",
            &|_| json!({"items": [{"title": "Old"}, {"title": "Part", "kind": "subcontribution", "persons": persons}]}),
        ),
    ];
    for (tool, table, arguments) in cases {
        let event = event();
        agent.ok(tool, on(&event, arguments(&event)));
        assert_eq!(shown(&event, table), json!([in_full(&ada)]), "{tool}");
    }
    let new = json!({"category_id": lab().seed()["categories"]["scratch"], "title": "Chaired", "timezone": "UTC", "start": "2027-05-03T09:00", "end": "2027-05-03T10:00", "persons": persons});
    assert_eq!(shown(&agent.ok("create_event", new), "event"), json!([in_full(&ada)]));
}

#[test]
fn a_second_address_is_the_same_person() {
    let (ada, mut agent) = (holder("Ada Holder"), Agent::manager());
    let author = json!({"user_id": ada["user_id"], "author_type": "primary"});
    let event =
        lab().fixture("event", json!({"entries": [{"title": "Hers", "speakers": [author]}, {"title": "Other"}]}));
    let again = json!([by_second_address(&ada)]);
    for list in ["add_persons", "persons"] {
        agent.changes_only("update_contribution", with(&talk_of(&event, "Hers"), json!({list: again})), &[]);
    }
    let agenda = on(&event, json!({"items": [{"title": "Hers", "persons": again}]}));
    assert_eq!(agent.changes_only("apply_agenda", agenda, &[])["unchanged"], 1);

    let other = talk_of(&event, "Other");
    let both = json!({"persons": [briefly(&ada), by_second_address(&ada)]});
    agent.refuses("update_contribution", with(&other, both), "invalid_input", ada["last_name"].as_str().unwrap());
    let added = ["+contribution_person_links", "+contribution_principals"];
    let result = agent.changes_only("update_contribution", with(&other, json!({"add_persons": again})), &added);
    assert_mentions(&result["warnings"], &second_address(&ada));
    assert_eq!(shown(&event, "contribution"), json!([in_full(&ada), in_full(&ada)]));
}

#[test]
fn someone_whom_the_event_has_under_their_second_address_keeps_it() {
    let ada = holder("Ada Holder");
    let speaker = json!({"user_id": ada["user_id"], "email": second_address(&ada)});
    let event =
        lab().fixture("event", json!({"entries": [{"title": "Hers", "speakers": [speaker]}, {"title": "Other"}]}));
    Agent::manager().changes_only(
        "update_contribution",
        with(&talk_of(&event, "Other"), json!({"add_persons": [briefly(&ada)]})),
        &["+contribution_person_links", "+contribution_principals"],
    );
}

#[test]
fn an_agenda_looks_each_person_up_once_and_makes_one_of_them() {
    let (ada, manager) = (holder("Ada Holder"), account("Mo Manager"));
    let event = lab().fixture("event", json!({"manager_id": manager["user_id"]}));
    let bo = json!({"first_name": "Bo", "last_name": "Noaddress"});
    let cy = json!({"last_name": "Typed", "email": "cy.typed@example.org"});
    let cy_in_full = with(&cy, json!({"first_name": "Cy"}));
    let lists = [json!([briefly(&ada), bo, cy_in_full]), json!([by_second_address(&ada), bo]), json!([bo, cy])];
    let items: Vec<_> =
        lists.iter().zip(1..).map(|(list, n)| json!({"title": format!("T{n}"), "persons": list})).collect();
    let (agenda, mut agent) = (on(&event, json!({"items": items})), Agent::of(&manager));
    agent.ok("apply_agenda", agenda.clone());
    assert_eq!(persons_in(&event), 3);
    let (bo, cy) = ("Bo Noaddress||", "Cy Typed||cy.typed@example.org");
    assert_eq!(shown(&event, "contribution"), json!([bo, bo, bo, cy, cy, in_full(&ada), in_full(&ada)]));
    let requests = lab().requests_by(manager["token"].as_str().unwrap());
    let count =
        |method: &str, part: &str| requests.iter().filter(|it| it.method == method && it.path.contains(part)).count();
    assert_eq!((count("GET", "check-person-email"), count("GET", "add-contribution")), (3, 1));
    assert_eq!(agent.changes_only("apply_agenda", agenda, &[])["unchanged"], 3);
}

#[test]
fn a_name_alone_is_a_known_person_unless_an_email_or_affiliation_says_otherwise() {
    let wei = |affiliation: &str| json!({"first_name": "Wei", "last_name": "Wang", "affiliation": affiliation});
    let speakers = json!([with(&wei("DESY"), json!({"email": "", "title": "dr"})), "Ann Ames"]);
    let event = lab().fixture("event", json!({"entries": [{"title": "First", "speakers": speakers}]}));
    let mut agent = Agent::manager();
    for (person, total) in [
        (json!({"first_name": "Wei", "last_name": "Wang"}), 2),
        (wei("Example Laboratory"), 3),
        (json!({"first_name": "Ann", "last_name": "Ames"}), 4),
    ] {
        agent.ok("create_contribution", on(&event, json!({"title": format!("Talk {total}"), "persons": [person]})));
        assert_eq!(persons_in(&event), total, "{person}");
    }
    let lines = shown(&event, "contribution");
    assert_eq!(lines.as_array().unwrap().iter().filter(|line| *line == "Dr Wei Wang|DESY|").count(), 2, "{lines}");
}

#[test]
fn an_event_that_takes_no_typed_in_people_takes_accounts_and_drops_no_change() {
    let (ada, mut agent) = (holder("Ada Holder"), Agent::manager());
    let event = lab().fixture("event", json!({"entries": [{"title": "Talk", "speakers": ["Ann Ames"]}]}));
    lab().fixture("no_typed_in_people", on(&event, json!({})));
    let add = |person: Value| with(&talk_of(&event, "Talk"), json!({"add_persons": [person]}));
    agent.ok("update_contribution", add(by_second_address(&ada)));
    assert_eq!(shown(&event, "contribution"), json!(["Ann Ames||ann.ames@people.example.org", in_full(&ada)]));
    let stranger = json!({"last_name": "Stranger", "email": "stranger@example.org"});
    agent.refuses("update_contribution", add(stranger.clone()), "invalid_input", "stranger@example.org");
    let moved = with(&briefly(&ada), json!({"affiliation": "DESY"}));
    agent.refuses("update_contribution", add(moved), "invalid_input", "\"Example Laboratory\"");
    let part = |more: Value| {
        let part = with(&json!({"title": "Part", "kind": "subcontribution"}), more);
        on(&event, json!({"items": [{"title": "Talk"}, part]}))
    };
    agent.ok("apply_agenda", part(json!({"persons": [briefly(&ada)]})));
    agent.changes_only("apply_agenda", part(json!({"duration_minutes": 3})), &["subcontributions.duration"]);
    let items = json!([{"title": "Fine", "start": "2027-05-03T11:00"}, {"title": "Not", "persons": [stranger]}]);
    agent.refuses("apply_agenda", on(&event, json!({"items": items})), "invalid_input", "\"Not\"");
}

#[test]
fn the_result_names_who_gains_access_to_a_protected_event() {
    let sessions = json!([{"title": "S", "blocks": [{"start": "14:00", "minutes": 30}]}]);
    let event =
        lab().fixture("event", json!({"protected": true, "entries": [{"title": "Talk"}], "sessions": sessions}));
    let (ada, mut agent) = (holder("Ada Holder"), Agent::manager());
    let (email, persons) = (ada["email"].as_str().unwrap(), json!([briefly(&ada)]));
    let status = |path: String| {
        let url = format!("{}/event/{}/{path}", lab().url().trim_end_matches('/'), event["event_id"]);
        let token = format!("Bearer {}", ada["token"].as_str().unwrap());
        web::agent().get(url).header("Authorization", token).call().unwrap().status().as_u16()
    };
    let may_open = || {
        [format!("contributions/{}.json", event["talks"]["Talk"]["contribution_id"]), "timetable/".to_owned()]
            .map(|path| status(path) == 200)
    };

    let convening = on(&event, json!({"entry_id": event["blocks"]["S"]["entry_id"], "persons": persons}));
    assert_eq!((agent.ok("update_session_block", convening).get("warnings"), may_open()), (None, [false, false]));

    let speaking = on(&event, json!({"items": [{"title": "Talk", "persons": persons}]}));
    for dry_run in [true, false] {
        let warnings = agent.ok("apply_agenda", with(&speaking, json!({"dry_run": dry_run})))["warnings"].take();
        assert_mentions_all(warnings, &["speaker", email]);
        assert_eq!(may_open(), [!dry_run, false]);
    }

    let chairing = on(&event, json!({"add_persons": persons}));
    let warnings = agent.ok("update_event", chairing.clone())["warnings"].take();
    assert_mentions_all(warnings, &["chair", email]);
    assert_eq!((agent.ok("update_event", chairing).get("warnings"), may_open()), (None, [true, true]));
}

#[test]
fn a_coordinator_of_a_french_draft_and_a_speaker_add_account_holders() {
    let (ada, coordinator, speaker) = (holder("Ada Holder"), account("Co Ordinator"), account("Sam Speaker"));
    for user in [&coordinator, &speaker] {
        let talk = json!({"title": "Talk", "description": "    code", "speakers": [{"user_id": speaker["user_id"]}]});
        let session = json!({"title": "S", "coordinator_id": coordinator["user_id"], "blocks": [{"start": "10:00", "entries": [talk]}]});
        let event = lab().fixture("event", json!({"published": false, "sessions": [session]}));
        lab().fixture("real_habits", on(&event, json!({})));
        lab().fixture("let_others_edit_talks", on(&event, json!({})));
        let (talk, mut agent) = (talk_of(&event, "Talk"), Agent::of(user));
        agent.ok("update_contribution", with(&talk, json!({"title": "New", "add_persons": [by_second_address(&ada)]})));
        assert!(shown(&event, "contribution").as_array().unwrap().contains(&in_full(&ada).into()));
        let looks = lab().fixture("rendered_description", json!({"contribution_id": talk["contribution_id"]}));
        assert_mentions(looks, "<code>code");
        if user == &speaker {
            agent.refusal("update_contribution", with(&talk, json!({"type": "Oral"})), "forbidden");
        }
    }
}
