//! Finding who is behind, and writing to exactly them.

use lab::{Fault, Proxy, Sighting};

use crate::support::*;

const EVERYONE: [&str; 9] = ["Ann", "Bo", "Cy", "Eve", "Fay", "Gil", "Hal", "Ida", "Jo"];
const OWED: &str = "Two <b>tracks</b> {email}";

struct Conference {
    made: Value,
    event: Value,
}

impl Conference {
    fn new() -> Self {
        let made = lab().fixture("chased_conference", json!({}));
        lab().fixture("show_as_posters", json!({"session_id": made["sessions"]["Posters"]["session_id"]}));
        Self { event: json!({"event_id": made["event_id"]}), made }
    }

    fn letter(&self, more: Value) -> Value {
        with(&with(&self.event, json!({"to": "speakers", "subject": "Hello", "text": "Dear {first_name}"})), more)
    }

    fn mails(&self, name: &str) -> Vec<lab::Mail> {
        mails(&self.made["who"][name])
    }

    /// A name for each mail so far.
    fn mailed(&self) -> Vec<&'static str> {
        EVERYONE.into_iter().flat_map(|name| vec![name; self.mails(name).len()]).collect()
    }
}

fn names(agent: &mut Agent, event: &Value, filter: Value) -> Value {
    each(&agent.ok("list_people", with(event, filter))["people"], "name")
}

/// Previews, and sends with the fingerprint. Gives the preview.
fn send(agent: &mut Agent, letter: Value) -> Value {
    let preview = agent.changes_only("email_people", letter.clone(), &[]);
    let sent = agent.ok("email_people", with(&letter, json!({"send": true, "fingerprint": preview["fingerprint"]})));
    assert_eq!(sent["recipients"], preview["recipients"]);
    assert_eq!(sent["sent"], preview["recipient_count"] != 0);
    preview
}

#[test]
fn speakers_are_registered_by_account_or_address_and_never_by_name() {
    let (Conference { event, made }, mut manager) = (Conference::new(), Agent::manager());
    let missing = manager.ok("list_people", with(&event, json!({"role": "speakers", "registered": false})));
    assert_eq!(each(&missing["people"], "name"), json!(["Bo Berg", "Dee Dunn", "Hal Holt", "Eve O'Neill"]));
    assert_mentions(&missing["warnings"], "Dee Dunn");
    let (bo, peat) = (&missing["people"][0], &made["talks"]["Peat"]["contribution_id"]);
    assert_eq!(bo["email"], made["who"]["Bo"]["email"]);
    assert_eq!(bo["talks"], json!([{"contribution_id": peat, "title": "Peat", "start": "2027-05-03T10:00"}]));
    assert_eq!(names(&mut manager, &event, json!({"registered": true})), json!(["Ann Ames", "Cy Cole", "Gil Gray"]));
}

#[test]
fn each_role_is_listed_and_so_are_the_talks_without_material() {
    let (Conference { event, .. }, mut manager) = (Conference::new(), Agent::manager());
    for (role, name) in [("authors", "Fay Fox"), ("conveners", "Jo Judd"), ("chairs", "Ida Ito")] {
        assert_eq!(names(&mut manager, &event, json!({"role": role})), json!([name]));
    }
    assert_eq!(names(&mut manager, &event, json!({"role": "reviewers"})), json!([]));
    let bare = manager.ok("list_people", with(&event, json!({"without_material": true})));
    assert_eq!(each(&bare["people"], "name"), json!(["Ann Ames", "Bo Berg", "Hal Holt", "Eve O'Neill"]));
    assert_eq!(each(&bare["people"][0]["talks"], "title"), json!(["Peat", "Liverworts {event_link}"]));
    let furnished = names(&mut manager, &event, json!({"without_material": false}));
    assert_eq!(furnished, json!(["Cy Cole", "Dee Dunn", "Gil Gray"]));
}

#[test]
fn a_lecturer_is_a_speaker_and_a_reader_gets_no_list() {
    let lecture = lab().fixture("event", json!({"type": "lecture", "chairs": ["Ann Ames"]}));
    let (event, mut manager) = (json!({"event_id": lecture["event_id"]}), Agent::manager());
    assert_eq!(manager.ok("list_people", event.clone())["people"][0]["roles"], json!(["speakers"]));
    assert_eq!(
        names(&mut manager, &event, json!({"without_material": true, "registered": false})),
        json!(["Ann Ames"])
    );
    assert_eq!(
        manager.ok("email_people", with(&event, json!({"to": "speakers", "subject": "A", "text": "B"})))["recipient_count"],
        1
    );
    Agent::seeded("reader").refuses("list_people", event, "forbidden", "managers");
}

