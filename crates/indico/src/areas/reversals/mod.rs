//! Undoing those writes to contributions and sessions whose checks reach into other areas. Their records are stored
//! by the areas that write.

mod attached;
mod bookings;
mod edited;
mod removals;
mod submitters;
mod unconfirmed;

pub use attached::{ATTACHED, Attached, attached_to};
pub use bookings::BookedBlocks;
pub use removals::{REMOVE, Removals};
