//! The people of a contribution, block or event: finding out who they are, and editing their list.
//!
//! - `directory`: fills a form's list, with what one call has learnt
//! - `lookup`: asks Indico who has an address or a name
//! - `list`: applies an edit to a list
//! - `person_link`: one entry of a list
//! - `rules`: what a site and an event allow

mod directory;
mod list;
mod lookup;
mod person_link;
mod rules;

pub use directory::Directory;
pub(crate) use list::described;
pub use lookup::LOOK_UP;
pub(crate) use person_link::ListKind;
pub use rules::Rules;
