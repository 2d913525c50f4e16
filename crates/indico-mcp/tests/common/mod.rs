//! What the offline and the live tests share. None of it needs Indico.

#![allow(dead_code, reason = "each test target uses a part")]

mod agent;
pub mod connections;
pub mod manual;
mod terminal;

pub use agent::Agent;
pub use serde_json::{Value, json};
pub use terminal::{Person, Ran};

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_indico-mcp");

/// A file of the documents crate's samples.
pub fn sample(name: &str) -> std::path::PathBuf {
    lab::repository().join("crates/documents/samples").join(name)
}

/// One field of each item in a list.
pub fn each(list: &Value, key: &str) -> Value {
    list.as_array().unwrap_or_else(|| panic!("not a list: {list}")).iter().map(|item| item[key].clone()).collect()
}

/// `base` with more keys.
pub fn with(base: &Value, more: Value) -> Value {
    let mut merged = base.clone();
    merged.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    merged
}

#[track_caller]
pub fn assert_mentions(text: impl ToString, words: &str) {
    let text = text.to_string();
    assert!(text.contains(words), "{words:?} is not in {text}");
}

/// For a message that has to name several things.
#[track_caller]
pub fn assert_mentions_all(text: impl ToString, named: &[&str]) {
    let text = text.to_string();
    for words in named {
        assert_mentions(&text, words);
    }
}

/// The name under which others reach a server over HTTP.
pub const PUBLIC_NAME: &str = "mcp.example.org";

pub const OAUTH_KEY: &str = "qX170n0AR2+3clipRKXbA8LKNMS2bWmQK4ne1IzKhMo=";
