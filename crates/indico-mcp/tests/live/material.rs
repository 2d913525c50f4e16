//! Listing, adding, changing and deleting material.

mod folders;
mod sites;

use tempfile::TempDir;

use crate::support::*;

fn furnished() -> Value {
    let file = |title: &str| json!({"title": title, "content": "old"});
    lab().fixture("event", json!({
        "files": [
            {"title": "own.txt", "content": "old", "protected": true, "description": "Kept", "folder": "Closed"},
            {"title": "inside.txt", "content": "old", "folder": "Closed", "folder_protected": true},
            {"title": "Site", "url": "https://example.org/"},
        ],
        "sessions": [{"title": "S", "files": [file("session.txt")], "unscheduled": [{"title": "Later", "files": [file("later.txt")]}],
            "blocks": [{"entries": [{"title": "T", "files": [file("talk.txt")], "subcontributions": [{"title": "U", "files": [file("part.txt")]}]}]}]}],
    }))
}

pub fn attachment(event: &Value, title: &str, more: Value) -> Value {
    with(&json!({"event_id": event["event_id"], "attachment_id": event["files"][title]["attachment_id"]}), more)
}

pub fn column(result: &Value, column: &str) -> Value {
    stored(&format!(
        "select {column} from attachments.attachments a join attachments.folders d on d.id = a.folder_id
         left join attachments.files f on f.id = a.file_id where a.id = {}",
        result["attachment_id"]
    ))
}

#[test]
fn all_material_of_an_event_is_listed_with_its_owner() {
    let event = furnished();
    let whole = json!({"event_id": event["event_id"]});
    let talk = &event["talks"]["T"]["contribution_id"];
    let all = Agent::anonymous().all("list_material", whole.clone(), "material");
    assert_eq!(each(&all, "title"), json!(["Site", "session.txt", "talk.txt", "part.txt", "later.txt"]));
    assert_eq!(each(&all, "owner_title"), json!([event["title"], "S", "T", "U", "Later"]));
    assert_eq!(all[1]["session_id"], event["sessions"]["S"]["session_id"]);
    assert_eq!(
        (&all[3]["contribution_id"], &all[3]["subcontribution_id"]),
        (talk, &event["subcontributions"]["U"]["subcontribution_id"])
    );
    let mut agent = Agent::manager();
    assert_eq!(agent.ok("list_material", whole.clone())["total"], 7);
    assert_eq!(
        each(&agent.ok("list_material", with(&whole, json!({"contribution_id": talk})))["material"], "title"),
        json!(["talk.txt"])
    );
    agent.fails("list_material", with(&whole, json!({"session_id": 999_999})), "not_found");
}

#[test]
fn a_session_without_a_block_has_its_material_and_minutes_listed() {
    let session = json!({"title": "S", "notes": "Agreed", "files": [{"title": "plan.txt", "content": "Plan"}]});
    let event = lab().fixture("event", json!({"sessions": [session]}));
    let (whole, id) = (json!({"event_id": event["event_id"]}), &event["sessions"]["S"]["session_id"]);
    for mut agent in [Agent::manager(), Agent::anonymous()] {
        let file = &agent.ok("list_material", whole.clone())["material"][0];
        assert_eq!((&file["title"], &file["session_id"], &file["owner_title"]), (&json!("plan.txt"), id, &json!("S")));
        let minutes = &agent.ok("read_minutes", whole.clone())["minutes"][0];
        assert_eq!((&minutes["text"], &minutes["session_id"]), (&json!("Agreed"), id));
    }
}

#[test]
fn links_go_to_any_owner_and_get_their_own_ids() {
    let event = furnished();
    let mut agent = Agent::manager();
    let link =
        json!({"event_id": event["event_id"], "url": "https://example.org/?a=1&b=2", "title": " <b>R&D</b>  notes "});
    let (talk, part) =
        (json!({"contribution_id": event["talks"]["T"]["contribution_id"]}), &event["subcontributions"]["U"]);
    for (owner, kind) in [
        (json!({}), 2),
        (json!({}), 2),
        (talk.clone(), 3),
        (with(&talk, part.clone()), 4),
        (event["sessions"]["S"].clone(), 5),
    ] {
        let added = agent.changes_only("add_link", with(&link, owner), &["+attachments.attachments"]);
        assert_eq!(
            column(&added, "json_build_array(a.title, a.link_url, d.link_type)"),
            json!(["<b>R&D</b>  notes", link["url"], kind])
        );
        assert_eq!(
            added["attachment_id"],
            stored(&format!(
                "select max(a.id) from attachments.attachments a join attachments.folders d on d.id = a.folder_id where d.event_id = {}",
                event["event_id"]
            ))
        );
    }
    agent.changes_only(
        "add_link",
        with(&link, json!({"folder": "Reading"})),
        &["+attachments.attachments", "+attachments.folders"],
    );
    let again =
        agent.changes_only("add_link", with(&link, json!({"folder": "READING"})), &["+attachments.attachments"]);
    assert_eq!(column(&again, "d.title"), "Reading");
    for url in ["example.org", "javascript://example.org/%0Aalert(1)"] {
        agent.refuses("add_link", with(&link, json!({"url": url, "folder": "New"})), "invalid_input", "url");
    }
    agent.refusal("add_link", with(&link, json!({"contribution_id": 999_999})), "not_found");
    Agent::seeded("reader").refusal("add_link", link, "forbidden");
}

