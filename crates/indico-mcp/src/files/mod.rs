//! Files on this machine: which may be read, where downloads go, and the child process that parses them.

mod child;
mod document;
mod reach;
mod saving;
mod sheet;

pub use child::run_if_child;
pub use document::extract;
pub use reach::{LARGEST_FILE, Reach, expand_home};
pub use saving::Destination;
pub use sheet::read_sheet;
