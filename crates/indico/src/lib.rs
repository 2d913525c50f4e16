//! A typed client for Indico, the event management system.
//!
//! Indico has read APIs but no write API, so writes drive its web forms with a personal token. Reading takes a
//! [`Client`], and writing a [`Writer`].

mod areas;
mod export;
mod form;
#[doc(hidden)]
pub mod fuzzing;
mod html;
pub mod http;
mod markdown;
mod owner;
pub mod undo;
mod wire;
mod workbook;

pub use areas::*;
pub use form::{Edit, FieldEdits};
pub use http::{Client, Right, Route, Writer, confirm};
pub use owner::Owner;
