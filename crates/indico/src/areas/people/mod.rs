//! The people of a contribution, block or event: finding out who they are, and editing their list.

mod directory;
mod link;
mod list;
mod lookup;
mod rules;

pub use directory::Directory;
pub(crate) use link::ListKind;
pub(crate) use list::described;
pub use lookup::LOOK_UP;
pub use rules::Rules;
