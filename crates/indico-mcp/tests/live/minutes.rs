//! Reading and writing minutes.

use lab::{Fault, Proxy, Sighting};

use crate::support::*;

pub fn meeting(source: &str, render_mode: &str) -> Value {
    let event = json!({"event_id": lab().fixture("event", json!({"type": "meeting"}))["event_id"]});
    lab().fixture("stored_minutes", with(&event, json!({"source": source, "render_mode": render_mode})));
    event
}

pub fn current(event: &Value, column: &str) -> Value {
    stored(&format!(
        "select r.{column} from events.notes n join events.note_revisions r on r.id = n.current_revision_id where n.linked_event_id = {}",
        event["event_id"]
    ))
}

#[test]
fn a_quarters_decisions_take_one_call_and_twelve_kilobytes() {
    let quarter = json!({"category_id": lab().seed()["series"]["category_id"], "from_date": "2026-10-01", "to_date": "2026-12-31"});
    let mut agent = Agent::anonymous();
    let found = agent.ok("read_minutes", quarter.clone());
    assert!(found["total"] == 13 && found.to_string().len() <= 12_000, "{found}");
    let first = &found["minutes"][0];
    assert_eq!((&first["start"], &first["event_title"]), (&json!("2026-10-06T09:00"), &json!("Tracker meeting")));
    assert!(first["text"].as_str().unwrap().starts_with("## Decisions\n\n- Decision 40: replace"));
    assert_eq!(agent.ok("read_minutes", with(&quarter, json!({"query": "COOLING loop"})))["total"], 2);
    agent.fails("read_minutes", json!({"category_id": quarter["category_id"]}), "invalid_input");
}

#[test]
fn an_events_minutes_include_those_of_its_parts() {
    let event = lab().fixture(
        "event",
        json!({"type": "meeting", "notes": "Whole", "sessions": [{"title": "S", "notes": "Session",
        "blocks": [{"entries": [
            {"title": "T", "notes": "$p_T$ *rose*", "subcontributions": [{"title": "U", "notes": "Part"}]},
            {"title": "Closed", "protected": true, "notes": "Secret"}, {"title": "Silent"}]}]}]}),
    );
    let whole = json!({"event_id": event["event_id"]});
    let mut reader = Agent::seeded("reader");
    let visible = json!([null, "S", "T", "U"]);
    assert_eq!(each(&reader.ok("read_minutes", whole.clone())["minutes"], "title"), visible);
    let typed = each(&Agent::manager().ok("read_minutes", whole.clone())["minutes"], "text");
    assert_eq!(typed, json!(["Whole", "Session", "$p_T$ *rose*", "Part", "Secret"]));

    let talk = |title: &str| with(&whole, json!({"contribution_id": event["talks"][title]["contribution_id"]}));
    assert_eq!(
        reader.ok("read_minutes", with(&talk("T"), event["subcontributions"]["U"].clone()))["minutes"][0]["text"],
        "Part"
    );
    assert_eq!(reader.ok("read_minutes", talk("Silent"))["minutes"], json!([]));
    reader.fails("read_minutes", talk("Closed"), "forbidden");
    reader.fails("read_minutes", with(&whole, json!({"contribution_id": 999_999})), "not_found");
    reader.refusal("write_minutes", with(&whole, json!({"text": "Mine"})), "forbidden");
    Agent::manager()
        .ok("write_minutes", with(&whole, json!({"session_id": event["sessions"]["S"]["session_id"], "text": "More"})));
    assert_eq!(reader.ok("read_minutes", whole)["minutes"][1]["text"], "Session\n\nMore");
}

#[test]
fn appending_keeps_the_old_text_byte_for_byte() {
    let mut agent = Agent::manager();
    for (old, mode, new) in [
        ("Old  \r\n* one\t\n", "markdown", "Old  \r\n* one\t\n\n\n**New**"),
        (
            "<p style='color:red'>x<sub>2</sub>&nbsp;</p>",
            "html",
            "<p style='color:red'>x<sub>2</sub>&nbsp;</p>\n<p><strong>New</strong></p>",
        ),
        ("    code", "markdown", "<!-- -->\n\n    code\n\n**New**"),
    ] {
        let event = meeting(old, mode);
        let changes = ["+note_revisions", "notes.current_revision_id", "notes.html"];
        let written = agent.changes_only("write_minutes", with(&event, json!({"text": "**New**"})), &changes);
        assert_eq!((current(&event, "source"), &current(&event, "id")), (json!(new), &written["revision_id"]));
    }
}

#[test]
fn an_append_survives_a_save_just_before_it_and_one_that_overlaps_it() {
    // Indico refuses our save in the first case. In the second it takes both, and the other's lands last.
    for (method, nth) in [("POST", 0), ("GET", 1)] {
        let (event, proxy) = (meeting("Start", "markdown"), Proxy::start(lab().url()));
        proxy.arm(vec![(Sighting { route: format!("{method} /event/#/api/note"), nth }, Fault::Stall)]);
        let mut agent = Agent::with(&[("INDICO_URL", proxy.url()), ("INDICO_TOKEN", lab().token("manager"))]);
        let append = json!({"name": "indico_write_minutes", "arguments": with(&event, json!({"text": "Ours"}))});
        let call = agent.mcp.send("tools/call", append);
        proxy.wait_until_stalled(1);
        lab().fixture("stored_minutes", with(&event, json!({"source": "Start\n\nTheirs", "render_mode": "markdown"})));
        proxy.release();
        assert_eq!(agent.mcp.response(call)["result"]["structuredContent"]["revision_id"], current(&event, "id"));
        assert_eq!(current(&event, "source"), "Start\n\nTheirs\n\nOurs");
    }
}

