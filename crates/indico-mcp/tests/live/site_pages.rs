//! A conference's own pages and its logo.

use crate::saving::id_of;
use crate::support::*;

fn stored(event: &Value) -> Value {
    let columns = "m.title, m.is_enabled, m.protection_mode, p.html";
    let from = "events.menu_entries m join events.pages p on p.id = m.page_id";
    lab().sql(&format!("select {columns} from {from} where m.event_id = {} order by m.id", event["event_id"])).into()
}

fn undo(agent: &mut Agent, result: &Value) -> Value {
    agent.ok("undo", json!({"change_id": result["change_id"]}))
}

#[test]
fn a_first_page_is_written_listed_read_and_taken_back() {
    let (event, mut manager) = (id_of(&lab().fixture("event", json!({}))), Agent::manager());
    let text = "## By train\n\nTake the **S4** to Zürich \\<b>.\n\n| From | Minutes |\n| --- | --- |\n| Airport | 12 |";
    let written = manager.ok("write_page", with(&event, json!({"title": "Anreise & <Hotels>", "text": text})));
    assert_mentions(&written["cannot_undo"], "menu");
    assert_mentions_all(&stored(&event)[0]["html"], &["<strong>S4</strong>", "&lt;b&gt;", "<td>Airport</td>"]);

    let mut visitor = Agent::anonymous();
    let pages = visitor.ok("get_event", event.clone())["pages"].take();
    assert_eq!(each(&pages, "title"), json!(["Anreise & <Hotels>"]));
    let url = pages[0]["url"].as_str().unwrap();
    assert_eq!(written["url"], url);
    let (start, name) = url.rsplit_once('/').unwrap();
    let number = name.split('-').next().unwrap();
    for url in [url.to_owned(), format!("{start}/{number}"), format!("{start}/{number}-an-earlier-title")] {
        let page = visitor.ok("read_material", json!({"url": url}));
        assert_eq!(
            (&page["title"], &page["pages"][0]["text"]),
            (&pages[0]["title"], &written["changed"]["text"]["to"])
        );
    }
    visitor.fails("read_material", json!({"url": format!("{start}/99999999")}), "not_found");
    undo(&mut manager, &written);
    assert_eq!(stored(&event), json!([]));
}

#[test]
fn an_edit_changes_its_words_alone_and_a_protected_page_stays_protected() {
    let (event, reader) = (id_of(&lab().fixture("event", json!({}))), account(""));
    let url = lab().fixture("site_page", with(&event, json!({"reader_id": reader["user_id"]})));
    lab().fixture("site_page", with(&event, json!({"title": "Travel"})));
    let (mut manager, before) = (Agent::manager(), stored(&event));
    let venue = |more: Value| with(&with(&event, json!({"title": "Venue"})), more);
    assert_mentions(manager.fails("write_page", venue(json!({"text": "Plain"})), "invalid_input"), "drop_formatting");
    assert_mentions(manager.fails("write_page", venue(json!({"new_title": "travel"})), "conflict"), "travel");
    let typo = with(&event, json!({"title": "Venu", "find": "boots", "text": "hats"}));
    assert_mentions(manager.fails("write_page", typo, "not_found"), "Venue");

    manager.changes_only("write_page", venue(json!({"find": "boots", "text": "hats"})), &["pages.html"]);
    assert_eq!(stored(&event)[0]["html"], before[0]["html"].as_str().unwrap().replace("boots", "hats"));
    Agent::anonymous().fails("read_material", json!({"url": url}), "forbidden");
    assert_eq!(each(&Agent::anonymous().ok("get_event", event.clone())["pages"], "title"), json!(["Travel"]));
    assert_mentions(&Agent::of(&reader).ok("read_material", json!({"url": url}))["pages"], "hats");
    let hide = venue(json!({"new_title": "Place", "in_menu": false}));
    manager.changes_only("write_page", hide, &["menu_entries.is_enabled", "menu_entries.title"]);
}

#[test]
fn an_undo_spares_a_page_that_was_edited_and_a_logo_that_was_replaced() {
    let event = id_of(&lab().fixture("event", json!({})));
    let files = lab::repository().join("crates/indico-mcp/tests/cases/files");
    let mut manager =
        Agent::with(&[("INDICO_TOKEN", lab().token("manager")), ("INDICO_UPLOAD_DIR", files.to_str().unwrap())]);
    let page = manager.ok("write_page", with(&event, json!({"title": "Venue", "text": "Here"})));
    manager.ok("write_page", with(&event, json!({"title": "Venue", "text": "There"})));
    assert_mentions(manager.fails("undo", json!({"change_id": page["change_id"]}), "conflict"), "There");

    let logo = || {
        lab().sql(&format!(
            "select logo_metadata->>'filename' as name from events.events where id = {}",
            event["event_id"]
        ))[0]["name"]
            .clone()
    };
    let first = manager.ok("write_page", with(&event, json!({"logo_path": "leaf.png"})));
    assert_eq!(logo(), "leaf.png");
    undo(&mut manager, &first);
    assert_eq!(logo(), Value::Null);
    let second = manager.ok("write_page", with(&event, json!({"logo_path": "leaf.png"})));
    lab().fixture("site_logo", event.clone());
    assert_mentions(manager.fails("undo", json!({"change_id": second["change_id"]}), "conflict"), "blue.png");
    manager.fails("write_page", with(&event, json!({"logo_path": "slides.txt"})), "invalid_input");
}

#[test]
fn a_manager_is_told_that_the_programme_is_a_draft() {
    for (is_published, shown) in [(false, json!(false)), (true, Value::Null)] {
        let event = id_of(&lab().fixture("event", json!({"published": is_published})));
        assert_eq!(Agent::manager().ok("get_event", event)["published"], shown);
    }
}

#[test]
fn a_meeting_has_no_pages() {
    let meeting = id_of(&lab().fixture("event", json!({"type": "meeting"})));
    let page = with(&meeting, json!({"title": "Venue", "text": "Here"}));
    assert_mentions(Agent::manager().fails("write_page", page, "not_found"), "conference");
}
