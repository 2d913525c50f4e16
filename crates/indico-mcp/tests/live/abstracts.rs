//! The call for abstracts, as its organiser, authors, reviewers and conveners go through it.

mod in_french;
mod setting_up;

use crate::support::*;

/// A conference in Chicago with the session "Main".
fn conference() -> (Value, Value) {
    let event = lab().fixture("event", json!({"timezone": "America/Chicago", "sessions": [{"title": "Main"}]}));
    (json!({"event_id": event["event_id"]}), event["sessions"]["Main"]["session_id"].clone())
}

fn setting(event: &Value, name: &str) -> Value {
    let id = &event["event_id"];
    stored(&format!(
        "select value from events.settings where event_id = {id} and module = 'abstracts' and name = '{name}'"
    ))
}

fn submit(author: &mut Agent, event: &Value, more: Value) -> Value {
    let new = with(&with(event, json!({"description": "Text"})), more);
    with(event, json!({"abstract_id": author.ok("submit_abstract", new)["abstract_id"]}))
}

#[test]
fn abstracts_go_from_an_open_call_through_review_to_talks() {
    let ((event, session), mut manager) = (conference(), Agent::manager());
    let (ada, rex) = (account("Ada Author"), account("Rex Reviewer"));
    let (mut author, mut reviewer) = (Agent::of(&ada), Agent::of(&rex));

    let opening = json!({"open": true, "end": "2036-04-03T23:59", "rating_questions": ["Novelty", "Clarity"], "set_up_mail": true});
    let call = manager.ok("set_call_for_abstracts", with(&event, opening));
    assert_eq!((&call["open"], &call["review_questions"]), (&json!(true), &json!(["Novelty", "Clarity"])));
    assert_eq!(call["end"], "2036-04-03T23:59");
    let new_track = json!({"title": "Sensors", "code": "S", "reviewers": [rex["email"]]});
    let sensors = manager.ok("create_track", with(&event, new_track))["track_id"].clone();
    let software = manager.ok("create_track", with(&event, json!({"title": "Software"})))["track_id"].clone();
    assert_eq!(manager.ok("list_tracks", event.clone())["tracks"][0]["reviewers"], json!([rex["email"]]));
    assert_eq!(each(&author.ok("list_tracks", event.clone())["tracks"], "track_id"), json!([sensors, software]));

    let text = r"We measure $p_T \alpha$ **well**.";
    let weak = submit(&mut author, &event, json!({"title": "Weak", "track_ids": [sensors]}));
    let strong = submit(&mut author, &event, json!({"title": "Strong", "description": text, "track_ids": [sensors]}));
    let other = submit(&mut author, &event, json!({"title": "Other", "track_ids": [software]}));
    assert_eq!(lab().mails_to(ada["email"].as_str().unwrap()).len(), 3);

    assert_eq!(each(&reviewer.ok("list_abstracts", event.clone())["abstracts"], "title"), json!(["Weak", "Strong"]));
    reviewer.fails("get_abstract", other.clone(), "forbidden");
    let shown = reviewer.ok("get_abstract", strong.clone());
    assert_eq!(shown["description"], text);
    let ada_listed = json!({"first_name": "Ada", "last_name": "Author", "affiliation": "Example Laboratory", "speaker": true, "author_type": "primary"});
    assert_eq!(shown["persons"], json!([ada_listed]));
    assert_eq!(
        shown["review_questions"][1],
        json!({"number": 2, "title": "Clarity", "type": "number", "required": false, "min": 0, "max": 5})
    );
    for (which, novelty, clarity) in [(&weak, 0, 3), (&strong, 5, 4)] {
        let answers = json!([{"question": "novelty", "answer": novelty}, {"question": 2, "answer": clarity}]);
        reviewer
            .ok("review_abstract", with(which, json!({"action": "accept", "answers": answers, "comment": "Secret"})));
    }
    let comment = reviewer
        .ok("comment_abstract", with(&strong, json!({"text": "Plenary *material*", "visibility": "reviewers"})));
    assert_eq!((&comment["text"], &comment["visibility"]), (&json!("Plenary *material*"), &json!("reviewers")));

    let ranked = manager.ok("list_abstracts", with(&event, json!({"by_score": true})))["abstracts"].clone();
    assert_eq!(
        (each(&ranked, "title"), each(&ranked, "score")),
        (json!(["Strong", "Weak", "Other"]), json!([4.5, 1.5, null]))
    );
    for (filter, title) in [
        (json!({"min_score": 2}), "Strong"),
        (json!({"max_reviews": 0}), "Other"),
        (json!({"track_id": software}), "Other"),
        (json!({"query": "MEASURE author"}), "Strong"),
    ] {
        assert_eq!(each(&manager.ok("list_abstracts", with(&event, filter))["abstracts"], "title"), json!([title]));
    }
    let whole = manager.ok("get_abstract", strong.clone());
    assert_eq!((&whole["description"], &whole["persons"][0]["email"]), (&json!(text), &ada["email"]));
    assert_eq!(whole["reviews"][0]["answers"], json!({"Novelty": 5, "Clarity": 4}));

    let ids = json!([strong["abstract_id"], other["abstract_id"]]);
    let accept = with(
        &event,
        json!({"abstract_ids": ids, "action": "accept", "track_id": sensors, "session_id": session, "comment": "Welcome"}),
    );
    assert_eq!(
        manager.changes_only("judge_abstracts", with(&accept, json!({"dry_run": true})), &[])["mails_authors"],
        true
    );
    let accepted = manager.ok("judge_abstracts", accept.clone());
    let talks = lab().sql(&format!("select id, abstract_id, track_id, session_id from events.contributions where event_id = {} order by abstract_id", event["event_id"]));
    let talks = Value::from(talks);
    assert_eq!((each(&accepted["judged"], "contribution_id"), each(&talks, "abstract_id")), (each(&talks, "id"), ids));
    assert_eq!(
        (each(&talks, "track_id"), each(&talks, "session_id")),
        (json!([sensors, sensors]), json!([session, session]))
    );
    assert_eq!(manager.changes_only("judge_abstracts", accept, &[])["skipped"][0]["reason"], "It is accepted already.");
    manager.ok(
        "judge_abstracts",
        with(&event, json!({"abstract_ids": [weak["abstract_id"]], "action": "reject", "notify": false})),
    );
    assert_eq!(lab().mails_to(ada["email"].as_str().unwrap()).len(), 5);

    let own = author.ok("get_abstract", strong.clone());
    assert_eq!(
        (&own["state"], &own["judgment_comment"], &own["accepted_for"]),
        (&json!("accepted"), &json!("Welcome"), &json!("S - Sensors"))
    );
    assert_eq!(own["contribution_id"], talks[0]["id"]);
    assert!(["reviews", "comments", "score"].iter().all(|key| own.get(key).is_none()), "{own}");
    assert_eq!(author.ok("get_abstract", weak)["state"], "rejected");
    reviewer.refuses("review_abstract", with(&strong, json!({"action": "reject"})), "conflict", "is accepted");

    assert_eq!(
        manager.ok("set_call_for_abstracts", with(&event, json!({"open": false})))["changed"]["open"]["to"],
        false
    );
    let late = with(&event, json!({"title": "Late", "description": "Text"}));
    author.refuses("submit_abstract", late.clone(), "forbidden", "closed");
    manager.ok("submit_abstract", late);
}

