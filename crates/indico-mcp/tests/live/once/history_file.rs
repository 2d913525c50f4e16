//! The history's file: samples that every later release must open, and what happens when it cannot be used.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use indico_mcp::{KINDS, Kind};
use rusqlite::Connection;

use super::history::{Desk, undoing};
use crate::support::*;

fn samples() -> Vec<PathBuf> {
    let files = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored").read_dir().unwrap();
    files.map(|file| file.unwrap().path()).filter(|path| path.extension().unwrap() == "sqlite3").collect()
}

fn rows<T: for<'a> TryFrom<&'a rusqlite::Row<'a>, Error = rusqlite::Error>>(file: &Path, query: &str) -> Vec<T> {
    let database = Connection::open(file).unwrap();
    database.prepare(query).unwrap().query_map([], |row| row.try_into()).unwrap().map(Result::unwrap).collect()
}

/// Whether `read` has every value of `stored`. A later release may add fields.
fn has_all_of(read: &Value, stored: &Value) -> bool {
    match stored {
        Value::Object(fields) => fields.iter().all(|(key, value)| has_all_of(&read[key], value)),
        Value::Array(items) => items.iter().enumerate().all(|(position, item)| has_all_of(&read[position], item)),
        _ => read == stored,
    }
}

#[test]
fn every_sample_opens_whole_and_every_kind_of_record_is_in_one() {
    let mut kinds = BTreeSet::new();
    for sample in samples() {
        let desk = Desk::new();
        std::fs::create_dir(desk.folder()).unwrap();
        std::fs::copy(&sample, desk.file()).unwrap();
        let adopt = "update changes set site = ?1 || '/', owner = 'user ' || ?2, time = unixepoch()";
        Connection::open(desk.file()).unwrap().execute(adopt, (lab().url(), desk.scene["organiser"].as_i64())).unwrap();
        let changes: Vec<(String, String)> = rows(&desk.file(), "select id, tool from changes order by number desc");
        let files: Vec<(i64, Vec<u8>)> = rows(&desk.file(), "select id, content from files");

        let listed = desk.agent(&[]).all("list_my_changes", json!({}), "changes");
        let shown = listed.as_array().unwrap().iter().map(|row| [&row["change_id"], &row["tool"]]);
        assert_eq!(json!(shown.collect::<Vec<_>>()), json!(changes), "{}", sample.display());
        assert_eq!(rows::<(i64, Vec<u8>)>(&desk.file(), "select id, content from files"), files);
        for (kind, data) in rows::<(String, String)>(&desk.file(), "select kind, data from lines where kind not null") {
            let data = serde_json::from_str(&data).unwrap();
            let read = (Kind::named(&kind).unwrap().rewrite)(&data).unwrap();
            assert!(has_all_of(&read, &data), "{kind} {data} is read as {read}");
            kinds.insert(kind);
        }
    }
    let missing: Vec<_> = KINDS.iter().map(|kind| kind.name).filter(|name| !kinds.contains(*name)).collect();
    assert!(missing.is_empty(), "add a sample with {missing:?}; see docs/internals/development.md");
}

/// The write succeeds and says why it cannot be undone, as its preview does, and the history's tools fail with `code`.
#[track_caller]
fn assert_writes_without_history(desk: &Desk, code: &str, cause: &str) {
    let mut agent = desk.agent(&[]);
    let preview = agent.ok("update_session", with(&desk.renaming("Lichens"), json!({"dry_run": true})));
    let result = agent.ok("update_session", desk.renaming("Lichens"));
    assert_eq!((desk.title(), &result["changed"]["title"]["to"]), (json!("Lichens"), &json!("Lichens")));
    for said in [preview, result] {
        assert!(said["change_id"].is_null() && said["can_undo"].is_null() && said["warnings"].is_array(), "{said}");
        assert_mentions_all(&said["cannot_undo"], &[cause, "history.sqlite3"]);
    }
    assert_mentions(agent.fails("list_my_changes", json!({}), code), cause);
    assert_mentions(agent.fails("undo", json!({"change_id": "c1"}), code), cause);
}

#[test]
fn a_newer_history_is_refused_and_left_as_it_is() {
    let desk = Desk::new();
    desk.person().gets(&desk.rename_line("Algae"));
    Connection::open(desk.file())
        .unwrap()
        .execute_batch("update changes set time = 0; pragma user_version = 99")
        .unwrap();
    let before = std::fs::read(desk.file()).unwrap();
    assert_writes_without_history(&desk, "unsupported", "format 99");
    assert!(std::fs::read(desk.file()).unwrap() == before);
    assert_eq!(rows::<(i64,)>(&desk.file(), "select count(*) from changes"), [(1,)]);
}

#[test]
fn a_damaged_history_is_left_for_its_user_to_move() {
    let (desk, damage) = (Desk::new(), "Not a database. ".repeat(1000));
    std::fs::create_dir(desk.folder()).unwrap();
    std::fs::write(desk.file(), &damage).unwrap();
    assert_writes_without_history(&desk, "unavailable", "not a database");
    assert!(std::fs::read_to_string(desk.file()).unwrap() == damage);

    std::fs::remove_file(desk.file()).unwrap();
    let mut agent = desk.agent(&[]);
    let result = agent.ok("update_session", desk.renaming("Algae"));
    agent.ok("undo", undoing(&result));
    assert_eq!(desk.title(), "Lichens");
}

#[test]
fn a_folder_that_cannot_be_made_costs_only_the_history() {
    let desk = Desk::new();
    std::fs::write(desk.folder(), "").unwrap();
    assert_writes_without_history(&desk, "unavailable", "cannot be used");
}

/// The system refuses to let a file grow past a size, which is raised until the whole call fits.
#[test]
fn a_disk_that_fills_up_at_any_moment_never_changes_the_outcome() {
    let desk = Desk::new();
    let (mut unfinished, mut title) = (0, "Mosses".to_owned());
    for blocks in (0..1000).step_by(24) {
        _ = std::fs::remove_dir_all(desk.folder());
        let folder = desk.folder();
        let settings = [
            ("INDICO_URL", lab().url()),
            ("INDICO_TOKEN", desk.token()),
            ("INDICO_DATA_DIR", folder.to_str().unwrap()),
        ];
        let new_title = format!("Title {blocks}");
        let script = format!("ulimit -f {blocks}; exec \"$0\" {}", desk.rename_line(&new_title));
        let ran = Ran::from(lab::program("sh", &settings).args(["-c", &script, PROGRAM]).output().unwrap());
        assert_eq!((ran.code, desk.title()), (Some(0), json!(new_title)), "at {blocks} blocks: {}", ran.err);
        let result: Value = serde_json::from_str(&ran.out).unwrap();
        assert_eq!(result["changed"]["title"], json!({"from": title, "to": new_title}));
        assert_ne!(result["change_id"].is_string(), result["cannot_undo"].is_string(), "{result}");
        if result["change_id"].is_string() {
            desk.agent(&[]).ok("undo", undoing(&result));
            assert_eq!(desk.title(), title);
            return assert!(unfinished > 0, "the disk never filled during the write");
        }
        unfinished += desk.person().gets("list-my-changes")["changes"].as_array().unwrap().len();
        title = new_title;
    }
    panic!("the call never fitted");
}
