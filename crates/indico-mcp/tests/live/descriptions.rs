//! Descriptions and titles that are written, edited, or only passed by.

use crate::support::*;
use crate::timetable::on;

const STYLED: &str = r#"<p style="color: red">Hot fix</p><table><tr><td colspan="2">Wide</td></tr></table>"#;

fn talk_of(event: &Value, title: &str) -> Value {
    json!({"contribution_id": event["talks"][title]["contribution_id"]})
}

fn description(table: &str, id: &Value) -> Value {
    stored(&format!("select description from events.{table} where id = {id}"))
}

/// Talks with a styled HTML description: in a block, at the top level, and unscheduled.
fn old_event() -> Value {
    let session = json!({"title": "S", "blocks": [{"start": "14:00", "minutes": 60, "entries": [{"title": "Inner"}]}]});
    let event = lab().fixture(
        "event",
        json!({"entries": [{"title": "Top"}], "sessions": [session], "unscheduled": [{"title": "Loose"}]}),
    );
    for title in ["Inner", "Top", "Loose"] {
        lab().fixture("old_html_description", with(&talk_of(&event, title), json!({"html": STYLED})));
    }
    event
}

#[test]
fn a_new_length_leaves_an_html_description_alone() {
    let (event, mut agent) = (old_event(), Agent::manager());
    for title in ["Inner", "Top", "Loose"] {
        let longer = with(&on(&event, talk_of(&event, title)), json!({"title": title, "duration_minutes": 25}));
        let result = agent.changes_only("update_contribution", longer, &["contributions.duration"]);
        assert_eq!(result["changed"], json!({"duration_minutes": {"from": 20, "to": 25}}));
    }
    let item = with(&talk_of(&event, "Loose"), json!({"start": "2027-05-03T11:00", "duration_minutes": 5}));
    agent.changes_only(
        "apply_agenda",
        on(&event, json!({"items": [item]})),
        &["contributions.duration", "+timetable_entries"],
    );
}

#[test]
fn an_edit_that_would_strip_an_html_description_needs_drop_formatting() {
    let (event, mut agent) = (old_event(), Agent::manager());
    let renamed = |title: &str| with(&talk_of(&event, title), json!({"title": "New"}));
    let agenda = on(
        &event,
        json!({"items": [{"title": "Before", "session": "Fresh", "start": "2027-05-03T11:00"}, renamed("Inner")]}),
    );
    agent.refuses("apply_agenda", with(&agenda, json!({"dry_run": true})), "invalid_input", "drop_formatting");
    for (tool, arguments, title) in
        [("update_contribution", on(&event, renamed("Top")), "Top"), ("apply_agenda", agenda, "Inner")]
    {
        agent.refuses(tool, arguments.clone(), "invalid_input", "drop_formatting");
        agent.ok(tool, with(&arguments, json!({"drop_formatting": true})));
        let looks = lab().fixture("rendered_description", talk_of(&event, title));
        ["Hot fix", "<td", "Wide"].iter().for_each(|part| assert_mentions(&looks, part));
    }
}

#[test]
fn a_subcontributions_html_description_is_not_converted_unasked() {
    let event =
        lab().fixture("event", json!({"entries": [{"title": "Talk", "subcontributions": [{"title": "Part"}]}]}));
    let id = &event["subcontributions"]["Part"]["subcontribution_id"];
    lab().fixture("old_html_description", json!({"subcontribution_id": id, "html": STYLED}));
    let agenda = on(
        &event,
        json!({"items": [{"title": "Talk"}, {"title": "Part", "kind": "subcontribution", "duration_minutes": 3}]}),
    );
    let mut agent = Agent::manager();
    agent.refuses("apply_agenda", agenda.clone(), "invalid_input", "drop_formatting");
    let columns = ["subcontributions.duration", "subcontributions.render_mode"];
    agent.changes_only("apply_agenda", with(&agenda, json!({"drop_formatting": true})), &columns);
}

