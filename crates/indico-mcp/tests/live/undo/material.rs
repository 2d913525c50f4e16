//! Undoing uploads, links and edits of material.

use lab::{Fault, Proxy, Sighting};
use tempfile::TempDir;

use crate::material::{attachment, column};
use crate::support::*;

const FILES: &[(&str, &str)] = &[("new.txt", "Newer"), ("other.txt", "Other")];

fn uploader() -> (Agent, TempDir) {
    Agent::uploading(lab().token("manager"), FILES)
}

fn undo(result: &Value) -> Value {
    json!({"change_id": result["change_id"]})
}

fn id_of(thing: &Value) -> Value {
    json!({"attachment_id": thing["attachment_id"]})
}

fn set(thing: &Value, columns: &str) {
    lab().sql(&format!("update attachments.attachments set {columns} where id = {}", thing["attachment_id"]));
}

fn new_version(thing: &Value, file: Value) {
    lab().fixture("new_version", with(&id_of(thing), file));
}

/// With `open.txt` in the folder Open, `hidden.txt` in the hidden Drafts, and `closed.txt` in the protected Committee.
fn event_with_folders() -> Value {
    let file = |title: &str, folder: &str| json!({"title": title, "content": "Older", "folder": folder});
    let closed = with(&file("closed.txt", "Committee"), json!({"folder_protected": true}));
    let link = json!({"title": "Site", "url": "https://example.org/"});
    let files = json!([file("open.txt", "Open"), file("hidden.txt", "Drafts"), closed, link]);
    let event = lab().fixture("event", json!({"files": files}));
    lab().fixture("folder_settings", json!({"folder_id": event["files"]["hidden.txt"]["folder_id"], "hidden": true}));
    event
}

#[test]
fn material_with_every_field_filled_comes_back_at_any_owner() {
    let event = lab().fixture("full_event", json!({}));
    let (mut agent, _folder) = uploader();
    let reader = &lab().seed()["users"]["reader"]["user_id"];
    let own = &event["files"]["talk-protected.txt"]["attachment_id"];
    lab().sql(&format!(
        "insert into attachments.attachment_principals (attachment_id, type, user_id) values ({own}, 1, {reader})"
    ));
    for (title, edit) in [
        ("event.pdf", json!({"title": "Other", "file_path": "new.txt", "folder": "Fresh"})),
        ("session link", json!({"title": "Other", "url": "https://example.com/"})),
        ("talk-protected.txt", json!({"file_path": "new.txt", "folder": "Fresh"})),
        ("subcontribution-internal.txt", json!({"file_path": "new.txt"})),
    ] {
        let [result, _] = agent.is_undone_exactly("update_material", attachment(&event, title, edit), false);
        assert_eq!(result.get("cannot_undo"), None);
    }
}

#[test]
fn a_replaced_file_comes_back_with_its_bytes_name_and_type_also_in_a_hidden_folder() {
    let event = event_with_folders();
    let (mut agent, _folder) = uploader();
    for title in ["open.txt", "hidden.txt"] {
        let file = &event["files"][title];
        new_version(
            file,
            json!({"filename": "Résumé \"100%\"; ½.txt", "size": 300_000, "content_type": "application/x-odd"}),
        );
        let digest = lab().fixture("stored_digest", id_of(file));
        agent.is_undone_exactly("update_material", attachment(&event, title, json!({"file_path": "new.txt"})), false);
        assert_eq!(lab().fixture("stored_digest", id_of(file)), digest);
    }
}

#[test]
fn a_file_is_kept_up_to_fifty_mebibytes() {
    let event = event_with_folders();
    let (mut agent, _folder) = uploader();
    let file = &event["files"]["open.txt"];
    new_version(file, json!({"filename": "film.bin", "size": 50 << 20}));
    agent.is_undone_exactly("update_material", attachment(&event, "open.txt", json!({"file_path": "new.txt"})), false);

    for (title, more) in [("open.txt", json!({})), ("hidden.txt", json!({"title": "Renamed"}))] {
        new_version(&event["files"][title], json!({"filename": "film.bin", "size": (50 << 20) + 1}));
        let edit = attachment(&event, title, with(&more, json!({"file_path": "new.txt"})));
        let preview = agent.ok("update_material", with(&edit, json!({"dry_run": true})));
        let result = agent.ok("update_material", edit);
        assert_mentions(&preview["cannot_undo"], "50 MiB");
        assert_eq!(result["cannot_undo"], preview["cannot_undo"]);
        let is_partial = more["title"].is_string();
        assert_eq!((preview["can_undo"] == true, result["change_id"].is_string()), (is_partial, is_partial));
        if is_partial {
            agent.ok("undo", undo(&result));
        }
        assert_eq!(column(&result, "json_build_array(a.title, f.filename)"), json!([title, "new.txt"]));
    }
}

