//! OAuth's requests and answers as they travel.

use std::collections::HashMap;

use axum::extract::Request;
use axum::http::header::{
    ACCESS_CONTROL_ALLOW_HEADERS, ACCESS_CONTROL_ALLOW_METHODS, ACCESS_CONTROL_ALLOW_ORIGIN,
    ACCESS_CONTROL_EXPOSE_HEADERS, CACHE_CONTROL, CONTENT_TYPE, REFERRER_POLICY, WWW_AUTHENTICATE,
    X_CONTENT_TYPE_OPTIONS,
};
use axum::http::{Method, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use indico_model::Error;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

/// A query or a form. An empty value counts as none.
pub struct Fields(HashMap<String, String>);

impl Fields {
    pub fn parse(encoded: &[u8]) -> Result<Self, Refusal> {
        let mut fields = HashMap::new();
        for (name, value) in url::form_urlencoded::parse(encoded).into_owned().filter(|(_, value)| !value.is_empty()) {
            if fields.insert(name, value.clone()).is_some_and(|earlier| earlier != value) {
                return Err(Refusal::new("invalid_request", "A parameter is given twice."));
            }
        }
        Ok(Self(fields))
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    pub fn require(&self, name: &str) -> Result<&str, Refusal> {
        self.get(name).ok_or_else(|| Refusal::new("invalid_request", format!("The parameter {name} is missing.")))
    }
}

/// Comparing digests tells a timing attacker nothing.
pub fn is_same_secret(one: &str, other: &str) -> bool {
    Sha256::digest(one) == Sha256::digest(other)
}

pub struct Refusal {
    /// One of OAuth's.
    pub code: &'static str,
    pub why: String,
}

impl Refusal {
    pub fn new(code: &'static str, why: impl Into<String>) -> Self {
        Self { code, why: why.into() }
    }

    /// A fault that only the server's administrator can mend, and so goes into the log.
    pub fn logged(code: &'static str, why: String) -> Self {
        crate::mcp::log(json!({"time": jiff::Timestamp::now(), "oauth": why, "outcome": code}));
        Self { code, why }
    }

    pub fn status(&self) -> StatusCode {
        match self.code {
            "invalid_client" => StatusCode::UNAUTHORIZED,
            "server_error" => StatusCode::INTERNAL_SERVER_ERROR,
            "temporarily_unavailable" => StatusCode::SERVICE_UNAVAILABLE,
            _ => StatusCode::BAD_REQUEST,
        }
    }
}

/// Never `invalid_grant`, at which a client throws its tokens away.
impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self::logged("temporarily_unavailable", error.message)
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let challenge = (self.code == "invalid_client").then_some([(WWW_AUTHENTICATE, "Basic realm=\"clients\"")]);
        (self.status(), challenge, as_json(json!({"error": self.code, "error_description": self.why}))).into_response()
    }
}

pub fn as_json(value: Value) -> Response {
    ([(CONTENT_TYPE, "application/json")], value.to_string()).into_response()
}

/// For clients that run in a browser. No cookie counts on these routes, so another site's script gains nothing.
pub async fn open_to_scripts(request: Request, next: Next) -> Response {
    let response = match *request.method() {
        Method::OPTIONS => StatusCode::NO_CONTENT.into_response(),
        _ => next.run(request).await,
    };
    let headers = [
        (ACCESS_CONTROL_ALLOW_ORIGIN, "*"),
        (ACCESS_CONTROL_ALLOW_METHODS, "GET, POST, DELETE"),
        // The star does not cover it.
        (ACCESS_CONTROL_ALLOW_HEADERS, "Authorization, *"),
        (ACCESS_CONTROL_EXPOSE_HEADERS, "WWW-Authenticate"),
    ];
    (headers, response).into_response()
}

pub async fn keep_private(response: Response) -> Response {
    let headers = [(CACHE_CONTROL, "no-store"), (REFERRER_POLICY, "no-referrer"), (X_CONTENT_TYPE_OPTIONS, "nosniff")];
    (headers, response).into_response()
}
