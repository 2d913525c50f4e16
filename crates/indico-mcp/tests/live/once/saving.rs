//! Saving material where names, the folder, the manifest or the connection are against it.

use std::os::unix::fs::symlink;

use lab::{Fault, Proxy, Sighting};

use crate::saving::{Downloads, MANIFEST, counts, downloads_by, file, id_of, replace};
use crate::support::*;

const PEAT: &str = "2027-05-03 Bogs/Peat";

/// Each file's text is its letter.
fn bogs(letters: &str) -> Value {
    let files: Vec<_> = letters.chars().map(|letter| file(&format!("{letter}.txt"), &letter.to_string())).collect();
    lab().fixture("event", json!({"title": "Bogs", "entries": [{"title": "Peat", "files": files}]}))
}

fn proxy_with(letter: char, fault: Fault) -> Proxy {
    let proxy = Proxy::start(lab().url());
    let route = format!("GET /event/#/contributions/#/attachments/#/#/{letter}.txt");
    proxy.arm(vec![(Sighting { route, nth: 0 }, fault)]);
    proxy
}

fn wait_for(folder: &Downloads, names: &[&str]) {
    let is_there = |name: &&str| folder.path.join(PEAT).join(name).exists();
    let pause = |_| std::thread::sleep(std::time::Duration::from_millis(20));
    assert!((0..6000).map(pause).any(|()| names.iter().all(is_there)), "{names:?} never came");
}

#[test]
fn no_name_leads_out_of_the_folder_or_onto_another_file() {
    let long = "語".repeat(300);
    let titles = ["..", "../../up", "/etc", "CON", "Müller", "mu\u{308}ller", "\u{202e}txt", &long, "notes.txt"];
    let talks = titles.map(|title| json!({"title": title, "files": [file("x.txt", title)]}));
    let names = ["Notes.txt", "notes.txt", "nul.txt", "evil.txt"].map(|name| file(name, name));
    let event = lab().fixture("event", json!({"title": "../..", "entries": talks, "files": names}));
    let evil = &event["files"]["evil.txt"]["attachment_id"];
    lab().sql(&format!("update attachments.files set filename = '..\\..\\.evil' where attachment_id = {evil}"));
    let folder = Downloads::new();
    let result = folder.agent_with(&[]).ok("download_material", id_of(&event));
    assert_eq!(counts(&result), json!([13, 0, 0]), "{result}");
    let files = folder.files();
    let paths = files.as_object().unwrap().keys().map(|path| path.strip_prefix("2027-05-03 .._/").unwrap());
    let expected = format!(
        "CON_/x.txt|Müller/x.txt|Notes.txt|Untitled/x.txt|etc/x.txt|evil|müller (2)/x.txt|notes (2).txt|\
         notes.txt (2)/x.txt|nul_.txt|txt/x.txt|up/x.txt|{}/x.txt",
        "語".repeat(26)
    );
    assert_eq!(paths.collect::<Vec<_>>().join("|"), expected);
    assert_eq!(folder.outside.path().read_dir().unwrap().count(), 1);
}

#[test]
fn no_symbolic_link_is_written_through() {
    let (event, folder) = (bogs("ab"), Downloads::new());
    let elsewhere = folder.outside.path().join("elsewhere");
    std::fs::create_dir_all(&elsewhere).unwrap();
    std::fs::write(elsewhere.join("a.txt"), "a").unwrap();
    symlink(&elsewhere, folder.path.join("2027-05-03 Bogs")).unwrap();
    symlink(elsewhere.join("a.txt"), folder.path.join(MANIFEST)).unwrap();
    let peat = folder.path.join("2027-05-03 Bogs (2)/Peat");
    std::fs::create_dir_all(&peat).unwrap();
    symlink(elsewhere.join("b.txt"), peat.join("b.txt")).unwrap();
    let mut agent = folder.agent_with(&[]);
    agent.ok("download_material", id_of(&event));
    assert_eq!(
        folder.files(),
        json!({"2027-05-03 Bogs (2)/Peat/a.txt": "a", "2027-05-03 Bogs (2)/Peat/b (2).txt": "b"})
    );

    std::fs::remove_dir_all(&peat).unwrap();
    symlink(&elsewhere, &peat).unwrap();
    replace(&event, "a.txt", "a.txt", "new");
    assert_eq!(agent.ok("download_material", id_of(&event))["failed"], 2);
    assert_eq!(elsewhere.read_dir().unwrap().count(), 1);
    assert_eq!(std::fs::read_to_string(elsewhere.join("a.txt")).unwrap(), "a");
}