#[test]
fn a_file_that_cannot_be_downloaded_is_still_replaced() {
    let (event, proxy, (_, folder)) = (event_with_folders(), Proxy::start(lab().url()), uploader());
    let settings = [("INDICO_TOKEN", lab().token("manager")), ("INDICO_UPLOAD_DIR", folder.path().to_str().unwrap())];
    let mut agent = Agent::at(proxy.url(), &settings);
    for dry_run in [true, false] {
        let download = Sighting { route: "GET /event/#/attachments/#/#/open.txt".to_owned(), nth: 0 };
        proxy.arm(vec![(download, Fault::status(403))]);
        let edit = attachment(&event, "open.txt", json!({"file_path": "new.txt", "dry_run": dry_run}));
        let result = agent.ok("update_material", edit);
        assert_mentions(&result["cannot_undo"], "cannot be downloaded");
        assert_eq!((result.get("can_undo"), result.get("change_id")), (None, None));
    }
    assert_eq!(column(&event["files"]["open.txt"], "f.filename"), "new.txt");
}

#[test]
fn an_old_link_that_is_no_address_stays_replaced() {
    let (event, mut agent) = (event_with_folders(), Agent::manager());
    set(&event["files"]["Site"], "link_url = 'www.example.org'");
    let edit = attachment(&event, "Site", json!({"url": "https://example.org/", "title": "Home"}));
    let result = agent.ok("update_material", edit);
    assert_mentions(&result["cannot_undo"], "old url");
    agent.ok("undo", undo(&result));
    assert_eq!(column(&result, "json_build_array(a.title, a.link_url)"), json!(["Site", "https://example.org/"]));
}

#[test]
fn a_later_version_is_a_conflict_though_it_has_the_same_name_and_size() {
    let event = event_with_folders();
    let (mut agent, _folder) = uploader();
    for (title, folder) in [("open.txt", "Open"), ("hidden.txt", "Drafts")] {
        let added = json!({"event_id": event["event_id"], "file_path": "new.txt", "folder": folder});
        let edit = attachment(&event, title, json!({"file_path": "new.txt"}));
        for result in [agent.ok("upload_file", added), agent.ok("update_material", edit)] {
            new_version(&result, json!({"filename": "new.txt", "text": "Later"}));
            agent.cannot_undo(&result, &event["event_id"], &["file of attachment", "new.txt"]);
        }
    }
}

#[test]
fn what_we_added_stays_once_any_of_it_is_changed() {
    let (event, mut agent) = (event_with_folders(), Agent::manager());
    let link =
        json!({"event_id": event["event_id"], "url": "https://example.org/a", "title": "Film", "folder": "Open"});
    let added = agent.ok("add_link", link);
    let [home, away] =
        ["open.txt", "closed.txt"].map(|title| format!("folder_id = {}", event["files"][title]["folder_id"]));
    for (later, back, named) in [
        ("title = 'Movie'", "title = 'Film'", ["title", "Movie"]),
        ("link_url = 'https://example.org/b'", "link_url = 'https://example.org/a'", ["url", "org/b"]),
        ("description = 'Watch it'", "description = ''", ["description", "Watch it"]),
        ("protection_mode = 2", "protection_mode = 1", ["protection", "Film"]),
        (&away, &home, ["folder", "Committee"]),
    ] {
        set(&added, later);
        agent.cannot_undo(&added, &event["event_id"], &named);
        set(&added, back);
    }
    set(&added, "is_deleted = true");
    assert_mentions(&agent.ok("undo", undo(&added))["warnings"], "nothing to take back");
}

#[test]
fn an_edit_is_undone_around_later_changes_but_not_over_them() {
    let (event, mut agent) = (event_with_folders(), Agent::manager());
    let edited = agent.ok("update_material", attachment(&event, "open.txt", json!({"title": "Ours", "folder": ""})));
    set(&edited, "title = 'Theirs', description = 'Read it'");
    new_version(&edited, json!({"filename": "later.txt", "text": "Later"}));
    agent.cannot_undo(&edited, &event["event_id"], &["title", "Theirs"]);
    set(&edited, "title = 'Ours'");
    let folder = &event["files"]["open.txt"]["folder_id"];
    let delete_folder =
        |is| lab().sql(&format!("update attachments.folders set is_deleted = {is} where id = {folder}"));
    delete_folder(true);
    agent.cannot_undo(&edited, &event["event_id"], &["folder", "deleted"]);
    delete_folder(false);
    agent.ok("undo", undo(&edited));
    let now = column(&edited, "json_build_array(a.title, d.title, a.description, f.filename)");
    assert_eq!(now, json!(["open.txt", "Open", "Read it", "later.txt"]));
}

