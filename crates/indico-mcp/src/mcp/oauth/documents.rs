//! Fetching a client ID metadata document. A stranger chooses its address, so little is waited for or read.

use std::sync::LazyLock;
use std::time::Duration;

use reqwest::header::ACCEPT;
use reqwest::redirect::Policy;
use reqwest::{Client, StatusCode};

use super::wire::Refusal;

const LARGEST: usize = 16 << 10;
const PATIENCE: Duration = Duration::from_secs(5);

static WEB: LazyLock<reqwest::Result<Client>> = LazyLock::new(|| {
    let builder = Client::builder().user_agent(concat!("indico-mcp/", env!("CARGO_PKG_VERSION")));
    builder.https_only(true).redirect(Policy::none()).timeout(PATIENCE).build()
});

/// The caller has checked that its host is listed.
pub async fn fetch(address: &str) -> Result<Vec<u8>, Refusal> {
    let unread = |why: &str| Refusal::new("invalid_client", format!("The client's document at {address} {why}."));
    let broken = |error: reqwest::Error| {
        unread(if error.is_timeout() { "took too long" } else { "is out of this server's reach" })
    };
    let web =
        WEB.as_ref().map_err(|error| Refusal::logged("server_error", format!("HTTPS is not set up: {error}.")))?;
    let mut response = web.get(address).header(ACCEPT, "application/json").send().await.map_err(broken)?;
    if response.status() != StatusCode::OK {
        return Err(unread(&format!("gave HTTP {}", response.status())));
    }
    let mut document = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(broken)? {
        document.extend_from_slice(&chunk);
        if document.len() > LARGEST {
            return Err(unread("is over 16 KiB"));
        }
    }
    Ok(document)
}
