//! Undoing those writes to contributions and sessions whose checks reach into other areas. Their records are stored
//! by the areas that write.
//!
//! - `attached`: all that hangs on a contribution or session, and would go with it
//! - `bookings`: the blocks that rooms are booked for
//! - `edited`: a contribution's form, and who regains access by it
//! - `removals`: deleting what a change made, if it is untouched
//! - `submitters`: rights that a list of people took away
//! - `unconfirmed`: finding what was made by a write whose reply was never seen

mod attached;
mod bookings;
mod edited;
mod removals;
mod submitters;
mod unconfirmed;

pub use attached::{ATTACHED, Attached, attached_to};
pub use bookings::BookedBlocks;
pub use removals::{REMOVE, Removals};
