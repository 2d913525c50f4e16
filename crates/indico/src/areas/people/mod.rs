//! The people of a contribution, block or event: finding out who they are, and editing their list.
//!
//! - `directory`: fills a form's list, with what one call has learnt
//! - `event_persons`: all of an event's people
//! - `lookup`: asks Indico who has an address or a name
//! - `list`: applies an edit to a list
//! - `listed`: an entry as records keep it
//! - `new_list`: a list that is ready for its form
//! - `person_link`: one entry of a list
//! - `restore`: takes an edit of a list back
//! - `rules`: what a site and an event allow
//! - `submitters`: the right that a list takes from those who join it
//! - `unused`: people who are on no list

mod directory;
mod event_persons;
mod list;
mod listed;
mod lookup;
mod new_list;
mod person_link;
mod restore;
mod rules;
mod submitters;
mod unused;

pub use directory::Directory;
pub use event_persons::{EVENT_PERSONS, EventPerson, event_persons};
pub(crate) use list::described;
pub(crate) use listed::{ListedPerson, is_as_made, new_person_ids};
pub use lookup::LOOK_UP;
pub(crate) use new_list::NewList;
pub(crate) use person_link::ListKind;
pub(crate) use restore::Restored;
pub use restore::{ListEdits, RESTORE};
pub use rules::Rules;
pub(crate) use submitters::SUBMIT;
pub use submitters::{KEEP_SUBMITTERS, SubmittersJoined, keeping_submitters};
pub(crate) use unused::{FORGET, forget};
