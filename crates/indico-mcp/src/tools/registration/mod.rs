//! Registrants: reading, checking in and moderating them.

super::toolset![];
