//! Which server a call goes to, and with which token.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use indico::http::{Site, Token};
use indico::{Writer, inspect};
use indico_model::text::comma_list;
use indico_model::{Cause, Error, Result};
use url::Url;

use super::{Caller, Credential, as_link};
use crate::store::{StoredInstance, StoredSettings};

/// The same for all instances.
#[derive(Clone, Copy)]
pub struct ConnectionOptions {
    pub timeout: Duration,
    pub allow_http: bool,
}

impl Default for ConnectionOptions {
    fn default() -> Self {
        Self { timeout: Duration::from_mins(2), allow_http: false }
    }
}

impl ConnectionOptions {
    /// Old links say http where the site now says https.
    pub fn secured(self, mut link: Url) -> Url {
        if !self.allow_http && !Site::is_on_this_machine(&link) {
            _ = link.set_scheme("https");
        }
        link
    }
}

pub struct Instance {
    pub site: Arc<Site>,
    pub credential: Credential,
    pub allow_http: bool,
}

impl Instance {
    /// With the caller's own token, or else the configured one.
    pub(super) fn connect(&self, caller: &Caller) -> Result<Writer> {
        let brought = caller.tokens.get(&self.site.name).cloned();
        let token = brought.map_or_else(|| self.credential.token(&self.site), |token| Ok(Some(token)));
        let token = token.map_err(|error| error.because(Cause::NeedsToken { site: self.site.name.clone() }))?;
        if token.is_some() && self.site.base().scheme() == "http" && !self.site.is_loopback() && !self.allow_http {
            let way = match self.credential {
                Credential::Stored(_) => "run `indico-mcp settings --allow-http true`",
                _ => "set INDICO_ALLOW_HTTP",
            };
            let site = self.site.base();
            return Err(Error::disabled(format!("The token would travel unencrypted to {site}. Use https, or {way}.")));
        }
        Ok(self.connect_with(token, caller))
    }

    pub(super) fn connect_with(&self, token: Option<Token>, caller: &Caller) -> Writer {
        let writer = Writer::new(self.site.clone(), token);
        writer.with_client(|client| {
            client.cancelled_by(caller.cancelled.clone()).reporting_to(caller.on_progress.clone())
        })
    }

    /// What to tell a user who has given a link within the site for its `address`.
    pub fn how_to_correct(&self, address: &Url) -> String {
        let is_only = matches!(&self.credential, Credential::Variable { name, .. } if name == "INDICO_TOKEN");
        let setting = if is_only { "INDICO_URL".to_owned() } else { format!("{} in INDICO_INSTANCES", self.site.name) };
        format!("{setting} looks like the link of a page. It must be the site's address: {address}")
    }

    /// `link` on this instance's own scheme, port and prefix, if it points here.
    fn adopt(&self, link: &Url, names_port: bool) -> Option<Url> {
        let base = self.site.base();
        // Old links say http where the site now says https, so default ports count as the same.
        if link.host() != base.host() || (names_port && link.port() != base.port()) {
            return None;
        }
        let prefix = base.path().trim_end_matches('/');
        let rest = match link.path().split_at_checked(prefix.len()) {
            Some((start, rest)) if start.eq_ignore_ascii_case(prefix) && (rest.is_empty() || rest.starts_with('/')) => {
                rest
            }
            _ if link.path() == "/" => "",
            _ => return None,
        };
        let mut adopted = base.clone();
        adopted.set_path(&format!("{prefix}{rest}"));
        adopted.set_query(link.query());
        adopted.set_fragment(link.fragment());
        Some(adopted)
    }
}

pub struct Instances {
    pub all: Vec<Instance>,
    pub default: Option<String>,
}

pub(super) fn how_to_begin() -> Error {
    Error::invalid_input(
        "No Indico is set up. Run `indico-mcp login LINK` with any link on yours.\n\
         In place of that you can set INDICO_URL, and INDICO_TOKEN for protected events and for writing.\n\
         On the command line a public event needs neither: `indico-mcp get-event LINK`.",
    )
}

impl Instances {
    pub(crate) fn stored(saved: &StoredSettings, data_dir: &Path, connecting: ConnectionOptions) -> Result<Self> {
        let instance = |stored: &StoredInstance| {
            let site = Site::new(&stored.url, connecting.timeout);
            let mut site = site.map_err(|error| error.about(StoredSettings::path(data_dir).display()))?;
            site.name.clone_from(&stored.name);
            let credential = Credential::stored(data_dir.to_owned(), stored);
            Ok(Instance { site: Arc::new(site), credential, allow_http: connecting.allow_http })
        };
        Ok(Self { all: saved.instances.iter().map(instance).collect::<Result<_>>()?, default: None })
    }

