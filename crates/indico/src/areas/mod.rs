//! Indico's own areas. Each `mod.rs` names the area's files and has the types that they share. Each file does one job,
//! and opens with the routes that it takes.

pub mod abstracts;
pub mod access;
pub mod categories;
pub mod contents;
pub mod contributions;
pub mod events;
pub mod inspect;
pub mod layout;
pub mod letters;
pub mod links;
pub mod mail;
pub mod material;
pub mod minutes;
pub mod oauth;
pub mod papers;
pub mod people;
pub mod questions;
pub mod registration;
pub mod reminders;
pub mod reversals;
pub mod reviewing;
pub mod rooms;
pub mod search;
pub mod sessions;
pub mod surveys;
pub mod timetable;
pub mod timetable_dialogs;
pub mod tracks;
pub mod users;
