//! A conference's own site, and categories.

mod write_page;

super::toolset![write_page];
