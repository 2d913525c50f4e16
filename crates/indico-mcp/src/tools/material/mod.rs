//! Files, links and minutes.

super::toolset![];
