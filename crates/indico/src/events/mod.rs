//! Events: reading, creating, editing, cloning and deleting them.

mod header;

pub use header::{Event, EventType, Label, READ};
