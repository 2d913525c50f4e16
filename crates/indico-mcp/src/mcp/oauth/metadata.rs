//! How a client that knows only the address finds the rest: RFC 9728 and RFC 8414.

use std::sync::Arc;

use axum::extract::State;
use axum::response::Response;
use serde_json::json;

use super::clients::AUTH_METHODS;
use super::tokens::GRANT_TYPES;
use super::wire::as_json;
use super::{AUTHORIZE, Provider, REGISTER, REVOKE, TOKEN, scopes};

pub async fn resource(State(provider): State<Arc<Provider>>) -> Response {
    as_json(json!({
        "resource": provider.address.resource(),
        "resource_name": format!("Indico at {}", provider.site.base().authority()),
        "authorization_servers": [provider.address.origin],
        "scopes_supported": scopes(provider.may_write),
        "bearer_methods_supported": ["header"],
    }))
}

pub async fn provider(State(provider): State<Arc<Provider>>) -> Response {
    let address = &provider.address;
    as_json(json!({
        "issuer": address.origin,
        "authorization_endpoint": address.of(AUTHORIZE),
        "token_endpoint": address.of(TOKEN),
        "registration_endpoint": address.of(REGISTER),
        "revocation_endpoint": address.of(REVOKE),
        "scopes_supported": scopes(provider.may_write),
        "response_types_supported": ["code"],
        "response_modes_supported": ["query"],
        "grant_types_supported": GRANT_TYPES,
        "token_endpoint_auth_methods_supported": AUTH_METHODS,
        "revocation_endpoint_auth_methods_supported": AUTH_METHODS,
        "code_challenge_methods_supported": ["S256"],
        "authorization_response_iss_parameter_supported": true,
        "client_id_metadata_document_supported": provider.invites_documents,
    }))
}
