//! Downloads from servers that behave as the lab's Indico does not: object storage, a gateway, a broken line.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::mpsc::{Receiver, channel};

use tempfile::TempDir;

use crate::common::*;

/// Answers every request alike. Gives its address, and the head of each request in lower case.
fn server(status_and_headers: &str, body: &str) -> (String, Receiver<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    let reply = format!("HTTP/1.1 {status_and_headers}\r\nConnection: close\r\n\r\n{body}");
    let (sender, heads) = channel();
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let head: String =
                BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
            _ = sender.send(head.to_lowercase());
            _ = stream.write_all(reply.as_bytes());
        }
    });
    (address, heads)
}

fn agent_of(indico: &str, folder: &TempDir) -> (Agent, Value) {
    let settings = [("INDICO_TOKEN", "indp_invented"), ("INDICO_DOWNLOAD_DIR", folder.path().to_str().unwrap())];
    (Agent::at(indico, &settings), json!({"url": format!("{indico}/event/1/papers/2/files/3-paper.txt")}))
}

#[test]
fn a_redirect_to_object_storage_is_followed_without_token_or_cookie() {
    let (storage, at_storage) = server("200 OK", "The paper");
    let (indico, at_indico) =
        server(&format!("302 Found\r\nSet-Cookie: indico_session=a\r\nLocation: {storage}/bucket?signature=1"), "");
    let (mut agent, file) = agent_of(&indico, &TempDir::new().unwrap());
    let read = agent.ok("read_material", file);
    assert_eq!((&read["title"], &read["pages"][0]["text"]), (&json!("paper.txt"), &json!("The paper")));
    assert_mentions(at_indico.recv().unwrap(), "bearer indp_invented");
    let head = at_storage.recv().unwrap();
    assert!(head.contains("signature=1") && !head.contains("authorization") && !head.contains("cookie"), "{head}");
}

#[test]
fn a_sign_in_page_or_half_a_file_is_neither_read_nor_kept() {
    let (gateway, _) = server("200 OK\r\nContent-Type: text/html", "<html>Sign in</html>");
    let (storage, _) = server("403 Forbidden", "<Error/>");
    let redirecting = |to: &str| server(&format!("302 Found\r\nLocation: {to}/?signature=1"), "").0;
    let file = |length: &str, body| {
        server(&format!("200 OK\r\nContent-Disposition: inline; filename=paper.txt\r\nContent-Length: {length}"), body)
            .0
    };
    for (indico, code, words) in [
        (redirecting(&gateway), "unavailable", "sign-in"),
        (gateway, "unavailable", "sign-in"),
        (server("200 OK\r\nContent-Type: application/json", "{}").0, "unavailable", "sign-in"),
        (redirecting("/login"), "auth", "token"),
        (redirecting(&storage), "unavailable", "403"),
        (file("999", "The start"), "unavailable", "9 bytes"),
        (file("2000000000", ""), "too_large", "limit"),
    ] {
        let folder = TempDir::new().unwrap();
        let (mut agent, file) = agent_of(&indico, &folder);
        for save in [false, true] {
            let message = agent.fails("read_material", with(&file, json!({"save": save})), code);
            assert!(message.contains(words) && !message.contains("signature"), "{message}");
        }
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    }
}
