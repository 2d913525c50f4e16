//! Abstracts as people have left them in an event that enforces French, and judging them.

use crate::support::*;

struct Call {
    event: Value,
    tracks: Value,
    ada: Value,
    rex: Value,
    cora: Value,
}

impl Call {
    fn new() -> Self {
        let [ada, rex, cora] = ["Ada Author", "Rex Reviewer", "Cora Convener"].map(account);
        let event = json!({"event_id": lab().fixture("event", json!({}))["event_id"]});
        let team = json!({"reviewer_id": rex["user_id"], "convener_id": cora["user_id"]});
        Self { tracks: lab().fixture("french_call_for_abstracts", with(&event, team)), event, ada, rex, cora }
    }

    fn add(&self, tracks: &[&str], more: Value) -> Value {
        let new = json!({"submitter_id": self.ada["user_id"], "title": "Study", "tracks": tracks});
        lab().fixture("abstract", with(&with(&self.event, new), more))
    }

    fn review(&self, id: &Value, proposal: Value) {
        lab().fixture("abstract_review", with(&proposal, json!({"abstract_id": id, "user_id": self.rex["user_id"]})));
    }

    fn about(&self, id: &Value) -> Value {
        with(&self.event, json!({"abstract_id": id}))
    }

    fn judging(&self, ids: &[&Value], action: &str) -> Value {
        with(&self.event, json!({"abstract_ids": ids, "action": action}))
    }

    fn mails(&self) -> usize {
        mails(&self.ada).len()
    }
}

#[test]
fn a_reviewer_reads_who_wrote_an_abstract_and_who_speaks() {
    let call = Call::new();
    let person = |first, last, affiliation, role, speaks| json!({"first_name": first, "last_name": last, "affiliation": affiliation, "email": "", "role": role, "speaks": speaks});
    let persons = json!([
        with(&person("Wei", "Wang", "North Lab", "primary", false), json!({"code": "NL"})),
        person("Wei", "Wang", "South Lab (SL)", "primary", true),
        person("Anna", "van der Berg", "East Lab", "secondary", false),
        person("Sam", "Stand-in", "West Lab", "none", true),
    ]);
    let more = json!({"persons": persons, "type": "Flash Poster", "funding": "Grant 1\r\nGrant 2"});
    let mut reviewer = Agent::of(&call.rex);
    let shown = reviewer.ok("get_abstract", call.about(&call.add(&["Sensors"], more)));
    assert_eq!(
        shown["persons"],
        json!([
            {"first_name": "Wei", "last_name": "Wang", "affiliation": "North Lab", "speaker": false, "author_type": "primary"},
            {"first_name": "Wei", "last_name": "Wang", "affiliation": "South Lab (SL)", "speaker": true, "author_type": "primary"},
            {"last_name": "Anna van der Berg", "affiliation": "East Lab", "speaker": false, "author_type": "secondary"},
            {"first_name": "Sam", "last_name": "Stand-in", "affiliation": "West Lab", "speaker": true},
        ])
    );
    assert_eq!((&shown["type"], &shown["submitter"]), (&json!("Flash Poster"), &json!("Ada Author")));
    assert_eq!(shown["answers"], json!({"Funding:": "Grant 1\nGrant 2"}));
    assert_eq!(shown["description"], "First line\n\nSecond *line*");

    for (lists, roles) in [([1, 3], json!(["primary", null])), ([2, 3], json!(["secondary", null]))] {
        let id = call.add(&["Sensors"], json!({"persons": lists.map(|place| &persons[place])}));
        assert_eq!(each(&reviewer.ok("get_abstract", call.about(&id))["persons"], "author_type"), roles);
    }
}

