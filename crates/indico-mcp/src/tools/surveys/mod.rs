//! Surveys and their results.

super::toolset![];
