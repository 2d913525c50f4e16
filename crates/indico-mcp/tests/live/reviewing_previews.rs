//! Previews of changes to abstracts and papers foresee what the call then does, or why it is refused.

use crate::support::*;

/// Previews a call, which must store nothing, and then makes it.
#[track_caller]
fn preview_and_result(agent: &mut Agent, tool: &str, arguments: Value) -> (Value, Value) {
    let preview = agent.changes_only(tool, with(&arguments, json!({"dry_run": true})), &[]);
    (preview, agent.ok(tool, arguments))
}

/// Gives the changes, which must be the same in the preview and in the result.
#[track_caller]
fn foreseen(agent: &mut Agent, tool: &str, arguments: Value) -> Value {
    let (preview, result) = preview_and_result(agent, tool, arguments);
    assert_eq!(preview["changed"], result["changed"]);
    result["changed"].clone()
}

/// One of the scenes of the table of cases, its event as an argument, and its organiser.
fn scene(name: &str) -> (Value, Value, Agent) {
    let scene = lab().fixture(name, json!({"is_open": true}));
    let organiser = Agent::of(&json!({"token": scene["organiser_token"]}));
    (scene.clone(), json!({"event_id": scene["event"]}), organiser)
}

#[test]
fn an_edit_of_a_call_and_its_teams_is_foreseen() {
    let (scene, event, mut organiser) = scene("abstracts_scene");
    let edit = json!({
        "start": "2086-01-07T09:00", "rating_questions": ["novelty", "Clarity"], "set_up_mail": true,
        "add_reviewers": [{"email": scene["guest_email"], "role": "convener"}],
    });
    let changed = foreseen(&mut organiser, "set_call_for_abstracts", with(&event, edit.clone()));
    assert_eq!(changed["open"], json!({"from": true, "to": false}));
    assert_eq!(changed["review_questions"]["to"], json!(["Novelty", "Clarity"]));
    assert_eq!(foreseen(&mut organiser, "set_call_for_abstracts", with(&event, edit)), json!({}));
}

#[test]
fn closing_a_call_sets_its_end_and_reopening_takes_that_away() {
    for kind in ["abstracts", "papers"] {
        let ((_, event, mut organiser), tool) = (scene(&format!("{kind}_scene")), format!("set_call_for_{kind}"));
        let (preview, _) = preview_and_result(&mut organiser, &tool, with(&event, json!({"open": false})));
        assert_eq!(preview["changed"], json!({"open": {"from": true, "to": false}}));
        assert_mentions(&preview["warnings"], "Its end becomes");
        let changed = foreseen(&mut organiser, &tool, with(&event, json!({"open": true})));
        assert_eq!((&changed["open"]["to"], changed["end"].get("to")), (&json!(true), Some(&Value::Null)));
    }
}

#[test]
fn an_edit_of_a_review_is_foreseen() {
    let (abstracts, event, mut organiser) = scene("abstracts_scene");
    let edit =
        json!({"abstract_id": abstracts["reviewed"], "action": "merge", "other_abstract_id": abstracts["abstract"]});
    let changed = foreseen(&mut organiser, "review_abstract", with(&event, edit));
    assert_eq!(changed["other_abstract_id"], json!({"from": null, "to": abstracts["abstract"]}));

    let (papers, event, mut organiser) = scene("papers_scene");
    let edit = json!({"contribution_id": papers["reviewed"], "answers": [{"question": "Rigour", "answer": "-1"}]});
    let (preview, result) = preview_and_result(&mut organiser, "review_paper", with(&event, edit));
    assert_eq!(preview["changed"], json!({"answers": {"from": {"Rigour": 2}, "to": {"Rigour": -1}}}));
    assert_eq!(preview["changed"]["answers"], result["changed"]["answers"]);
}

#[test]
fn a_preview_of_an_abstract_without_its_required_text_fails() {
    let (_, event, mut organiser) = scene("abstracts_scene");
    organiser.refuses(
        "submit_abstract",
        with(&event, json!({"title": "T", "dry_run": true})),
        "rejected",
        "description",
    );
}

#[test]
fn a_preview_of_a_paper_tells_who_may_not_submit_it() {
    let (scene, event, mut organiser) = scene("papers_scene");
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("paper.txt"), "Liverworts").unwrap();
    let [mut speaker, mut manager] = ["guest_token", "organiser_token"].map(|token| {
        let token = scene[token].as_str().unwrap();
        Agent::with(&[("INDICO_TOKEN", token), ("INDICO_UPLOAD_DIR", folder.path().to_str().unwrap())])
    });
    let paper = with(&event, json!({"contribution_id": scene["talk"], "file_paths": ["paper.txt"], "dry_run": true}));
    assert_eq!(speaker.changes_only("submit_paper", paper.clone(), &[]).get("warnings"), None);
    assert_mentions(&manager.ok("submit_paper", paper.clone())["warnings"], "speakers and submitters");
    organiser.ok("set_call_for_papers", with(&event, json!({"open": false})));
    speaker.refuses("submit_paper", paper, "forbidden", "closed");
}
