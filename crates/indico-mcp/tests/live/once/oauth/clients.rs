//! The official clients, knowing only the address, and a real browser. Both go through nginx to two replicas.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use lab::ToolResult;

use crate::oauth::browser::{member, query_of};
use crate::oauth::service::Service;
use crate::oauth::{assert_was_done_by, retitling};
use crate::once::clients::{Era, HANDSHAKE, SCRIPTS, STATELESS, python, typescript};
use crate::support::*;

/// The user revokes after the write. The next call fails, and one soon after it leads to a new sign-in.
fn signs_in_writes_and_signs_in_again(client: fn(u8) -> Command, major: u8, Era(mode, protocol): Era) {
    let (service, _nginx) = Service::behind_nginx();
    let mut browser = service.browser();
    let (user, edit) = (browser.user.clone(), retitling(&browser.user));
    let whoami = json!({"name": "indico_whoami", "arguments": {}});
    let write = json!({"name": "indico_update_contribution", "arguments": edit});
    let calls = json!([write, with(&whoami, json!({"pause": true})), whoami, whoami]);
    let plan = json!({"url": service.at("/mcp"), "major": major, "mode": mode, "oauth": true, "calls": calls});
    let mut command = client(major);
    command.arg(plan.to_string()).env("no_proxy", "127.0.0.1").stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut client = command.spawn().unwrap();
    let (mut seen, mut sign_ins) = (Value::Null, 0);
    for line in BufReader::new(client.stdout.take().unwrap()).lines().map(Result::unwrap) {
        let answer = |answer: &str| writeln!(client.stdin.as_ref().unwrap(), "{answer}").unwrap();
        if line.starts_with("http") {
            sign_ins += 1;
            answer(&browser.signs_in(&line));
        } else if line == "paused" {
            lab().sql(&format!("delete from oauth.application_user_links where user_id = {}", user["user_id"]));
            answer("");
        } else {
            seen = serde_json::from_str(&line).unwrap();
        }
    }
    assert!(client.wait().unwrap().success(), "the client's error is printed above");

    assert_eq!((&seen["protocol"], sign_ins), (&json!(protocol), 2));
    assert_was_done_by(&edit, &user);
    let [revoked, last] = [1, 3].map(|call| ToolResult::from(seen["results"][call].clone()));
    assert_mentions(revoked.error(), "sign in again");
    assert_eq!(last.ok()["user"]["user_id"], user["user_id"]);
}

#[test]
fn python_1_signs_in() {
    signs_in_writes_and_signs_in_again(python, 1, HANDSHAKE);
}

#[test]
fn python_2_signs_in_in_both_eras() {
    [HANDSHAKE, STATELESS].into_iter().for_each(|era| signs_in_writes_and_signs_in_again(python, 2, era));
}

#[test]
fn typescript_1_signs_in() {
    signs_in_writes_and_signs_in_again(typescript, 1, HANDSHAKE);
}

#[test]
fn typescript_2_signs_in_in_both_eras() {
    [HANDSHAKE, STATELESS].into_iter().for_each(|era| signs_in_writes_and_signs_in_again(typescript, 2, era));
}

#[test]
fn a_client_in_firefox_signs_in_and_its_name_stays_text() {
    const NAME: &str = r#"</dd><img src=x onerror="alert(1)"> & <b>Claude</b>"#;
    let (service, _nginx) = Service::behind_nginx();
    let user = member();
    let plan = json!({"origin": service.origin, "name": format!("\u{202e}{NAME}"), "user": user});
    let folder = lab::tool("app-host");
    let mut node = Command::new(folder.join("node"));
    node.arg(format!("{SCRIPTS}/sign-in.mjs")).arg(plan.to_string()).current_dir(folder);
    let ran = Ran::from(node.env("FIREFOX", lab::tool("firefox")).output().unwrap());
    let seen: Value = serde_json::from_str(&ran.out).unwrap_or_else(|_| panic!("{}", ran.err));

    let consent = &seen["consent"];
    assert_eq!((&consent["client"], &consent["markup"], &consent["isStyled"]), (&json!(NAME), &json!(0), &json!(true)));
    assert_mentions(&consent["destination"], "this computer (localhost:");
    assert_mentions(&consent["rights"], "change things");
    let [framed, refused] = [0, 1].map(|frame| seen["inFrames"][frame].as_str().unwrap());
    assert!(framed == "ok\n" && refused != framed && !refused.contains("calls itself"), "{}", seen["inFrames"]);
    assert_eq!(query_of(seen["refused"].as_str().unwrap())["error"], "access_denied");
    assert_mentions(&seen["whoami"], user["email"].as_str().unwrap());
}
