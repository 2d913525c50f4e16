//! Events' material as folders on disk, which a later run brings up to date.
//!
//! - `disk`: the folder itself, held by one run at a time
//! - `manifest`: what was saved, and where
//! - `layout`: which path a folder or file gets
//! - `fetching`: downloading what is missing, side by side

mod disk;
mod fetching;
mod layout;
mod manifest;

pub use fetching::{Fetching, Tally};
