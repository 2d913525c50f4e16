//! Files on their way up or down, and what they leave of the server for other calls.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::mpsc::channel;
use std::time::Duration;

use tempfile::TempDir;

use crate::support::*;

#[test]
fn slow_downloads_keep_nobody_else_from_reading_a_file() {
    let slow_site = TcpListener::bind("127.0.0.1:0").unwrap();
    let slow_url = format!("http://{}", slow_site.local_addr().unwrap());
    let mut agent = Agent::with(&[("INDICO_INSTANCES", &format!("slow={slow_url},lab={}", lab().url()))]);
    let paper = json!({"instance": "slow", "url": format!("{slow_url}/event/1/papers/2/files/3-paper.txt")});
    let calls =
        [(); 4].map(|()| agent.mcp.send("tools/call", json!({"name": "indico_read_material", "arguments": paper})));
    let downloads = [(); 4].map(|()| {
        let (mut download, _) = slow_site.accept().unwrap();
        BufReader::new(&download).lines().find(|line| line.as_ref().unwrap().is_empty());
        write!(download, "HTTP/1.1 200 OK\r\nContent-Disposition: attachment\r\nContent-Length: 9\r\n\r\nThe ")
            .unwrap();
        download
    });
    let (done, wait) = channel::<()>();
    let finisher = std::thread::spawn(move || {
        let was_in_time = wait.recv_timeout(Duration::from_secs(60)).is_ok();
        downloads.into_iter().for_each(|mut download| download.write_all(b"paper").unwrap());
        was_in_time
    });
    let full = &lab().seed()["full"];
    let file = json!({"event_id": full["event_id"], "attachment_id": full["files"]["event.pdf"]["attachment_id"]});
    assert_mentions(agent.ok("read_material", with(&file, json!({"instance": "lab"}))), "First page of the event");
    _ = done.send(());
    assert!(finisher.join().unwrap(), "the read waited for the downloads");
    for call in calls {
        assert_eq!(agent.mcp.response(call)["result"]["structuredContent"]["pages"][0]["text"], "The paper");
    }
}

#[test]
fn a_file_is_read_where_there_is_no_temporary_folder() {
    let full = &lab().seed()["full"];
    let file = json!({"event_id": full["event_id"], "attachment_id": full["files"]["event.pdf"]["attachment_id"]});
    assert_mentions(Agent::with(&[("TMPDIR", "/no/such/folder")]).ok("read_material", file), "First page of the event");
}

#[test]
fn progress_rises_through_two_uploads_in_one_call() {
    let (author, folder) = (account("Ada Author"), TempDir::new().unwrap());
    let event = lab().fixture("event", json!({"unscheduled": [{"title": "Muons"}]}));
    lab().fixture("speaker_of_every_talk", json!({"event_id": event["event_id"], "user_id": author["user_id"]}));
    Agent::manager().ok("set_call_for_papers", json!({"event_id": event["event_id"], "open": true}));
    for (name, mebibytes) in [("a.txt", 3), ("b.txt", 2)] {
        std::fs::write(folder.path().join(name), "x".repeat(mebibytes << 20)).unwrap();
    }
    let path = folder.path().to_str().unwrap();
    let mut agent = Agent::with(&[("INDICO_TOKEN", author["token"].as_str().unwrap()), ("INDICO_UPLOAD_DIR", path)]);
    let talk = &event["talks"]["Muons"]["contribution_id"];
    let paper = json!({"event_id": event["event_id"], "contribution_id": talk, "file_paths": ["a.txt", "b.txt"]});
    let call = json!({"name": "indico_submit_paper", "arguments": paper, "_meta": {"progressToken": 1}});
    lab::ToolResult::from(agent.mcp.request("tools/call", call)["result"].take()).ok();

    let reports = each(&agent.mcp.take_messages().into(), "params");
    assert_eq!(each(&reports, "progress"), json!([1, 2, 3, 4, 5].map(|mebibytes| f64::from(mebibytes << 20))));
    assert_eq!(reports[4]["total"], reports[4]["progress"]);
}

#[test]
fn a_bomb_takes_down_only_its_own_process_and_blocks_no_other_call() {
    let bomb = json!({"name": "indico_read_material", "arguments": lab().fixture("pdf_bomb", json!({}))});
    let mut agent = Agent::anonymous();
    let call = agent.mcp.send("tools/call", bomb);
    agent.ok("list_instances", json!({}));
    assert!(agent.mcp.take_messages().iter().all(|message| message["id"] != call));
    // Memory or time runs out first, depending on the build.
    let message = lab::ToolResult::from(agent.mcp.response(call)["result"].take()).error();
    assert!(message.contains("MiB of memory") || message.contains("took over"), "{message}");
    agent.ok("list_instances", json!({}));
}