#[test]
fn each_edit_of_an_elaborate_call_changes_only_what_it_names() {
    let ((event, _), mut manager) = (conference(), Agent::manager());
    let (rex, cora, folder) = (account("Rex Reviewer"), account("Cora Convener"), tempfile::tempdir().unwrap());
    let schedule = json!({"start": "2020-01-10T09:00", "end": "2036-07-01T12:00", "rating_questions": ["Novelty"]});
    manager.ok("set_call_for_abstracts", with(&event, schedule));
    lab().fixture("elaborate_call_for_abstracts", event.clone());
    let team = json!({"title": "Sensors", "reviewers": [rex["email"]], "conveners": [cora["email"]]});
    let sensors = manager.ok("create_track", with(&event, team))["track_id"].clone();
    let software = manager.ok("create_track", with(&event, json!({"title": "Software"})))["track_id"].clone();

    let later = manager.changes_only(
        "set_call_for_abstracts",
        with(&event, json!({"end": "2036-12-01T12:00", "rating_questions": ["novelty"]})),
        &["settings.value"],
    );
    assert_eq!(later["changed"], json!({"end": {"from": "2036-07-01T12:00", "to": "2036-12-01T12:00"}}));
    assert_eq!(
        (setting(&event, "start_dt"), setting(&event, "end_dt")),
        (json!("2020-01-10T15:00:00+00:00"), json!("2036-12-01T18:00:00+00:00"))
    );
    let in_software = json!([{"email": rex["email"], "track_id": software}]);
    manager.changes_only(
        "set_call_for_abstracts",
        with(&event, json!({"add_reviewers": in_software})),
        &["+track_principals"],
    );
    manager.changes_only(
        "set_call_for_abstracts",
        with(&event, json!({"remove_reviewers": in_software})),
        &["-track_principals"],
    );

    std::fs::write(folder.path().join("plot.txt"), "A plot").unwrap();
    let ada = account("Ada Author");
    let mut author = Agent::with(&[
        ("INDICO_TOKEN", ada["token"].as_str().unwrap()),
        ("INDICO_UPLOAD_DIR", folder.path().to_str().unwrap()),
    ]);
    let new = json!({"title": "Full", "description": "Text", "track_ids": [sensors], "type": "poster", "comment": "Late", "file_paths": ["plot.txt"], "persons": [{"last_name": "Ames"}, {"first_name": "Bo", "last_name": "Berg", "speaker": false, "author_type": "secondary"}]});
    author.refuses("submit_abstract", with(&event, new.clone()), "invalid_input", "need one: \"Career level\"");
    let new = with(&new, json!({"answers": [{"question": "Career level", "answer": "student"}]}));
    let (full, twin) = (
        submit(&mut author, &event, new.clone()),
        submit(&mut author, &event, with(&new, json!({"track_ids": [sensors, software]}))),
    );
    let shown = author.ok("get_abstract", full.clone());
    assert_eq!(
        (&shown["answers"], &shown["submission_comment"], &shown["type"]),
        (&json!({"Career level": "Student"}), &json!("Late"), &json!("Poster"))
    );
    assert_eq!(
        (each(&shown["persons"], "author_type"), each(&shown["persons"], "speaker")),
        (json!(["primary", "secondary"]), json!([true, false]))
    );
    assert_mentions(author.ok("read_material", json!({"url": shown["files"][0]})), "A plot");
    author.refuses(
        "comment_abstract",
        with(&full, json!({"text": "Hi", "visibility": "judges"})),
        "invalid_input",
        "choose contributors",
    );
    author.changes_only(
        "comment_abstract",
        with(&full, json!({"text": "Hi"})),
        &["+event_abstracts.abstract_comments"],
    );

    let mut reviewer = Agent::of(&rex);
    let answers = json!([{"question": "Novelty", "answer": 0}, {"question": "On topic", "answer": false}, {"question": "Summary", "answer": "Fine"}]);
    let review = reviewer.ok("review_abstract", with(&full, json!({"action": "merge", "other_abstract_id": twin["abstract_id"], "answers": answers, "comment": "Twins"})));
    assert_eq!(review["answers"], json!({"Novelty": 0, "On topic": "No", "Summary": "Fine"}));
    let edited = ["event_abstracts.abstract_reviews.comment", "event_abstracts.abstract_reviews.modified_dt"];
    let changed =
        reviewer.changes_only("review_abstract", with(&full, json!({"comment": "Alike"})), &edited)["changed"].clone();
    assert_eq!(changed, json!({"comment": {"from": "Twins", "to": "Alike"}}));
    let rated = ["event_abstracts.abstract_review_ratings.value", edited[1]];
    reviewer.changes_only(
        "review_abstract",
        with(&full, json!({"answers": [{"question": "Novelty", "answer": 2}]})),
        &rated,
    );
    let moved = reviewer
        .ok("review_abstract", with(&full, json!({"action": "change_tracks", "proposed_track_ids": [software]})));
    assert_eq!(moved["action"], "change_tracks");

    let judge = |which: &Value, more| with(&with(&event, json!({"abstract_ids": [which["abstract_id"]]})), more);
    assert_mentions(
        &manager.changes_only("judge_abstracts", judge(&twin, json!({"action": "accept"})), &[])["skipped"],
        "several tracks",
    );
    let duplicate = judge(&twin, json!({"action": "mark_as_duplicate", "other_abstract_id": full["abstract_id"]}));
    let judged = ["duplicate_of_id", "judge_id", "judgment_dt", "state"]
        .map(|column| format!("event_abstracts.abstracts.{column}"));
    manager.changes_only("judge_abstracts", duplicate, &judged.each_ref().map(String::as_str));
    reviewer.refuses("judge_abstracts", judge(&full, json!({"action": "accept"})), "forbidden", "may not judge");
    let accepted = Agent::of(&cora)
        .ok("judge_abstracts", judge(&full, json!({"action": "accept", "track_id": sensors, "type": "oral"})));
    let talk = &accepted["judged"][0]["contribution_id"];
    assert_eq!(
        stored(&format!(
            "select name from events.contribution_types where id = (select type_id from events.contributions where id = {talk})"
        )),
        "Oral"
    );
}