#[test]
fn a_damaged_manifest_is_set_aside_and_leads_nowhere() {
    let (event, user) = (bogs("a"), account("Rhea Reader"));
    let token = user["token"].as_str().unwrap();
    let first = Downloads::new();
    first.agent(token).ok("download_material", id_of(&event));
    let sound = first.manifest().to_string();
    replace(&event, "a.txt", "a.txt", "new");
    let pointing_to = |path: &str| sound.replace(&format!("{PEAT}/a.txt"), path);
    for damaged in [
        pointing_to("../a.txt"),
        pointing_to(&format!("{PEAT}/../../../a.txt")),
        pointing_to("OUTSIDE/a.txt"),
        pointing_to("own.txt"),
        sound.replace(PEAT, ".."),
        sound[..sound.len() / 2].to_owned(),
    ] {
        let folder = Downloads::new();
        let damaged = damaged.replace("OUTSIDE", folder.outside.path().to_str().unwrap());
        [("../a.txt", "a"), ("own.txt", "a"), (MANIFEST, &damaged)]
            .iter()
            .for_each(|(path, text)| folder.write(path, text));
        assert_mentions(&folder.agent(token).ok("download_material", id_of(&event))["warnings"], "damaged");
        let expected = json!({format!("{PEAT}/a.txt"): "new", "own.txt": "a", "indico-manifest.damaged.json": damaged});
        assert_eq!(folder.files(), expected);
        assert_eq!(std::fs::read_to_string(folder.outside.path().join("a.txt")).unwrap(), "a");
    }
    first.write(MANIFEST, r#"{"version": 2}"#);
    assert_mentions(first.agent(token).fails("download_material", id_of(&event), "unsupported"), "later release");
    assert_eq!(first.manifest(), json!({"version": 2}));
}

#[test]
fn the_first_releases_manifest_is_understood_and_keeps_what_another_site_put_in_it() {
    let sample = include_str!("../../stored/manifest-1.json");
    let files = [file("slides.txt", "newer"), file("notes.txt", "two")];
    let talks = [json!({"title": "Cooling", "files": files})];
    let event =
        lab().fixture("event", json!({"title": "Tracker meeting", "start": "2026-03-03T09:00", "entries": talks}));
    let real = [
        ("https://indico.example.org", lab().url().to_owned()),
        ("7001", event["event_id"].to_string()),
        ("7002", event["talks"]["Cooling"]["contribution_id"].to_string()),
        ("7003", event["files"]["slides.txt"]["attachment_id"].to_string()),
        ("7004", event["files"]["notes.txt"]["attachment_id"].to_string()),
    ];
    let run = |real: &[(&str, String)]| {
        let manifest = real.iter().rev().fold(sample.to_owned(), |text, (shown, real)| text.replace(shown, real));
        let folder = Downloads::new();
        folder.write(MANIFEST, &manifest);
        folder.write("2026-03-03 Tracker meeting/Cooling/slides.txt", "one");
        folder.write("2026-03-03 Tracker meeting/Cooling/Backup/notes.txt", "two");
        let result = folder.agent_with(&[]).ok("download_material", id_of(&event));
        (counts(&result), serde_json::from_str::<Value>(&manifest).unwrap(), folder)
    };
    let (counted, _, folder) = run(&real);
    assert_eq!((counted, json!(folder.texts())), (json!([0, 1, 1]), json!(["newer", "two"])));
    let (counted, before, folder) = run(&real[1..]);
    assert_eq!((counted, json!(folder.texts())), (json!([2, 0, 0]), json!(["newer", "one", "two", "two"])));
    assert_eq!(json!(folder.manifest()["folders"].as_array().unwrap()[..2]), before["folders"]);
}

#[test]
fn a_file_that_fails_costs_only_itself_and_the_exit_status() {
    let (event, folder, proxy) = (bogs("abcdef"), Downloads::new(), proxy_with('b', Fault::status(200)));
    let damaged = &event["files"]["e.txt"]["attachment_id"];
    lab().sql(&format!("update attachments.files set md5 = md5('other') where attachment_id = {damaged}"));
    let person = Person::manager().with("INDICO_URL", proxy.url()).with("INDICO_TIME_BUDGET", "0.001");
    let ran = person.inside(&folder.path).runs(&format!("download-material {}", event["event_id"]));
    let result: Value = serde_json::from_str(&ran.out).unwrap();
    assert_eq!((ran.code, &result["failed"]), (Some(1), &json!(2)));
    assert_mentions_all(&result["failures"], &["b.txt", "sign-in", "e.txt", "checksum"]);
    assert_eq!(folder.texts(), ["a", "c", "d", "f"]);
}

#[test]
fn after_a_killed_run_only_the_rest_is_fetched_though_the_talk_was_renamed() {
    let (event, user, folder) = (bogs("abc"), account("Rhea Reader"), Downloads::new());
    let (token, proxy) = (user["token"].as_str().unwrap(), proxy_with('b', Fault::Stall));
    let settings = [("INDICO_URL", proxy.url()), ("INDICO_TOKEN", token)];
    let mut killed = folder.agent_with(&settings);
    killed.begin("download_material", &id_of(&event));
    proxy.wait_until_stalled(1);
    wait_for(&folder, &["a.txt", "c.txt"]);
    killed.mcp.kill();
    proxy.arm(Vec::new());
    folder.write(".indico-saving/.half.part", "ha");
    lab().sql(&format!("update events.contributions set title = 'Moss' where event_id = {}", event["event_id"]));
    assert_eq!(counts(&folder.agent_with(&settings).ok("download_material", id_of(&event))), json!([1, 0, 2]));
    assert_eq!(folder.files(), Value::from_iter(["a", "b", "c"].map(|it| (format!("{PEAT}/{it}.txt"), it))));
    assert_eq!(downloads_by(token), 3);
}

#[test]
fn a_cancelled_run_frees_the_folder_and_has_noted_what_it_saved() {
    let (event, folder, proxy) = (bogs("ab"), Downloads::new(), proxy_with('b', Fault::Stall));
    let mut agent = folder.agent_with(&[("INDICO_URL", proxy.url())]);
    let call = agent.begin("download_material", &id_of(&event));
    proxy.wait_until_stalled(1);
    wait_for(&folder, &["a.txt"]);
    agent.cancel(call);
    replace(&event, "a.txt", "a.txt", "new");
    assert_eq!(counts(&agent.ok("download_material", id_of(&event))), json!([1, 1, 0]));
    assert_eq!(folder.texts(), ["b", "new"]);
}

#[test]
fn a_download_that_outlasts_the_call_goes_on_and_other_runs_wait_for_it() {
    let (event, other, folder, proxy) = (bogs("ab"), bogs("cd"), Downloads::new(), proxy_with('b', Fault::Stall));
    let mut agent = folder.agent_with(&[("INDICO_URL", proxy.url()), ("INDICO_TIME_BUDGET", "0.05")]);
    let first = agent.ok("download_material", id_of(&event));
    assert!(first["left"].as_u64() >= Some(1), "{first}");
    let again = |result: &Value| with(&id_of(&event), json!({"cursor": result["next_cursor"]}));
    let second = agent.ok("download_material", again(&first));
    assert_mentions(&second["warnings"], "under way");
    let mut waiting = folder.agent_with(&[]);
    let call = waiting.begin("download_material", &id_of(&other));
    proxy.release();
    assert_eq!(counts(&waiting.mcp.response(call)["result"]["structuredContent"]), json!([2, 0, 0]));
    assert_eq!(counts(&agent.ok("download_material", again(&second))), json!([0, 0, 2]));
    assert_eq!(proxy.seen().iter().filter(|request| request.route.ends_with(".txt")).count(), 2);
    let manifest = folder.manifest();
    let files = manifest["folders"].as_array().unwrap().iter().filter_map(|it| it["files"].as_array()).flatten();
    assert_eq!((files.count(), json!(folder.texts())), (4, json!(["a", "b", "c", "d"])));
}

#[test]
fn progress_counts_the_files() {
    let (event, folder) = (bogs("abc"), Downloads::new());
    let mut agent = folder.agent_with(&[]);
    let call = json!({"name": "indico_download_material", "arguments": id_of(&event), "_meta": {"progressToken": 1}});
    agent.mcp.request("tools/call", call);
    let reports: Value = agent.mcp.take_messages().iter().map(|message| message["params"].clone()).collect();
    assert_eq!(each(&reports, "message"), json!(["1 of 3 files", "2 of 3 files", "3 of 3 files"]));
}
