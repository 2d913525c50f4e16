//! What each role reads of abstracts under review.

use std::sync::LazyLock;

use super::{Call, conference};
use crate::support::*;

const TEXT: &str = r"We measure $p_T \alpha$ **well**.";

/// "Weak" and "Strong" are reviewed in "Sensors". "Other" is in "Software".
struct Reviewed {
    call: Call,
    strong: Value,
    other: Value,
}

static REVIEWED: LazyLock<Reviewed> = LazyLock::new(|| {
    let call = Call::open();
    let weak = call.submit("Weak", "Text", &call.sensors);
    let strong = call.submit("Strong", TEXT, &call.sensors);
    let other = call.submit("Other", "Text", &call.software);
    call.review(&weak, 0, 3);
    call.review(&strong, 5, 4);
    Reviewed { call, strong, other }
});

#[test]
fn an_author_gets_a_mail_for_each_submission() {
    assert_eq!(mails(&REVIEWED.call.ada).len(), 3);
}

#[test]
fn tracks_are_listed_for_authors_and_with_their_reviewers_for_managers() {
    let Call { event, sensors, software, ada, rex, .. } = &REVIEWED.call;
    assert_eq!(Agent::manager().ok("list_tracks", event.clone())["tracks"][0]["reviewers"], json!([rex["email"]]));
    assert_eq!(
        each(&Agent::of(ada).ok("list_tracks", event.clone())["tracks"], "track_id"),
        json!([sensors, software])
    );
}

#[test]
fn a_reviewer_sees_only_the_abstracts_of_their_track() {
    let Reviewed { call, other, .. } = &*REVIEWED;
    let mut reviewer = Agent::of(&call.rex);
    let listed = reviewer.ok("list_abstracts", call.event.clone());
    assert_eq!(each(&listed["abstracts"], "title"), json!(["Weak", "Strong"]));
    reviewer.fails("get_abstract", other.clone(), "forbidden");
}

#[test]
fn a_reviewer_reads_the_text_the_authors_and_the_questions() {
    let shown = Agent::of(&REVIEWED.call.rex).ok("get_abstract", REVIEWED.strong.clone());
    assert_eq!(shown["description"], TEXT);
    let ada = json!({"first_name": "Ada", "last_name": "Author", "affiliation": "Example Laboratory", "speaker": true, "author_type": "primary"});
    assert_eq!(shown["persons"], json!([ada]));
    assert_eq!(
        shown["review_questions"][1],
        json!({"number": 2, "title": "Clarity", "type": "number", "required": false, "min": 0, "max": 5})
    );
}

#[test]
fn a_manager_also_reads_emails_and_reviews() {
    let whole = Agent::manager().ok("get_abstract", REVIEWED.strong.clone());
    assert_eq!((&whole["description"], &whole["persons"][0]["email"]), (&json!(TEXT), &REVIEWED.call.ada["email"]));
    assert_eq!(whole["reviews"][0]["answers"], json!({"Novelty": 5, "Clarity": 4}));
}

#[test]
fn abstracts_are_ranked_by_score_with_the_unreviewed_last() {
    let ranked = Agent::manager().ok("list_abstracts", with(&REVIEWED.call.event, json!({"by_score": true})));
    assert_eq!(each(&ranked["abstracts"], "title"), json!(["Strong", "Weak", "Other"]));
    assert_eq!(each(&ranked["abstracts"], "score"), json!([4.5, 1.5, null]));
}

#[test]
fn abstracts_are_filtered_by_score_reviews_track_and_words() {
    let (call, mut manager) = (&REVIEWED.call, Agent::manager());
    for (filter, title) in [
        (json!({"min_score": 2}), "Strong"),
        (json!({"max_reviews": 0}), "Other"),
        (json!({"track_id": call.software}), "Other"),
        (json!({"query": "MEASURE author"}), "Strong"),
    ] {
        let found = manager.ok("list_abstracts", with(&call.event, filter));
        assert_eq!(each(&found["abstracts"], "title"), json!([title]));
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
