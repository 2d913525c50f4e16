//! Files and connections that would take too much, and what the protocol asks of a long call.

use std::io::{BufRead, BufReader, Cursor, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::mpsc::channel;
use std::time::Duration;

use lab::HttpServer;
use tempfile::TempDir;
use zip::write::SimpleFileOptions;

use crate::service::command;
use crate::support::*;

fn zipped(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in parts {
        archive.start_file(*name, SimpleFileOptions::default()).unwrap();
        archive.write_all(content.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn ods_cell(attributes: &str, text: &str) -> String {
    format!(r#"<table:table-cell office:value-type="string" {attributes}><text:p>{text}</text:p></table:table-cell>"#)
}

/// An agenda of one talk, then `rest`.
fn ods(rest: &str) -> Vec<u8> {
    let row =
        |cells: [&str; 3]| format!("<table:table-row>{}</table:table-row>", cells.map(|it| ods_cell("", it)).concat());
    let comment = "<office:annotation><text:p>Ask Ada</text:p></office:annotation>";
    let agenda = row(["Start", "Duration", "Title"])
        + &row(["10:00", "20", &format!("Q&amp;A<text:s/>on{comment} <text:span>muons</text:span>")]);
    let content = format!(
        r#"<office:document-content><office:automatic-styles><style:style style:name="hidden">
        <style:table-properties table:display="false"/></style:style></office:automatic-styles><office:body>
        <office:spreadsheet><table:table table:name="Old" table:style-name="hidden">{agenda}</table:table>
        <table:table table:name="Agenda">{agenda}{rest}</table:table></office:spreadsheet></office:body>
        </office:document-content>"#
    );
    zipped(&[("mimetype", "application/vnd.oasis.opendocument.spreadsheet"), ("content.xml", &content)])
}

/// `strings` and `rows` are the markup of its shared strings and of its one tab.
fn xlsx(strings: &str, rows: &str) -> Vec<u8> {
    let kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let link = |kind, to| {
        format!(r#"<Relationships><Relationship Id="a" Type="{kinds}/{kind}" Target="{to}"/></Relationships>"#)
    };
    let book = r#"<sheets><sheet name="Agenda" sheetId="1" r:id="a"/></sheets>"#;
    zipped(&[
        ("_rels/.rels", &link("officeDocument", "xl/workbook.xml")),
        ("xl/workbook.xml", &format!(r#"<workbook xmlns:r="{kinds}">{book}</workbook>"#)),
        ("xl/_rels/workbook.xml.rels", &link("worksheet", "worksheets/sheet1.xml")),
        ("xl/sharedStrings.xml", &format!("<sst>{strings}</sst>")),
        ("xl/worksheets/sheet1.xml", &format!("<worksheet><sheetData>{rows}</sheetData></worksheet>")),
    ])
}

/// The manager, and the arguments that apply a sheet of these bytes to a new event.
fn sheets() -> (Agent, impl Fn(Vec<u8>) -> Value) {
    let (folder, event) = (TempDir::new().unwrap(), lab().fixture("event", json!({})));
    let path = folder.path().to_str().unwrap();
    let agent = Agent::with(&[("INDICO_TOKEN", lab().token("manager")), ("INDICO_UPLOAD_DIR", path)]);
    (agent, move |bytes| {
        std::fs::write(folder.path().join("sheet"), bytes).unwrap();
        json!({"event_id": event["event_id"], "file_path": "sheet"})
    })
}

#[test]
fn a_sheet_with_a_stray_cell_in_its_far_corner_is_read() {
    let (mut agent, file) = sheets();
    let arguments = file(ods(&format!(
        r#"<table:table-row table:number-rows-repeated="1048570"><table:table-cell/></table:table-row>
        <table:table-row><table:table-cell table:number-columns-repeated="1000"/>{}</table:table-row>"#,
        ods_cell("", "oops")
    )));
    assert_mentions(&agent.ok("apply_agenda", arguments.clone())["warnings"], "no title: 1048573.");
    let titles = format!("select title from events.contributions where event_id = {}", arguments["event_id"]);
    assert_eq!(stored(&titles), "Q&A on muons");
}

#[test]
fn a_small_sheet_that_unpacks_to_gigabytes_is_refused() {
    let (mut agent, file) = sheets();
    let long = "x".repeat(32_000);
    let repeated = |times: u32, cell: String| {
        format!(r#"<table:table-row table:number-rows-repeated="{times}">{cell}</table:table-row>"#)
    };
    let merged = repeated(1, ods_cell(r#"table:number-rows-spanned="9000""#, &long))
        + &repeated(8000, format!("<table:covered-table-cell/>{}", ods_cell("", "20")));
    let one_string = xlsx(&format!("<si><t>{long}</t></si>"), &r#"<row><c t="s"><v>0</v></c></row>"#.repeat(70_000));
    // Packing a gigabyte would take long, so the archive's directory only says that it has.
    let mut huge = xlsx("", "");
    let entry = huge.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
    huge[entry + 24..entry + 28].copy_from_slice(&(1_u32 << 30).to_le_bytes());
    for (bytes, words) in [
        (huge, "256 MiB once unpacked"),
        (one_string, "24 MiB of text"),
        (ods(&repeated(1_000_000, ods_cell("", &long))), "24 MiB of text"),
        (ods(&merged), "24 MiB of text"),
        (ods(&repeated(1_000_000, ods_cell(r#"table:number-columns-repeated="16000""#, "x"))), "500000 filled cells"),
        (ods(&repeated(20_000, ods_cell("", "x"))), "10000 filled rows"),
    ] {
        assert!(bytes.len() < 50_000);
        agent.refuses("apply_agenda", file(bytes), "too_large", words);
    }
    let cut_short = [("mimetype", "application/vnd.oasis.opendocument.spreadsheet"), ("content.xml", "<office:body>")];
    agent.refuses("apply_agenda", file(zipped(&cut_short)), "invalid_input", "stops halfway");
}

/// Connections that have sent nothing, half a head, and half a body.
fn half_sent(server: &HttpServer) -> [TcpStream; 3] {
    let head = "POST /mcp HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: 99\r\n";
    ["", head, &format!("{head}\r\n{{")].map(|start| {
        let mut connection = TcpStream::connect(server.address()).unwrap();
        connection.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        connection.write_all(start.as_bytes()).unwrap();
        connection
    })
}

/// The status line that arrives before the server closes a connection.
fn last_words(mut connection: TcpStream) -> String {
    let mut said = String::new();
    connection.read_to_string(&mut said).expect("the server closes the connection");
    said.lines().next().unwrap_or_default().to_owned()
}

#[test]
fn a_half_sent_request_is_dropped_after_the_read_timeout_and_a_slow_call_is_not() {
    let proxy = lab::Proxy::start(lab().url());
    let server = HttpServer::start(command(&[("INDICO_URL", proxy.url())]).args(["--read-timeout", "2"]));
    let read = || server.caller(&[]).call("indico_get_event", json!({"event_id": lab().seed()["chicago"]["event_id"]}));
    read().ok();
    proxy.arm(vec![(proxy.seen().remove(0), lab::Fault::Stall)]);
    std::thread::scope(|scope| {
        let slow = scope.spawn(read);
        proxy.wait_until_stalled(1);
        let said = half_sent(&server).map(last_words);
        proxy.release();
        assert_eq!(said, ["", "", "HTTP/1.1 408 Request Timeout"]);
        slow.join().unwrap().ok();
    });
}

#[test]
fn half_sent_requests_do_not_keep_the_server_from_stopping() {
    let server = HttpServer::start(command(&[]).args(["--read-timeout", "3600"]));
    let connections = half_sent(&server);
    // Connections are accepted in order, so the others are by now.
    server.caller(&[]).call("indico_list_instances", json!({})).ok();
    server.ask_to_stop();
    assert_eq!(connections.map(last_words), ["", "", ""]);
    assert!(server.wait().0.success());
}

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
fn a_talk_leaves_its_session_for_null_or_nought_but_not_for_silence() {
    let sessions = json!([{"title": "Optics", "unscheduled": [{"title": "One"}, {"title": "Two"}]}]);
    let (mut agent, event) = (Agent::manager(), lab().fixture("event", json!({"sessions": sessions})));
    for (title, none) in [("One", Value::Null), ("Two", json!(0))] {
        let id = &event["talks"][title]["contribution_id"];
        let talk = json!({"event_id": event["event_id"], "contribution_id": id});
        agent.refuses("assign_contribution_session", talk.clone(), "invalid_input", "not given: session_id");
        agent.ok("assign_contribution_session", with(&talk, json!({"session_id": none})));
        assert_eq!(stored(&format!("select session_id from events.contributions where id = {id}")), Value::Null);
    }
}
