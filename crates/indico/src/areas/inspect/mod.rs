//! What a site and a token can do, found out without changing anything.

mod address;
mod forms;
mod scopes;
mod version;

pub use address::{address_around, address_in, locate};
pub use forms::{FormCheck, SampleEvent};
pub use scopes::{PROBE_SCOPES, Scopes};
pub use version::{VERSION, version};
