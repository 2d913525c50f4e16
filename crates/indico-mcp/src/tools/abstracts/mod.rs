//! The call for abstracts.

super::toolset![];
