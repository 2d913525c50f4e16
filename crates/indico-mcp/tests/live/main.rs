//! The program against a real Indico, through MCP as an agent would use it. `cargo xtask test` starts the Indico.

// clippy.toml relaxes these for test functions, but not for their helpers.
#![allow(clippy::expect_used, clippy::indexing_slicing, clippy::panic, clippy::string_slice, clippy::unwrap_used)]

mod support;
mod terminal;

mod abstracts;
mod access;
mod agendas;
mod audience;
mod clocks;
mod command_line;
mod command_line_help;
mod conformance;
mod contributions;
mod copies;
mod descriptions;
mod doctor;
mod downloads;
mod events;
mod finding;
mod generated_agendas;
mod languages;
mod limits;
mod long_meetings;
mod manual;
mod material;
mod minutes;
mod network;
mod page;
mod paging;
mod papers;
mod participants;
mod people;
mod programme;
mod prompts;
mod reading_files;
mod registrations;
mod replicas;
mod rich_text;
mod rooms;
mod search;
mod service;
mod sessions;
mod settings;
mod site_rules;
mod surveys;
mod timetable;
mod tls;
mod write_faults;
