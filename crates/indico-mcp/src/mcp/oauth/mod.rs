//! OAuth for the HTTP server. To its clients the server is the provider; to Indico it is one application.
//! Nothing is stored: what a later step needs is sealed into what the client or the browser brings back.

mod address;
mod clients;
mod consent;
mod documents;
mod fuzzing;
mod gate;
mod metadata;
mod page;
mod redirects;
mod seal;
mod tokens;
mod wire;

use std::net::SocketAddr;
use std::sync::Arc;

use axum::Router;
use axum::middleware::{from_fn, from_fn_with_state, map_response};
use axum::routing::{get, post};
use indico::http::Site;
use indico::oauth::Application;
use indico_model::Result;

pub use fuzzing::fuzz_seal;
pub(super) use gate::note_failure;

use crate::runtime::Settings;
use crate::runtime::settings::REDIRECT_HOSTS;
use address::Address;
use gate::SuspectTokens;
use redirects::Redirects;
use seal::Seal;

const AUTHORIZE: &str = "/oauth/authorize";
const CALLBACK: &str = "/oauth/callback";
const REGISTER: &str = "/oauth/register";
const REVOKE: &str = "/oauth/revoke";
const TOKEN: &str = "/oauth/token";
const RESOURCE_METADATA: &str = "/.well-known/oauth-protected-resource";
const PROVIDER_METADATA: &str = "/.well-known/oauth-authorization-server";

pub(super) struct Provider {
    address: Address,
    site: Arc<Site>,
    application: Application,
    seal: Seal,
    redirects: Redirects,
    may_write: bool,
    /// Clients prefer a document to registering, so one that cannot be fetched must not be invited.
    invites_documents: bool,
    suspects: SuspectTokens,
}

impl Provider {
    /// `None` while OAuth is off.
    pub fn new(settings: &Settings, names: &[String], listening: SocketAddr, path: &str) -> Result<Option<Arc<Self>>> {
        let (Some(oauth), Some(instance)) = (&settings.oauth, settings.instances.all.first()) else { return Ok(None) };
        let site = instance.site.clone();
        let address = Address::new(oauth.public_url.as_deref(), names, listening, path, &site)?;
        Ok(Some(Arc::new(Self {
            application: Application {
                client_id: oauth.client_id.clone(),
                secret: Some(oauth.client_secret.clone()),
                redirect: address.of(CALLBACK),
            },
            // With Indico's address in it, no token is sent to another Indico when that setting changes.
            seal: Seal::new(&oauth.key, format!("{} {}", address.resource(), site.base()))?,
            redirects: Redirects::listed(oauth.redirect_hosts.as_deref())
                .map_err(|error| error.about(REDIRECT_HOSTS))?,
            may_write: !settings.read_only,
            invites_documents: !oauth.is_walled_in,
            suspects: SuspectTokens::new(),
            address,
            site,
        })))
    }

    pub fn host(&self) -> String {
        self.address.host()
    }

    /// The pages that may call the MCP endpoint: those of the clients that may sign in.
    pub fn origins(&self) -> Vec<String> {
        self.redirects.origins()
    }

    /// What an administrator enters in Indico.
    pub fn callback(&self) -> &str {
        &self.application.redirect
    }

    pub fn guard(self: &Arc<Self>, mcp: Router) -> Router {
        mcp.route_layer(from_fn_with_state(self.clone(), gate::admit)).route_layer(from_fn(wire::open_to_scripts))
    }

    pub fn routes(self: &Arc<Self>) -> Router {
        let mut for_clients = Router::new()
            .route(RESOURCE_METADATA, get(metadata::resource))
            .route(PROVIDER_METADATA, get(metadata::provider))
            .route(REGISTER, post(clients::register))
            .route(TOKEN, post(tokens::grant))
            .route(REVOKE, post(tokens::revoke));
        if self.address.metadata_path() != RESOURCE_METADATA {
            for_clients = for_clients.route(&self.address.metadata_path(), get(metadata::resource));
        }
        for_clients
            .layer(from_fn(wire::open_to_scripts))
            .route(AUTHORIZE, get(consent::ask).post(consent::decide))
            .route(CALLBACK, get(consent::come_back))
            .route_layer(map_response(wire::keep_private))
            .with_state(self.clone())
    }
}

const READ: &str = "read";
const WRITE: &str = "write";

fn scopes(may_write: bool) -> &'static [&'static str] {
    if may_write { &[READ, WRITE] } else { &[READ] }
}
