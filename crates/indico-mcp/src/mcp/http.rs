//! MCP over streamable HTTP. There is no session state, so any replica answers any request.

use std::sync::Arc;
use std::time::Duration;

use axum::routing::get;
use axum::{Router, middleware};
use indico_model::{Error, Result};
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use serde_json::json;
use tokio::net::TcpListener;

use super::credentials::{refuse_open_tokens, require_access_key};
use super::oauth::Provider;
use super::{Server, connections};
use crate::runtime::Runtime;

pub struct HttpOptions {
    pub host: String,
    pub port: u16,
    pub path: String,
    pub read_timeout: Duration,
    /// Public names under which a proxy passes requests on.
    pub allowed_hosts: Vec<String>,
}

pub async fn serve_http(runtime: Arc<Runtime>, options: HttpOptions) -> Result<()> {
    let HttpOptions { host, port, path, read_timeout, allowed_hosts } = options;
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "/-_.~".contains(c);
    if !path.starts_with('/') || !path.chars().all(is_plain) || path == "/healthz" {
        return Err(Error::invalid_input(format!("--path must be a plain path like /mcp, not {path:?}.")));
    }
    let unavailable = |error| Error::unavailable(format!("Cannot serve on {host}:{port}: {error}."));
    let listener = TcpListener::bind((host.trim_matches(['[', ']']), port)).await.map_err(unavailable)?;
    let address = listener.local_addr().map_err(unavailable)?;
    refuse_open_tokens(&runtime.settings, address.ip().is_loopback() && allowed_hosts.is_empty())?;
    let oauth = Provider::new(&runtime.settings, &allowed_hosts, address, &path)?;

    let own_names = ["localhost", "127.0.0.1", "[::1]", &host].map(str::to_owned);
    let origins = own_names.iter().map(|name| format!("http://{name}:{}", address.port()));
    let origins = origins.chain(oauth.iter().flat_map(|oauth| oauth.origins()));
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .with_max_request_body_bytes(super::LARGEST_REQUEST)
        .with_allowed_origins(origins.chain(allowed_hosts.iter().map(|name| public_origin(name))))
        .with_allowed_hosts(own_names.iter().chain(&allowed_hosts).cloned().chain(oauth.iter().map(|it| it.host())));
    let server = Server::new(runtime.clone());
    let for_request = server.clone();
    let mcp =
        StreamableHttpService::new(move || Ok(for_request.clone()), Arc::new(NeverSessionManager::default()), config);
    let receiving = middleware::from_fn_with_state(read_timeout, connections::receive_body);
    let app = Router::new().route_service(&path, mcp).layer(receiving.clone());
    let app = match &oauth {
        Some(oauth) => oauth.guard(app).merge(oauth.routes().layer(receiving)),
        None => app.layer(middleware::from_fn_with_state(runtime, require_access_key)),
    };
    let app = app.route("/healthz", get(async || "ok\n"));

    if let Some(oauth) = oauth {
        eprintln!("OAuth is on. The application in Indico must allow the callback {}", oauth.callback());
    }
    eprintln!("indico-mcp is serving MCP at http://{address}{path}");
    connections::serve(listener, app, read_timeout, &server).await;
    Ok(())
}

/// With its port spelled out, as an origin without one would admit pages from every port of that host.
fn public_origin(name: &str) -> String {
    let has_port = name.rsplit_once(':').is_some_and(|(_, port)| port.parse::<u16>().is_ok());
    format!("https://{name}{}", if has_port { "" } else { ":443" })
}

/// One line of JSON per call. Arguments and messages stay out, as they hold people's text.
pub(super) fn log_call(tool: &str, error: Option<&Error>, took: Duration) {
    let outcome = error.map_or("ok", |error| error.code.name());
    super::log(json!({"time": jiff::Timestamp::now(), "tool": tool, "outcome": outcome, "ms": took.as_millis()}));
}
