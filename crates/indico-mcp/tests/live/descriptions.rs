//! Descriptions survive edits.
