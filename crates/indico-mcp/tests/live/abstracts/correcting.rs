//! Correcting, withdrawing and resetting abstracts, and editing tracks.

use super::judgment;
use crate::support::*;

const TABLE: &str = "event_abstracts.abstracts";

/// The guest has submitted `filled` and `reviewed`.
struct Scene {
    facts: Value,
    filled: Value,
    reviewed: Value,
    track: Value,
    organiser: Agent,
}

impl Scene {
    fn new() -> Self {
        let facts = lab().fixture("filled_abstracts_scene", json!({}));
        let [filled, reviewed] =
            ["abstract", "reviewed"].map(|key| json!({"event_id": facts["event"], "abstract_id": facts[key]}));
        let track = json!({"event_id": facts["event"], "track_id": facts["track"]});
        Self { organiser: deleter(&facts["organiser_token"]), facts, filled, reviewed, track }
    }
}

fn deleter(token: &Value) -> Agent {
    Agent::with(&[("INDICO_TOKEN", token.as_str().unwrap()), ("INDICO_ALLOW_DELETE", "1")])
}

fn state_of(which: &Value) -> Value {
    stored(&format!("select state from {TABLE} where id = {}", which["abstract_id"]))
}

/// Exactly these columns and rows differ, apart from how a form spells what stays. Then the call is undone.
#[track_caller]
fn corrects(agent: &mut Agent, tool: &str, arguments: Value, expected: &[&str]) -> Value {
    let essence = || lab().essence(arguments["event_id"].clone());
    let before = essence();
    let result = agent.ok(tool, arguments.clone());
    let mut changed = before.changed(&essence());
    changed.iter_mut().for_each(|name| *name = name.replace("event_abstracts.", ""));
    assert_eq!(changed, expected, "{arguments}");
    agent.ok("undo", json!({"change_id": result["change_id"], "reopen": true}));
    assert_eq!(before.diff(&essence()), []);
    result
}

#[test]
fn each_correction_of_an_abstract_changes_only_that_and_is_undone() {
    let Scene { facts, filled, mut organiser, .. } = Scene::new();
    let mut correct = |change, expected| corrects(&mut organiser, "update_abstract", with(&filled, change), expected);
    let typo = json!({"description_edit": {"find": "peet", "text": "peat"}});
    assert_mentions(&correct(typo, &["abstracts.description"])["changed"]["description"]["to"], "peat");
    correct(json!({"type": "poster"}), &["abstracts.submitted_contrib_type_id"]);
    let name = json!({"add_persons": [{"email": facts["coauthor_email"], "last_name": "Berg"}]});
    let renamed = correct(name, &["+abstract_person_links", "-abstract_person_links"]);
    assert_mentions_all(&renamed["changed"]["persons"]["to"], &["Bo Berg", "[secondary author]"]);
    correct(json!({"remove_persons": ["Bo Breg"]}), &["-abstract_person_links", "-persons"]);
    correct(
        json!({"track_ids": [facts["other_track"], facts["track"]]}),
        &["+reviewed_for_tracks", "+submitted_for_tracks"],
    );
    correct(json!({"track_ids": []}), &["-reviewed_for_tracks", "-submitted_for_tracks"]);
    lab().sql(&format!("update {TABLE} set description = E'    x = 1\\n\\nText' where id = {}", facts["abstract"]));
    correct(json!({"title": "Indented"}), &["abstracts.title"]);
    lab().sql(&format!("update {TABLE} set description = 'Text' where id = {}", facts["abstract"]));
    let mut author = deleter(&facts["guest_token"]);
    corrects(&mut author, "update_abstract", with(&filled, json!({"title": "Dry moss"})), &["abstracts.title"]);
}

