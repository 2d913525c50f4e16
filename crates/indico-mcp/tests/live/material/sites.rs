//! Material on sites and in events that people have set up: plugins, access keys, closed events, old addresses.

use tempfile::TempDir;

use super::{attachment, column};
use crate::support::*;

#[test]
fn a_box_that_a_plugin_ticks_stays_ticked() {
    let event = json!({"event_id": lab().fixture("event", json!({}))["event_id"]});
    lab().fixture("conversion_box", event.clone());
    let (mut agent, _folder) = Agent::uploading(lab().token("manager"), &[("talk.pptx", "Slides")]);
    agent.ok("upload_file", with(&event, json!({"file_path": "talk.pptx", "folder": "Slides"})));
    agent.ok("add_link", with(&event, json!({"url": "https://example.org/talk.pptx", "title": "Copy"})));
    assert_eq!(lab().fixture("conversion_box", event), json!([true, true]));
}

#[test]
fn the_page_that_asks_for_an_access_key_is_not_taken_for_the_file() {
    let event = lab().fixture("event", json!({"protected": true, "files": [{"title": "plan.json", "content": "{}"}]}));
    lab().sql(&format!("update events.events set access_key = 'invented' where id = {}", event["event_id"]));
    let folder = TempDir::new().unwrap();
    for token in ["", lab().token("reader")] {
        let mut agent =
            Agent::with(&[("INDICO_TOKEN", token), ("INDICO_DOWNLOAD_DIR", folder.path().to_str().unwrap())]);
        for save in [false, true] {
            let message =
                agent.fails("read_material", attachment(&event, "plan.json", json!({"save": save})), "forbidden");
            assert_mentions(message, "access key");
        }
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    assert_eq!(
        Agent::manager().ok("read_material", attachment(&event, "plan.json", json!({})))["pages"][0]["text"],
        "{}"
    );
}

#[test]
fn a_speaker_who_may_see_only_their_own_talk_works_with_it() {
    for kind in ["conference", "meeting"] {
        let (user, word) = (lab().fixture("user", json!({})), format!("Potoroo{kind}"));
        let mine =
            json!({"title": word, "start": "10:00", "speakers": [{"user_id": user["user_id"]}], "notes": "Agreed"});
        let entries = json!([mine, {"title": "Other", "notes": "Secret"}]);
        let header = json!({"type": kind, "protected": true, "start": "2127-05-03T09:00", "timezone": "Asia/Kolkata"});
        let event = lab().fixture("event", with(&header, json!({"entries": entries})));
        let whole = json!({"event_id": event["event_id"]});
        let talk = |title: &str| with(&whole, json!({"contribution_id": event["talks"][title]["contribution_id"]}));
        let (mut agent, _folder) = Agent::uploading(user["token"].as_str().unwrap(), &[("slides.txt", "Slides")]);

        let slides = agent.ok("upload_file", with(&talk(&word), json!({"file_path": "slides.txt"})));
        assert_eq!(column(&slides, "d.contribution_id"), talk(&word)["contribution_id"]);
        assert_eq!(agent.ok("read_material", json!({"url": slides["url"]}))["pages"][0]["text"], "Slides");
        assert_eq!(each(&agent.ok("list_material", talk(&word))["material"], "title"), json!(["slides.txt"]));
        let by_number = with(&whole, json!({"public_id": event["talks"][&word]["public_id"]}));
        for row in [
            agent.ok("get_contribution", talk(&word)),
            agent.ok("get_contribution", by_number),
            agent.ok("read_minutes", talk(&word))["minutes"][0].take(),
            agent.ok("search", json!({"query": word, "kind": "contribution"}))["results"][0].take(),
        ] {
            assert_eq!(
                json!([row["title"], row["start"], row["timezone"]]),
                json!([word, "2127-05-03T10:00", "Asia/Kolkata"])
            );
        }
        let row = agent.ok("list_my_events", json!({}))["events"][0].take();
        assert_eq!(
            json!([row["title"], row["closed"], row["start"]]),
            json!([event["title"], true, "2127-05-03T09:00"])
        );
        let own = &row["talks"][0];
        assert_eq!(json!([own["title"], own["start"], own["has_material"]]), json!([word, "2127-05-03T10:00", true]));
        for tool in ["get_contribution", "read_minutes", "list_material"] {
            agent.fails(tool, talk("Other"), "forbidden");
        }
    }
}

#[test]
fn old_addresses_and_those_of_exports_lead_to_what_they_name() {
    let event = lab()
        .fixture("event", json!({"entries": [{"title": "T", "files": [{"title": "a.txt", "content": "Old slides"}]}]}));
    let (site, id, file) = (lab().url(), &event["event_id"], &event["files"]["a.txt"]);
    let (talk, attachment) = (&event["talks"]["T"]["contribution_id"], &file["attachment_id"]);
    lab().fixture("old_addresses", json!({"attachment_id": attachment}));
    let mut agent = Agent::anonymous();
    for path in [
        format!("event/{id}/contribution/1/material/slides/0.pdf"),
        format!("event/{id}/session/4/contribution/1/material/slides/0"),
        format!("event/{id}/contribution/1/attachments/{}/{attachment}/a.txt", file["folder_id"]),
        format!("getFile.py/access?contribId=1&resId=0&materialId=slides&confId={id}"),
        format!("export/event/{id}/material/{}/{attachment}.bin", file["folder_id"]),
    ] {
        let read = agent.ok("read_material", json!({"url": format!("{site}/{path}")}));
        assert_eq!((&read["pages"][0]["text"], &read["contribution_id"]), (&json!("Old slides"), talk), "{path}");
    }
    agent.fails("read_material", json!({"url": format!("{site}/event/{id}/material/slides/7.pdf")}), "not_found");
    for path in [format!("export/event/{id}.json?detail=sessions"), format!("export/timetable/{id}.json")] {
        assert_eq!(agent.ok("get_event", json!({"instance": format!("{site}/{path}")}))["event_id"], *id);
    }
    for path in [
        format!("event/{id}/contribution/1"),
        format!("contributionDisplay.py?confId={id}&contribId=1"),
        format!("export/attachments/{id}/contribution/{talk}.json"),
    ] {
        let mut command = std::process::Command::new(PROGRAM);
        command.env_clear().env("INDICO_URL", site).args(["get-contribution", &format!("{site}/{path}"), "--json"]);
        let output = command.output().unwrap();
        let shown: Value = serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{path}: {output:?}"));
        assert_eq!(shown["contribution_id"], *talk);
    }
}