#[test]
fn late_reviewers_are_told_from_their_namesakes_and_mailed() {
    let ([prompt, late, namesake], mut manager) =
        (["Pia Prompt", "Lou Late", "Lou Late"].map(account), Agent::manager());
    let ids = json!({"prompt_id": prompt["user_id"], "late_id": late["user_id"], "namesake_id": namesake["user_id"]});
    let made = lab().fixture("late_reviewers", ids);
    let event = json!({"event_id": made["event_id"]});
    let listed = manager.ok("list_people", with(&event, json!({"owes_reviews": true})))["people"].take();
    let owed = |key: &str, who: &Value| {
        let row = listed.as_array().unwrap().iter().find(|row| row[key] == *who).unwrap();
        let lists = [&row["abstracts_to_review"], &row["papers_to_review"]];
        json!(lists.map(|list| list.as_array().into_iter().flatten().map(|it| &it["title"]).collect::<Vec<_>>()))
    };
    assert_eq!(listed.as_array().unwrap().len(), 3, "{listed}");
    assert_eq!(owed("email", &late["email"]), json!([[OWED], ["Revised"]]));
    assert_eq!(owed("email", &namesake["email"]), json!([[], ["Fresh"]]));
    assert_eq!(owed("name", &made["group"]), json!([[OWED], []]));
    assert_eq!(names(&mut manager, &event, json!({"owes_reviews": false})), json!(["Pia Prompt"]));
    let registered = manager.ok("list_people", with(&event, json!({"role": "reviewers", "registered": true})));
    assert_eq!(each(&registered["people"], "email"), json!([late["email"]]));

    let letter =
        with(&event, json!({"to": "reviewers", "owes_reviews": true, "subject": "Due", "text": "{last_name}!"}));
    assert_eq!(send(&mut manager, letter.clone())["without_address"], json!([made["group"]]));
    assert_eq!([&prompt, &late, &namesake].map(|who| mails(who).len()), [0, 1, 1]);
    assert_mentions(&mails(&late)[0].text, "Late!");

    let lists = with(
        &letter,
        json!({"subject": "Lists", "text": "Abstracts: {abstracts_to_review}\n\nPapers: {papers_to_review}"}),
    );
    let preview = send(&mut manager, lists.clone());
    assert_mentions_all(&preview["warnings"], &["groups", made["group"].as_str().unwrap()]);
    assert_mentions_all(&preview["recipients"], &["abstracts_to_review: 1", "abstracts_to_review: 0"]);
    assert_mentions(&preview["first_mail"]["text"], "/papers/");
    let [own, other] =
        [&late, &namesake].map(|who| mails(who).into_iter().find(|it| it.subject.contains("Lists")).unwrap().text);
    assert_mentions_all(&own, &["Two &#60;b&#62;tracks", "/abstracts/", "Revised"]);
    assert!(!own.contains(late["email"].as_str().unwrap()) && !own.contains("Fresh"), "{own}");
    assert!(other.contains("Fresh") && !other.contains("tracks"), "{other}");
    for (more, named) in [
        (json!({"owes_reviews": null}), "Pia Prompt"),
        (json!({"text": "{abstracts_to_review}"}), "Lou Late"),
        (json!({"subject": "{abstracts_to_review}"}), "only the text"),
    ] {
        manager.refuses("email_people", with(&lists, more), "invalid_input", named);
    }
    manager.refuses(
        "email_people",
        with(&letter, json!({"text": "{contribution_title}"})),
        "invalid_input",
        "Lou Late",
    );
}

