//! Registration forms, and writing to participants.

super::toolset![];