#[test]
fn someone_who_manages_only_abstracts_accepts_one_into_its_own_track() {
    let ((event, _), mut manager, paul) = (conference(), Agent::manager(), account("Paul Partial"));
    manager.ok("set_call_for_abstracts", with(&event, json!({"start": "2036-01-01T09:00"})));
    let track = manager.ok("create_track", with(&event, json!({"title": "Sensors"})))["track_id"].clone();
    lab().fixture("rights", with(&event, json!({"user_id": paul["user_id"], "permissions": ["abstracts"]})));
    let mut partial = Agent::of(&paul);
    let opened = partial
        .ok("set_call_for_abstracts", with(&event, json!({"open": true, "add_reviewers": [{"email": paul["email"]}]})));
    assert_eq!(opened["open"], true);
    assert_eq!(partial.ok("list_tracks", event.clone())["every_track"]["reviewers"], json!([paul["email"]]));
    let id = submit(&mut partial, &event, json!({"title": "Mine", "track_ids": [track]}))["abstract_id"].clone();
    let accepted = partial.ok("judge_abstracts", with(&event, json!({"abstract_ids": [id], "action": "accept"})));
    assert_eq!(accepted["mails_authors"], false);
    let talk = &accepted["judged"][0]["contribution_id"];
    assert_eq!(stored(&format!("select track_id from events.contributions where id = {talk}")), track);
}