    /// The instance for a name, host, address or link; and the link, if it was one.
    pub fn find(&self, wanted: Option<&str>) -> Result<(&Instance, Option<Url>)> {
        if self.all.is_empty() {
            return Err(how_to_begin());
        }
        let wanted = wanted.map(str::trim).filter(|wanted| !wanted.is_empty()).or(self.default.as_deref());
        let Some(wanted) = wanted else {
            return match self.all.as_slice() {
                [only] => Ok((only, None)),
                _ => Err(self.refuse("Several instances are configured, and the call names none.")),
            };
        };
        match self.all.iter().find(|instance| instance.site.name.eq_ignore_ascii_case(wanted)) {
            Some(instance) => Ok((instance, None)),
            None => self.by_link(wanted).map(|(instance, link)| (instance, Some(link))),
        }
    }

    /// Advice on each address in the environment that looks like a link within its site. `login` checks its own.
    pub fn wrong_addresses(&self) -> impl Iterator<Item = String> {
        let unchecked = self.all.iter().filter(|instance| matches!(instance.credential, Credential::Variable { .. }));
        unchecked.filter_map(|instance| Some(instance.how_to_correct(&inspect::address_around(instance.site.base())?)))
    }

    fn by_link(&self, wanted: &str) -> Result<(&Instance, Url)> {
        let link = as_link(wanted).ok_or_else(|| self.refuse("instance is neither a configured name nor a link."))?;
        let names_port = wanted.contains("://") || link.port().is_some();
        let mut matching: Vec<_> =
            self.all.iter().filter_map(|instance| Some((instance, instance.adopt(&link, names_port)?))).collect();
        // The longest prefix that the link really has wins; then the instance on the very port that it implies.
        let closeness = |instance: &Instance| {
            let base = instance.site.base();
            let has_prefix = link.path() != "/" || base.path() == "/";
            (if has_prefix { base.path().len() } else { 0 }, base.port() == link.port(), base.scheme() == link.scheme())
        };
        let closest = matching.iter().map(|(instance, _)| closeness(instance)).max();
        matching.retain(|(instance, _)| Some(closeness(instance)) == closest);
        let place = format!(
            "{}{}",
            link.host_str().unwrap_or_default(),
            link.port().map(|port| format!(":{port}")).unwrap_or_default()
        );
        match (matching.pop(), matching.is_empty()) {
            (Some(only), true) => Ok(only),
            (Some(_), false) => Err(self.refuse(&format!("Several instances are on {place}."))),
            (None, _) => Err(self.refuse(&format!("instance points to {place}, but not to a configured instance."))),
        }
    }

    fn refuse(&self, why: &str) -> Error {
        let names = self.all.iter().map(|instance| format!("{} ({})", instance.site.name, instance.site.base()));
        Error::invalid_input(format!("{why} Set instance to one of: {}.", comma_list(names, 30)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn instances(addresses: &[(&str, &str)]) -> Instances {
        let instance = |(name, address): &(&str, &str)| {
            let mut site = Site::new(address, Duration::ZERO).unwrap();
            site.name = (*name).to_owned();
            Instance { site: Arc::new(site), credential: Credential::Visitor, allow_http: false }
        };
        Instances { all: addresses.iter().map(instance).collect(), default: None }
    }

    #[test]
    fn port_and_prefix_tell_instances_on_one_host_apart() {
        let all = instances(&[
            ("root", "https://lab.example.org"),
            ("test", "https://lab.example.org:8443"),
            ("old", "https://lab.example.org/archive"),
            ("other", "https://other.example.org:8443/indico"),
        ]);
        let found = |wanted| all.find(Some(wanted)).ok().map(|(instance, _)| instance.site.name.as_str());
        for (wanted, name) in [
            ("OLD", Some("old")),
            ("LAB.example.org", Some("root")),
            ("http://lab.example.org/event/1/", Some("root")),
            ("https://lab.example.org/archived/", Some("root")),
            ("lab.example.org:8443", Some("test")),
            ("HTTPS://LAB.EXAMPLE.ORG/Archive/event/1", Some("old")),
            ("other.example.org", Some("other")),
            ("https://other.example.org/indico/event/1", None),
            ("https://other.example.org:8443/wiki/event/1", None),
            ("https://lab.example.org.example.net/event/1", None),
            ("https://lab.example.org@example.net/", None),
            ("file:///etc/passwd", None),
        ] {
            assert_eq!(found(wanted), name, "{wanted}");
        }
    }
}
