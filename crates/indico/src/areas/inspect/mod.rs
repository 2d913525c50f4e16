//! What a site and a token can do, found out without changing anything.
//!
//! - `forms`: whether Indico's forms have the fields that we need
//! - `scopes`: what a token allows
//! - `version`: Indico's release

mod forms;
mod scopes;
mod version;

pub use forms::{FormCheck, SampleEvent};
pub use scopes::{PROBE_SCOPES, Scopes};
pub use version::{VERSION, version};
