//! Reading and saving files from a real Indico.

use std::path::PathBuf;

use tempfile::TempDir;

use crate::support::*;

/// Gives the arguments that name each file.
fn attached(paths: &[PathBuf], hidden: bool) -> impl Fn(&str, Value) -> Value + use<> {
    let event = lab().fixture("event", json!({}))["event_id"].clone();
    let ids = lab().fixture("attach", json!({"event_id": event, "paths": paths, "hidden": hidden}));
    move |name, more| with(&json!({"event_id": event, "attachment_id": ids[name]}), more)
}

#[test]
fn an_attached_workbook_is_read_by_cell_and_an_attached_csv_as_text() {
    let folder = TempDir::new().unwrap();
    let csv = folder.path().join("list.csv");
    std::fs::write(&csv, "Title,Room\nPeat,B1\n").unwrap();
    let file = attached(&[lab::repository().join("crates/agenda/tests/agenda/merged.ods"), csv], false);
    let mut agent = Agent::anonymous();
    let workbook = agent.ok("read_material", file("merged.ods", json!({})));
    assert_eq!(workbook["kind"], "spreadsheet");
    assert_mentions_all(&workbook["pages"][0]["text"], &["Tab: Talks & breaks", "H5:H6=Optics"]);
    assert_eq!(agent.ok("read_material", file("list.csv", json!({})))["pages"][0]["text"], "Title,Room\nPeat,B1");
}

#[test]
fn over_http_a_local_file_is_shown_only_to_a_caller_whom_indico_knows() {
    let folder = TempDir::new().unwrap();
    std::fs::write(folder.path().join("plan.txt"), "Peat").unwrap();
    let settings = [("INDICO_URL", lab().url()), ("INDICO_UPLOAD_DIR", folder.path().to_str().unwrap())];
    let server = lab::HttpServer::start(&mut lab::program(PROGRAM, &settings));
    let read = |headers: &[(&str, &str)]| {
        server.caller(headers).call("indico_read_material", json!({"file_path": "plan.txt"}))
    };
    for refused in [read(&[]), read(&[("X-Indico-Token", "indp_invented")])] {
        assert!(refused.text.starts_with("[auth] "), "{}", refused.text);
    }
    assert_eq!(read(&[("X-Indico-Token", lab().token("reader"))]).structured["pages"][0]["text"], "Peat");
}

#[test]
fn slides_are_read_by_page_and_by_query() {
    let file = attached(&["beamer.pdf", "slides.pptx", "slides.odp", "report.docx"].map(sample), false);
    let mut agent = Agent::anonymous();
    for name in ["beamer.pdf", "slides.pptx", "slides.odp", "report.docx"] {
        let found = agent.ok("read_material", file(name, json!({"query": "SUFFICIENTLY μν"})));
        assert_eq!(each(&found["pages"], "page"), json!([2]), "{name}");
    }
    let slides = agent.ok("read_material", file("slides.pptx", json!({"pages": "2-"})));
    assert_eq!(
        (each(&slides["pages"], "notes"), &slides["page_count"]),
        (json!(["Thank the shifters", null]), &json!(3))
    );
    let by_url = agent.ok("read_material", json!({"url": slides["url"], "pages": "2-"}));
    assert_eq!(by_url, slides);
    assert_eq!(agent.ok("read_material", file("beamer.pdf", json!({"query": "zeppelin"})))["pages"], json!([]));
    assert_mentions(agent.fails("read_material", file("beamer.pdf", json!({"pages": "9"})), "invalid_input"), "page 3");
    agent.fails("read_material", file("beamer.pdf", json!({"pages": "last"})), "invalid_input");
}

#[test]
fn a_long_document_is_paged_without_loss() {
    let file = lab().fixture("long_pdf", json!({"pages": 40, "last_words": "The end"}));
    let pages = Agent::anonymous().all("read_material", file, "pages");
    assert_eq!(each(&pages, "page"), json!((1..=40).collect::<Vec<_>>()));
    assert!(pages[39]["text"].as_str().unwrap().ends_with("The end"));
}

