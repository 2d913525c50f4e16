//! Finding and booking rooms.

super::toolset![];