#[test]
fn a_reviewed_abstract_moves_to_other_reviewers_and_keeps_what_it_was_submitted_for() {
    let Scene { facts, filled, reviewed, track, mut organiser } = Scene::new();
    let (elsewhere, moved) =
        (json!({"track_ids": [facts["other_track"]]}), ["+reviewed_for_tracks", "-reviewed_for_tracks"]);
    let result = corrects(&mut organiser, "update_abstract", with(&reviewed, elsewhere.clone()), &moved);
    assert_eq!(result["changed"], json!({"reviewed_for": {"from": ["Bogs"], "to": ["Fens"]}}));
    let late = with(&reviewed, json!({"title": "Late"}));
    deleter(&facts["guest_token"]).refuses("update_abstract", late, "forbidden", "first review");

    let cora = account("Cora Convener");
    organiser.ok("update_track", with(&track, json!({"conveners": [cora["email"]]})));
    let both = with(&filled, json!({"track_ids": [facts["track"], facts["other_track"]]}));
    let result = Agent::of(&cora).changes_only("update_abstract", both, &["+event_abstracts.reviewed_for_tracks"]);
    assert_eq!(result["changed"]["reviewed_for"]["to"], json!(["Bogs", "Fens"]));
}

#[test]
fn a_call_that_takes_one_track_drops_none_silently() {
    let Scene { facts, filled, mut organiser, .. } = Scene::new();
    let both = with(&filled, json!({"track_ids": [facts["track"], facts["other_track"]]}));
    let result = organiser.ok("update_abstract", both.clone());
    organiser.cannot_undo(&result, &facts["event"], &["reviewers", "reopen: true"]);
    lab().fixture("abstract_settings", json!({"event_id": facts["event"], "allow_multiple_tracks": false}));
    organiser.refuses("update_abstract", with(&filled, json!({"title": "New"})), "conflict", "track_ids");
    organiser.refuses("update_abstract", both, "invalid_input", "one track");
    organiser.ok("update_abstract", with(&filled, json!({"track_ids": [facts["track"]]})));
    assert_eq!(organiser.ok("get_abstract", filled)["submitted_for"], json!(["Wetlands: B - Bogs"]));
}

#[test]
fn a_withdrawal_names_whom_indico_mails() {
    let (Scene { facts, filled, mut organiser, .. }, office) = (Scene::new(), account("Office"));
    lab().fixture("withdrawal_mail", json!({"event_id": facts["event"], "copy_to": office["email"]}));
    let withdraw = with(&filled, json!({"withdraw": true}));
    let preview = organiser.ok("update_abstract", with(&withdraw, json!({"dry_run": true})));
    let mut expected = [&facts["guest_email"], &office["email"]];
    expected.sort_by_key(|email| email.as_str());
    assert_eq!((&preview["mailed"], mails(&office).len()), (&json!(expected), 0));
    let [result, _] = organiser.is_undone_exactly("update_abstract", withdraw, false);
    assert_eq!(result["mailed"], preview["mailed"]);
    assert_mentions(&result["cannot_undo"], "mail");
    let received = |email: &Value| lab().mails_to(email.as_str().unwrap()).len();
    assert_eq!([&office["email"], &facts["guest_email"], &facts["coauthor_email"]].map(received), [1, 1, 0]);
}

