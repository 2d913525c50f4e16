//! Files on this machine: which may be read, where downloads go, and the child process that parses them.

mod access;
mod archive;
mod child;
mod document;
mod images;
mod names;
mod received;
mod saving;
mod sheet;
mod spool;

pub use access::{FileAccess, LARGEST_FILE, expand_home};
pub use archive::{Fetching, Tally};
pub use child::run_if_child;
pub use document::{Extract, extract, extract_local};
pub use images::images;
pub use names::FileName;
pub use saving::DownloadFolder;
pub use sheet::{read_list, read_sheet, sheet_bytes};
pub use spool::Spool;
