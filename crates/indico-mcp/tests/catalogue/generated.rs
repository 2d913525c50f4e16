use std::path::Path;

use crate::{definitions, reference, short_name};

fn is_updating() -> bool {
    std::env::var_os("UPDATE_DOCS").is_some()
}

#[track_caller]
fn assert_current(path: &Path, content: &str) {
    if is_updating() {
        std::fs::write(path, content).unwrap();
    }
    let committed = std::fs::read_to_string(path).unwrap_or_default();
    assert!(committed == content, "{} is out of date; run `cargo xtask docs`", path.display());
}

#[test]
fn every_definition_matches_its_snapshot() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/catalogue/snapshots");
    if is_updating() {
        _ = std::fs::remove_dir_all(&folder);
        std::fs::create_dir(&folder).unwrap();
    }
    let definitions = definitions("all");
    for definition in &definitions {
        assert_current(&folder.join(format!("{}.json", short_name(definition))), &format!("{definition:#}\n"));
    }
    assert_eq!(folder.read_dir().unwrap().count(), definitions.len(), "a snapshot has no tool");
}

#[test]
fn the_reference_pages_match_the_code() {
    let docs = lab::repository().join("docs");
    assert_current(&docs.join("tools.md"), &reference::tools());
    assert_current(&docs.join("endpoints.md"), &reference::endpoints());
}