#[test]
fn withdrawing_deletes_a_talk_only_when_allowed_and_asked_even_after_a_reset() {
    let Scene { facts, filled, reviewed, mut organiser, .. } = Scene::new();
    lab().fixture("in_french", json!({"event_id": facts["event"]}));
    let accept = judgment(&filled, json!({"action": "accept", "type": "Poster", "comment": "Well done"}));
    let talk = organiser.ok("judge_abstracts", accept)["judged"][0]["contribution_id"].take();
    let listed = organiser.ok("list_abstracts", json!({"event_id": facts["event"], "state": "accepted"}));
    assert_eq!(listed["abstracts"][0]["type"], "Poster");
    let is_deleted = || stored(&format!("select is_deleted from events.contributions where id = {talk}"));
    let (withdraw, reset) = (with(&filled, json!({"withdraw": true})), with(&filled, json!({"reset": true})));
    let insisting = with(&withdraw, json!({"delete_contents": true}));
    let mut cautious = Agent::with(&[("INDICO_TOKEN", facts["organiser_token"].as_str().unwrap())]);
    let mut author = deleter(&facts["guest_token"]);
    cautious.refuses(
        "update_abstract",
        insisting.clone(),
        "disabled",
        "drought\". To go ahead, ask the user to set INDICO_ALLOW_DELETE",
    );
    organiser.refuses(
        "update_abstract",
        withdraw.clone(),
        "conflict",
        "To go ahead, repeat the call with delete_contents",
    );
    organiser.refuses("update_abstract", with(&filled, json!({"title": "New"})), "conflict", "update_contribution");
    organiser.refuses("update_abstract", with(&withdraw, json!({"title": "New"})), "invalid_input", "one of");
    author.refuses("update_abstract", insisting.clone(), "forbidden", "until it is judged");
    author.refuses("update_abstract", with(&reset, json!({"dry_run": true})), "forbidden", "manager");

    let result = cautious.ok("update_abstract", reset);
    assert_eq!(result["dropped_judgment_comment"], "Well done");
    assert_mentions(&result["warnings"], "stays in the programme");
    assert_eq!((state_of(&filled), is_deleted()), (json!(1), json!(false)));
    organiser.refuses("update_abstract", withdraw.clone(), "conflict", "Sphagnum");
    author.refuses("update_abstract", withdraw, "conflict", "Sphagnum");

    let result = organiser.ok("update_abstract", insisting);
    assert_eq!((&result["deleted_contribution_id"], &result["change_id"]), (&talk, &Value::Null));
    assert_eq!((state_of(&filled), is_deleted()), (json!(2), json!(true)));
    let result = author.ok("update_abstract", with(&reviewed, json!({"withdraw": true})));
    assert_mentions(&result["cannot_undo"], "manager");
    assert_eq!(state_of(&reviewed), 2);
}

#[test]
fn an_abstract_is_found_by_the_number_that_people_see() {
    let Scene { facts, filled, reviewed, mut organiser, .. } = Scene::new();
    let duplicate = json!({"action": "mark_as_duplicate", "other_abstract_id": filled["abstract_id"]});
    organiser.ok("judge_abstracts", judgment(&reviewed, duplicate));
    let numbered = |number: u32| json!({"event_id": facts["event"], "public_id": number});
    assert_eq!(deleter(&facts["guest_token"]).ok("get_abstract", numbered(1))["abstract_id"], filled["abstract_id"]);
    assert_eq!(organiser.ok("get_abstract", numbered(2))["abstract_id"], reviewed["abstract_id"]);
    organiser.refuses("get_abstract", numbered(3), "not_found", "public_id 3");
    organiser.refuses("get_abstract", with(&filled, numbered(1)), "invalid_input", "either");
}

#[test]
fn the_list_says_who_has_yet_to_review() {
    let Scene { facts, mut organiser, .. } = Scene::new();
    let rows = organiser.ok("list_abstracts", json!({"event_id": facts["event"]}))["abstracts"].take();
    assert_eq!(each(&rows, "yet_to_review"), json!([[facts["organiser_email"]], null]));
    assert_eq!(each(&rows, "type"), json!(["Oral", null]));
}

#[test]
fn a_track_keeps_what_an_edit_does_not_name() {
    let (Scene { facts, track, mut organiser, .. }, rex) = (Scene::new(), account("Rex Reviewer"));
    corrects(&mut organiser, "update_track", with(&track, json!({"title": "Mires"})), &["tracks.title"]);
    // No form stores a bare indent, and older releases have no list that shows one.
    if !is_old_indico() {
        let id = &track["track_id"];
        lab().sql(&format!("update events.tracks set description = E'    x = 1\\n\\nText' where id = {id}"));
        corrects(&mut organiser, "update_track", with(&track, json!({"title": "Mires"})), &["tracks.title"]);
        lab().sql(&format!("update events.tracks set description = 'Text' where id = {id}"));
    }
    let reworded = with(&track, json!({"code": "", "description": "Wet"}));
    corrects(&mut organiser, "update_track", reworded, &["tracks.code", "tracks.description"]);
    organiser.refuses("update_track", with(&track, json!({"title": "fens"})), "conflict", "exists already");
    organiser.refuses(
        "update_track",
        with(&track, json!({"track_id": 1_999_999, "code": "X"})),
        "not_found",
        "list_tracks",
    );

    let replaced = with(&track, json!({"reviewers": [rex["email"]], "conveners": [facts["organiser_email"]]}));
    organiser.is_undone_exactly("update_track", replaced.clone(), true);
    organiser.ok("update_track", replaced.clone());
    let tracks = organiser.ok("list_tracks", json!({"event_id": facts["event"]}))["tracks"].take();
    let bogs = tracks.as_array().unwrap().iter().find(|it| it["title"] == "Bogs").unwrap();
    assert_eq!([&bogs["reviewers"], &bogs["conveners"]], [&replaced["reviewers"], &replaced["conveners"]]);
    organiser.changes_only("update_track", replaced, &[]);
}

