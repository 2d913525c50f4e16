//! Every case of the table, on pages that were saved from each tested Indico. These tests need no Indico.
//!
//! `cargo xtask pages` saves the pages again, by running these tests with `SAVE_PAGES` set.

// clippy.toml relaxes these for test functions, but not for their helpers.
#![allow(clippy::expect_used, clippy::indexing_slicing, clippy::panic, clippy::unwrap_used)]

macro_rules! tests_of_cases {
    (reading: $($read:ident)*; writing: $($write:ident)*) => {
        mod saved {
            $(#[test] fn $read() { crate::check(&super::$read()) })*
            $(#[test] fn $write() { crate::check(&super::$write()) })*
        }
    };
}

#[path = "../cases/mod.rs"]
mod cases;
mod pages;
mod replaying;
mod transcript;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use lab::Player;

use cases::Case;
use transcript::Transcript;

/// The newest first.
const VERSIONS: [&str; 2] = ["3.3.14", "3.3.6"];

fn folder(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/saved").join(name)
}

fn check(case: &Case) {
    if std::env::var_os("SAVE_PAGES").is_some() {
        return pages::save(case);
    }
    let [newest, older @ ..] = VERSIONS.map(|version| {
        let saved = pages::load(case, version);
        Transcript::take(case, &saved.occasion, &Player::of(saved.recording), "indp_saved")
    });
    let settings = {
        let mut settings = insta::Settings::clone_current();
        settings.set_prepend_module_to_snapshot(false);
        settings.set_omit_expression(true);
        settings
    };
    settings.bind(|| {
        insta::assert_snapshot!(case.name, newest.beside(&older, |transcript| &transcript.call));
        if !newest.preview.is_empty() {
            let name = format!("{}.preview", case.name);
            insta::assert_snapshot!(name, newest.beside(&older, |transcript| &transcript.preview));
        }
    });
}

#[test]
fn every_saved_file_has_a_case() {
    let names: BTreeSet<_> = cases::reading().iter().chain(&cases::writing()).map(|case| case.name).collect();
    for file in ["pages", "snapshots"].iter().flat_map(|name| folder(name).read_dir().unwrap()) {
        let name = file.unwrap().file_name().into_string().unwrap();
        assert!(names.contains(name.split('.').next().unwrap()), "{name} has no case; delete it");
    }
}