#[test]
fn each_speaker_gets_their_own_talk_at_the_events_time() {
    let (conference, mut manager) = (Conference::new(), Agent::manager());
    let text = "Dear {first_name}, {contribution_title} is at {contribution_schedule}. {contribution_link}";
    let preview = send(&mut manager, conference.letter(json!({"text": text})));
    assert_eq!(preview["without_address"], json!(["Dee Dunn"]));
    assert_mentions(&preview["recipients"][0], "| Peat | 2027-05-03 10:00");
    assert_mentions(&preview["warnings"], "Liverworts");
    assert_eq!(conference.mailed(), ["Ann", "Ann", "Bo", "Cy", "Eve", "Gil", "Hal"]);
    // A poster has its block's time, and a subcontribution its talk's.
    for (name, title, time) in
        [("Bo", "Peat", "10:00"), ("Cy", "Spores", "10:20"), ("Gil", "Fens", "14:00"), ("Hal", "Lichens", "16:00")]
    {
        let mail = &conference.mails(name)[0];
        assert_mentions_all(&mail.text, &[&format!("Dear {name}, {title} is at"), time, "href="]);
        assert_eq!(mail.recipients.len(), 1);
    }
    let eve = &conference.mails("Eve")[0];
    assert!(eve.text.contains("mires") && !eve.text.contains("<b>"), "{}", eve.text);
    let unscheduled = conference.mails("Ann").into_iter().find(|mail| mail.text.contains("Liverworts")).unwrap();
    assert!(unscheduled.text.contains("event_link") && unscheduled.text.contains("n/a"), "{}", unscheduled.text);
    let titled = conference.letter(json!({"subject": "{contribution_title}"}));
    manager.refuses("email_people", titled, "invalid_input", "Liverworts");
}

#[test]
fn a_fellow_speaker_who_is_not_chosen_gets_nothing() {
    let (conference, mut manager) = (Conference::new(), Agent::manager());
    let subject = "{last_name}: {contribution_title}";
    let text = "{contribution_title} at {contribution_schedule}";
    send(&mut manager, conference.letter(json!({"registered": false, "subject": subject, "text": text})));
    assert_eq!(conference.mailed(), ["Bo", "Eve", "Hal"]);
    assert_mentions(&conference.mails("Bo")[0].text, "Peat at 2027-05-03 10:00");
    assert_mentions(&conference.mails("Eve")[0].subject, "O'Neill: Bogs & <b>mires</b>");
}

#[test]
fn people_are_chosen_by_role_talk_session_and_address() {
    let (conference, mut manager, outsider) = (Conference::new(), Agent::manager(), account(""));
    let made = &conference.made;
    let (session, talk) = (&made["sessions"]["Mosses"]["session_id"], &made["talks"]["Peat"]["contribution_id"]);
    send(&mut manager, conference.letter(json!({"to": "Speakers, convener", "session_id": session})));
    assert_eq!(conference.mailed(), ["Ann", "Bo", "Cy", "Jo"]);
    let text = "{contribution_title}";
    send(&mut manager, conference.letter(json!({"to": "authors", "contribution_ids": [talk], "text": text})));
    let to = json!(["chairs", made["who"]["Hal"]["email"].as_str().unwrap().to_uppercase(), outsider["email"]]);
    send(&mut manager, conference.letter(json!({"to": to, "text": "{contributions:speakers}"})));
    assert_eq!(conference.mailed(), ["Ann", "Bo", "Cy", "Fay", "Hal", "Ida", "Jo"]);
    assert_mentions(&conference.mails("Hal")[0].text, "Lichens");
    assert_eq!(mails(&outsider).len(), 1);
}

#[test]
fn those_whose_slot_a_change_moved_are_mailed() {
    let (conference, mut manager) = (Conference::new(), Agent::manager());
    let (event, made) = (&conference.event, &conference.made);
    let mut tell = |tool: &str, change: Value| {
        let change_id = manager.ok(tool, with(event, change))["change_id"].take();
        send(&mut manager, conference.letter(json!({"to": ["speakers", "conveners"], "change_id": change_id})));
        change_id
    };
    tell("update_event", json!({"title": "Renamed"}));
    assert!(conference.mailed().is_empty());
    let later = json!({"entry_id": made["talks"]["Spores"]["entry_id"], "start": "2027-05-03T11:10"});
    let change_id = tell("move_timetable_entry", later);
    assert_eq!(conference.mailed(), ["Cy"]);
    tell(
        "move_timetable_entry",
        json!({"entry_id": made["blocks"]["Mosses"]["entry_id"], "start": "2027-05-03T09:00"}),
    );
    assert_eq!(conference.mailed(), ["Ann", "Bo", "Cy", "Cy", "Jo"]);
    tell("update_event", json!({"start": "2027-05-04T09:00"}));
    assert_eq!(conference.mailed().len(), 5 + ["Ann", "Bo", "Cy", "Eve", "Gil", "Hal", "Jo"].len());
    let elsewhere = json!({"event_id": lab().fixture("event", json!({}))["event_id"], "change_id": change_id});
    manager.refuses("email_people", conference.letter(elsewhere), "invalid_input", "not made in event");
}