#[test]
fn reviews_show_what_they_propose_and_a_merged_abstract_its_target() {
    let call = Call::new();
    let [typed, moved, twin] = [(); 3].map(|()| call.add(&["Sensors"], json!({})));
    call.review(&typed, json!({"action": "accept", "type": "Oral"}));
    call.review(&moved, json!({"action": "change_tracks", "track": "Software"}));
    call.review(&twin, json!({"action": "merge", "other_id": typed}));
    let (mut manager, mut reviewer) = (Agent::manager(), Agent::of(&call.rex));
    for agent in [&mut manager, &mut reviewer] {
        for (id, key, proposed) in [
            (&typed, "proposed_type", json!("Oral")),
            (&moved, "proposed_tracks", json!(["Software"])),
            (&twin, "other_abstract_id", typed.clone()),
        ] {
            let review = &agent.ok("get_abstract", call.about(id))["reviews"][0];
            assert_eq!((&review[key], &review["reviewed_for"]), (&proposed, &json!("Sensors")));
            assert_eq!(review["answers"], json!({"On topic": "Yes", "Why": "Oui", "Why (2)": "One\nTwo"}));
        }
    }
    let edited = ["event_abstracts.abstract_review_ratings.value", "event_abstracts.abstract_reviews.modified_dt"];
    let edit = with(&call.about(&typed), json!({"answers": [{"question": "On topic", "answer": "no"}]}));
    let changed = &reviewer.changes_only("review_abstract", edit, &edited)["changed"]["answers"];
    assert_eq!((&changed["from"]["On topic"], &changed["to"]["On topic"]), (&json!("Yes"), &json!("No")));
    assert_eq!(manager.ok("get_abstract", call.about(&moved))["reviewed_for"], json!(["Sensors"]));

    manager.ok("judge_abstracts", with(&call.judging(&[&twin], "merge"), json!({"other_abstract_id": typed})));
    let merged = Agent::of(&call.ada).ok("get_abstract", call.about(&twin));
    assert_eq!((&merged["state"], &merged["other_abstract_id"]), (&json!("merged"), &typed));
}

#[test]
fn a_manager_reads_an_abstract_that_someone_was_only_invited_to_write() {
    let (call, mut manager) = (Call::new(), Agent::manager());
    let id = call.add(&["Sensors"], json!({"invited": true}));
    let shown = manager.ok("get_abstract", call.about(&id));
    assert_eq!((&shown["state"], &shown["submitted_for"]), (&json!("invited"), &json!(["Sensors"])));
    assert_mentions(
        &manager.changes_only("judge_abstracts", call.judging(&[&id], "accept"), &[])["skipped"],
        "invited",
    );
    Agent::of(&call.rex).fails("get_abstract", call.about(&id), "forbidden");
}

#[test]
fn a_convener_accepts_abstracts_as_a_manager_does() {
    let call = Call::new();
    for mut judge in [Agent::manager(), Agent::of(&call.cora)] {
        let unreviewed = call.add(&["Sensors"], json!({"type": "Flash Poster"}));
        let [typed, untyped] = ["Flash Poster", ""].map(|kind| call.add(&["Software"], json!({"type": kind})));
        for id in [&typed, &untyped] {
            call.review(id, json!({"action": "accept", "type": "Oral"}));
        }
        let torn = call.add(&["Sensors", "Software"], json!({}));
        let outcome = judge.ok("judge_abstracts", call.judging(&[&unreviewed, &typed, &untyped, &torn], "accept"));
        assert_eq!(each(&outcome["skipped"], "abstract_id"), json!([torn]));
        let talks = lab().sql(&format!(
            "select c.track_id, t.name from events.contributions c left join events.contribution_types t on t.id = c.type_id
             where c.abstract_id in ({unreviewed}, {typed}, {untyped}, {torn}) order by c.abstract_id"
        ));
        let talk = |track: &str, kind: Option<&str>| json!({"track_id": call.tracks[track], "name": kind});
        let poster = Some("Flash Poster");
        assert_eq!(talks, [talk("Sensors", poster), talk("Software", poster), talk("Software", None)]);
    }
}

#[test]
fn judging_reports_the_mails_that_were_sent() {
    let call = Call::new();
    lab().fixture(
        "abstract_mail",
        with(&call.event, json!({"rule": {"state": [3], "track": [call.tracks["Sensors"]]}})),
    );
    for (is_manager, mut judge) in [(true, Agent::manager()), (false, Agent::of(&call.cora))] {
        let [ruled, unruled, rejected] = ["Sensors", "Software", "Sensors"].map(|it| call.add(&[it], json!({})));
        for (ids, action, mails, mailed) in [
            (vec![&rejected], "reject", 0, json!([null])),
            (vec![&ruled, &unruled], "accept", 1, json!([true, false])),
            (vec![&ruled], "accept", 0, json!([])),
        ] {
            let (judging, before) = (call.judging(&ids, action), call.mails());
            let preview = judge.ok("judge_abstracts", with(&judging, json!({"dry_run": true})));
            let outcome = judge.ok("judge_abstracts", judging);
            assert_eq!((call.mails() - before, &outcome["mails_authors"]), (mails, &json!(mails > 0)));
            assert_eq!(outcome.get("judged").map_or(json!([]), |judged| each(judged, "mailed")), mailed);
            let can_foresee = is_manager || mailed == json!([]);
            assert_eq!(preview.get("mails_authors"), can_foresee.then_some(&outcome["mails_authors"]));
        }
    }
    let added = Agent::manager().ok("set_call_for_abstracts", with(&call.event, json!({"set_up_mail": true})));
    assert_eq!(added["changed"]["set_up_mail"]["to"], true);
}
