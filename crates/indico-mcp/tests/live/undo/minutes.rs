//! Undoing what was written in minutes.

use crate::minutes::{current, meeting};
use crate::support::*;

fn replacing(event: &Value, text: &str) -> Value {
    with(event, json!({"text": text, "mode": "replace", "revision_id": current(event, "id"), "drop_formatting": true}))
}

#[test]
fn minutes_come_back_in_their_format_with_what_was_dropped() {
    let mut agent = Agent::manager();
    for (source, format) in [
        (
            "<p>We <span style=\"color:#ff0000\">agree</span>.</p>\r\n<table><tr><td colspan=\"2\">1</td></tr></table>",
            "html",
        ),
        ("We _agree_.\r\n\r\n*   one\r\n*   $x_2$", "markdown"),
    ] {
        let event = meeting(source, format);
        for text in ["We agree.", "| a | b |\n|---|---|\n| ~~1~~ | 2 |"] {
            agent.is_undone_exactly("write_minutes", replacing(&event, text), false);
        }
        agent.is_undone_exactly(
            "write_minutes",
            with(&event, json!({"mode": "edit", "find": "We", "text": "All"})),
            false,
        );
        assert_eq!(current(&event, "source"), source);
    }
}

#[test]
fn an_opening_indent_still_shows_as_code() {
    let (event, mut agent) = (meeting("    fit(tracks)\n\nIt converged.", "markdown"), Agent::manager());
    let replaced = agent.ok("write_minutes", replacing(&event, "Nothing."));
    agent.ok("undo", json!({"change_id": replaced["change_id"]}));
    assert_mentions_all(current(&event, "html"), &["<pre><code>fit(tracks)", "<p>It converged.</p>"]);
}

#[test]
fn minutes_that_we_began_go_once_all_later_text_is_gone() {
    let event = json!({"event_id": lab().fixture("event", json!({"type": "meeting"}))["event_id"]});
    let (id, mut agent) = (&event["event_id"], Agent::manager());
    let before = lab().essence(id.clone());
    let [first, second] = ["One.", "Two."].map(|text| agent.ok("write_minutes", with(&event, json!({"text": text}))));
    agent.cannot_undo(&first, id, &["text of the minutes", "Two."]);

    let ours = current(&event, "source");
    lab().fixture("stored_minutes", with(&event, json!({"source": "One.\n\nTwo. Three.", "render_mode": "markdown"})));
    agent.cannot_undo(&second, id, &["Three."]);
    lab().fixture("stored_minutes", with(&event, json!({"source": ours, "render_mode": "markdown"})));
    for result in [second, first] {
        agent.ok("undo", json!({"change_id": result["change_id"]}));
    }
    assert_eq!(before.diff(&lab().essence(id.clone())), []);
}

#[test]
fn minutes_that_someone_removed_are_not_brought_back() {
    let (event, mut agent) = (meeting("Old.", "markdown"), Agent::manager());
    let appended = agent.ok("write_minutes", with(&event, json!({"text": "New."})));
    lab().sql(&format!("update events.notes set is_deleted = true where event_id = {}", event["event_id"]));
    agent.cannot_undo(&appended, &event["event_id"], &["the minutes", "null"]);
}