#[test]
fn replacing_needs_the_revision_that_was_read() {
    let event = meeting("First", "markdown");
    let mut agent = Agent::manager();
    let replace =
        |text: &str, revision: &Value| with(&event, json!({"mode": "replace", "text": text, "revision_id": revision}));
    agent.refuses("write_minutes", replace("Blind", &Value::Null), "invalid_input", "revision_id");
    // A reader's revision comes from the export, an editor's from the note itself.
    for (mut reader, text) in [(Agent::anonymous(), "Second"), (Agent::manager(), "Third")] {
        let read = reader.ok("read_minutes", event.clone())["minutes"][0]["revision_id"].clone();
        agent.ok("write_minutes", replace(text, &read));
        assert_eq!(current(&event, "source"), text);
        agent.refusal("write_minutes", replace("Stale", &read), "conflict");
    }
    agent.refuses("write_minutes", with(&event, json!({"text": " "})), "invalid_input", "text");
}

#[test]
fn formatted_minutes_are_edited_and_not_replaced_by_accident() {
    let picture = format!("<img alt=\"Plot\" src=\"data:image/png;base64,{}\">", "AAAA".repeat(50_000));
    let source = format!(
        "<p>{}</p><table><tr><th>Monday</th><td><span style=\"color: red\">R&amp;D&nbsp;with Ada</span></td></tr></table>\
         <p>{picture}</p>",
        "Preamble. ".repeat(50)
    );
    let (event, mut agent) = (meeting(&source, "html"), Agent::manager());
    let read = agent.ok("read_minutes", event.clone())["minutes"][0].clone();
    let text = read["text"].as_str().unwrap();
    assert!(text.ends_with("| Monday | R&D\u{a0}with Ada |\n\n![Plot](pasted-picture)"), "{text}");
    assert_eq!(Agent::anonymous().ok("read_minutes", event.clone())["minutes"][0]["text"], text);

    let replace =
        |text: &str| with(&event, json!({"mode": "replace", "text": text, "revision_id": read["revision_id"]}));
    assert_eq!(agent.changes_only("write_minutes", replace(text), &[])["revision_id"], read["revision_id"]);
    let refusal = agent.refusal("write_minutes", replace(&text.replace("Ada", "Bob")), "invalid_input");
    assert_mentions_all(refusal, &["drop_formatting", "colours", "header cells", "pasted pictures"]);

    let edit = |find: &str, text: &str| with(&event, json!({"mode": "edit", "find": find, "text": text}));
    agent.refuses("write_minutes", edit("Preamble", "x"), "invalid_input", "50");
    agent.refuses("write_minutes", with(&event, json!({"find": "Ada", "text": "x"})), "invalid_input", "edit");
    let written = agent.ok("write_minutes", edit("R&D with Ada", "R&D with <Bob>"));
    assert_eq!(current(&event, "source"), source.replace("Ada", "&lt;Bob&gt;"));
    assert_mentions(&written["changed"]["text"]["from"], "with Ada");
    assert_mentions(&written["changed"]["text"]["to"], "with <Bob>");
    let stale = with(&edit("Bob", "Eve"), json!({"revision_id": read["revision_id"]}));
    agent.refusal("write_minutes", stale, "conflict");

    let dropping = json!({"drop_formatting": true, "revision_id": written["revision_id"]});
    agent.ok("write_minutes", with(&replace("New ![Plot](pasted-picture)"), dropping));
    assert_eq!(current(&event, "source"), "<p>New</p>");
}

#[test]
fn new_and_appended_minutes_render_as_in_commonmark() {
    let mut agent = Agent::manager();
    let page = |event: &Value| current(event, "html").as_str().unwrap().replace('\n', "");
    let event = json!({"event_id": lab().fixture("event", json!({"type": "meeting"}))["event_id"]});
    agent.refuses(
        "write_minutes",
        with(&event, json!({"mode": "edit", "find": "a", "text": "b"})),
        "not_found",
        "Append",
    );
    agent.ok("write_minutes", with(&event, json!({"text": "3. a\n4. b"})));
    assert_eq!(page(&event), "<ol start=3><li>a</li><li>b</li></ol>");

    let event = meeting("- Costs $5k", "markdown");
    agent
        .ok("write_minutes", with(&event, json!({"text": "1. **or** $2k\n   - b\n\n#3 is open\n\n| x |\n|-|\n| y |"})));
    assert_eq!(
        page(&event).replace("&#36;", "$"),
        "<ul><li>Costs $5k</li></ul><ol><li><strong>or</strong> $2k<ul><li>b</li></ul></li></ol><p>#3 is open</p>\
         <table><thead><tr><th>x</th></tr></thead><tbody><tr><td>y</td></tr></tbody></table>"
    );
}