#[test]
fn uploads_keep_their_bytes_names_and_titles() {
    let event = json!({"event_id": lab().fixture("event", json!({}))["event_id"]});
    let name = "Zoë's \"final\"; 100% v2.txt";
    let (mut agent, _folder) = Agent::uploading(lab().token("manager"), &[(name, "Grüße\r\n"), ("empty.txt", "")]);
    let plain = agent.ok("upload_file", with(&event, json!({"file_path": name})));
    assert_eq!(
        column(&plain, "json_build_array(a.title, f.md5 = md5(e'Grüße\\r\\n'), f.content_type)"),
        json!([name, true, "text/plain"])
    );
    let titled =
        agent.ok("upload_file", with(&event, json!({"file_path": "empty.txt", "title": "Slides", "folder": "Talks"})));
    assert_eq!(
        column(&titled, "json_build_array(a.title, f.filename, f.size, d.title)"),
        json!(["Slides", "empty.txt", 0, "Talks"])
    );
    assert_eq!(agent.ok("read_material", json!({"url": plain["url"]}))["pages"][0]["text"], "Grüße");
}

#[cfg(unix)]
#[test]
fn only_files_inside_the_upload_folder_can_be_sent() {
    let event = furnished();
    let outside = TempDir::new().unwrap();
    let private = outside.path().join("private.txt");
    std::fs::write(&private, "private").unwrap();
    let (mut agent, folder) = Agent::uploading(lab().token("manager"), &[("real.txt", "fine")]);
    for (target, name) in
        [(&*private, "link.txt"), (outside.path(), "out"), (&folder.path().join("real.txt"), "alias.txt")]
    {
        std::os::unix::fs::symlink(target, folder.path().join(name)).unwrap();
    }
    let upload = |path: &str| json!({"event_id": event["event_id"], "file_path": path});
    let climbing = format!("../{}/private.txt", outside.path().file_name().unwrap().display());
    for path in [private.to_str().unwrap(), &climbing, "link.txt", "out/private.txt"] {
        agent.refuses("upload_file", upload(path), "forbidden", "INDICO_UPLOAD_DIR");
    }
    agent.refuses(
        "update_material",
        attachment(&event, "talk.txt", json!({"file_path": "link.txt"})),
        "forbidden",
        "INDICO_UPLOAD_DIR",
    );
    agent.refuses("upload_file", upload("absent.txt"), "not_found", "absent.txt");
    agent.refuses("upload_file", upload("."), "invalid_input", "\".\"");
    assert_eq!(column(&agent.ok("upload_file", upload("alias.txt")), "f.size"), 4);

    let mut ungated = Agent::manager();
    assert!(ungated.mcp.list_tools().iter().all(|tool| tool["name"] != "indico_upload_file"));
    ungated.refuses(
        "update_material",
        attachment(&event, "talk.txt", json!({"file_path": private})),
        "disabled",
        "INDICO_UPLOAD_DIR",
    );
}

const MODIFIED: &str = "attachments.attachments.modified_dt";

