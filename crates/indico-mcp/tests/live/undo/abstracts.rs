//! Undoing what is done to tracks, the call for abstracts, and abstracts.

use super::reviewing_scene::{Scene, setting};
use crate::support::*;

#[test]
fn a_whole_new_call_goes_with_its_questions_team_mails_and_feature() {
    let mut scene = Scene::of("bare_scene");
    let (before, event) = (lab().essence(scene.event.clone()), scene.event.clone());
    let call = json!({
        "open": true, "end": "2086-03-01T12:00", "rating_questions": ["Novelty", "Clarity"], "set_up_mail": true,
        "add_reviewers": [{"email": scene.facts["guest_email"], "role": "convener"}],
    });
    let set_up = scene.ok("set_call_for_abstracts", call);
    assert!(set_up["cannot_undo"].is_null(), "{set_up}");

    let (mails, mail) = ("event_abstracts.email_templates", format!("event_id = {event} and title = 'Rejected'"));
    for (column, values) in [
        ("include_coauthors", ["not include_coauthors"; 2]),
        ("stop_on_match", ["false", "true"]),
        ("rules", [r#"'[{"state": [6]}]'"#, r#"'[{"state": [4]}]'"#]),
    ] {
        scene.is_stopped_by(&set_up, setting(mails, column, values, &mail), &[column, "Rejected"]);
    }
    let (questions, question) = ("event_abstracts.abstract_review_questions", format!("event_id = {event}"));
    let described = setting(questions, "description", ["'Be fair'", "''"], &question);
    scene.is_stopped_by(&set_up, described, &["description", "Clarity", "Be fair"]);
    let later = ["replace(value::text, '2086', '2087')::jsonb", "replace(value::text, '2087', '2086')::jsonb"];
    let deadline = setting("events.settings", "value", later, &format!("event_id = {event} and name = 'end_dt'"));
    scene.is_stopped_by(&set_up, deadline, &["end of the call", "2087-03-01"]);

    scene.undo(&set_up);
    scene.is_as(&before);
}

#[test]
fn a_call_opens_again_and_a_reviewer_returns_only_if_that_is_asked_for() {
    let mut scene = Scene::of("full_abstracts_scene");
    let tool = "set_call_for_abstracts";
    scene.is_undone_by_reopening(tool, json!({"open": false}), "would be open from now on");
    let reviewer = json!({"email": scene.facts["organiser_email"], "track_id": scene.facts["track"]});
    scene.is_undone_by_reopening(tool, json!({"remove_reviewers": [reviewer]}), "could read the event");

    scene.ok(tool, json!({"end": "2086-07-01T12:00"}));
    let before = lab().essence(scene.event.clone());
    let extensions = ["2086-08-01T12:00", "2086-12-01T12:00"].map(|end| scene.ok(tool, json!({"end": end})));
    scene.cannot_undo(&extensions[0], &["end", "2086-12-01T12:00"]);
    extensions.iter().rev().for_each(|extension| _ = scene.undo(extension));
    scene.is_as(&before);
    scene.ok(tool, json!({"open": false}));
    scene.is_undone_exactly(tool, json!({"open": true}));

    // A later deadline takes the one for edits along.
    let last_edit = format!(
        "select event_id, module, 'modification_end_dt', value from events.settings where event_id = {} and name = 'end_dt'",
        scene.event
    );
    lab()
        .sql(&format!("delete from events.settings where event_id = {} and name = 'modification_end_dt'", scene.event));
    lab().sql(&format!("insert into events.settings (event_id, module, name, value) {last_edit}"));
    let [_, undone] = scene.is_undone_exactly(tool, json!({"end": "2086-07-01T12:00"}));
    assert_eq!(undone["restored"][0]["changed"]["modification_end"]["from"], "2086-07-01T12:00");
}

#[test]
fn a_question_stays_once_it_is_answered_and_later_reviewers_stay() {
    let mut scene = Scene::of("abstracts_scene");
    let (facts, rex) = (scene.facts.clone(), account("Rex Reviewer"));
    let member = json!({"email": facts["guest_email"], "track_id": facts["track"]});
    let added = scene.ok("set_call_for_abstracts", json!({"rating_questions": ["Depth"], "add_reviewers": [member]}));
    let answers = json!([{"question": "Depth", "answer": 2}]);
    let rated = scene.ok("review_abstract", json!({"abstract_id": facts["reviewed"], "answers": answers}));
    assert_mentions(rated["cannot_undo"].as_str().unwrap(), "The answer to \"Depth\" stays");
    scene.undo(&rated);
    scene.cannot_undo(&added, &["Depth", "Lichens on slate"]);

    let depth = format!(
        "select id from event_abstracts.abstract_review_questions where event_id = {} and title = 'Depth'",
        scene.event
    );
    lab().sql(&format!("delete from event_abstracts.abstract_review_ratings where question_id = ({depth})"));
    lab().fixture("track_role", json!({"track_id": facts["track"], "user_id": rex["user_id"], "role": "review"}));
    scene.undo(&added);
    let team = format!(
        "select json_agg(user_id order by user_id) from events.track_principals where track_id = {}",
        facts["track"]
    );
    assert_eq!(stored(&team), json!([facts["organiser"], rex["user_id"]]));
    let questions = "select json_agg(title) from event_abstracts.abstract_review_questions where not is_deleted";
    assert_eq!(stored(&format!("{questions} and event_id = {}", scene.event)), json!(["Novelty"]));
}

#[test]
fn a_track_goes_only_while_nothing_uses_it() {
    let mut scene = Scene::of("abstracts_scene");
    let (facts, before) = (scene.facts.clone(), lab().essence(scene.event.clone()));
    let track =
        json!({"title": "Fens", "code": "F", "description": "Wet\n\n*land*", "conveners": [facts["guest_email"]]});
    let made = scene.ok("create_track", track.clone());
    let (id, which) = (&made["track_id"], &facts["abstract"]);
    scene.is_stopped_by(&made, setting("events.tracks", "code", ["'G'", "'F'"], &format!("id = {id}")), &["code", "G"]);
    let moved = [id, &facts["track"]].map(|track| {
        format!("update event_abstracts.reviewed_for_tracks set track_id = {track} where abstract_id = {which}")
    });
    scene.is_stopped_by(&made, moved, &["Sphagnum in drought"]);
    let talk = scene.ok("create_contribution", json!({"title": "Reeds"}));
    let talk = format!("id = {}", talk["contribution_id"]);
    scene.is_stopped_by(
        &made,
        setting("events.contributions", "track_id", [&id.to_string(), "null"], &talk),
        &["Reeds"],
    );
    lab().sql(&format!("update events.contributions set is_deleted = true where {talk}"));
    scene.undo(&made);
    scene.is_as(&before);

    let made = scene.ok("create_track", track);
    lab().fixture("track_role", json!({"track_id": made["track_id"], "user_id": facts["guest"], "role": "review"}));
    lab().fixture(
        "abstract_mail",
        json!({"event_id": scene.event, "rule": {"state": [3], "track": [made["track_id"]]}}),
    );
    scene.cannot_undo(&made, &["other reviewers", "a rule for mail"]);
    Scene::of("bare_scene").is_undone_exactly("create_track", json!({"title": "Without a call"}));
}

#[test]
fn a_review_gets_back_what_its_new_action_cleared() {
    let mut scene = Scene::of("full_abstracts_scene");
    let (facts, tool) = (scene.facts.clone(), "review_abstract");
    let edit = |more| with(&json!({"abstract_id": facts["reviewed"]}), more);
    let answers = json!([{"question": "Novelty", "answer": 1}, {"question": "On topic", "answer": "no"}, {"question": "Summary", "answer": ""}]);
    let moving =
        json!({"action": "change_tracks", "proposed_track_ids": [facts["spare"]], "comment": "No", "answers": answers});
    let before = lab().essence(scene.event.clone());
    let edits =
        [moving, json!({"action": "merge", "other_abstract_id": facts["abstract"]}), json!({"action": "reject"})]
            .map(|more| scene.ok(tool, edit(more)));
    scene.cannot_undo(&edits[0], &["action", "reject"]);
    edits.iter().rev().for_each(|edit| _ = scene.undo(edit));
    scene.is_as(&before);

    let rated = scene.ok(tool, edit(json!({"answers": [{"question": "Novelty", "answer": 2}]})));
    let review = format!("abstract_id = {}", facts["reviewed"]);
    let rating = format!(
        "value::text in ('2', '3') and review_id in (select id from event_abstracts.abstract_reviews where {review})"
    );
    let lowered = setting("event_abstracts.abstract_review_ratings", "value", ["'3'", "'2'"], &rating);
    scene.is_stopped_by(&rated, lowered, &["Novelty", "3"]);
    lab().sql(&format!("update event_abstracts.abstract_reviews set comment = 'Later' where {review}"));
    scene.undo(&rated);
    let left = before.diff(&lab().essence(scene.event.clone()));
    assert_eq!(Vec::from_iter(left.iter().map(|change| &change.to)), ["Later"]);

    let rejected = scene.ok(tool, edit(json!({"action": "reject"})));
    scene.ok("judge_abstracts", json!({"abstract_ids": [facts["reviewed"]], "action": "reject"}));
    scene.cannot_undo(&rejected, &["rejected"]);
}

#[test]
fn an_abstract_is_taken_back_by_a_manager_while_it_is_untouched() {
    let mut scene = Scene::of("full_abstracts_scene");
    let (facts, before) = (scene.facts.clone(), lab().essence(scene.event.clone()));
    let new = json!({
        "title": "Moss", "description": "We *climb*.", "track_ids": [facts["track"]], "type": "Oral", "comment": "Late",
        "answers": [{"question": "Career level", "answer": "Staff"}],
    });
    let submitted = scene.ok("submit_abstract", new.clone());
    let (id, abstracts) = (&submitted["abstract_id"], "event_abstracts.abstracts");
    scene.is_stopped_by(
        &submitted,
        setting(abstracts, "modified_dt", ["now()", "null"], &format!("id = {id}")),
        &["edited"],
    );
    let commented = scene.ok("comment_abstract", json!({"abstract_id": id, "text": "Timely."}));
    let comment = format!("abstract_id = {id}");
    let edited = ["'Late.', modified_dt = now()", "'Timely.', modified_dt = null"];
    scene.is_stopped_by(&commented, setting("event_abstracts.abstract_comments", "text", edited, &comment), &["Late."]);
    let merge = json!({"abstract_ids": [facts["reviewed"]], "action": "merge", "other_abstract_id": id});
    let merged = scene.ok("judge_abstracts", merge);
    scene.cannot_undo(&submitted, &["a comment", "Lichens on slate"]);
    [merged, commented, submitted].iter().for_each(|change| _ = scene.undo(change));
    scene.is_as(&before);

    let submitted = scene.ok("submit_abstract", new.clone());
    let judged = json!({"abstract_id": submitted["abstract_id"], "judge_id": facts["organiser"], "action": "accept"});
    lab().fixture("judged_anew", with(&judged, json!({"then_reset": true})));
    scene.cannot_undo(&submitted, &["has gained talk"]);

    let [preview, result] = [true, false]
        .map(|dry_run| scene.guest().ok("submit_abstract", scene.in_event(with(&new, json!({"dry_run": dry_run})))));
    assert_mentions(&result["cannot_undo"], "withdraw");
    assert_eq!((&result["change_id"], &preview["cannot_undo"]), (&Value::Null, &result["cannot_undo"]));
}

#[test]
fn an_acceptance_goes_with_its_untouched_talks_and_its_mail_is_named() {
    let mut scene = Scene::of("full_abstracts_scene");
    let facts = scene.facts.clone();
    lab().fixture("abstract_mail", json!({"event_id": scene.event, "rule": {"state": [3]}}));
    let before = lab().essence(scene.event.clone());
    let session = scene.ok("create_session", json!({"title": "Main"}));
    let judgment = json!({
        "abstract_ids": [facts["abstract"], facts["reviewed"]], "action": "accept", "comment": "Well *done*",
        "session_id": session["session_id"], "track_id": facts["spare"],
    });
    let accepted = scene.ok("judge_abstracts", judgment);
    assert_mentions(&accepted["cannot_undo"], "mail");
    let talk = &accepted["judged"][1]["contribution_id"];
    let edit = |board| {
        let edit = json!({"contribution_id": talk, "user_id": facts["organiser"], "board_number": board});
        lab().fixture("talk_edited_by", edit)
    };
    edit("B7");
    scene.cannot_undo(&accepted, &["Board number", "B7"]);
    edit("");
    let roles = setting(
        "events.contribution_person_links",
        "is_speaker",
        ["not is_speaker"; 2],
        &format!("contribution_id = {talk}"),
    );
    scene.is_stopped_by(&accepted, roles, &["persons"]);
    let phones =
        setting("events.contribution_person_links", "phone", ["'112'", "''"], &format!("contribution_id = {talk}"));
    scene.is_stopped_by(&accepted, phones, &["persons"]);
    let link = scene.ok("add_link", json!({"contribution_id": talk, "url": "https://example.org/", "title": "Data"}));
    scene.cannot_undo(&accepted, &["Data"]);
    lab().sql(&format!("update attachments.attachments set is_deleted = true where id = {}", link["attachment_id"]));

    let sent = lab().mails_to(facts["guest_email"].as_str().unwrap()).len();
    assert_eq!(scene.undo(&accepted)["not_undone"], accepted["cannot_undo"]);
    assert_eq!((sent, lab().mails_to(facts["guest_email"].as_str().unwrap()).len()), (2, 2));
    lab().sql(&format!("update events.sessions set is_deleted = true where id = {}", session["session_id"]));
    scene.is_as(&before);
}

#[test]
fn an_undo_leaves_an_older_talk_a_newer_judgment_and_a_conveners_talks() {
    let mut scene = Scene::of("full_abstracts_scene");
    let facts = scene.facts.clone();
    let judgment = |which: &str, action| json!({"abstract_ids": [facts[which]], "action": action});
    let by_hand = |action, then_reset| {
        let judged = json!({"abstract_id": facts["reviewed"], "judge_id": facts["organiser"], "action": action});
        lab().fixture("judged_anew", with(&judged, json!({"then_reset": then_reset})))
    };
    by_hand("accept", true);
    let [accepted, _] = scene.is_undone_exactly("judge_abstracts", judgment("reviewed", "accept"));
    assert!(accepted["cannot_undo"].is_null(), "{accepted}");
    let rejected = scene.ok("judge_abstracts", judgment("reviewed", "reject"));
    by_hand("reject", false);
    scene.cannot_undo(&rejected, &["rejected anew"]);

    lab().fixture("track_role", json!({"track_id": facts["track"], "user_id": facts["guest"], "role": "convene"}));
    let mut convener = scene.guest();
    convener.is_undone_exactly("judge_abstracts", scene.in_event(judgment("abstract", "reject")), false);
    let before = lab().essence(scene.event.clone());
    let accepted = convener.ok("judge_abstracts", scene.in_event(judgment("abstract", "accept")));
    assert_mentions(&accepted["cannot_undo"], "The new talks stay");
    convener.ok("undo", json!({"change_id": accepted["change_id"]}));
    let left = Vec::from_iter(before.diff(&lab().essence(scene.event.clone())).iter().map(lab::Change::name));
    assert!(
        left.contains(&"+contributions".to_owned()) && left.iter().all(|it| it.starts_with("+contribution")),
        "{left:?}"
    );
}

#[test]
fn many_acceptances_go_back_together() {
    let event = lab().fixture("many_abstracts", json!({"count": 10}));
    let ids =
        stored(&format!("select json_agg(id) from event_abstracts.abstracts where event_id = {}", event["event_id"]));
    let judgment = with(&event, json!({"abstract_ids": ids, "action": "accept"}));
    let [_, undone] = Agent::manager().is_undone_exactly("judge_abstracts", judgment, false);
    assert_eq!(undone["restored"].as_array().unwrap().len(), 20);
}

#[test]
fn an_earlier_call_that_came_back_with_the_feature_gets_its_own_dates_again() {
    let mut scene = Scene::of("abstracts_scene");
    lab().fixture("feature_off", json!({"event_id": scene.event, "feature": "abstracts"}));
    scene.is_undone_by_reopening("set_call_for_abstracts", json!({"start": "2086-01-07T09:00"}), "would be open");
}
