//! The server's public address. Tokens are bound to it, so it comes from the settings and never from a request.

use std::net::SocketAddr;

use indico::http::Site;
use indico_model::{Error, Result};
use url::Url;

use super::RESOURCE_METADATA;
use crate::runtime::as_link;
use crate::runtime::settings::PUBLIC_URL;

pub struct Address {
    /// With no slash at its end. It is also the issuer.
    pub origin: String,
    path: String,
}

impl Address {
    pub fn new(
        given: Option<&str>,
        names: &[String],
        listening: SocketAddr,
        path: &str,
        indico: &Site,
    ) -> Result<Self> {
        if ["/oauth/", "/.well-known/"].iter().any(|taken| path.starts_with(taken)) {
            return Err(Error::invalid_input(format!("OAuth needs the paths around {path}. Choose another --path.")));
        }
        let (source, text) = match (given, names) {
            (Some(given), _) => (PUBLIC_URL, given.to_owned()),
            (None, [name]) => ("--allowed-host", name.clone()),
            (None, []) if listening.ip().is_loopback() => ("--host", format!("http://{listening}")),
            (None, _) => {
                return Err(Error::invalid_input(format!(
                    "OAuth needs the one address under which clients reach this server. Give exactly one \
                     --allowed-host, or set {PUBLIC_URL}."
                )));
            }
        };
        let is_plain = |link: &Url| {
            let has_extras = !link.username().is_empty() || link.query().or(link.fragment()).is_some();
            (link.scheme() == "https" || Site::is_on_this_machine(link)) && !has_extras && leads_to(link, path)
        };
        let link = as_link(&text).filter(is_plain).ok_or_else(|| {
            let rule = "it must be like https://mcp.example.org, with no path but --path, and http only on loopback.";
            Error::invalid_input(rule).about(source)
        })?;
        if link.origin() == indico.base().origin() && indico.base().path() == "/" {
            let clash =
                "it is Indico's own address, whose /oauth/ paths are taken. Give this server a name of its own.";
            return Err(Error::invalid_input(clash).about(source));
        }
        Ok(Self { origin: link.origin().ascii_serialization(), path: path.to_owned() })
    }

    pub fn of(&self, path: &str) -> String {
        format!("{}{path}", self.origin)
    }

    /// The MCP endpoint.
    pub fn resource(&self) -> String {
        self.of(&self.path)
    }

    pub fn metadata_path(&self) -> String {
        format!("{RESOURCE_METADATA}{}", self.path.trim_end_matches('/'))
    }

    /// Without its port, which proxies leave out.
    pub fn host(&self) -> String {
        Url::parse(&self.origin).ok().and_then(|link| link.host_str().map(str::to_owned)).unwrap_or_default()
    }

    pub fn is_secure(&self) -> bool {
        self.origin.starts_with("https:")
    }

    /// Whether a client's `resource` means this server.
    pub fn is_named_by(&self, resource: &str) -> bool {
        Url::parse(resource).is_ok_and(|link| {
            link.origin().ascii_serialization() == self.origin
                && link.fragment().is_none()
                && leads_to(&link, &self.path)
        })
    }
}

/// People and clients name a server with or without its endpoint, and with or without a last slash.
fn leads_to(link: &Url, path: &str) -> bool {
    ["", path.trim_end_matches('/')].contains(&link.path().trim_end_matches('/'))
}
