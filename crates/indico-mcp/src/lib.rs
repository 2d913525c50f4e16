//! Work in Indico from an AI agent (over MCP) or the command line.
//!
//! Imports run one way: a front (`cli`, `mcp`, `view`) → `tools` → `workflows` → the `indico` crate → HTTP. Fronts and
//! tools use the `runtime`, which is handed the catalogue.

pub mod cli;
mod files;
#[doc(hidden)]
pub mod fuzzing;
mod mcp;
pub mod runtime;
mod signals;
mod store;
mod tools;
mod view;
mod workflows;

pub use tools::CATALOGUE;
#[doc(hidden)]
pub use workflows::undo::{KINDS, Kind};
