//! Peer review of papers.

super::toolset![];