#[test]
fn unreadable_files_get_a_reason_and_the_server_lives_on() {
    let folder = TempDir::new().unwrap();
    let broken = folder.path().join("broken.pdf");
    std::fs::write(&broken, &std::fs::read(sample("beamer.pdf")).unwrap()[..60]).unwrap();
    let file = attached(&[sample("scan.pdf"), sample("password.pdf"), sample("writer.pdf"), broken], false);
    let mut agent = Agent::anonymous();
    for (name, reason) in [("scan.pdf", "scanned"), ("password.pdf", "password"), ("broken.pdf", "damaged")] {
        assert_mentions(agent.fails("read_material", file(name, json!({})), "unsupported"), reason);
    }
    let id = file("scan.pdf", json!({}))["attachment_id"].clone();
    lab().sql(&format!("update attachments.files set size = 300000000 where attachment_id = {id}"));
    assert_mentions(agent.fails("read_material", file("scan.pdf", json!({})), "too_large"), "200 MiB");
    assert_eq!(agent.ok("read_material", file("writer.pdf", json!({})))["page_count"], 2);
}

#[test]
fn a_picture_in_the_hidden_folder_of_minutes_comes_as_image_content() {
    let folder = TempDir::new().unwrap();
    let plot = folder.path().join("plot.gif");
    std::fs::write(&plot, b"GIF89a\x01\0\x01\0\x80\0\0\xff\xff\xff\0\0\0,\0\0\0\0\x01\0\x01\0\0\x02\x02D\x01\0;")
        .unwrap();
    let result = Agent::anonymous().mcp.call("indico_read_material", attached(&[plot], true)("plot.gif", json!({})));
    let image = &result.raw["content"][1];
    assert_eq!((&image["type"], &image["mimeType"]), (&json!("image"), &json!("image/png")), "{}", result.text);
    assert!(image["data"].as_str().unwrap().starts_with("iVBORw0KGgo"));
    assert_eq!(result.raw.get("structuredContent"), None);
    assert_eq!(serde_json::from_str::<Value>(&result.text).unwrap()["kind"], "image");
}

#[test]
fn a_protected_file_is_read_with_any_one_scope_and_refused_to_others() {
    let files = json!([{"title": "plan.txt", "content": "The plan", "protected": true}]);
    let event = lab().fixture("event", json!({"entries": [{"title": "T", "files": files}]}));
    let file = json!({"event_id": event["event_id"], "attachment_id": event["files"]["plan.txt"]["attachment_id"]});
    for token in ["manager_classic_only", "manager_everything_only", "manager_read_only"] {
        assert_eq!(Agent::seeded(token).ok("read_material", file.clone())["pages"][0]["text"], "The plan", "{token}");
    }
    Agent::seeded("reader").fails("read_material", file.clone(), "forbidden");
    assert_mentions(Agent::anonymous().fails("read_material", file, "forbidden"), "token");
}

#[test]
fn links_and_other_addresses_are_never_fetched() {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let elsewhere = format!("http://{}/event/1/attachments/1/1/a.pdf", listener.local_addr().unwrap());
    let event = lab().fixture("event", json!({"files": [{"title": "Site", "url": elsewhere}]}));
    let link = json!({"event_id": event["event_id"], "attachment_id": event["files"]["Site"]["attachment_id"]});
    let mut agent = Agent::manager();
    let read = agent.ok("read_material", link.clone());
    assert_eq!((&read["kind"], &read["url"]), (&json!("link"), &json!(elsewhere)));
    Agent::seeded("manager_everything_only").fails("read_material", link, "forbidden");
    for url in [elsewhere, format!("{}/api/checkin/event/{}/forms/", lab().url(), event["event_id"])] {
        agent.fails("read_material", json!({"url": url}), "invalid_input");
    }
    assert!(listener.accept().is_err());
}

#[test]
fn saving_stays_inside_the_folder_and_never_overwrites() {
    let file = attached(&[sample("scan.pdf")], false)("scan.pdf", json!({"save": true}));
    lab().sql(&format!(
        "update attachments.files set filename = '..\\..\\.scan.pdf' where attachment_id = {}",
        file["attachment_id"]
    ));
    assert_mentions(Agent::anonymous().fails("read_material", file.clone(), "disabled"), "INDICO_DOWNLOAD_DIR");
    let folder = TempDir::new().unwrap();
    let mut agent = Agent::with(&[("INDICO_DOWNLOAD_DIR", folder.path().to_str().unwrap())]);
    for name in ["scan.pdf", "scan (2).pdf"] {
        let path = folder.path().canonicalize().unwrap().join(name);
        assert_eq!(agent.ok("read_material", file.clone())["saved_to"], json!(path));
        assert_eq!(std::fs::read(path).unwrap(), std::fs::read(sample("scan.pdf")).unwrap());
    }
}
