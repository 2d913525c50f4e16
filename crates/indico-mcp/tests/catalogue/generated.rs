use std::path::Path;

use crate::{definitions, reference, short_name};

#[track_caller]
fn assert_current(path: &Path, content: &str) {
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, content).unwrap();
    }
    let committed = std::fs::read_to_string(path).unwrap_or_default();
    assert!(committed == content, "{} is out of date; run `cargo xtask docs`", path.display());
}

#[test]
fn every_definition_matches_its_snapshot() {
    insta::with_settings!({prepend_module_to_snapshot => false, omit_expression => true}, {
        for definition in definitions("all") {
            insta::assert_snapshot!(short_name(&definition), format!("{definition:#}"));
        }
    });
}

#[test]
fn every_snapshot_has_a_tool() {
    let definitions = definitions("all");
    for file in Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/catalogue/snapshots").read_dir().unwrap() {
        let name = file.unwrap().file_name().into_string().unwrap();
        let has_tool = definitions.iter().any(|tool| name.split('.').next() == Some(short_name(tool)));
        assert!(has_tool, "the snapshot {name} has no tool; delete it");
    }
}

#[test]
fn the_reference_pages_match_the_code() {
    let docs = lab::repository().join("docs");
    assert_current(&docs.join("tools.md"), &reference::tools());
    assert_current(&docs.join("endpoints.md"), &reference::endpoints());
    let undo = docs.join("undo.md");
    assert_current(&undo, &reference::with_undo_table(&std::fs::read_to_string(&undo).unwrap()));
    let settings = docs.join("settings.md");
    assert_current(&settings, &reference::with_toolset_table(&std::fs::read_to_string(&settings).unwrap()));
    let safety = docs.join("safety.md");
    assert_current(&safety, &reference::with_mail_table(&std::fs::read_to_string(&safety).unwrap()));
}