#[test]
fn a_talk_that_outlasts_its_acceptance_is_named_at_each_later_step() {
    let Scene { facts, filled, reviewed, mut organiser, .. } = Scene::new();
    let judge = |action: &str| judgment(&filled, json!({"action": action}));
    let talk = organiser.ok("judge_abstracts", judge("accept"))["judged"][0]["contribution_id"].take();
    let start = organiser.ok("get_event", json!({"event_id": facts["event"]}))["start"].take();
    organiser.ok("schedule_contribution", json!({"event_id": facts["event"], "contribution_id": talk, "start": start}));
    let named = format!("(contribution_id {talk}, on the timetable)");
    let reset = || ("update_abstract", with(&filled, json!({"reset": true})), "delete_contribution");
    let rejection = ("judge_abstracts", judge("reject"), "delete_contribution");
    for (tool, arguments, advice) in
        [reset(), rejection, reset(), ("judge_abstracts", judge("accept"), "update_contribution"), reset()]
    {
        for dry_run in [true, false] {
            let result = organiser.ok(tool, with(&arguments, json!({"dry_run": dry_run})));
            assert_mentions_all(&result["warnings"], &[&named, advice]);
            assert_eq!(result.pointer("/judged/0").unwrap_or(&result)["kept_contribution_id"], talk);
        }
    }
    let other = organiser.ok("judge_abstracts", judgment(&reviewed, json!({"action": "reject"})));
    assert_eq!(other["warnings"], Value::Null);

    // Without the list of talks, only the abstract's page tells.
    let clerk = account("Cleo Clerk");
    lab().fixture("abstracts_manager", json!({"event_id": facts["event"], "user_id": clerk["user_id"]}));
    let result = Agent::of(&clerk).ok("judge_abstracts", judge("reject"));
    assert_mentions_all(&result["warnings"], &["Sphagnum", "stays in the programme"]);
}

#[test]
fn an_indent_that_opens_a_text_outlasts_later_saves() {
    let Scene { facts, filled, track, organiser, .. } = Scene::new();
    let survey = lab().fixture("filled_survey_scene", json!({}));
    let (surveyed, surveyor) =
        (json!({"event_id": survey["event"], "survey_id": survey["survey"]}), deleter(&survey["organiser_token"]));
    let author = deleter(&facts["guest_token"]);
    for (mut agent, tool, which, field, table, id) in [
        (surveyor, "update_survey", surveyed, "introduction", "event_surveys.surveys", &survey["survey"]),
        (organiser, "update_track", track, "description", "events.tracks", &facts["track"]),
        (author, "update_abstract", filled, "description", TABLE, &facts["abstract"]),
    ] {
        let text = || stored(&format!("select {field} from {table} where id = {id}"));
        agent.ok(tool, with(&which, json!({field: "    x = 1\n\nText"})));
        let written = text();
        assert_mentions(&written, "    x = 1");
        let renamed = agent.ok(tool, with(&which, json!({"title": "Renamed"})));
        assert_eq!(text(), written, "{tool}");
        agent.ok("undo", json!({"change_id": renamed["change_id"]}));
        assert_eq!(text(), written, "{tool}");
    }
}
