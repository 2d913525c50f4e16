//! The MCP front. Nothing outside this folder knows the protocol or its library.

mod app;
mod connections;
mod credentials;
mod http;
mod oauth;
mod prompts;
mod server;

use std::sync::Arc;

use indico_model::{Error, Result};
use rmcp::ServiceExt;

pub use http::{HttpOptions, serve_http};
pub use oauth::fuzz_seal;

use crate::runtime::Runtime;
use crate::signals::stop_requested;
use server::Server;

const LARGEST_REQUEST: usize = 4 << 20;

pub async fn serve_stdio(runtime: Arc<Runtime>) -> Result<()> {
    let server = Server::new(runtime);
    let serving = async {
        let session = server.clone().serve(rmcp::transport::stdio()).await.map_err(|error| error.to_string())?;
        session.waiting().await.map(drop).map_err(|error| error.to_string())
    };
    let outcome = tokio::select! {
        outcome = serving => outcome,
        () = stop_requested() => Ok(()),
    };
    server.finish_writes().await;
    outcome.map_err(|error| Error::unavailable(format!("The MCP connection ended: {error}.")))
}

/// In one write, so that the lines of several calls do not mix.
fn log(line: serde_json::Value) {
    _ = std::io::Write::write_all(&mut std::io::stderr(), format!("{line}\n").as_bytes());
}
