//! The program where it needs no Indico: its settings, prompts and help, and mocks of servers that misbehave.

// clippy.toml relaxes these for test functions, but not for their helpers.
#![allow(clippy::expect_used, clippy::indexing_slicing, clippy::panic, clippy::unwrap_used)]

#[path = "../common/mod.rs"]
mod common;

mod arguments;
mod completions;
mod downloads;
mod help;
mod instructions;
mod local_files;
mod oauth;
mod page_images;
mod prompts;
mod service;
mod settings;

/// These tests give the program no cause to connect to it.
const NO_INDICO: &str = "http://127.0.0.1:9";
