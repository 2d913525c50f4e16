//! The program against a real Indico, through MCP as an agent would use it. `cargo xtask test` starts the Indico.

// clippy.toml relaxes these for test functions, but not for their helpers.
#![allow(clippy::expect_used, clippy::indexing_slicing, clippy::panic, clippy::string_slice, clippy::unwrap_used)]

#[path = "../common/mod.rs"]
mod common;
mod subcontributions;
mod support;

mod abstracts;
mod access;
mod agendas;
mod audience;
mod calendars;
mod chasing;
mod clocks;
mod contributions;
mod copies;
mod descriptions;
mod doctor;
mod event_previews;
mod events;
mod every_write;
mod exports;
mod finding;
mod generated_agendas;
mod imports;
mod languages;
mod large_events;
mod links;
mod long_meetings;
mod material;
mod meeting_series;
mod minutes;
mod my_day;
mod oauth;
mod once;
mod page_images;
mod paging;
mod papers;
mod participants;
mod pasted_links;
mod people;
mod poster_sessions;
mod previews;
mod programme;
mod question_edits;
mod questions;
mod reading_files;
mod registrants;
mod registration_previews;
mod registrations;
mod reviewing_previews;
mod rich_text;
mod rooms;
mod round_trip;
mod saving;
mod search;
mod sessions;
mod sheet_reading;
mod site_pages;
mod site_rules;
mod surveys;
mod talk_lists;
mod timetable;
mod tokens;
mod undo;
