//! A real Indico on loopback, for tests, the demo and the benchmark.
//!
//! [`Server`] starts one; [`Lab`] is a test's handle on it; [`Mcp`] and [`HttpServer`] drive the program.
//! The servers and their data are written in Python, under `lab/python`.

#![allow(
    clippy::expect_used,
    clippy::indexing_slicing,
    clippy::panic,
    clippy::unwrap_used,
    reason = "this is test support: a panic is how it fails the test that called it"
)]

mod audience;
mod exchange;
mod handle;
mod http_server;
mod journal;
mod mcp;
mod nginx;
mod proxy;
mod recording;
mod server;
mod snapshot;
pub mod web;

pub use audience::Audience;
pub use handle::Lab;
pub use http_server::{HttpCaller, HttpServer};
pub use journal::{Mail, Request};
pub use mcp::{Mcp, ToolResult, program};
pub use nginx::Nginx;
pub use proxy::{Fault, Proxy, Sighting};
pub use recording::{Player, Recording, Traffic};
pub use server::{Options, Server, repository, tool};
pub use snapshot::{Change, Snapshot};
