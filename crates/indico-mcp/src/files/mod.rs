//! Files on this machine: which may be read, where downloads go, and the child process that parses them.

mod access;
mod child;
mod document;
mod saving;
mod sheet;

pub use access::{FileAccess, LARGEST_FILE, expand_home};
pub use child::run_if_child;
pub use document::{Extract, extract, extract_local};
pub use saving::DownloadFolder;
pub use sheet::read_sheet;
