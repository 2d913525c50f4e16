//! Accepting and rejecting abstracts.

use super::{Call, conference, judgment, submit};
use crate::support::*;

#[test]
fn accepted_abstracts_become_talks_in_the_given_track_and_session_once() {
    let (call, mut manager) = (Call::open(), Agent::manager());
    let Call { event, session, sensors, software, ada, .. } = &call;
    let ids = json!([sensors, software].map(|track| call.submit("Study", "Text", track)["abstract_id"].take()));
    let accept =
        with(event, json!({"abstract_ids": ids, "action": "accept", "track_id": sensors, "session_id": session}));
    let preview = manager.changes_only("judge_abstracts", with(&accept, json!({"dry_run": true})), &[]);
    assert_eq!(preview["mails_authors"], true);

    let accepted = manager.ok("judge_abstracts", accept.clone());
    let talks = Value::from(lab().sql(&format!(
        "select id, abstract_id, track_id, session_id from events.contributions where event_id = {} order by abstract_id",
        event["event_id"]
    )));
    assert_eq!(each(&accepted["judged"], "contribution_id"), each(&talks, "id"));
    assert_eq!(each(&talks, "abstract_id"), ids);
    assert_eq!(each(&talks, "track_id"), json!([sensors, sensors]));
    assert_eq!(each(&talks, "session_id"), json!([session, session]));

    let skipped = manager.changes_only("judge_abstracts", accept, &[])["skipped"].take();
    assert_eq!(each(&skipped, "abstract_id"), ids);
    assert_mentions(&skipped[0]["reason"], "accepted");
    // One for each submission, and one for each acceptance.
    assert_eq!(mails(ada).len(), 4);
}

#[test]
fn an_author_reads_the_judgment_but_not_what_reviewers_said() {
    let call = Call::open();
    let (which, mut reviewer) = (call.submit("Study", "Text", &call.sensors), Agent::of(&call.rex));
    call.review(&which, 5, 4);
    let comment = json!({"text": "Plenary *material*", "visibility": "reviewers"});
    let posted = reviewer.ok("comment_abstract", with(&which, comment.clone()));
    assert_eq!((&posted["text"], &posted["visibility"]), (&comment["text"], &comment["visibility"]));
    Agent::manager().ok("judge_abstracts", judgment(&which, json!({"action": "accept", "comment": "Welcome"})));

    let own = Agent::of(&call.ada).ok("get_abstract", which.clone());
    assert_eq!(
        json!([own["state"], own["judgment_comment"], own["accepted_for"]]),
        json!(["accepted", "Welcome", "S - Sensors"])
    );
    let talk = format!("select id from events.contributions where abstract_id = {}", which["abstract_id"]);
    assert_eq!(own["contribution_id"], stored(&talk));
    assert!(["reviews", "comments", "score"].iter().all(|key| own.get(key).is_none()), "{own}");
    reviewer.refuses("review_abstract", with(&which, json!({"action": "reject"})), "conflict", "accepted");
}

#[test]
fn a_rejection_without_notify_sends_no_mail() {
    let ((event, _), ada, mut manager) = (conference(), account("Ada Author"), Agent::manager());
    manager.ok("set_call_for_abstracts", with(&event, json!({"open": true, "set_up_mail": true})));
    let mut author = Agent::of(&ada);
    let which = submit(&mut author, &event, json!({"title": "Weak"}));
    manager.ok("judge_abstracts", judgment(&which, json!({"action": "reject", "notify": false})));
    assert_eq!(author.ok("get_abstract", which)["state"], "rejected");
    assert_eq!(mails(&ada).len(), 1, "only the submission is confirmed");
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