#[test]
fn an_empty_or_wrong_selection_mails_nobody() {
    let (conference, mut manager) = (Conference::new(), Agent::manager());
    for (selection, code, named) in [
        (json!({"to": []}), "invalid_input", "nobody"),
        (json!({"to": " "}), "invalid_input", "nobody"),
        (json!({"to": "everyone"}), "invalid_input", "speakers"),
        (json!({"to": "nobody@nowhere.example.org"}), "not_found", "nobody@nowhere"),
        (json!({"contribution_ids": []}), "invalid_input", "nobody"),
        (json!({"contribution_ids": [0]}), "not_found", "contribution_id 0"),
        (json!({"session_id": 0}), "not_found", "session"),
        (json!({"change_id": ""}), "not_found", "change"),
        (json!({"text": "{talk_title}"}), "invalid_input", "{contribution_title}"),
    ] {
        manager.refuses("email_people", with(&conference.letter(selection), json!({"send": true})), code, named);
    }
    let nobody = manager.ok("email_people", conference.letter(json!({"to": "reviewers", "send": true})));
    assert_eq!((&nobody["sent"], &nobody["recipient_count"]), (&json!(false), &json!(0)));

    let sending = with(&conference.event, json!({"send": true}));
    let form = with(&sending, json!({"form_id": conference.made["form_id"], "subject": "Hi", "text": "Hello"}));
    for selection in [json!({}), json!({"registration_ids": []}), json!({"query": " ", "where": [], "everyone": false})]
    {
        manager.refuses("email_registrants", with(&form, selection), "invalid_input", "obody");
    }
    for selection in [json!({"tag": ""}), json!({"query": "?"}), json!({"query": "Zeno"})] {
        assert_eq!(manager.ok("email_registrants", with(&form, selection))["sent"], false);
    }
    manager.refuses("invite", with(&form, json!({"people": []})), "invalid_input", "empty");
    let reminder = with(&sending, json!({"hours_before": 1, "emails": []}));
    manager.refuses("add_reminder", reminder, "invalid_input", "Nobody");
    assert_eq!(
        stored(&format!(
            "select count(*) from events.logs where type = 'email' and event_id = {}",
            conference.made["event_id"]
        )),
        0
    );
}

#[test]
fn a_fingerprint_holds_every_mail_tool_to_its_preview() {
    let (conference, mut manager) = (Conference::new(), Agent::manager());
    let (event, made) = (&conference.event, &conference.made);
    let form = with(event, json!({"form_id": made["form_id"]}));
    let (hal, eve) = (&made["who"]["Hal"], &made["who"]["Eve"]);
    let mut letters = vec![
        ("email_people", conference.letter(json!({"registered": false}))),
        ("email_people", conference.letter(json!({"to": [eve["email"]], "text": "{contribution_schedule}"}))),
        ("email_registrants", with(&form, json!({"everyone": true, "subject": "Hi", "text": "Hello"}))),
        ("add_reminder", with(event, json!({"at": "2036-01-01T09:00", "participants": true, "text": "Soon"}))),
        ("invite", with(&form, json!({"people": [hal, made["who"]["Jo"]]}))),
    ];
    letters.retain(|(tool, _)| *tool != "invite" || !is_old_indico());
    let sending = |manager: &mut Agent, tool: &str, letter: &Value| {
        with(letter, json!({"send": true, "fingerprint": manager.ok(tool, letter.clone())["fingerprint"]}))
    };
    let previewed: Vec<_> = letters.iter().map(|(tool, letter)| (*tool, sending(&mut manager, tool, letter))).collect();
    for (tool, letter) in &previewed {
        manager.refuses(tool, with(letter, json!({"text": "Other words"})), "conflict", "fingerprint");
    }
    manager.ok("register", with(&form, json!({"people": [hal]})));
    let earlier = json!({"entry_id": made["talks"]["Bogs & <b>mires</b>"]["entry_id"], "start": "2027-05-03T13:00"});
    manager.ok("move_timetable_entry", with(event, earlier));
    for (tool, letter) in previewed {
        manager.refuses(tool, letter, "conflict", "fingerprint");
    }
    assert!(conference.mailed().is_empty());
    for (tool, letter) in letters {
        let letter = sending(&mut manager, tool, &letter);
        manager.ok(tool, letter);
    }
    assert_eq!(conference.mails("Hal").len(), 1);
}

