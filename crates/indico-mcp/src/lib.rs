//! Work in Indico from an AI agent (over MCP) or the command line.
//!
//! A call flows one way: a front (`mcp` or `cli`) → the `registry` → a tool → an operation, if it needs one → the
//! `indico` crate → HTTP.

pub mod cli;
mod config;
mod files;
#[doc(hidden)]
pub mod fuzzing;
mod instances;
mod mcp;
mod operations;
mod placeholder;
pub mod registry;
mod shapes;
mod signals;
mod tools;
mod view;
