//! What a link on a site points to.
//!
//! - `anchor`: the fragments by which an event's page and timetable point into themselves
//! - `kind`: what a link's spelling alone tells
//! - `part`: the session, contribution or file that a link into an event means

mod anchor;
mod kind;
mod part;

pub use kind::{is_document, kind_of};
pub use part::Part;