#[test]
fn bad_input_about_abstracts_is_refused_and_writes_nothing() {
    let ((event, _), mut manager) = (conference(), Agent::manager());
    for (tool, more, code, words) in [
        ("list_abstracts", json!({}), "disabled", "abstracts feature"),
        ("submit_abstract", json!({"title": "T"}), "disabled", "abstracts feature"),
        ("set_call_for_abstracts", json!({"open": false}), "disabled", "abstracts feature"),
        ("set_call_for_abstracts", json!({"open": true, "end": "2020-01-01T09:00"}), "invalid_input", "in the past"),
        ("set_call_for_abstracts", json!({"end": "2027-03-14T02:30"}), "invalid_input", "does not exist"),
    ] {
        manager.refuses(tool, with(&event, more), code, words);
    }
    let meeting = json!({"event_id": lab().fixture("event", json!({"type": "meeting"}))["event_id"], "open": true});
    manager.refuses("set_call_for_abstracts", meeting, "disabled", "needs a conference");

    let rex = account("Rex Reviewer");
    manager.ok("set_call_for_abstracts", with(&event, json!({"open": true, "rating_questions": ["Novelty"]})));
    let track =
        manager.ok("create_track", with(&event, json!({"title": "Sensors", "reviewers": [rex["email"]]})))["track_id"]
            .clone();
    let one = submit(&mut manager, &event, json!({"title": "One", "track_ids": [track]}));
    let id = &one["abstract_id"];
    for (tool, more, code, words) in [
        ("set_call_for_abstracts", json!({"end": "2020-01-01T09:00"}), "invalid_input", "before it starts"),
        (
            "set_call_for_abstracts",
            json!({"open": false, "add_reviewers": [{"email": rex["email"], "track_id": 0}]}),
            "not_found",
            "no track 0",
        ),
        (
            "create_track",
            json!({"title": "New", "reviewers": ["nobody@example.org"]}),
            "not_found",
            "nobody@example.org",
        ),
        ("create_track", json!({"title": "sensors"}), "conflict", "exists already"),
        ("submit_abstract", json!({"title": "T"}), "rejected", "description"),
        (
            "submit_abstract",
            json!({"title": "T", "description": "D", "track_ids": [0]}),
            "invalid_input",
            "\"Sensors\"",
        ),
        ("list_abstracts", json!({"track_id": 0}), "not_found", "no track 0"),
        ("get_abstract", json!({"abstract_id": 0}), "not_found", "no abstract"),
        ("review_abstract", json!({"abstract_id": id, "action": "accept"}), "forbidden", "made a reviewer"),
        ("comment_abstract", json!({"abstract_id": id, "text": " "}), "invalid_input", "empty"),
        ("judge_abstracts", json!({"abstract_ids": [], "action": "accept"}), "invalid_input", "empty"),
        ("judge_abstracts", json!({"abstract_ids": [id, 0], "action": "accept"}), "not_found", "abstract_id 0"),
        (
            "judge_abstracts",
            json!({"abstract_ids": [id], "action": "accept", "session_id": 0}),
            "invalid_input",
            "\"Main\"",
        ),
        (
            "judge_abstracts",
            json!({"abstract_ids": [id], "action": "merge", "other_abstract_id": 0}),
            "not_found",
            "other_abstract_id",
        ),
    ] {
        manager.refuses(tool, with(&event, more), code, words);
    }
    let mut reviewer = Agent::of(&rex);
    for (more, words) in [
        (json!({}), "action is required"),
        (json!({"action": "merge"}), "needs other_abstract_id"),
        (json!({"action": "accept", "track_id": 0}), "track_id must be"),
        (json!({"action": "accept", "answers": [{"question": "Novelty", "answer": 6}]}), "most allowed, 5"),
        (json!({"action": "accept", "answers": [{"question": "Beauty", "answer": 1}]}), "1 \"Novelty\""),
    ] {
        reviewer.refuses("review_abstract", with(&one, more), "invalid_input", words);
    }
    reviewer.fails("list_abstracts", with(&event, json!({"by_score": true})), "forbidden");
}

