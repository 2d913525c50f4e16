//! A typed client for Indico, the event management system.
//!
//! Indico has read APIs but no write API, so writes drive its web forms with a personal token.

// Mechanisms, each written once.
pub mod clocks;
mod error;
mod export;
mod form;
#[doc(hidden)]
pub mod fuzzing;
mod html;
pub mod http;
pub mod ids;
mod lists;
mod owner;
pub mod people;
mod place;
pub mod questions;
pub mod text;
pub mod time;
mod value;
mod workbook;

// The areas of Indico, each with its routes, wire types and quirks.
pub mod abstracts;
pub mod access;
pub mod categories;
pub mod contributions;
pub mod events;
pub mod inspect;
pub mod material;
pub mod minutes;
pub mod papers;
pub mod participants;
pub mod registration;
pub mod reviewing;
pub mod rooms;
pub mod search;
pub mod sessions;
pub mod surveys;
pub mod timetable;
pub mod users;

pub use error::{Code, Error, Result, if_allowed};
pub use form::{Changes, Edit};
pub use http::{Client, Route, confirm};
pub use owner::Owner;
pub use place::Place;
pub use value::{Email, Minutes, Title};
pub(crate) use value::{as_json_string, schema_as};