#[test]
fn a_new_folder_stays_if_it_has_been_filled_or_changed() {
    let (event, mut agent) = (json!({"event_id": lab().fixture("event", json!({}))["event_id"]}), Agent::manager());
    for (folder, later) in [("Filled", ""), ("Described", "description = 'Ours'"), ("Named", "title = 'Renamed'")] {
        let added =
            agent.ok("add_link", with(&event, json!({"url": "https://example.org/", "title": "A", "folder": folder})));
        if later.is_empty() {
            lab().fixture("file_beside", with(&id_of(&added), json!({"title": "later.txt"})));
        } else {
            lab().sql(&format!("update attachments.folders set {later} where id = {}", column(&added, "d.id")));
        }
        assert_mentions(&agent.ok("undo", undo(&added))["warnings"], "stays");
        assert_eq!(column(&added, "json_build_array(a.is_deleted, d.is_deleted)"), json!([true, false]));
    }
}

#[test]
fn going_back_to_an_opener_folder_needs_reopen() {
    let (event, mut agent) = (event_with_folders(), Agent::manager());
    for folder in ["Drafts", "Committee"] {
        let moved = agent.ok("update_material", attachment(&event, "open.txt", json!({"folder": folder})));
        agent.cannot_undo(&moved, &event["event_id"], &["Everyone who may see event", "open.txt", "reopen"]);
        agent.ok("undo", with(&undo(&moved), json!({"reopen": true})));
        assert_eq!(column(&moved, "d.title"), "Open");
    }
}

#[test]
fn an_old_file_does_not_return_unasked_to_material_that_was_opened_since() {
    let event = event_with_folders();
    let (mut agent, _folder) = uploader();
    let (files, open) = (&event["files"], &event["files"]["open.txt"]);
    set(open, "protection_mode = 2");
    let opening = [
        ("open.txt", format!("attachments set protection_mode = 1 where id = {}", open["attachment_id"])),
        (
            "hidden.txt",
            format!(
                "attachments set folder_id = {} where id = {}",
                open["folder_id"], files["hidden.txt"]["attachment_id"]
            ),
        ),
        ("closed.txt", format!("folders set protection_mode = 1 where id = {}", files["closed.txt"]["folder_id"])),
    ];
    for (title, later) in opening {
        let replaced = agent.ok("update_material", attachment(&event, title, json!({"file_path": "new.txt"})));
        lab().sql(&format!("update attachments.{later}"));
        agent.cannot_undo(&replaced, &event["event_id"], &["Everyone", "the old file", title, "reopen"]);
    }
}

#[test]
fn a_speaker_takes_back_an_upload_its_versions_and_their_minutes_newest_first() {
    let speaker = account("");
    let talk = json!({"title": "Mine", "speakers": [{"user_id": speaker["user_id"]}]});
    let event = lab().fixture("event", json!({"protected": true, "entries": [talk]}));
    let (id, before) = (&event["event_id"], lab().essence(event["event_id"].clone()));
    let talk = json!({"event_id": id, "contribution_id": event["talks"]["Mine"]["contribution_id"]});
    let (mut agent, _folder) = Agent::uploading(speaker["token"].as_str().unwrap(), FILES);

    let upload =
        agent.ok("upload_file", with(&talk, json!({"file_path": "new.txt", "title": "Slides", "folder": "Talk"})));
    let slides = with(&id_of(&upload), json!({"event_id": id}));
    let later = [
        agent.ok("update_material", with(&slides, json!({"file_path": "other.txt", "title": "Final"}))),
        agent.ok("update_material", with(&slides, json!({"file_path": "new.txt", "folder": ""}))),
        agent.ok("write_minutes", with(&talk, json!({"text": "Well received."}))),
    ];
    agent.cannot_undo(&upload, id, &["title", "Final"]);
    for result in later.iter().rev().chain([&upload]) {
        agent.ok("undo", undo(result));
    }
    assert_eq!(before.diff(&lab().essence(id.clone())), []);
}
