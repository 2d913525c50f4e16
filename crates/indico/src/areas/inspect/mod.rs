//! What a site and a token can do, found out without changing anything.
//!
//! - `address`: where the site begins, in a link
//! - `forms`: whether Indico's forms have the fields that we need
//! - `scopes`: what a token allows
//! - `version`: Indico's release

mod address;
mod forms;
mod scopes;
mod version;

pub use address::{address_around, address_in, locate};
pub use forms::{FormCheck, SampleEvent};
pub use scopes::{PROBE_SCOPES, Scopes};
pub use version::{VERSION, version};
