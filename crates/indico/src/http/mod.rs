//! Requests to Indico: where they may go, who they are from, and what a failure means.

mod absence;
mod client;
mod confirm;
mod download;
mod failure;
mod journal;
mod keyed;
pub(crate) mod list_filter;
mod offset_memory;
mod reply;
mod request;
mod rights;
mod route;
mod route_rights;
mod side_by_side;
mod site;
mod upload;
mod writer;

pub(crate) use absence::draft_programme;
pub use client::{Client, Progress, ProgressListener};
pub use confirm::{confirm, is_gone, only_new};
pub use download::Download;
pub(crate) use failure::{EXPORT_SCOPE, READ_SCOPE, WRITE_SCOPE};
pub(crate) use journal::SharedRecord;
pub use journal::{Journal, KeptFile, Line};
pub(crate) use offset_memory::{KnownOffsets, OffsetMemory};
pub(crate) use reply::{Reply, WebSession};
pub(crate) use request::Request;
pub use rights::Right;
pub use route::{Route, Verb};
pub(crate) use route::{Segment, Target, decoded};
pub use side_by_side::until_failure;
pub use site::{REQUESTS_PER_TOKEN, Site, Token};
pub use upload::Upload;
pub(crate) use upload::{TextFile, alphanumerics, temporary_file_error};
pub use writer::Writer;
