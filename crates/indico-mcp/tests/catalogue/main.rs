//! Rules that hold for every tool, and the files that are generated from the catalogue.
//!
//! `cargo xtask docs` rewrites the generated files; any other run fails if they differ.

// clippy.toml relaxes these for test functions, but not for their helpers.
#![allow(clippy::expect_used, clippy::indexing_slicing, clippy::panic, clippy::unwrap_used)]

macro_rules! tests_of_cases {
    ($($names:tt)*) => {};
}

#[path = "../cases/mod.rs"]
mod cases;
mod generated;
mod lengths;
mod links;
#[allow(dead_code, reason = "the live tests run the blocks")]
#[path = "../common/manual.rs"]
mod manual;
mod python_server;
mod reference;
mod reference_tables;
mod rules;
mod table;

use serde_json::Value;

/// Nothing listens there, so listing tools provably asks nothing of Indico.
const NO_INDICO: (&str, &str) = ("INDICO_URL", "http://127.0.0.1:9");

const OPEN_GATES: &[(&str, &str)] =
    &[("INDICO_ALLOW_DELETE", "1"), ("INDICO_UPLOAD_DIR", "."), ("INDICO_DOWNLOAD_DIR", env!("CARGO_TARGET_TMPDIR"))];

fn start(settings: &[(&str, &str)]) -> lab::Mcp {
    lab::Mcp::start(env!("CARGO_BIN_EXE_indico-mcp"), &[&[NO_INDICO], settings].concat())
}

/// The definitions of a selection of toolsets, with every gate open.
fn definitions(toolsets: &str) -> Vec<Value> {
    start(&[OPEN_GATES, &[("INDICO_TOOLSETS", toolsets)]].concat()).list_tools()
}

fn short_name(definition: &Value) -> &str {
    definition["name"].as_str().unwrap().strip_prefix("indico_").unwrap()
}
