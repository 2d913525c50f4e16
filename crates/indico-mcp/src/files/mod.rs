//! Files on this machine: which may be read, where downloads go, and the child process that parses documents.

mod extractor;
mod reach;
mod saving;

pub use extractor::{extract, run_if_child};
pub use reach::{LARGEST_FILE, Reach, expand_home};
pub use saving::Destination;