#[test]
fn a_send_that_fails_halfway_names_just_those_who_got_nothing() {
    let (conference, proxy) = (Conference::new(), Proxy::start(lab().url()));
    let mut agent = Agent::with(&[("INDICO_URL", proxy.url()), ("INDICO_TOKEN", lab().token("manager"))]);
    let request = |nth| Sighting { route: "POST /event/#/manage/api/persons/email/send".to_owned(), nth };
    proxy.arm(vec![(request(0), Fault::LostReply), (request(1), Fault::Refusal(403, "No."))]);
    // With the list, no mail can take the route by talk.
    let letter = conference.letter(json!({"text": "{contribution_title} {contributions}", "send": true}));
    let error = agent.fails("email_people", letter, "forbidden");
    let unsent = error.split_once("Not sent: ").unwrap().1.split("Indico had accepted").next().unwrap();
    for (name, talks) in [("Ann", 2), ("Bo", 1), ("Cy", 1), ("Eve", 1), ("Gil", 1), ("Hal", 1)] {
        let named = unsent.matches(conference.made["who"][name]["email"].as_str().unwrap()).count();
        assert_eq!(conference.mails(name).len() + named, talks, "{name}: {error}");
    }
}

#[test]
fn a_preview_for_a_big_conference_counts_the_recipients_that_it_does_not_name() {
    let text = "{contribution_title} at {contribution_schedule}: {contribution_link}";
    let letter = json!({"event_id": lab().seed()["big"]["event_id"], "to": "speakers", "subject": "Hi", "text": text});
    let preview = Agent::manager().ok("email_people", letter);
    let (last, named) = preview["recipients"].as_array().unwrap().split_last().unwrap();
    assert_eq!(*last, format!("… and {} more", preview["recipient_count"].as_u64().unwrap() - named.len() as u64));
    assert!(preview.get("truncated").is_none());
}

#[test]
fn a_preview_has_the_first_mail_as_it_arrives() {
    // Ann shares her talk, and a preview by talk would greet whoever is its first person.
    for (to, first) in [(vec!["Ann", "Bo"], "Ann"), (vec!["Bo"], "Bo"), (vec!["Fay"], "Fay")] {
        let (conference, mut manager) = (Conference::new(), Agent::manager());
        let (made, text) = (&conference.made, "Dear {first_name}, {contribution_title} is at {contribution_schedule}.");
        let to: Vec<_> = to.into_iter().map(|name| &made["who"][name]["email"]).collect();
        let (talks, subject) = ([&made["talks"]["Peat"]["contribution_id"]], "{first_name}: {contribution_title}");
        let letter = json!({"to": to, "contribution_ids": talks, "subject": subject, "text": text});
        let shown = send(&mut manager, conference.letter(letter))["first_mail"].take();
        assert_eq!(shown["to"], made["who"][first]["email"]);
        assert_eq!(shown["subject"], conference.mails(first)[0].subject);
        assert_mentions(&shown["subject"], &format!("{first}: Peat"));
        assert_mentions_all(&shown["text"], &[&format!("Dear {first}, Peat is at"), "10:00"]);
        assert_mentions(&conference.mails(first)[0].text, shown["text"].as_str().unwrap());
    }
}

