//! MCP over streamable HTTP. There is no session state, so any replica answers any request.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::{Request, State};
use axum::http::header::{AUTHORIZATION, WWW_AUTHENTICATE};
use axum::http::{HeaderMap, HeaderValue, StatusCode};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use indico::http::Token;
use indico_model::text::comma_list;
use indico_model::{Error, Result};
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use serde_json::json;
use tokio::net::TcpListener;

use super::oauth::Provider;
use super::{Server, TOKEN_HEADER, connections};
use crate::runtime::{Runtime, Settings, refuse_unexpanded};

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

/// A configured token would let anyone who can reach the server act as its owner.
fn refuse_open_tokens(settings: &Settings, is_private: bool) -> Result<()> {
    let with_token = settings.instances.all.iter().filter(|instance| instance.credential.has_token());
    let variables: Vec<_> = with_token.filter_map(|instance| instance.credential.variable()).collect();
    if variables.is_empty() || is_private || settings.access_key.is_some() {
        return Ok(());
    }
    Err(Error::auth(format!(
        "Others can reach this server, and all of them would act with {}. Set INDICO_ACCESS_KEY, or unset the token \
         and let each caller send their own in X-Indico-Token.",
        comma_list(variables, 20)
    )))
}

async fn require_access_key(State(runtime): State<Arc<Runtime>>, request: Request, next: Next) -> Response {
    let Some(key) = &runtime.settings.access_key else { return next.run(request).await };
    let advice = "Send this server's INDICO_ACCESS_KEY as Authorization: Bearer.";
    // Comparing digests tells a timing attacker nothing about the key.
    let refusal = match request.headers().get(AUTHORIZATION).map(bearer) {
        Some(Ok(offered)) if offered.digest() == key.digest() => return next.run(request).await,
        Some(Err(error)) => error.about(AUTHORIZATION).and(advice),
        _ => Error::auth(advice),
    };
    (StatusCode::UNAUTHORIZED, [(WWW_AUTHENTICATE, "Bearer")], refusal.to_string()).into_response()
}

fn bearer(header: &HeaderValue) -> Result<Token> {
    token(super::after_scheme(header, "bearer").unwrap_or_default())
}

fn token(secret: &str) -> Result<Token> {
    refuse_unexpanded(secret).map_err(|error| Error::auth(error.message)).and_then(Token::new)
}

/// The tokens that a request brings, by instance. One that fits no instance is an error: falling back to the
/// configured token would let the caller act as someone else without knowing.
pub(super) fn tokens_in(headers: &HeaderMap, settings: &Settings) -> Result<HashMap<String, Token>> {
    let instances = &settings.instances.all;
    let header_of = |name: &str| format!("{TOKEN_HEADER}-{}", name.replace('_', "-"));
    let mut brought = Vec::new();
    for (header, value) in headers {
        if header.as_str().starts_with(TOKEN_HEADER) {
            brought.push((header, token(value.to_str().unwrap_or_default())));
        } else if header == AUTHORIZATION && settings.access_key.is_none() {
            brought.push((header, bearer(value)));
        }
    }
    // The most specific header is the longest, and goes in last.
    brought.sort_by_key(|(header, _)| header.as_str().len());
    let mut tokens = HashMap::new();
    for (header, token) in brought {
        let is_general = header == AUTHORIZATION || header == TOKEN_HEADER;
        let owner = instances
            .iter()
            .find(|instance| (is_general && instances.len() == 1) || header_of(&instance.site.name) == header.as_str());
        let Some(instance) = owner else {
            let valid = comma_list(instances.iter().map(|instance| header_of(&instance.site.name)), 20);
            return Err(Error::auth(format!("The header {header} belongs to no instance. Send tokens in: {valid}.")));
        };
        tokens.insert(instance.site.name.clone(), token.map_err(|error| error.about(header))?);
    }
    Ok(tokens)
}

/// One line of JSON per call. Arguments and messages stay out, as they hold people's text.
pub(super) fn log_call(tool: &str, error: Option<&Error>, took: Duration) {
    let outcome = error.map_or("ok", |error| error.code.name());
    super::log(json!({"time": jiff::Timestamp::now(), "tool": tool, "outcome": outcome, "ms": took.as_millis()}));
}