#[test]
fn description_edit_changes_one_word_of_everything_that_has_a_description() {
    let text = "A *hot* fix for $x_2$";
    let part = json!({"title": "Part", "description": text});
    let entries = json!([{"title": "Talk", "description": text, "subcontributions": [part]}, {"break": true, "title": "Tea", "description": text}]);
    let event = lab().fixture(
        "event",
        json!({"description": STYLED, "entries": entries, "sessions": [{"title": "S", "description": text}]}),
    );
    let edit = |find: &str, text: &str| json!({"description_edit": {"find": find, "text": text}});
    let (talk, session) = (&event["talks"]["Talk"]["contribution_id"], &event["sessions"]["S"]["session_id"]);
    let pause = stored(&format!(
        "select break_id from events.timetable_entries where id = {}",
        event["breaks"]["Tea"]["entry_id"]
    ));
    let mut agent = Agent::manager();
    for (tool, ids, table, id, old) in [
        ("update_event", json!({}), "events", &event["event_id"], STYLED),
        ("update_contribution", json!({"contribution_id": talk}), "contributions", talk, text),
        ("update_session", json!({"session_id": session}), "sessions", session, text),
        ("update_break", json!({"entry_id": event["breaks"]["Tea"]["entry_id"]}), "breaks", &pause, text),
    ] {
        let thing = on(&event, ids);
        agent.refuses(tool, with(&thing, edit("absent", "x")), "invalid_input", "find");
        agent.changes_only(tool, with(&thing, edit("fix", "patch")), &[&format!("{table}.description")]);
        assert_eq!(description(table, id), old.replace("fix", "patch"));
    }
    let items = [
        with(&json!({"title": "Talk"}), edit("patch", "patch set")),
        with(&json!({"title": "Part", "kind": "subcontribution"}), edit("fix", "mend")),
    ];
    let agenda = on(&event, json!({"items": items}));
    agent.changes_only("apply_agenda", agenda.clone(), &["contributions.description", "subcontributions.description"]);
    assert_eq!(agent.changes_only("apply_agenda", agenda, &[])["unchanged"], 2);
    assert_eq!(description("contributions", talk), text.replace("fix", "patch set"));
    assert_eq!(
        description("subcontributions", &event["subcontributions"]["Part"]["subcontribution_id"]),
        text.replace("fix", "mend")
    );
}

#[test]
fn a_shortened_text_is_never_stored() {
    let (title, text) = ("Tracking ".repeat(20) + "at last", "Some words. ".repeat(50) + "End.");
    let event = lab().fixture(
        "event",
        json!({"description": format!("<p>{text}</p>"), "entries": [{"title": title, "description": text}]}),
    );
    let (talk, mut agent) = (talk_of(&event, &title), Agent::manager());
    let listed = agent.ok("apply_agenda", on(&event, json!({"items": [talk]})));
    assert_eq!(listed["items"][0]["title"], title);
    for cut in [json!({"title": format!("{}…", &title[..60])}), json!({"description": format!("{}…", &text[..300])})]
    {
        agent.refuses(
            "apply_agenda",
            on(&event, json!({"items": [with(&talk, cut.clone())]})),
            "invalid_input",
            "\"…\"",
        );
        agent.refuses("update_contribution", on(&event, with(&talk, cut)), "invalid_input", "\"…\"");
    }
    let cut = json!({"description": format!("{}…", &text[..300])});
    agent.refuses("update_event", on(&event, cut), "invalid_input", "\"…\"");
}

#[test]
fn a_hundred_long_titles_fit_into_a_result_uncut() {
    let talks: Vec<_> =
        (0..100).map(|n| json!({"title": format!("{n} {}", "x".repeat(n * 5)), "minutes": 1})).collect();
    let event = lab().fixture("event", json!({"entries": talks}));
    let items: Vec<_> = talks.iter().map(|talk| json!({"title": talk["title"].as_str().unwrap().trim()})).collect();
    let result = Agent::manager().ok("apply_agenda", on(&event, json!({"items": items})));
    let titles = each(&result["items"], "title");
    assert_eq!((&result["unchanged"], &titles[30], &titles[99]), (&json!(100), &talks[30]["title"], &Value::Null));
}
