//! Material in folders that are hidden, protected or have readers of their own.

use super::{attachment, column};
use crate::support::*;

fn file_in(folder: &str, title: &str, more: Value) -> Value {
    with(&json!({"title": title, "content": "old", "folder": folder}), more)
}

fn set_folder_of(event: &Value, title: &str, settings: Value) {
    lab().fixture("folder_settings", with(&json!({"folder_id": event["files"][title]["folder_id"]}), settings));
}

#[test]
fn material_does_not_move_to_where_more_people_see_it() {
    let (closed, own) = (json!({"folder_protected": true}), json!({"protected": true}));
    let files = json!([
        file_in("Hidden", "hidden.txt", json!({})),
        file_in("Hidden", "own.txt", own.clone()),
        file_in("Also hidden", "other.txt", json!({})),
        file_in("Unseen", "unseen.txt", with(&closed, own)),
        file_in("Committee", "committee.txt", closed),
        file_in("Open", "open.txt", json!({})),
    ]);
    let event = lab().fixture("event", json!({"files": files}));
    set_folder_of(&event, "hidden.txt", json!({"hidden": true}));
    set_folder_of(&event, "other.txt", json!({"hidden": true}));
    set_folder_of(&event, "unseen.txt", json!({"always_visible": false}));
    let mut agent = Agent::manager();
    for (title, home) in [("hidden.txt", "\"Hidden\""), ("own.txt", "\"Hidden\""), ("unseen.txt", "\"Unseen\"")] {
        for folder in ["", "Open", "New", "Committee"] {
            let edit = attachment(&event, title, json!({"folder": folder, "title": "Renamed"}));
            agent.refuses("update_material", edit, "conflict", home);
        }
    }
    for title in ["hidden.txt", "open.txt"] {
        let moved = agent.opens_nothing("update_material", attachment(&event, title, json!({"folder": "also hidden"})));
        assert_eq!(column(&moved, "d.title"), "Also hidden");
    }
}

#[test]
fn protected_material_does_not_move_to_a_folder_with_its_own_readers() {
    let closed = json!({"folder_protected": true});
    let files = json!([
        {"title": "plan.txt", "content": "Plan"},
        file_in("Guests", "guests.txt", closed.clone()),
        file_in("Managers", "managers.txt", closed),
    ]);
    let mut agent = Agent::manager();
    for protected in [true, false] {
        let event = lab().fixture("event", json!({"protected": protected, "files": files}));
        set_folder_of(&event, "guests.txt", json!({"reader_id": lab().seed()["users"]["reader"]["user_id"]}));
        let to = |folder: &str| attachment(&event, "plan.txt", json!({"folder": folder}));
        if protected {
            agent.refuses("update_material", to("Guests"), "conflict", "\"Guests\"");
        }
        let allowed = if protected { "Managers" } else { "Guests" };
        assert_eq!(column(&agent.opens_nothing("update_material", to(allowed)), "d.title"), allowed);
        let link =
            json!({"event_id": event["event_id"], "url": "https://example.org/", "title": "Site", "folder": "Guests"});
        assert_mentions(&agent.ok("add_link", link)["warnings"], "readers");
    }
}

#[test]
fn hidden_material_is_listed_found_and_read_by_its_managers_alone() {
    let files = json!([
        file_in("Drafts", "draft 1.txt", json!({})),
        file_in("Unseen", "unseen.txt", json!({"folder_protected": true}))
    ]);
    let category = lab().fixture("category", json!({}))["category_id"].clone();
    let event = lab().fixture("event", json!({"category_id": category, "entries": [{"title": "T", "files": files}]}));
    set_folder_of(&event, "draft 1.txt", json!({"hidden": true}));
    set_folder_of(&event, "unseen.txt", json!({"always_visible": false}));
    let whole = json!({"event_id": event["event_id"]});
    let talk = with(&whole, json!({"contribution_id": event["talks"]["T"]["contribution_id"]}));
    let (mut agent, _folder) = Agent::uploading(lab().token("manager"), &[("draft 1.txt", "Newer")]);

    let url = "https://example.org/wiki?a=1&b=2";
    let link = agent.opens_nothing("add_link", with(&talk, json!({"url": url, "title": "Wiki", "folder": "drafts"})));
    assert_eq!((&link["hidden"], column(&link, "d.is_hidden")), (&json!(true), json!(true)));
    for scope in [&whole, &talk] {
        let listed = agent.all("list_material", scope.clone(), "material");
        assert_eq!(each(&listed, "title"), json!(["draft 1.txt", "Wiki", "unseen.txt"]));
        assert_eq!(each(&listed, "hidden"), json!([true, true, null]));
        assert_eq!((&listed[1]["url"], &listed[1]["attachment_id"]), (&json!(url), &link["attachment_id"]));
        assert_eq!(agent.ok("read_material", json!({"url": listed[0]["url"]}))["pages"][0]["text"], "old");
        for mut other in [Agent::anonymous(), Agent::seeded("reader")] {
            assert_eq!(other.ok("list_material", scope.clone())["material"], json!([]));
        }
    }
    for scope in [whole.clone(), json!({"category_id": category})] {
        let found = agent.all("search", with(&scope, json!({"query": "wiki"})), "results");
        assert_eq!((each(&found, "url"), each(&found, "hidden")), (json!([url]), json!([true])));
    }
    assert_eq!(agent.ok("read_material", with(&whole, json!({"attachment_id": link["attachment_id"]})))["url"], url);

    let replaced =
        agent.opens_nothing("update_material", attachment(&event, "draft 1.txt", json!({"file_path": "draft 1.txt"})));
    assert_eq!(replaced["changed"]["file"]["to"]["bytes"], 5);
    assert_eq!(column(&replaced, "json_build_array(f.size, d.is_hidden)"), json!([5, true]));
}
