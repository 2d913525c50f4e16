use std::path::Path;

use crate::{definitions, reference, reference_tables as tables, short_name};

#[track_caller]
fn assert_current(path: &Path, content: &str) {
    if std::fs::read_to_string(path).unwrap_or_default() != content {
        let may_update = std::env::var_os("UPDATE_DOCS").is_some();
        assert!(may_update, "{} is out of date; run `cargo xtask docs`", path.display());
        std::fs::write(path, content).unwrap();
    }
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
    assert_current(&docs.join("internals/endpoints.md"), &reference::endpoints());
    let pages = [
        ("reference/mail-and-undo.md", vec![tables::mail(), tables::undo()]),
        ("reference/settings.md", vec![tables::stored_settings(), tables::toolsets(), tables::serving_options()]),
        ("reference/calls.md", vec![tables::error_codes()]),
        ("reference/agents.md", vec![tables::prompts()]),
    ];
    for (page, generated) in pages {
        let path = docs.join(page);
        assert_current(&path, &tables::put_into(&std::fs::read_to_string(&path).unwrap(), &generated));
    }
}

#[test]
fn the_page_of_settings_has_every_variable_that_is_read() {
    let page = std::fs::read_to_string(lab::repository().join("docs/reference/settings.md")).unwrap();
    let read = tables::found_in_source("runtime", r#""(INDICO_[A-Z_]+)""#);
    let missing: Vec<_> = read.iter().map(|[name]| name).filter(|name| !page.contains(*name)).collect();
    assert!(read.len() > 15 && missing.is_empty(), "{missing:?}");
}