#[test]
fn the_authors_of_abstracts_are_listed_and_mailed_by_state() {
    let (made, mut manager) = (lab().fixture("abstract_authors", json!({})), Agent::manager());
    let event = json!({"event_id": made["event_id"]});
    let rejected = with(&event, json!({"abstract_state": "rejected"}));
    let listed = manager.ok("list_people", rejected.clone());
    assert_eq!(each(&listed["people"], "name"), json!(["Ann Ames", "Bo Berg"]));
    assert_eq!(each(&listed["people"][1]["abstracts"], "title"), json!(["Peat", "Fens & <b>bogs</b>"]));
    assert_mentions(&listed["warnings"], "Orphan");
    assert_eq!(names(&mut manager, &event, json!({"abstract_state": "submitted"})), json!(["Cy Cole"]));
    assert_eq!(names(&mut manager, &event, json!({"role": "authors"})), json!([]));

    let text = "Dear {first_name}, not number {abstract_id}, {abstract_title}";
    let letter = with(&rejected, json!({"to": "authors", "subject": "{abstract_title}", "text": text}));
    let counts = || ["Ann", "Bo", "Cy"].map(|name| mails(&made["who"][name]).len());
    assert_eq!(send(&mut manager, letter.clone())["first_mail"]["text"], "Dear Ann, not number 1, Peat");
    assert_eq!(counts(), [1, 2, 0]);
    assert_mentions(&mails(&made["who"]["Ann"])[0].text, "Dear Ann, not number 1, Peat");
    let fens = mails(&made["who"]["Bo"]).into_iter().find(|it| it.subject.contains("Fens & <b>bogs</b>")).unwrap();
    assert_mentions(&fens.text, "number 2, Fens &#38; &#60;b&#62;");
    send(&mut manager, with(&letter, json!({"to": [made["who"]["Ann"]["email"], made["who"]["Cy"]["email"]]})));
    send(&mut manager, with(&letter, json!({"to": "speakers", "subject": "Sorry", "text": "Next year"})));
    assert_eq!(counts(), [2, 3, 0]);
    for (more, named) in [
        (json!({"to": "chairs"}), "abstract_state"),
        (json!({"without_material": true}), "abstract_state"),
        (json!({"text": "{contribution_title}"}), "not both"),
        (json!({"to": [made["who"]["Cy"]["email"]], "abstract_state": null}), "Give abstract_state"),
    ] {
        manager.refuses("email_people", with(&letter, more), "invalid_input", named);
    }
}

#[test]
fn many_speakers_are_mailed_by_several_requests_and_those_of_one_that_fails_can_be_mailed_alone() {
    let talk = |n| json!({"title": format!("Talk {n}"), "minutes": 10, "speakers": [format!("Sam No{n}")]});
    let event = lab().fixture("event", json!({"entries": (0..24).map(talk).collect::<Vec<_>>()}))["event_id"].take();
    let proxy = Proxy::start(lab().url());
    let mut agent = Agent::at(proxy.url(), &[("INDICO_TOKEN", lab().token("manager"))]);
    let route = "POST /event/#/manage/contributions/api/email-roles/send".to_owned();
    proxy.arm(vec![(Sighting { route, nth: 1 }, Fault::status(429))]);
    let letter = json!({"event_id": event, "subject": "Slides", "text": "About {contribution_title}", "send": true});
    let error = agent.fails("email_people", with(&letter, json!({"to": "speakers"})), "unavailable");
    assert_eq!(proxy.seen_writes().len(), 3);
    let unsent = error.split_once("Not sent: ").unwrap().1.split_once(". ").unwrap().0;
    agent.ok("email_people", with(&letter, json!({"to": unsent})));
    let logged = lab().sql(&format!(
        "select count(*) as mails, count(distinct data->>'to') as people from events.logs
         where type = 'email' and event_id = {event}"
    ));
    assert_eq!(logged, [json!({"mails": 24, "people": 24})]);
}

#[test]
fn a_preview_names_the_talks_whose_abstract_was_rejected_after_all() {
    let scene = lab().fixture("filled_abstracts_scene", json!({}));
    let (event, mut manager) = (json!({"event_id": scene["event"]}), Agent::manager());
    let judgment = |action| with(&event, json!({"abstract_ids": [scene["abstract"]], "action": action}));
    let letter = with(&event, json!({"to": "authors", "subject": "Slides", "text": "Dear {first_name}"}));
    manager.ok("judge_abstracts", judgment("accept"));
    assert!(!manager.ok("email_people", letter.clone())["warnings"].to_string().contains("no longer accepted"));
    manager.ok("update_abstract", with(&event, json!({"abstract_id": scene["abstract"], "reset": true})));
    manager.ok("judge_abstracts", judgment("reject"));
    assert_mentions(&manager.ok("email_people", letter)["warnings"], "(rejected)");
}