#[test]
fn a_protected_file_is_renamed_moved_and_replaced_and_keeps_its_readers() {
    let event = furnished();
    let (id, reader) = (&event["files"]["own.txt"]["attachment_id"], &lab().seed()["users"]["reader"]["user_id"]);
    lab().sql(&format!(
        "insert into attachments.attachment_principals (attachment_id, type, user_id) values ({id}, 1, {reader})"
    ));
    let (mut agent, _folder) = Agent::uploading(lab().token("manager"), &[("new.csv", "a,b")]);
    let mut edit = |change, expected: &[&str]| {
        agent.changes_only("update_material", attachment(&event, "own.txt", change), expected)
    };

    let renamed = edit(json!({"title": "Mine"}), &["attachments.attachments.title", MODIFIED]);
    assert_eq!(renamed["changed"], json!({"title": {"from": "own.txt", "to": "Mine"}}));
    assert_eq!(edit(json!({"title": "Mine", "folder": "closed"}), &[])["changed"], json!({}));
    let moved = edit(json!({"folder": ""}), &["attachments.attachments.folder_id", MODIFIED]);
    assert_eq!(moved["changed"]["folder"]["from"], "Closed");
    let replaced =
        edit(json!({"file_path": "new.csv"}), &["+attachments.files", "attachments.attachments.file_id", MODIFIED]);
    assert_eq!(replaced["changed"]["file"]["to"]["filename"], "new.csv");
    assert_eq!(column(&replaced, "f.content_type"), "text/csv");
}

#[test]
fn a_link_takes_a_new_url_but_no_file_and_a_file_no_url() {
    let (event, (mut agent, _folder)) = (furnished(), Agent::uploading(lab().token("manager"), &[("new.csv", "a,b")]));
    let (url, file) = (json!({"url": "https://example.org/new"}), json!({"file_path": "new.csv"}));
    let columns = ["attachments.attachments.link_url", MODIFIED];
    agent.changes_only("update_material", attachment(&event, "Site", url.clone()), &columns);
    agent.refuses("update_material", attachment(&event, "Site", file), "invalid_input", "url");
    agent.refuses("update_material", attachment(&event, "own.txt", url), "invalid_input", "file_path");
}

#[test]
fn a_file_moves_to_a_new_folder_unless_its_own_protects_it() {
    let (event, mut agent) = (furnished(), Agent::manager());
    let moving = |title: &str, folder: &str| attachment(&event, title, json!({"folder": folder}));
    assert_eq!(column(&agent.ok("update_material", moving("part.txt", "Old")), "d.title"), "Old");
    for folder in ["", "Open"] {
        agent.refuses("update_material", moving("inside.txt", folder), "conflict", "\"Closed\"");
    }
}

#[test]
fn deleting_is_gated_and_stays_within_the_event() {
    let (event, other) = (furnished(), lab().fixture("event", json!({})));
    let part = attachment(&event, "part.txt", json!({}));
    assert!(Agent::manager().mcp.list_tools().iter().all(|tool| tool["name"] != "indico_delete_material"));
    let mut agent = Agent::deleter();
    agent.fails("delete_material", with(&part, json!({"event_id": other["event_id"]})), "not_found");
    let changes = ["attachments.attachments.is_deleted", "attachments.attachments.modified_dt"];
    assert_eq!(agent.changes_only("delete_material", part.clone(), &changes)["title"], "part.txt");
    agent.fails("delete_material", part.clone(), "not_found");
    agent.fails("read_material", part, "not_found");
}

#[test]
fn a_speaker_uploads_slides_and_writes_minutes_in_an_unpublished_conference() {
    let user = lab().fixture("user", json!({}));
    let entries = json!([{"title": "Mine", "speakers": [{"user_id": user["user_id"]}]}, {"title": "Other"}]);
    let event = lab().fixture("event", json!({"published": false, "entries": entries}));
    let talk = |title: &str, more| {
        with(&json!({"event_id": event["event_id"], "contribution_id": event["talks"][title]["contribution_id"]}), more)
    };
    let (mut agent, _folder) =
        Agent::uploading(user["token"].as_str().unwrap(), &[("v1.txt", "Draft"), ("v2.txt", "Final")]);

    let slides =
        agent.ok("upload_file", talk("Mine", json!({"file_path": "v1.txt", "title": "Slides", "folder": "Talk"})));
    let slides = json!({"event_id": event["event_id"], "attachment_id": slides["attachment_id"]});
    agent.ok("update_material", with(&slides, json!({"file_path": "v2.txt"})));
    assert_eq!(
        column(&slides, "json_build_array(a.title, f.filename, a.user_id)"),
        json!(["Slides", "v2.txt", user["user_id"]])
    );
    assert_eq!(agent.ok("read_material", slides)["pages"][0]["text"], "Final");
    assert_eq!(agent.ok("list_material", talk("Mine", json!({})))["total"], 1);
    agent.ok("write_minutes", talk("Mine", json!({"text": "Went well"})));
    assert_eq!(agent.ok("read_minutes", talk("Mine", json!({})))["minutes"][0]["text"], "Went well");
    agent.refusal("upload_file", talk("Other", json!({"file_path": "v1.txt"})), "forbidden");
}
