//! The people of talks, blocks and events.
