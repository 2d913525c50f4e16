//! What a link on a site points to.

mod anchor;
mod kind;
mod part;

pub use kind::{is_document, kind_of};
pub use part::LinkedPart;