#[test]
fn accepting_many_abstracts_names_each_talk_and_does_not_make_indico_list_the_others() {
    for rights in [json!({"full_access": true}), json!({"permissions": ["abstracts"]})] {
        let (event, paul) = (lab().fixture("many_abstracts", json!({"count": 12})), account("Paul Partial"));
        lab().fixture("rights", with(&with(&event, rights), json!({"user_id": paul["user_id"]})));
        let mut agent = Agent::of(&paul);
        let ids = each(&agent.ok("list_abstracts", with(&event, json!({"limit": 10})))["abstracts"], "abstract_id");
        let accepted = agent.ok("judge_abstracts", with(&event, json!({"abstract_ids": ids, "action": "accept"})));
        let talks = format!(
            "select jsonb_agg(id order by friendly_id) from events.contributions where event_id = {}",
            event["event_id"]
        );
        assert_eq!(each(&accepted["judged"], "contribution_id"), stored(&talks));
        let requests = lab().requests_by(paul["token"].as_str().unwrap());
        let write = requests.iter().rfind(|request| request.path.ends_with("/judge")).unwrap();
        assert!(write.bytes < 5_000, "{write}");
    }
}

#[test]
fn an_author_named_by_a_second_address_gets_the_details_of_their_account() {
    let ((event, _), bo) = (conference(), account("Bo Berg"));
    lab().fixture("real_habits", json!({"user_id": bo["user_id"]}));
    Agent::manager().ok("set_call_for_abstracts", with(&event, json!({"open": true})));
    let second = format!("second.{}", bo["email"].as_str().unwrap());
    let new = json!({"title": "Ours", "description": "Text", "persons": [{"last_name": "Berg", "email": second}]});
    let submitted = Agent::of(&account("Ada Author")).ok("submit_abstract", with(&event, new));
    assert_mentions(&submitted["warnings"], &second);
    let authors = lab().sql(&format!(
        "select p.user_id, p.email, coalesce(l.first_name, p.first_name) as first_name,
                coalesce(l.affiliation, p.affiliation) as affiliation, coalesce(l.title, p.title) > 0 as has_title
         from event_abstracts.abstract_person_links l join events.persons p on p.id = l.person_id where l.abstract_id = {}",
        submitted["abstract_id"]
    ));
    let account = json!({"user_id": bo["user_id"], "email": bo["email"], "first_name": "Bo", "affiliation": "Example Laboratory", "has_title": true});
    assert_eq!(authors, [account]);
}
